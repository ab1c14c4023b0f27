package workload

import (
	"cmp"
	"iter"
	"math"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
)

// PreloadedKey is a key that would be in memory if the stream had reached its steady state.
type PreloadedKey struct {
	KeyNumber uint64
	// Age is the time since the last write, and Idle the time since the last access.
	Age, Idle time.Duration
	// ExpireTimeMs is in milliseconds since the start of the run, or 0 for no TTL.
	ExpireTimeMs  int64
	UsesPerSecond float64
}

// maxPreloadAge keeps a key's age within the server's 32 bits of milliseconds.
const maxPreloadAge = 14 * 24 * time.Hour

// Preload yields count keys of the steady state, the most probable first. If renewsTTL is set,
// each access resets a key's TTL.
func (s *Stream) Preload(count int64, renewsTTL bool) iter.Seq[PreloadedKey] {
	if s.spec.Order == AlwaysNew {
		return s.preloadInserts(count)
	}
	return func(yield func(PreloadedKey) bool) {
		count = min(count, s.spec.Keys)
		requests, rate := s.sampler.estimateRequestCount(float64(count)), cmp.Or(s.spec.Rate, 1)
		expected, yieldedCount := 0.0, int64(0)
		for _, b := range s.sampler.bands {
			expected += b.estimateDistinctKeys(requests)
			presentCount := min(int64(math.Round(expected))-yieldedCount, int64(b.keyCount))
			yieldedCount += presentCount
			uses := rate * b.probability / float64(b.keyCount)
			for i := range presentCount {
				number := b.firstKey + uint64(float64(i)*float64(b.keyCount)/float64(presentCount))
				if !yield(s.generatePreloadedKey(number, uses, clampAge(requests/rate), renewsTTL)) {
					return
				}
			}
		}
	}
}

func clampAge(s float64) time.Duration { return time.Duration(min(s, maxPreloadAge.Seconds()) * 1e9) }

// generatePreloadedKey draws the age and idle time of a key that was accessed within window.
func (s *Stream) generatePreloadedKey(number uint64, usesPerSecond float64, window time.Duration, renewsTTL bool) PreloadedKey {
	r := Request{KeyNumber: number}
	ttl := s.drawTTL(r)
	lifetime := time.Duration(ttl) * time.Millisecond
	if ttl > 0 {
		window = min(window, lifetime)
	}
	// Accesses are a Poisson process, so the idle time is exponential, truncated at window.
	accessProbability := 1 - detmath.Exp(-usesPerSecond*window.Seconds())
	key := PreloadedKey{KeyNumber: number, UsesPerSecond: usesPerSecond, ExpireTimeMs: s.ExpireTimeMs(r, 0)}
	key.Idle = min(clampAge(-detmath.Log(1-float64(accessProbability*s.DrawFraction(r, 0)))/max(usesPerSecond, 1e-18)), window)
	key.Age = key.Idle
	if !renewsTTL {
		// A key has been in memory since it was last idle for a whole window, which is recent for a cold key.
		uses := max(usesPerSecond*window.Seconds(), 1e-6)
		meanResidency := clampAge(window.Seconds() * (detmath.Exp(min(uses, 50)) - 1) / uses)
		key.Age = max(key.Idle, time.Duration(float64(min(cmp.Or(lifetime, window), meanResidency))*s.DrawFraction(r, 1)))
	}
	if ttl > 0 {
		key.ExpireTimeMs = max(ttl-key.Age.Milliseconds(), 1)
	}
	return key
}

// estimateDistinctKeys returns the expected number of the band's keys that requestCount requests access.
func (b band) estimateDistinctKeys(requestCount float64) float64 {
	return float64(float64(b.keyCount) * (1 - detmath.Exp(-requestCount*b.probability/float64(b.keyCount))))
}

// estimateRequestCount returns how many requests are expected to access keyCount distinct keys.
func (p *zipfSampler) estimateRequestCount(keyCount float64) float64 {
	low, high := 0.0, 700.0 // natural logarithms of the request count
	for range 60 {
		middle, distinctKeys := (low+high)/2, 0.0
		for _, b := range p.bands {
			distinctKeys += b.estimateDistinctKeys(detmath.Exp(middle))
		}
		if distinctKeys < keyCount-0.25 {
			low = middle
		} else {
			high = middle
		}
	}
	return detmath.Exp(high)
}

// preloadInserts iterates over past inserts, newest first, and yields those that have not expired.
func (s *Stream) preloadInserts(count int64) iter.Seq[PreloadedKey] {
	return func(yield func(PreloadedKey) bool) {
		// The rate is raised, if necessary, to the minimum at which the TTLs keep count keys in memory.
		rate, meanTTL, previousRatio := max(s.spec.Rate, float64(count)/maxPreloadAge.Seconds()), 0.0, 0.0
		for _, tier := range s.ttls {
			meanTTL += float64((tier.Ratio - previousRatio) * min(float64(cmp.Or(tier.Value, math.MaxInt64))/1000, maxPreloadAge.Seconds()))
			previousRatio = tier.Ratio
		}
		rate = max(rate, float64(count)/meanTTL)
		const maxAttemptsPerKey = 100
		for attempts := count * maxAttemptsPerKey; count > 0 && attempts > 0; attempts-- {
			age := clampAge(float64(s.preloadedCount) / rate)
			s.preloadedCount++
			key := PreloadedKey{KeyNumber: s.preloadedCount, Age: age, Idle: age, ExpireTimeMs: s.ExpireTimeMs(Request{KeyNumber: s.preloadedCount}, 0)}
			if key.ExpireTimeMs > 0 && s.spec.ExpireAt == 0 {
				if key.ExpireTimeMs -= age.Milliseconds(); key.ExpireTimeMs <= 0 {
					continue
				}
			}
			if count--; !yield(key) {
				return
			}
		}
	}
}
