package sizing

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

var (
	hzSteps    = [...]int64{20, 50, 100, 200, config.MaxHz}
	ttlFactors = [...]float64{0.5, 2, 4}
)

// serverCron's other work is not modelled, so a higher hz must reduce the active expire cycle's CPU by at
// least this ratio.
const minCPUSavingForHigherHz = 0.25

func getDeadRatio(r Result) float64      { return r.DeadRatio }
func getExpireCycleCPU(r Result) float64 { return r.ExpireCycleCPU }

// meetsDeadTarget is false for a run without expirations, because it does not test the active expire cycle.
func (p *planner) meetsDeadTarget(r Result) bool {
	return r.DeadRatio < p.maxDeadRatio && r.Expired > 0 && !r.EndedEarly
}

func (p *planner) planDeadMemory() error {
	current, done := p.requestAllSeeds(Trial{})
	switch {
	case !done:
		return nil
	case current[0].DeadRatio < 0:
		return message.New("sizing.noDeadShare", "dead memory is not measured with key sampling; set sample to 1")
	case current[0].Expired == 0 && current[0].PeakDeadRatio == 0:
		return message.New("sizing.noExpiry", "no key expires after the warm-up; give the keys a TTL, or use a duration longer than the TTL")
	}
	options := []seedResults{current}
	if !current.allSatisfy(p.meetsDeadTarget) {
		if options, done = p.listDeadMemoryOptions(current); !done {
			return nil
		}
	}
	p.report.Recommendations = append(p.report.Recommendations, p.recommendExpireSettings(options))
	return nil
}

// listDeadMemoryOptions tests the minimum sufficient effort at each hz, and other TTLs with the current settings.
func (p *planner) listDeadMemoryOptions(current seedResults) ([]seedResults, bool) {
	options, isComplete := []seedResults{current}, true
	for _, hz := range append([]int64{p.settings.Hz}, slices.DeleteFunc(slices.Clone(hzSteps[:]), func(hz int64) bool { return hz <= p.settings.Hz })...) {
		runs, done := p.findMinEffort(hz)
		if isComplete = isComplete && done; !done {
			continue
		}
		if runs[0].Trial != (Trial{}) {
			options = append(options, runs)
		}
		if runs[0].Trial.Effort == 0 && runs.allSatisfy(p.meetsDeadTarget) {
			break // a higher hz can only increase CPU usage
		}
	}
	for _, factor := range ttlFactors {
		if t := (Trial{TTLFactor: factor}); p.hasTTLs() && p.buildScenario(t).Validate() == nil {
			runs, done := p.requestAllSeeds(t)
			options, isComplete = append(options, runs), isComplete && done
		}
	}
	return options, isComplete
}

func (p *planner) hasTTLs() bool {
	if p.trace != nil { // TTLs recorded in a trace are not scaled
		return p.trace.TTL > 0
	}
	return hasTTLEvents(p.scenario) || slices.ContainsFunc(p.scenario.Workloads, func(w scenario.Workload) bool { return w.TTL > 0 || len(w.TTLs) > 0 })
}

// findMinEffort returns the runs at the minimum effort that meets the target on every seed, or else at the
// maximum effort.
func (p *planner) findMinEffort(hz int64) (seedResults, bool) {
	newTrial := func(effort int64) (t Trial) {
		if hz != p.settings.Hz {
			t.Hz = hz
		}
		if effort != p.settings.ActiveExpireEffort {
			t.Effort = effort
		}
		return t
	}
	maxEffort := p.settings.ActiveExpireEffort
	if effort, exists := config.Find(p.server, "active-expire-effort"); exists {
		maxEffort = effort.Max
	}
	low, high := p.settings.ActiveExpireEffort, maxEffort
	for low < high {
		middle := (low + high) / 2
		r, done := p.requestResult(newTrial(middle))
		switch {
		case !done:
			return nil, false
		case p.meetsDeadTarget(r):
			high = middle
		default:
			low = middle + 1
		}
	}
	for ; ; low++ {
		if runs, done := p.requestAllSeeds(newTrial(low)); !done || low == maxEffort || runs.allSatisfy(p.meetsDeadTarget) {
			return runs, done
		}
	}
}

