// Package detmath provides arithmetic that gives identical bits on every target. The math
// package's Exp, Log and Pow do not. The compiler may also fuse x*y+z unless the product is
// explicitly converted, so every product here is.
package detmath

import "math"

// Log returns the natural logarithm of x > 0.
func Log(x float64) float64 {
	fraction, exponent := math.Frexp(x)
	if fraction < math.Sqrt2/2 {
		fraction, exponent = 2*fraction, exponent-1
	}
	// ln f = 2 atanh z, and |z| < 0.172, so twelve terms reach full precision.
	z := (fraction - 1) / (fraction + 1)
	sum := 0.0
	for k := 23.0; k > 0; k -= 2 {
		sum = float64(sum*float64(z*z)) + 1/k
	}
	return float64(2*z*sum) + float64(float64(exponent)*math.Ln2)
}

// Exp returns e to the power x.
func Exp(x float64) float64 {
	x = min(max(x, -750), 710)
	exponent := math.Round(x / math.Ln2)
	remainder := x - float64(exponent*math.Ln2)
	sum := 1.0
	for k := 14.0; k > 0; k-- {
		sum = float64(sum*remainder)/k + 1
	}
	return math.Ldexp(sum, int(exponent))
}

// Pow returns x to the power y, for x > 0.
func Pow(x, y float64) float64 { return Exp(float64(y * Log(x))) }

// CosTurns returns the cosine of an angle given in turns, where one turn is 2π.
func CosTurns(turns float64) float64 {
	angle := float64(2 * math.Pi * (turns - math.Round(turns)))
	sum := 1.0
	for k := 28.0; k > 0; k -= 2 {
		sum = 1 - float64(sum*float64(angle*angle))/(k*(k-1))
	}
	return sum
}
