package detmath

import (
	"math"
	"testing"
)

func TestFunctionsMatchMathPackage(t *testing.T) {
	random := Random(1)
	for range 2000 {
		x, y := 1+ToUnitInterval(random.Next())*1e9, 3*ToUnitInterval(random.Next())-2
		for name, pair := range map[string][2]float64{
			"Log": {Log(x), math.Log(x)},
			"Exp": {Exp(20 * y), math.Exp(20 * y)},
			"Pow": {Pow(x, y), math.Pow(x, y)},
			"Cos": {2 + CosTurns(y), 2 + math.Cos(2*math.Pi*y)},
		} {
			if math.Abs(pair[0]/pair[1]-1) > 1e-12 {
				t.Fatalf("%s at x=%v y=%v: actual %v, expected %v", name, x, y, pair[0], pair[1])
			}
		}
	}
}

func TestAtMatchesNext(t *testing.T) {
	start := Random(7).Derive(3)
	stream := start
	for i := range uint64(10) {
		if actual, expected := start.At(i+1), stream.Next(); actual != expected {
			t.Fatalf("draw %d: actual %x, expected %x", i, actual, expected)
		}
	}
}
