// Package units defines how Keyfall displays numbers: in the terminal, in SVG
// output, in messages and on the page, which applies tables generated from
// this package. Formats contain symbols and no words, so a formatted value is
// valid in a message of any language.
package units

import "math"

//go:generate go run ./gentables -output ../../../web/src/charts/unit-formats.json

// Unit is what a value measures.
type Unit string

// The units.
const (
	ByteCount       Unit = "bytes"
	Count           Unit = "count"
	Rate            Unit = "rate"  // a count per second
	Fraction        Unit = "share" // a ratio displayed as a percentage
	Ratio           Unit = "ratio"
	DurationSeconds Unit = "s"
	DurationMillis  Unit = "ms"
	DurationMicros  Unit = "us"
	Clock           Unit = "clock" // milliseconds since the start of the run; see FormatClock
)

// Scale is one display unit, such as KiB. A value is displayed as value*Multiplier/Divisor.
// The two factors are separate so that each is an exact integer.
type Scale struct {
	// Min is the smallest magnitude that uses this scale.
	Min        float64 `json:"min"`
	Multiplier float64 `json:"multiplier"`
	Divisor    float64 `json:"divisor"`
	Suffix     string  `json:"suffix"`
}

// NumberFormat describes how the values of one unit are displayed. A scaled value is rounded, half
// to even, to SignificantDigits or to FractionDigits, whichever is more precise.
type NumberFormat struct {
	// Scales is sorted by Min, and starts at 0.
	Scales            []Scale `json:"scales"`
	SignificantDigits int     `json:"significantDigits"`
	FractionDigits    int     `json:"fractionDigits"`
	// Zero is the text for 0.
	Zero string `json:"zero"`
}

// ValueFormat returns the format for a value in a sentence, table, legend or tooltip.
// An unknown unit is formatted as a Count.
func (u Unit) ValueFormat() NumberFormat {
	switch u {
	case ByteCount:
		// Binary units, as in INFO and as "32mb" means in redis.conf.
		return NumberFormat{Scales: newPowerScales(1024, " B", " KiB", " MiB", " GiB", " TiB"), SignificantDigits: 3, Zero: "0 B"}
	case Rate:
		return NumberFormat{Scales: newPowerScales(1, "/s"), SignificantDigits: 3, Zero: "0/s"}
	case Fraction:
		return NumberFormat{Scales: []Scale{{Multiplier: 100, Divisor: 1, Suffix: "%"}}, SignificantDigits: 2, FractionDigits: 1, Zero: "0%"}
	case DurationSeconds:
		return newDurationFormat(1e6)
	case DurationMillis:
		return newDurationFormat(1e3)
	case DurationMicros:
		return newDurationFormat(1)
	default:
		return NumberFormat{Scales: newPowerScales(1, ""), SignificantDigits: 3, Zero: "0"}
	}
}

// TickFormat returns the format for an axis label, which has less room: 20k/s instead of 20,000/s.
func (u Unit) TickFormat() NumberFormat {
	format := u.ValueFormat()
	format.Zero = "0"
	switch u {
	case Count:
		format.Scales = newPowerScales(1000, "", "k", "M", "B")
	case Rate:
		format.Scales = newPowerScales(1000, "/s", "k/s", "M/s", "B/s")
	}
	return format
}

// newPowerScales returns one scale per suffix, each base times larger than the previous one.
func newPowerScales(base float64, suffixes ...string) []Scale {
	scales := make([]Scale, len(suffixes))
	divisor := 1.0
	for i, suffix := range suffixes {
		scales[i] = Scale{Min: divisor, Multiplier: 1, Divisor: divisor, Suffix: suffix}
		divisor *= base
	}
	scales[0].Min = 0
	return scales
}

// newDurationFormat returns the format for durations that are counted in units of unitMicros microseconds.
func newDurationFormat(unitMicros float64) NumberFormat {
	const second, minute, hour, day = 1e6, 60e6, 3600e6, 86400e6
	newScale := func(minMicros, scaleMicros float64, suffix string) Scale {
		return Scale{
			Min:        minMicros / unitMicros,
			Multiplier: math.Max(unitMicros/scaleMicros, 1),
			Divisor:    math.Max(scaleMicros/unitMicros, 1),
			Suffix:     suffix,
		}
	}
	return NumberFormat{SignificantDigits: 3, Zero: "0 s", Scales: []Scale{
		newScale(0, 1, " µs"),
		newScale(1e3, 1e3, " ms"),
		newScale(second, second, " s"),
		newScale(2*minute, minute, " min"),
		newScale(2*hour, hour, " h"),
		newScale(2*day, day, " d"),
	}}
}
