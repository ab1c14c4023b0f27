package scenario

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// Duration is a span of virtual time, written as "150ms", "1h30m" or "2d".
type Duration time.Duration

const (
	millisecond = Duration(time.Millisecond)
	second      = Duration(time.Second)
	minute      = Duration(time.Minute)
	hour        = Duration(time.Hour)
	day         = 24 * hour
)

// Longer spellings come first, since the replacer tries them in order.
var unitSpellings = strings.NewReplacer(
	" ", "", "milliseconds", "ms", "seconds", "s", "second", "s", "secs", "s", "sec", "s",
	"minutes", "m", "minute", "m", "mins", "m", "min", "m",
	"hours", "h", "hour", "h", "hrs", "h", "hr", "h", "days", "d", "day", "d",
)

// ParseDuration parses Go's duration syntax, extended with days. It rejects a number
// other than 0 without a unit, because Redis uses both seconds and milliseconds.
func ParseDuration(text string) (Duration, error) {
	invalidInput := message.New("scenario.duration", `invalid duration {0}: expected a number with a unit, such as "150ms", "60s", "5m", "1h30m" or "2d"`, quoteValue(text))
	rest := unitSpellings.Replace(strings.ToLower(text))
	var whole time.Duration
	if days, after, found := strings.Cut(rest, "d"); found {
		hours, err := time.ParseDuration(days + "h")
		if err != nil || hours.Abs() > math.MaxInt64/24 || strings.ContainsAny(days, "hms") {
			return 0, invalidInput
		}
		whole, rest = 24*hours, after
		if rest == "" {
			return Duration(whole), nil
		}
	}
	part, err := time.ParseDuration(rest)
	if err != nil || (whole > 0 && part > math.MaxInt64-whole) {
		return 0, invalidInput
	}
	return Duration(whole + part), nil
}

// String formats the duration exactly, omitting zero units.
func (d Duration) String() string {
	if d < minute {
		return strings.Replace(time.Duration(d).String(), "µ", "u", 1)
	}
	var text []byte
	for i, unit := range []Duration{day, hour, minute} {
		if d >= unit {
			text = append(strconv.AppendInt(text, int64(d/unit), 10), "dhm"[i])
			d %= unit
		}
	}
	if d > 0 {
		return string(text) + d.String()
	}
	return string(text)
}

// MarshalText formats the duration as String does.
func (d Duration) MarshalText() ([]byte, error) { return []byte(d.String()), nil }

// UnmarshalText parses the duration as ParseDuration does.
func (d *Duration) UnmarshalText(text []byte) (err error) {
	*d, err = ParseDuration(string(text))
	return err
}

// quoteValue escapes a user's value for a message, and truncates a long one.
func quoteValue(text string) string {
	const maxLength = 60
	if len(text) > maxLength {
		text = strings.ToValidUTF8(text[:maxLength], "") + "…"
	}
	return strconv.Quote(text)
}
