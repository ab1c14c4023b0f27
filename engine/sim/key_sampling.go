package sim

import (
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// With key sampling, each workload runs as two sources. All of the hottest keys are simulated, since any one
// of them can change the hit rate. Of the remaining ranks, one in factor is simulated, with weight factor.

// With this many hot keys, adjacent ranks among the remaining keys have nearly equal popularity.
const hotKeysPerFactor = 2

// sourceStratum is the part of a workload that one source generates.
type sourceStratum struct {
	factor int64
	isHot  bool
}

func (r *Run) usesKeySampling() bool { return r.scenario.SamplingFactor > 1 }

func (r *Run) strata() []sourceStratum {
	if !r.usesKeySampling() {
		return []sourceStratum{{factor: 1}}
	}
	return []sourceStratum{{int64(r.scenario.SamplingFactor), true}, {int64(r.scenario.SamplingFactor), false}}
}

func (p sourceStratum) serverStratum() server.Stratum {
	if p.isHot {
		return server.Unsampled
	}
	return server.Sampled
}

// weight returns the number of keys that each key of the stratum represents.
func (p sourceStratum) weight() int64 {
	if p.isHot {
		return 1
	}
	return p.factor
}

// firstKeyNumber numbers the sampled keys after the hot keys, identically in all workloads that share a
// prefix.
func (p sourceStratum) firstKeyNumber() int64 {
	if p.weight() == 1 {
		return 0
	}
	return (hotKeysPerFactor + 1) * p.factor
}

func (p sourceStratum) seed(workloadSeed detmath.Random) detmath.Random {
	if p.weight() == 1 {
		return workloadSeed // so the hot keys have the same sizes and TTLs as in the full run
	}
	return workloadSeed.Derive(uint64(p.factor))
}

// scaleWorkload reduces a workload to the stratum's keys and rate.
func (p sourceStratum) scaleWorkload(w scenario.Workload) scenario.Workload {
	if p.factor == 1 {
		return w
	}
	hotKeys := hotKeysPerFactor * p.factor
	coldKeys := max(w.Keys-hotKeys+p.factor/2, 0) / p.factor
	hotRatio := 0.0
	switch {
	case w.Pattern == scenario.Insert:
		hotKeys = 0
	case coldKeys == 0:
		hotKeys, hotRatio = w.Keys, 1
	default:
		hotRatio = sumZipfWeights(hotKeys, w.Zipf) / sumZipfWeights(w.Keys, w.Zipf)
	}
	if !p.isHot {
		w.Keys, w.Preload = coldKeys, max(w.Preload-hotKeys+p.factor/2, 0)/p.factor
		w.Rate *= (1 - hotRatio) / float64(p.factor)
		w.FirstRank, w.RankStride = hotKeys+p.factor/2, p.factor
		if coldKeys == 0 {
			w.Shift = nil
		}
		return w
	}
	w.Keys, w.Preload = hotKeys, min(w.Preload, hotKeys)
	// A single pass starts with the hot keys, at its full rate.
	if isSinglePass := w.Pattern == scenario.Bulk || w.Pattern == scenario.Scan && !w.Repeat; !isSinglePass {
		w.Rate *= hotRatio
	}
	if coldKeys > 0 {
		w.Shift = nil // a shift makes other keys hot, which these represent equally well
		if w.TTLByRank && len(w.TTLs) > 0 {
			w.TTLs = []scenario.TTLTier{{TTL: w.TTLs[0].TTL, Ratio: 1}}
		}
	}
	return w
}

// sumZipfWeights sums the popularity of ranks 1 to keys, in bands whose width is 1% of their rank.
func sumZipfWeights(keys int64, exponent float64) (weight float64) {
	for rank := int64(1); rank <= keys; {
		width := min(max(rank/100, 1), keys-rank+1)
		weight += float64(float64(width) * detmath.Pow(float64(2*rank+width-1)/2, -exponent))
		rank += width
	}
	return weight
}

// With fewer sampled keys, measured hit rates were off by over one percentage point.
const minSampledKeys = 500

func (r *Run) samplingNotices() []*message.Message {
	notices := []*message.Message{message.New("run.sampled", "sampled: 1 key in {0} is simulated, plus all of the hottest keys; metrics are scaled "+
		"to the whole server, and those that are invalid under key sampling, such as latency and CPU, are omitted", r.scenario.SamplingFactor)}
	if r.Done() && slices.Max(r.Series().Values(metrics.Keys)) < minSampledKeys*float64(r.scenario.SamplingFactor) {
		notices = append(notices, message.New("run.smallSample", "fewer than {0} {0|key was|keys were} sampled, so the metrics are imprecise; use a smaller sampling factor", minSampledKeys))
	}
	return notices
}