// selectCheapest returns the index of the best option, or -1. options must be sorted by hz, with TTL
// changes last. A TTL change affects the application, so it is selected only if no setting meets the
// target.
func (p *planner) selectCheapest(options []seedResults) int {
	best := -1
	for i, runs := range options {
		if runs.allSatisfy(p.meetsDeadTarget) && (best < 0 || runs[0].Trial.TTLFactor == 0 && runs.mean(getExpireCycleCPU) < (1-minCPUSavingForHigherHz)*options[best].mean(getExpireCycleCPU)) {
			best = i
		}
	}
	return best
}

// recommendExpireSettings requires options[0] to be the current settings.
func (p *planner) recommendExpireSettings(options []seedResults) Recommendation {
	a := Recommendation{Table: Table{RecommendedRow: p.selectCheapest(options), Columns: []*message.Message{
		message.New("other", "{0}", "TTL"), message.New("other", "{0}", "hz"), message.New("sizing.effort", "Effort"),
		message.New("sizing.deadSpread", "Mean dead memory"), message.New("sizing.peakDead", "Peak dead memory"), message.New("sizing.sweepCpu", "Active expire CPU"),
		message.New("sizing.stall", "Longest stall"), message.New("sizing.peakMemory", "Peak memory"), message.New("sizing.hitRate", "Hit rate"),
	}}}
	for _, runs := range options {
		a.Table.Rows = append(a.Table.Rows, p.formatDeadMemoryRow(runs))
	}
	target, current := units.FormatPercent(p.maxDeadRatio), options[0]
	if a.Table.RecommendedRow < 0 {
		a.Summary = message.New("sizing.deadUnreachable", "No tested TTL, hz or active-expire-effort keeps dead memory under {0}. It is currently {1}.", target, current.formatRange(getDeadRatio))
		return a
	}
	best := options[a.Table.RecommendedRow]
	row := a.Table.Rows[a.Table.RecommendedRow]
	if a.Table.RecommendedRow > 0 && best.hasTimings() {
		a.CPUCost = message.New("sizing.sweepPrice", "The active expire cycle then uses about {0} of a core, compared with {1} now.", units.FormatPercent(best.mean(getExpireCycleCPU)), units.FormatPercent(current.mean(getExpireCycleCPU)))
	}
	switch t := best[0].Trial; {
	case t == Trial{}:
		a.Summary = message.New("sizing.deadAlready", "Dead memory is already under {0}: {1} over {2} {2|seed|seeds}.", target, best.formatRange(getDeadRatio), p.seedCount)
	case t.TTLFactor != 0:
		a.Summary = message.New("sizing.deadByTTL", "No hz or active-expire-effort keeps dead memory under {0}, but TTLs of {1} do: {2} over {3} {3|seed|seeds}.", target, row[0], best.formatRange(getDeadRatio), p.seedCount)
	default:
		a.Summary = message.New("sizing.deadBySweep", "With the current TTLs, hz {0} and active-expire-effort {1} keep dead memory under {2}: {3} over {4} {4|seed|seeds}.",
			row[1], row[2], target, best.formatRange(getDeadRatio), p.seedCount)
		t.Hz = cmp.Or(t.Hz, p.settings.Hz) // the effort applies only at this hz
		a.setSettings(t.settings())
	}
	return a
}

func (p *planner) formatDeadMemoryRow(runs seedResults) []string {
	t := runs[0].Trial
	ttl := "×" + units.FormatNumber(cmp.Or(t.TTLFactor, 1))
	if workloads := p.buildScenario(t).Workloads; len(workloads) == 1 && workloads[0].TTL > 0 && !hasTTLEvents(p.scenario) {
		ttl = workloads[0].TTL.String()
	}
	getMax := func(getValue func(Result) float64) float64 {
		_, _, getMax := runs.summarize(getValue)
		return getMax
	}
	hitRate := missingCell
	if runs[0].Reads > 0 {
		hitRate = units.FormatPercent(runs.mean(getHitRate))
	}
	return []string{
		ttl, strconv.FormatInt(cmp.Or(t.Hz, p.settings.Hz), 10), strconv.FormatInt(cmp.Or(t.Effort, p.settings.ActiveExpireEffort), 10),
		runs.formatRange(getDeadRatio), units.FormatPercent(getMax(func(r Result) float64 { return r.PeakDeadRatio })), runs.maskUnlessTimed(units.FormatPercent(runs.mean(getExpireCycleCPU))),
		runs.maskUnlessTimed(units.FormatSeconds(getMax(func(r Result) float64 { return r.MaxStallSeconds }))), units.FormatBytes(getMax(func(r Result) float64 { return r.PeakMemory })), hitRate,
	}
}
