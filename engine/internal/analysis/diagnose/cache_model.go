package diagnose

import (
	"math"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
)

// maxWorkloadKeys is the maximum number of distinct keys in a workload.
const maxWorkloadKeys = 1 << 40

// cacheModel estimates a read-through cache's steady state analytically, by Che's approximation: a key is
// evicted after an idle time that is the same for all keys. The estimate only has to be approximate and
// monotonic, because calibration corrects it against the simulation.
type cacheModel struct {
	reads, zipf float64
	// noTTLRatio of the keys have no TTL; the others have ttl.
	ttl, noTTLRatio float64
	// writes is the rate of new keys that are never read, per second.
	writes float64
	// capacity is the number of keys that fit in maxmemory, or 0 if there is no eviction.
	capacity float64
}

// rankBand is a range of popularity ranks whose keys have about the same read rate.
type rankBand struct{ keys, rate float64 }

func (m cacheModel) computeBands(keyCount float64) []rankBand {
	var bands []rankBand
	var total float64
	for first := 1.0; first <= keyCount; {
		keys := min(math.Ceil(first/4), keyCount-first+1)
		weight := detmath.Pow(first+(keys-1)/2, -m.zipf)
		bands = append(bands, rankBand{keys, weight})
		total += float64(keys * weight)
		first += keys
	}
	for i := range bands {
		bands[i].rate *= m.reads / total
	}
	return bands
}

// estimateSteadyState returns the resident keys and the misses per second, if keys are evicted after
// maxIdle seconds without a read.
func (m cacheModel) estimateSteadyState(bands []rankBand, maxIdle float64) (keys, misses float64) {
	keys = m.estimateUnreadKeys(maxIdle)
	for _, b := range bands {
		// Reads delay eviction by extension seconds on average, unless the key expires first.
		extension := max((detmath.Exp(min(b.rate*maxIdle, 50))-1)/b.rate-maxIdle, 0)
		lifetime := m.ttl
		if remainingTTL := m.ttl - maxIdle; remainingTTL > 0 {
			lifetime = maxIdle + remainingTTL*extension/(remainingTTL+extension)
		}
		for _, tier := range [...]struct{ ratio, lifetime float64 }{{1 - m.noTTLRatio, lifetime}, {m.noTTLRatio, maxIdle + extension}} {
			refills := b.keys * tier.ratio / (tier.lifetime + 1/b.rate)
			keys += float64(refills * tier.lifetime)
			misses += refills
		}
	}
	return keys, misses
}

func (m cacheModel) estimateUnreadKeys(maxIdle float64) float64 {
	return m.writes * (float64((1-m.noTTLRatio)*min(m.ttl, maxIdle)) + float64(m.noTTLRatio*maxIdle))
}

// estimateMisses returns the misses per second for keyCount distinct keys, and the number of resident keys
// that are never read.
func (m cacheModel) estimateMisses(keyCount float64) (misses, unread float64) {
	bands, maxIdle := m.computeBands(keyCount), m.ttl
	if m.capacity > 0 {
		maxIdle = bisect(1e-6, 1e9, func(maxIdle float64) bool {
			keys, _ := m.estimateSteadyState(bands, maxIdle)
			return keys >= m.capacity
		})
	}
	_, misses = m.estimateSteadyState(bands, maxIdle)
	return misses, m.estimateUnreadKeys(maxIdle)
}

// solveKeyCount returns the number of distinct keys that produces the given misses per second.
func (m cacheModel) solveKeyCount(misses float64) float64 {
	return math.Round(bisect(1, maxWorkloadKeys, func(keyCount float64) bool {
		actual, _ := m.estimateMisses(math.Round(keyCount))
		return actual >= misses
	}))
}

// bisect returns the minimum value in [low, high] that satisfies isSufficient, with a relative error of 1e-4.
func bisect(low, high float64, isSufficient func(float64) bool) float64 {
	for high > 1.0001*low {
		if middle := math.Sqrt(low * high); isSufficient(middle) {
			high = middle
		} else {
			low = middle
		}
	}
	return high
}
