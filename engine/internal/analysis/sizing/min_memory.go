package sizing

import (
	"cmp"
	"math"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

const (
	// sizePrecision is the relative precision of the minimum size.
	sizePrecision = 0.01
	// A saving smaller than this does not justify a change of policy.
	minSavingForPolicyChange = 0.02
)

// policySize is the minimum maxmemory at which a policy meets the hit rate target on every seed. runs is
// nil if no size does.
type policySize struct {
	Trial
	runs seedResults
}

func getHitRate(r Result) float64 { return r.HitRate }

func getEvictionCPU(r Result) float64 { return r.EvictionCPU }

func (p *planner) meetsHitRateTarget(r Result) bool {
	return r.HitRate >= p.minHitRate && r.RejectedWrites == 0 && !r.EndedEarly
}

func (p *planner) planMinMemory(sizes []int64, largest Result) {
	// Twice the peak memory is equivalent to no limit.
	maxSize := cmp.Or(largest.Trial.MaxMemory, roundUpSize(2*largest.PeakMemory, 2))
	var found []policySize
	isComplete := true
	for _, policy := range p.policies {
		s, done := p.findMinMemory(policy, sizes, maxSize, largest)
		if isComplete = isComplete && done; s.runs != nil {
			found = append(found, s)
		}
	}
	if !isComplete {
		return
	}
	if len(found) == 0 {
		p.report.Recommendations = append(p.report.Recommendations, Recommendation{Table: Table{RecommendedRow: -1}, Summary: message.New("sizing.unreachable",
			"No maxmemory gives {0} on every seed. The maximum hit rate is {1}: {2} of reads miss on expired keys, and the other misses are on keys that were never written.",
			units.FormatPercent(p.minHitRate), units.FormatPercent(largest.HitRate), units.FormatPercent(divideOrZero(largest.MissesExpired, largest.Reads)))})
		return
	}
	slices.SortStableFunc(found, func(a, b policySize) int { return cmp.Compare(a.MaxMemory, b.MaxMemory) })
	p.report.Recommendations = append(p.report.Recommendations, p.recommendMemory(found))
}

func (p *planner) findMinMemory(policy string, sizes []int64, maxSize int64, largest Result) (policySize, bool) {
	if largest.HitRate < p.minHitRate {
		return policySize{}, true
	}
	low := Result{Trial: Trial{MaxMemory: int64(p.baselineMemory())}}
	for _, size := range append(slices.Clone(sizes), max(maxSize, sizes[len(sizes)-1])) {
		r, done := p.requestResult(Trial{Policy: policy, MaxMemory: size})
		if !done {
			return policySize{}, false
		}
		if !p.meetsHitRateTarget(r) {
			low = r
			continue
		}
		t, done := p.bisectSize(low, r)
		if !done {
			return policySize{}, false
		}
		return p.growUntilAllSeedsPass(t, max(maxSize, size))
	}
	return policySize{}, true
}

// bisectSize finds the minimum sufficient size between low, which misses the target, and high, which meets it.
func (p *planner) bisectSize(low, high Result) (Trial, bool) {
	for {
		from, to := float64(low.Trial.MaxMemory), float64(high.Trial.MaxMemory)
		if to <= from*(1+sizePrecision) {
			return high.Trial, true
		}
		// Hit rate is approximately linear in log(size). The interpolation is clamped, so that the interval
		// shrinks even where it is not.
		fraction := 0.5
		if low.HitRate < p.minHitRate && low.RejectedWrites == 0 {
			fraction = min(max((p.minHitRate-low.HitRate)/(high.HitRate-low.HitRate), 0.15), 0.85)
		}
		t := high.Trial
		t.MaxMemory = roundUpSize(from*detmath.Pow(to/from, fraction), 3)
		if t.MaxMemory >= high.Trial.MaxMemory {
			t.MaxMemory = roundUpSize(math.Sqrt(from*to), 3)
		}
		if t.MaxMemory >= high.Trial.MaxMemory {
			return high.Trial, true
		}
		r, done := p.requestResult(t)
		switch {
		case !done:
			return t, false
		case p.meetsHitRateTarget(r):
			high = r
		default:
			low = r
		}
	}
}

// growUntilAllSeedsPass increases t.MaxMemory in doubling steps until every seed meets the hit rate target.
func (p *planner) growUntilAllSeedsPass(t Trial, maxSize int64) (policySize, bool) {
	for step := sizePrecision / 2; t.MaxMemory <= maxSize; step *= 2 {
		runs, done := p.requestAllSeeds(t)
		if !done {
			return policySize{}, false
		}
		if runs.allSatisfy(p.meetsHitRateTarget) {
			return policySize{t, runs}, true
		}
		t.MaxMemory = roundUpSize(float64(t.MaxMemory)*(1+step), 3)
	}
	return policySize{}, true
}

// recommendMemory requires found to be sorted by increasing size.
func (p *planner) recommendMemory(found []policySize) Recommendation {
	a := Recommendation{Table: Table{Columns: []*message.Message{
		message.New("sizing.policy", "Policy"), message.New("other", "{0}", "maxmemory"),
		message.New("sizing.hitSpread", "Hit rate over seeds"), message.New("sizing.evictionCpu", "Eviction CPU"),
	}}}
	for i, s := range found {
		if s.Policy == p.settings.Policy.Name && float64(s.MaxMemory) <= float64(found[0].MaxMemory)*(1+minSavingForPolicyChange) {
			a.Table.RecommendedRow = i
		}
		a.Table.Rows = append(a.Table.Rows, []string{s.Policy, scenario.Bytes(s.MaxMemory).String(), s.runs.formatRange(getHitRate),
			s.runs.maskUnlessTimed(units.FormatPercent(s.runs.mean(getEvictionCPU)))})
	}
	best := found[a.Table.RecommendedRow]
	a.Summary = message.New("sizing.least", "The least memory for a {0} hit rate is {1}, with {2}. The measured hit rate was {3} over {4} {4|seed|seeds}.",
		units.FormatPercent(p.minHitRate), scenario.Bytes(best.MaxMemory), best.Policy, best.runs.formatRange(getHitRate), p.seedCount)
	if best.runs.hasTimings() {
		a.CPUCost = message.New("sizing.evictionPrice", "Eviction then uses about {0} of a core.", units.FormatPercent(best.runs.mean(getEvictionCPU)))
	}
	a.setSettings(best.settings())
	return a
}
