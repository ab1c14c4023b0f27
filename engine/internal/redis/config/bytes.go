package config

import (
	"math"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

var byteUnits = map[string]int64{
	"": 1, "b": 1, "k": 1e3, "kb": 1 << 10, "m": 1e6, "mb": 1 << 20, "g": 1e9, "gb": 1 << 30,
}

// ParseBytes parses a size as redis.conf does: an integer with an optional unit, where m is 1,000,000 and mb is
// 1,048,576.
func ParseBytes(text string) (int64, error) {
	unit := strings.TrimLeft(text, "0123456789")
	n, err := strconv.ParseInt(text[:len(text)-len(unit)], 10, 64)
	multiplier, known := byteUnits[strings.ToLower(unit)]
	if err != nil || !known || n > math.MaxInt64/multiplier {
		return 0, message.New("config.bytes", `"{0}" is not a size; write a whole number with an optional unit, such as 1536mb`, text)
	}
	return n * multiplier, nil
}
