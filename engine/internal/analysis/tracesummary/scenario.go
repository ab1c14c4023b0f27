package tracesummary

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strconv"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// The most accessed prefix groups each get a workload group; the remaining ones are merged into the last.
const (
	maxWorkloadGroups    = 4
	maxPopularityTiers   = (scenario.MaxWorkloads - 1) / maxWorkloadGroups
	maxDistributionTiers = 4
	maxValueSize         = trace.MaxSize
)

// workloadGroup combines one or more prefix groups, with statistics of the last write to each key.
type workloadGroup struct {
	prefixGroup
	keys, keyBytes, counters int64
	sizes, ttls              histogram
}

// histogram counts keys by a value that is rounded to 2 significant digits.
type histogram map[int64]int64

func (h histogram) add(value, keys int64) {
	h[int64(units.RoundSignificant(float64(value), 2))] += keys
}

// toTiers reduces the histogram to a few weighted values. Zero is never merged, because a TTL of 0 means no TTL.
func (h histogram) toTiers(keys int64, mergeValues func(a, b tier) float64) []tier {
	var tiers []tier
	for _, value := range slices.Sorted(maps.Keys(h)) {
		tiers = append(tiers, tier{float64(value), float64(h[value]) / float64(keys)})
	}
	zeros := min(int(h[0]), 1)
	tiers = append(tiers[:zeros:zeros], mergeTiers(tiers[zeros:], maxDistributionTiers, mergeValues)...)
	for i := range tiers {
		tiers[i] = tier{units.RoundSignificant(tiers[i].value, 3), units.RoundSignificant(tiers[i].weight, 3)}
	}
	return tiers
}

// BuildScenario summarizes the finished replay as a scenario with the same server version and settings.
func (p *Profiler) BuildScenario() (scenario.Scenario, error) {
	summary := p.replay.Scenario()
	summary.Title, summary.Name, summary.View = "Summary of a trace", "", nil
	summary.Server = p.replay.Run().Scenario().Server
	summary.Duration = scenario.Duration(max(p.replay.Run().Now().Round(time.Millisecond), time.Second))
	seconds := time.Duration(summary.Duration).Seconds()
	clock, traceLength := millisecondClock, 1000*seconds
	if series := p.replay.Run().Series(); series.Last(metrics.MissesEvicted) > series.Last(metrics.MissesExpired) {
		clock, traceLength = accessClock, float64(p.now[accessClock])
	}
	for i, g := range p.buildGroups() {
		popularity := fitPopularity(&g.prefixGroup, clock, traceLength, maxPopularityTiers)
		summary.Workloads = append(summary.Workloads, g.buildWorkloads(string(rune('a'+i)), popularity, traceLength, seconds)...)
	}
	var absentReads int64
	for i := range p.prefixGroups {
		absentReads += p.prefixGroups[i].absentReads
	}
	if absentReads > 0 {
		summary.Workloads = append(summary.Workloads, scenario.Workload{Name: "absent", Pattern: scenario.Mix, Rate: units.RoundSignificant(float64(absentReads)/seconds, 3)})
	}
	if len(summary.Workloads) == 0 {
		return summary, message.New("digest.noKeys", "cannot summarize the trace: no request reads or writes a key")
	}
	return summary, summary.Validate()
}

func (p *Profiler) buildGroups() []*workloadGroup {
	var activeIDs []int
	for id := range p.prefixGroups {
		if p.prefixGroups[id].accesses > 0 {
			activeIDs = append(activeIDs, id)
		}
	}
	slices.SortStableFunc(activeIDs, func(a, b int) int { return cmp.Compare(p.prefixGroups[b].accesses, p.prefixGroups[a].accesses) })
	var groups []*workloadGroup
	groupByID := make([]*workloadGroup, len(p.prefixGroups))
	for _, id := range activeIDs {
		if len(groups) < maxWorkloadGroups {
			groups = append(groups, &workloadGroup{sizes: histogram{}, ttls: histogram{}})
		}
		groupByID[id] = groups[len(groups)-1]
		groupByID[id].merge(&p.prefixGroups[id])
	}
	for _, state := range p.keys {
		if g, keys := groupByID[state.groupID], int64(state.weight); state.wasStored {
			g.keys += keys
			g.keyBytes += keys * int64(state.keySize)
			g.sizes.add(int64(state.size), keys)
			g.ttls.add(min(state.ttl, maxTTL.Milliseconds()), keys)
			if state.isCounter {
				g.counters += keys
			}
		}
	}
	return groups
}

