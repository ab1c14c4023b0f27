// Package workload generates streams of requests: the arrival time and key of each, and the size
// and TTL that it would write.
//
// A stream is independent of the server: every random value is a function of the seed and the
// request. Runs with different settings therefore receive the same requests, regardless of which
// ones hit.
package workload

import (
	"math"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
)

// Order is how a stream selects its keys.
type Order uint8

// The key selection orders.
const (
	ByPopularity Order = iota
	AlwaysNew
	SequentialOnce // each key in sequence, after which the stream ends
	SequentialLoop
)

// Spec describes a stream. Keys are numbered from 1, the most popular first.
type Spec struct {
	Order Order
	Keys  int64
	// Zipf is the exponent of the popularity distribution; 0 is uniform. Key n has the probability of
	// the zero-based rank FirstRank + (n-1)*RankStride.
	Zipf                  float64
	FirstRank, RankStride int64
	// Every ShiftEvery, the ranks rotate by the ratio ShiftBy of the keys.
	ShiftEvery time.Duration
	ShiftBy    float64

	Rate        float64       // requests per second
	Start, Stop time.Duration // a Stop of 0 is never
	// The last BurstLength of each BurstEvery has BurstFactor times the rate.
	BurstEvery, BurstLength time.Duration
	BurstFactor             float64
	// A wave starts at its minimum. WaveDepth is its amplitude as a ratio of Rate.
	WavePeriod time.Duration
	WaveDepth  float64

	// Sizes are in bytes and TTLs in milliseconds, where 0 is no TTL.
	Sizes, TTLs []Tier
	TTLByRank   bool
	Jitter      float64
	// ExpireAt replaces the TTLs with one expire time, measured from the start of the run.
	ExpireAt time.Duration
	// ChangesEvery is the period with which each key's source data changes.
	ChangesEvery time.Duration
}

// Request is the arrival time and key of one request.
type Request struct {
	At        time.Duration
	KeyNumber uint64
}

// Never is the next arrival time of a finished stream.
const Never = time.Duration(math.MaxInt64)

// Requests are generated in batches, because a tight loop is several times faster than a call per request.
const batchSize = 256

// Stream is a source of requests. A copy of one is an independent clone.
type Stream struct {
	// NextArrival is a lower bound on the time of the next request.
	NextArrival time.Duration

	batch                  [batchSize]Request
	nextIndex, batchLength int
	// generatedCount counts the requests put into batches; preloadedCount, the key numbers that a preload used.
	generatedCount, preloadedCount uint64
	schedule                       schedule

	spec        Spec
	sampler     *zipfSampler
	sizes, ttls distribution
	seeds       struct{ keys, sizes, ttls, jitter, chance, changes detmath.Random }
}

// New returns a stream at its start.
func New(spec Spec, seed detmath.Random) Stream {
	var s Stream
	s.seeds.keys, s.seeds.sizes, s.seeds.ttls = seed.Derive(1), seed.Derive(2), seed.Derive(3)
	s.seeds.jitter, s.seeds.chance, s.seeds.changes = seed.Derive(4), seed.Derive(5), seed.Derive(6)
	s.Reconfigure(spec, 0)
	return s
}

// Reconfigure replaces the stream's spec from time at.
func (s *Stream) Reconfigure(spec Spec, at time.Duration) {
	s.generatedCount = s.SentCount()
	s.nextIndex, s.batchLength = 0, 0
	s.spec, s.sizes, s.ttls = spec, newDistribution(spec.Sizes), newDistribution(spec.TTLs)
	s.sampler = newZipfSampler(&spec)
	s.schedule = schedule{start: max(at, spec.Start), end: max(at, spec.Start)}
	s.NextArrival = s.schedule.end
}

// SentCount returns the number of requests taken so far.
func (s *Stream) SentCount() uint64 { return s.generatedCount - uint64(s.batchLength-s.nextIndex) }

// Take returns some or all of the next requests that arrive before limit. They are valid until the next call.
func (s *Stream) Take(limit time.Duration) []Request {
	if s.nextIndex == s.batchLength {
		s.fillBatch()
	}
	pending, count := s.batch[s.nextIndex:s.batchLength], 0
	if len(pending) > 0 && pending[len(pending)-1].At < limit {
		count = len(pending)
	}
	for count < len(pending) && pending[count].At < limit {
		count++
	}
	if s.nextIndex += count; count < len(pending) {
		s.NextArrival = pending[count].At
	} else {
		s.NextArrival = s.schedule.nextArrival()
	}
	return pending[:count]
}

// fillBatch generates the next batch, which is empty if the next segment has no request.
func (s *Stream) fillBatch() {
	if s.schedule.remaining == 0 {
		s.schedule.startNextSegment(&s.spec)
	}
	count := min(s.schedule.remaining, batchSize)
	if s.spec.Order == SequentialOnce {
		if count = min(count, max(s.spec.Keys-int64(s.generatedCount), 0)); count == 0 && s.schedule.remaining > 0 {
			s.schedule = schedule{end: Never}
		}
	}
	batch := s.batch[:count]
	s.schedule.setArrivalTimes(batch)
	s.selectKeys(batch)
	s.nextIndex, s.batchLength = 0, len(batch)
	s.generatedCount += uint64(len(batch))
}

func (s *Stream) selectKeys(batch []Request) {
	keys := uint64(s.spec.Keys)
	switch s.spec.Order {
	case ByPopularity:
		s.sampler.drawKeys(batch, s.seeds.keys, s.generatedCount)
		if shift := s.shiftAt(s.schedule.start); shift > 0 {
			for i := range batch {
				batch[i].KeyNumber = (batch[i].KeyNumber-1+shift)%keys + 1
			}
		}
	case AlwaysNew:
		for i := range batch {
			batch[i].KeyNumber = s.preloadedCount + s.generatedCount + uint64(i) + 1
		}
	case SequentialOnce, SequentialLoop:
		for i := range batch {
			batch[i].KeyNumber = (s.generatedCount+uint64(i))%keys + 1
		}
	}
}

// shiftAt returns the number of keys by which the ranks have rotated at time t.
func (s *Stream) shiftAt(t time.Duration) uint64 {
	if s.spec.ShiftEvery == 0 || t <= 0 {
		return 0
	}
	turns := float64(float64(t/s.spec.ShiftEvery) * s.spec.ShiftBy)
	return uint64(math.Round((turns-math.Floor(turns))*float64(s.spec.Keys))) % uint64(s.spec.Keys)
}
