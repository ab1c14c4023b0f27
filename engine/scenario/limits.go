package scenario

import (
	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
)

// Limits on a scenario. They also apply on the command line, so that any scenario that runs there runs in a browser tab.
const (
	MaxDocumentBytes = 1 << 20
	MaxWorkloads     = 32
	MaxVariants      = 10
	MaxEvents        = 10_000
	MaxTiers         = 64
	MaxShards        = 64
	MaxKeyNames      = 1 << 40
	// MaxResidentKeys is the limit for one run: ten million live keys, plus headroom for dead keys.
	MaxResidentKeys = 12_000_000
	// MaxAutomaticSample is the largest key sampling factor that is chosen automatically.
	MaxAutomaticSample = 1000
	// MaxTotalKeys and MaxSampleValues apply to the sum over all variants.
	MaxTotalKeys    = 40_000_000
	MaxSampleValues = 50_000_000

	maxDatabase = config.MaxDatabases - 1
	maxClients  = 1_000_000
)

// chooseSamplingFactor returns 0 for a run within MaxResidentKeys. Otherwise it returns the smallest
// power of ten, up to MaxAutomaticSample, that reduces the run to targetKeyCount keys.
func (s Scenario) chooseSamplingFactor() (factor int) {
	const targetKeyCount = 2_000_000
	if keys := s.estimateResidentKeys(); keys > MaxResidentKeys {
		for factor = 10; keys/float64(factor) > targetKeyCount && factor < MaxAutomaticSample; {
			factor *= 10
		}
	}
	return factor
}

func (s Scenario) checkRunSize() *message.Message {
	if keys := s.estimateResidentKeys(); keys > MaxResidentKeys {
		return message.New("scenario.tooManyKeys",
			`this run would hold about {0} million keys, and the limit is {1} million; use fewer keys, a TTL or a maxmemory, or set "sample" to {2} or more`,
			int64(keys/1e6), MaxResidentKeys/1_000_000, int64(keys/MaxResidentKeys+1)*int64(max(s.SamplingFactor, 1))).Under("workloads")
	}
	return nil
}

func (s Scenario) checkTotalSize() *message.Message {
	var keys, sampleValues float64
	for _, run := range s.Runs() {
		keys += run.estimateResidentKeys()
		sampleValues += run.estimateSampleValues()
	}
	if keys > MaxTotalKeys {
		return message.New("scenario.tooManyKeysInAll", "the runs together would hold about {0} million keys, and the limit is {1} million; compare fewer variants at a time",
			int64(keys/1e6), MaxTotalKeys/1_000_000).Under("variants")
	}
	if sampleValues > MaxSampleValues {
		minInterval := Duration(sampleValues/MaxSampleValues+1) * s.Interval
		return message.New("scenario.tooManySamples", "interval {0} over a duration of {1} exceeds the sample limit; use an interval of {2} or more",
			s.Interval, s.Duration, minInterval).Under("interval")
	}
	return nil
}

// estimateSampleValues estimates the number of values in all of the run's samples.
func (s Scenario) estimateSampleValues() float64 {
	const perRun, perScope = 40, 18
	scopes := len(s.Workloads) + s.Shards
	if s.Replica != nil {
		scopes++
	}
	return float64(s.Duration/s.Interval) * float64(perRun+perScope*scopes)
}

// estimateResidentKeys estimates the peak number of simulated keys. It tends to underestimate,
// which is safe: a run also stops when it reaches MaxResidentKeys.
func (s Scenario) estimateResidentKeys() float64 {
	var total, smallest float64
	counted := map[string]float64{}
	for i, w := range s.Workloads {
		// Workloads with the same prefix and database use the same keys, so only the largest counts.
		keyspace := indexPath(w.Prefix, w.DB)
		more := max(w.estimateResidentKeys(s.Duration)-counted[keyspace], 0)
		counted[keyspace] += more
		total += more
		if size := w.estimateKeyBytes(); i == 0 || size < smallest {
			smallest = size
		}
	}
	if _, settings, err := s.Settings(); err == nil && settings.MaxMemory > 0 && total > 0 {
		total = min(total, float64(settings.MaxMemory)*float64(max(s.Shards, 1))/smallest)
	}
	if s.Replica != nil {
		total *= 2
	}
	return total / float64(max(s.SamplingFactor, 1))
}

// estimateKeyBytes estimates the memory of one key, including its dict overhead.
func (w Workload) estimateKeyBytes() float64 {
	const overhead = 64
	value := float64(w.ValueSize)
	for _, tier := range w.Sizes {
		value += float64(float64(tier.Size) * float64(tier.Ratio))
	}
	return overhead + float64(w.KeySize) + float64(value*float64(max(w.Elements, 1)))
}

func (w Workload) estimateResidentKeys(duration Duration) float64 {
	if w.Stop != 0 {
		duration = min(duration, w.Stop)
	}
	if w.Pattern == Bulk && w.Rate == 0 && w.Start <= duration {
		return float64(w.Keys)
	}
	tiers := w.TTLs
	if len(tiers) == 0 {
		tiers = []TTLTier{{TTL: w.TTL, Ratio: 1}}
	}
	rate := w.Rate
	if w.Pattern == Mix && !w.Refill {
		rate *= float64(w.Writes)
	}
	var seconds float64 // mean lifetime of a written key
	for _, tier := range tiers {
		span := max(duration-w.Start, 0)
		if tier.TTL > 0 {
			span = min(span, tier.TTL)
		}
		seconds += float64(tier.Ratio) * float64(span) / float64(second)
	}
	return max(w.estimateDistinctKeys(rate*seconds), float64(w.Preload))
}

// estimateDistinctKeys estimates the number of distinct keys in the given number of requests.
// It groups popularity ranks into ranges that double in size.
func (w Workload) estimateDistinctKeys(requests float64) float64 {
	keys := float64(w.Keys)
	switch w.Pattern {
	case Insert:
		return requests
	case Bulk, Scan:
		return min(requests, keys)
	}
	rankRange := func(first float64) (size, weight float64) {
		size = min(first, keys-first+1)
		return size, float64(size * detmath.Pow(first+(size-1)/2, -w.Zipf))
	}
	var weights, distinct float64
	for first := 1.0; first <= keys; first *= 2 {
		_, weight := rankRange(first)
		weights += weight
	}
	for first := 1.0; first <= keys; first *= 2 {
		size, weight := rankRange(first)
		distinct += float64(size * (1 - detmath.Exp(-min(requests*weight/weights/size, 50))))
	}
	return distinct
}
