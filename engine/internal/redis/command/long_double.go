package command

import (
	"math"
	"math/bits"
	"strconv"
	"strings"
)

// INCRBYFLOAT adds with the 64 significant bits of an x86 long double, and
// prints 17 decimals. That is why 0.1 + 0.2 is 0.3, which it is not in float64.

// maxDecimalLength is the maximum length of text that a replay retains because it may be a number.
const maxDecimalLength = 40

func isDecimal(text []byte) bool {
	if len(text) > maxDecimalLength {
		return false
	}
	for _, b := range text {
		if b-'0' > 9 && b != '.' && b != '-' {
			return false
		}
	}
	return true
}

// decimal is a number as a float64 and, below maxFixed, also in fixed point.
type decimal struct {
	approximate float64
	fixedPoint
}

const maxFixed = 1.8e19

// fixedPoint is a magnitude with 64 bits on each side of the point.
type fixedPoint struct{ whole, fraction uint64 }

func (c *Client) parseDecimal(text, errorText string) (d decimal) {
	var ok bool
	d.approximate, ok = parseFloat(text)
	if c.require(ok, errorText); !ok || math.Abs(d.approximate) >= maxFixed {
		return d
	}
	if text = strings.TrimLeft(text, "+-"); strings.Trim(text, ".0123456789") != "" {
		text = strconv.FormatFloat(math.Abs(d.approximate), 'f', -1, 64)
	}
	whole, fraction, _ := strings.Cut(text, ".")
	d.whole, _ = strconv.ParseUint(whole, 10, 64) // 0 for ".5"
	var rest uint64
	for i := len(fraction) - 1; i >= 0; i-- {
		d.fraction, rest = bits.Div64(uint64(fraction[i]-'0'), d.fraction, 10)
	}
	if rest != 0 { // so that rounding does not treat it as a tie
		d.fraction |= 1
	}
	d.fixedPoint = d.round()
	return d
}

func (f fixedPoint) add(other fixedPoint) fixedPoint {
	fraction, carry := bits.Add64(f.fraction, other.fraction, 0)
	return fixedPoint{f.whole + other.whole + carry, fraction}
}

func (f fixedPoint) negate() fixedPoint {
	return fixedPoint{^f.whole, ^f.fraction}.add(fixedPoint{0, 1})
}

// round rounds to 64 significant bits, with ties to even.
func (f fixedPoint) round() fixedPoint {
	dropped := bits.Len64(f.whole)
	if dropped == 0 {
		return f
	}
	odd := (f.fraction>>dropped | f.whole<<(64-dropped)) & 1
	f = f.add(fixedPoint{0, 1<<(dropped-1) - 1 + odd})
	f.fraction = f.fraction >> dropped << dropped
	return f
}

func (c *Client) addDecimals(a, b decimal) string {
	approximate := a.approximate + b.approximate
	c.require(!math.IsNaN(approximate) && !math.IsInf(approximate, 0), "ERR increment would produce NaN or Infinity")
	if c.hasFailed() || math.Abs(a.approximate)+math.Abs(b.approximate) >= maxFixed {
		return strconv.FormatFloat(approximate, 'f', 0, 64)
	}
	if a.whole < b.whole || a.whole == b.whole && a.fraction < b.fraction {
		a, b = b, a
	}
	if (a.approximate < 0) != (b.approximate < 0) {
		b.fixedPoint = b.negate()
	}
	const scale = 1e17
	total := a.add(b.fixedPoint).round()
	decimals, rest := bits.Mul64(total.fraction, scale)
	decimals += rest >> 63
	text := strconv.FormatUint(total.whole+decimals/scale, 10) + "." + strconv.FormatUint(scale+decimals%scale, 10)[1:]
	if text = strings.TrimSuffix(strings.TrimRight(text, "0"), "."); a.approximate < 0 && text != "0" {
		return "-" + text
	}
	return text
}
