package units

import (
	"math"
	"testing"
)

func TestFormatValue(t *testing.T) {
	for _, test := range []struct {
		unit     Unit
		value    float64
		expected string
	}{
		{Count, 9e6, "9,000,000"}, {Count, 99.96, "100"}, {Count, -1234.5, "-1,234"}, {Count, 0.12549, "0.125"},
		{Count, 999.5, "1,000"}, {Count, math.NaN(), "–"}, {Rate, math.Inf(1), "–"}, {Rate, 20000, "20,000/s"},
		{ByteCount, 512, "512 B"}, {ByteCount, 4.89e9, "4.55 GiB"}, {ByteCount, 1023 << 20, "1,023 MiB"},
		{ByteCount, 1023.9, "1,024 B"}, {ByteCount, -2048, "-2 KiB"},
		{Fraction, 0.8, "80%"}, {Fraction, 0.5216, "52.2%"}, {Fraction, 0.000341, "0.034%"}, {Fraction, 0, "0%"},
		{DurationSeconds, 0.15, "150 ms"}, {DurationSeconds, 9.907, "9.91 s"}, {DurationSeconds, -90, "-90 s"},
		{DurationSeconds, 3e6 / 350, "2.38 h"}, {DurationSeconds, 2592000, "30 d"},
		{DurationMillis, 0.25, "250 µs"}, {DurationMillis, 0, "0 s"}, {DurationMicros, 180e6, "3 min"},
		{Clock, 252_000, "4:12"}, {Clock, 3_852_050, "1:04:12.050"},
	} {
		if actual := test.unit.Format(test.value); actual != test.expected {
			t.Errorf("%v %s: %q, expected %q", test.value, test.unit, actual, test.expected)
		}
	}
}

func TestFormatTick(t *testing.T) {
	for _, test := range []struct {
		unit        Unit
		value, step float64
		expected    string
	}{
		{Count, 2.5e6, 5e5, "2.5M"}, {Rate, 20000, 1e4, "20k/s"}, {ByteCount, 0, 512, "0"}, {Fraction, 0.025, 0.025, "2.5%"},
		{Clock, 0, 1000, "0"}, {Clock, 90_000, 30_000, "1:30"}, {Clock, 1500, 500, "0:01.5"},
		{Clock, 1502, 2, "0:01.502"}, {Clock, 6 * millisPerHour, 2 * millisPerHour, "6 h"},
	} {
		if actual := test.unit.FormatTick(test.value, test.step); actual != test.expected {
			t.Errorf("%v %s, step %v: %q, expected %q", test.value, test.unit, test.step, actual, test.expected)
		}
	}
}