// maxTTL exceeds the maximum run duration, so longer TTLs are equivalent.
const maxTTL = 365 * 24 * time.Hour

// buildWorkloads returns one workload per popularity tier, the most popular first.
func (g *workloadGroup) buildWorkloads(name string, popularity []tier, traceLength, seconds float64) (workloads []scenario.Workload) {
	w := g.buildTemplate()
	for _, t := range slices.Backward(popularity) {
		accesses := t.weight * float64(g.accesses)
		w.Name = name + strconv.Itoa(len(workloads)+1)
		w.Rate, w.Keys = units.RoundSignificant(accesses/seconds, 3), int64(max(math.Round(units.RoundSignificant(accesses/traceLength/t.value, 3)), 1))
		workloads = append(workloads, w)
	}
	return workloads
}

// buildTemplate returns the workload fields that are common to all of the group's tiers.
func (g *workloadGroup) buildTemplate() scenario.Workload {
	w := scenario.Workload{KeySize: scenario.Bytes(min(max((g.keyBytes+g.keys/2)/g.keys, 1), math.MaxUint16))}
	switch writeRatio := float64(g.writes) / float64(g.accesses); {
	case writeRatio > 0.5 && 2*g.counters > g.keys:
		w.Pattern = scenario.Counters
	case 2*g.ttlRenewals > g.hits:
		w.Pattern = scenario.Sessions
	case writeRatio > 0:
		w.Pattern, w.Writes, w.Refill = scenario.Mix, scenario.Ratio(units.RoundSignificant(writeRatio, 3)), writeRatio < 1
	}
	if w.Pattern != scenario.Counters {
		for _, t := range g.sizes.toTiers(g.keys, computeMean) {
			w.Sizes = append(w.Sizes, scenario.SizeTier{Size: scenario.Bytes(min(max(t.value, 1), maxValueSize)), Ratio: scenario.Ratio(t.weight)})
		}
	}
	for _, t := range g.ttls.toTiers(g.keys, computeGeometricMean) {
		w.TTLs = append(w.TTLs, scenario.TTLTier{TTL: scenario.Duration(time.Duration(t.value) * time.Millisecond), Ratio: scenario.Ratio(t.weight)})
	}
	if len(w.Sizes) == 1 {
		w.ValueSize, w.Sizes = w.Sizes[0].Size, nil
	}
	if len(w.TTLs) == 1 {
		w.TTL, w.TTLs = w.TTLs[0].TTL, nil
	}
	return w
}

// A summary represents the replay if their hit rates differ by at most hitRateTolerance.
const hitRateTolerance = 0.02

// Compare reports the hit rate and peak memory of a finished run of the summary, and those of the replay.
func (p *Profiler) Compare(summary *sim.Run) *message.Message {
	actual, expected := summary.Series(), p.replay.Run().Series()
	actualMemory, expectedMemory := units.FormatBytes(actual.Since(0).Peak(metrics.UsedMemory)), units.FormatBytes(expected.Since(0).Peak(metrics.UsedMemory))
	actualRate, expectedRate := getHitRate(actual), getHitRate(expected)
	if math.Abs(actualRate-expectedRate) > hitRateTolerance {
		return message.New("digest.apart", "the summary hits {0} of reads and uses up to {1}, but the replay hits {2} and uses up to {3}: the trace has access patterns that "+
			"a scenario cannot express, so size the cache from the trace itself", units.FormatPercent(actualRate), actualMemory, units.FormatPercent(expectedRate), expectedMemory)
	}
	return message.New("digest.close", "the summary hits {0} of reads and uses up to {1}; the replay hits {2} and uses up to {3}",
		units.FormatPercent(actualRate), actualMemory, units.FormatPercent(expectedRate), expectedMemory)
}

func getHitRate(series *metrics.Series) float64 {
	return metrics.ZeroIfUndefined(series.Last(metrics.HitRate))
}
