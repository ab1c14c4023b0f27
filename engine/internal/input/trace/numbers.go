package trace

import (
	"bytes"
	"math"
	"strconv"
	"time"
)

// maxSeconds is the limit of a time.Duration: the year 2262 as a Unix time.
const maxSeconds = math.MaxInt64/1_000_000_000 - 1

var timeUnits = map[string]time.Duration{"s": time.Second, "ms": time.Millisecond, "us": time.Microsecond, "ns": time.Nanosecond}

// fractionScales[n] converts a fraction of n digits to billionths.
var fractionScales = [...]uint64{1e9, 1e8, 1e7, 1e6, 1e5, 1e4, 1e3, 100, 10, 1}

// parseDigits parses the digits at text[from:]. The caller must check the digit count for overflow.
func parseDigits(text []byte, from int) (value uint64, end int) {
	for end = from; end < len(text) && isDigit(text[end]); end++ {
		value = value*10 + uint64(text[end]-'0')
	}
	return value, end
}

// parseShortInteger is the fast path for a cell of at most 10 digits. It is small enough to be
// inlined, because function calls are slow on wasm.
func parseShortInteger(cell []byte) (value uint64, ok bool) {
	value, end := parseDigits(cell, 0)
	return value, end == len(cell) && end > 0 && value <= maxSeconds && end <= 10
}

// decimal is a non-negative fixed-point number with nine decimal places.
type decimal struct{ integer, billionths uint64 }

// parseDecimal parses 12, 12.5 or 1.25E+1, and with allowDecimalComma also 12,5.
func parseDecimal(cell []byte, allowDecimalComma bool) (decimal, bool) {
	integer, end := parseDigits(cell, 0)
	if end == 0 || end > 19 {
		return decimal{}, false
	}
	if end == len(cell) {
		return decimal{integer: integer}, true
	}
	if cell[end] == '.' || cell[end] == ',' && allowDecimalComma {
		if _, last := parseDigits(cell, end+1); last == len(cell) {
			digitCount := min(last-end-1, 9)
			fraction, _ := parseDigits(cell[:end+1+digitCount], end+1)
			return decimal{integer, fraction * fractionScales[digitCount]}, true
		}
	}
	if !bytes.ContainsAny(cell, "eE") {
		return decimal{}, false
	}
	value, err := strconv.ParseFloat(string(cell), 64)
	if err != nil {
		return decimal{}, false
	}
	return parseDecimal(strconv.AppendFloat(nil, value, 'f', -1, 64), false)
}

// mayHaveThousandsSeparator matches 1.200 and 1,200, which are 1200 or 1.2 depending on the locale.
func mayHaveThousandsSeparator(cell []byte) bool {
	separatorIndex := len(cell) - 4
	return separatorIndex >= 1 && separatorIndex <= 3 && (cell[separatorIndex] == '.' || cell[separatorIndex] == ',') && cell[0] != '0'
}

// toDuration returns d*unit, or false on overflow.
func (d decimal) toDuration(unit time.Duration) (time.Duration, bool) {
	if d.integer > maxSeconds && d.integer >= uint64(math.MaxInt64/unit) {
		return 0, false
	}
	return time.Duration(d.integer*uint64(unit) + d.billionths*uint64(unit)/1e9), true
}

// inferTimeUnit infers the unit from the magnitude: read as seconds, a Unix time in milliseconds
// would be after the year 5000.
func inferTimeUnit(integer uint64) time.Duration {
	unit := time.Second
	for ; integer >= 1e11 && unit > time.Nanosecond; integer /= 1000 {
		unit /= 1000
	}
	return unit
}

// parseDate reads ISO 8601, with a T or a space. Without an offset it is taken as UTC.
func parseDate(cell []byte) (time.Duration, bool) {
	const timeOffset = len("2006-01-02T")
	if len(cell) <= timeOffset || cell[4] != '-' {
		return 0, false
	}
	var buffer [40]byte
	text := append(buffer[:0], cell...)
	text[timeOffset-1] = 'T'
	if !bytes.ContainsAny(text[timeOffset:], "Z+-") {
		text = append(text, 'Z')
	}
	var date time.Time
	if date.UnmarshalText(text) != nil || date.Unix() < 0 || date.Unix() > maxSeconds {
		return 0, false
	}
	return time.Duration(date.UnixNano()), true
}
