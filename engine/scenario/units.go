package scenario

import (
	"encoding/json/v2"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
)

// Bytes is a size, written as a number or in redis.conf's units: 100, "32mb".
type Bytes int64

// String formats the size exactly, in the largest unit that divides it.
func (b Bytes) String() string {
	unit := ""
	for _, larger := range []string{"kb", "mb", "gb"} {
		if b == 0 || b%1024 != 0 {
			break
		}
		b, unit = b/1024, larger
	}
	return strconv.FormatInt(int64(b), 10) + unit
}

// MarshalJSON writes a string with a unit for a multiple of 1024, and a number otherwise.
func (b Bytes) MarshalJSON() ([]byte, error) {
	if b == 0 || b%1024 != 0 {
		return json.Marshal(int64(b))
	}
	return json.Marshal(b.String())
}

// UnmarshalJSON reads either form.
func (b *Bytes) UnmarshalJSON(data []byte) error {
	n, err := parseBytes(strings.Trim(string(data), `"`))
	*b = Bytes(n)
	return err
}

func parseBytes(text string) (int64, error) {
	if n, err := parseInteger(text); err == nil {
		return n, nil
	}
	number := strings.TrimRight(text, "bkmgBKMG")
	return config.ParseBytes(strings.TrimSpace(number) + text[len(number):])
}

// Ratio is a fraction, written as 0.1 or "10%".
type Ratio float64

// String formats the ratio as a percentage.
func (s Ratio) String() string { return strconv.FormatFloat(float64(s)*100, 'g', 10, 64) + "%" }

// ParseRatio parses "0.1" or "10%" as 0.1.
func ParseRatio(text string) (float64, error) {
	number := text
	if percent, ok := strings.CutSuffix(text, "%"); ok {
		number = strings.TrimSpace(percent) + "e-2" // unlike a division, this gives "0.7%" the bits of 0.007
	}
	ratio, err := parseNumber(number)
	if err != nil {
		return 0, message.New("scenario.share", "invalid ratio {0}: expected a fraction (0.1) or percentage (10%)", quoteValue(text))
	}
	return ratio, nil
}

func parseNumber(text string) (float64, error) {
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || strings.Trim(text, "0123456789.eE+-") != "" {
		return 0, message.New("scenario.number", "invalid number {0}", quoteValue(text))
	}
	return n, nil
}

// maxSafeInteger is the largest integer that a JavaScript number represents exactly.
const maxSafeInteger = 1<<53 - 1

// parseInteger also accepts 1e6 and 100.0, which other languages' JSON encoders produce.
func parseInteger(text string) (int64, error) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, nil
	}
	n, err := parseNumber(text)
	if err != nil || n < -maxSafeInteger || n > maxSafeInteger || n != float64(int64(n)) {
		return 0, message.New("scenario.integer", "invalid integer {0}: expected at most 15 digits, without separators or a fraction", quoteValue(text))
	}
	return int64(n), nil
}
