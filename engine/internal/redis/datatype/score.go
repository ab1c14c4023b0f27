package datatype

import (
	"bytes"
	"math"
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// FormatScore formats a score as the server does: with version.ShortestScoreFormat, in the fewest digits that
// parse to the same value, and otherwise in 17.
func FormatScore(v *version.Version, score float64) string {
	return string(appendScore(nil, v, score))
}

func appendScore(out []byte, v *version.Version, score float64) []byte {
	whole := score == math.Trunc(score)
	switch {
	case math.IsInf(score, 1):
		return append(out, "inf"...)
	case math.IsInf(score, -1):
		return append(out, "-inf"...)
	case whole && (math.Abs(score) < 1e17 || v.Has(version.ShortestScoreFormat) && math.Abs(score) <= 1<<62):
		return strconv.AppendInt(out, int64(score), 10)
	case !v.Has(version.ShortestScoreFormat):
		return strconv.AppendFloat(out, score, 'g', 17, 64)
	}
	var buffer [32]byte
	mantissa, power, _ := bytes.Cut(strconv.AppendFloat(buffer[:0], math.Abs(score), 'e', -1, 64), []byte("e"))
	exponent, _ := strconv.Atoi(string(power)) // AppendFloat wrote it
	digits := max(1, len(mantissa)-1)
	decimals := digits - 1 - exponent
	if whole && exponent < digits+7 || !whole && (decimals < 7 || max(exponent, -exponent) < 4) {
		return strconv.AppendFloat(out, score, 'f', -1, 64)
	}
	if score < 0 {
		out = append(out, '-')
	}
	out = append(append(out, mantissa...), 'e', power[0])
	return append(out, bytes.TrimLeft(power[1:], "0")...)
}
