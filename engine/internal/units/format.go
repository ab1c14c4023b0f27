package units

import (
	"math"
	"strconv"
	"strings"
)

// Missing is the text for NaN and for infinite values.
const Missing = "–"

// Format returns value as it appears in a sentence, table, legend or tooltip.
func (u Unit) Format(value float64) string {
	if u != Clock {
		return u.ValueFormat().format(value)
	}
	if math.Mod(value, 1000) == 0 {
		return FormatClock(value, 0)
	}
	return FormatClock(value, 3)
}

// FormatTick returns value as an axis label. Only Clock uses step, the distance between ticks.
func (u Unit) FormatTick(value, step float64) string {
	if u == Clock {
		return formatClockTick(value, step)
	}
	return u.TickFormat().format(value)
}

func (f NumberFormat) format(value float64) string {
	switch {
	case !isFinite(value):
		return Missing
	case value == 0:
		return f.Zero
	case value < 0:
		return "-" + f.format(-value)
	}
	var scale Scale
	for _, candidate := range f.Scales {
		if value >= candidate.Min {
			scale = candidate
		}
	}
	scaled := value * scale.Multiplier / scale.Divisor
	var digits string
	if scaled < math.Pow10(f.SignificantDigits-f.FractionDigits-1) {
		digits = strconv.FormatFloat(RoundSignificant(scaled, f.SignificantDigits), 'f', -1, 64)
	} else {
		digits = FormatFixed(scaled, f.FractionDigits)
	}
	integer, fraction, _ := strings.Cut(digits, ".")
	for i := len(integer) - 3; i > 0; i -= 3 {
		integer = integer[:i] + "," + integer[i:]
	}
	if fraction = strings.TrimRight(fraction, "0"); fraction != "" {
		fraction = "." + fraction
	}
	return integer + fraction + scale.Suffix
}

func isFinite(value float64) bool { return !math.IsNaN(value) && !math.IsInf(value, 0) }

// FormatNumber groups thousands, and keeps three significant digits below 100: 9,000,000, 52.2, 0.125.
func FormatNumber(value float64) string { return Count.Format(value) }

// FormatBytes formats a size in binary units: 512 B, 4.55 GiB.
func FormatBytes(value float64) string { return ByteCount.Format(value) }

// FormatPercent formats a ratio with one decimal place, or two significant digits below 1%: 80%, 52.2%, 0.034%.
func FormatPercent(ratio float64) string { return Fraction.Format(ratio) }

// FormatSeconds formats a duration in the unit that suits its magnitude: 150 ms, 9.91 s, 2.38 h, 30 d.
func FormatSeconds(seconds float64) string { return DurationSeconds.Format(seconds) }

// FormatFixed formats value with exactly decimalPlaces, for a column whose values must align.
func FormatFixed(value float64, decimalPlaces int) string {
	return strconv.FormatFloat(value, 'f', decimalPlaces, 64)
}

// RoundSignificant rounds value to significantDigits.
func RoundSignificant(value float64, significantDigits int) float64 {
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'e', significantDigits-1, 64), 64)
	return rounded
}
