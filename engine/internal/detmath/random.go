package detmath

// goldenGamma is 2^64 divided by the golden ratio, so its successive multiples are evenly distributed.
const goldenGamma = 0x9e3779b97f4a7c15

// Mix is a bijective 64-bit hash. It needs no 128-bit product, which wasm lacks.
func Mix(x uint64) uint64 {
	x = (x ^ x>>30) * 0xbf58476d1ce4e5b9
	x = (x ^ x>>27) * 0x94d049bb133111eb
	return x ^ x>>31
}

// Random is a SplitMix64 generator. It is a plain value, so a copy is a clone, and any output can
// be computed without the preceding ones.
type Random uint64

// Derive returns an independent generator for one component of a run.
func (r Random) Derive(componentID uint64) Random {
	return Random(Mix(Mix(uint64(r)+goldenGamma) + componentID))
}

// At returns the i-th output without advancing the generator.
func (r Random) At(i uint64) uint64 { return Mix(uint64(r) + i*goldenGamma) }

// Next advances the generator and returns its output.
func (r *Random) Next() uint64 {
	*r += goldenGamma
	return Mix(uint64(*r))
}

// Uint32N returns a random number in [0, n).
func (r *Random) Uint32N(n uint32) uint32 { return uint32((r.Next() >> 32) * uint64(n) >> 32) }

// ToUnitInterval maps 64 random bits to [0, 1).
func ToUnitInterval(bits uint64) float64 { return float64(int64(bits>>11)) / (1 << 53) }
