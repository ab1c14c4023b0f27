// Package findings describes the state of a run in one sentence, suggests a fix, and identifies the
// settings that have no effect.
//
// A finding depends only on the scenario and the samples, so it is the same whether its time was reached by
// playback or by seeking.
package findings

import (
	"fmt"
	"math/bits"
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// Finding is the highest-priority observation about a run at one time.
type Finding struct {
	Kind string `json:"kind"`
	// IsProblem is false if the server is operating as intended.
	IsProblem bool             `json:"trouble"`
	Message   *message.Message `json:"sentence"`
	// Fix is a variant with the suggested remedy. It is nil if there is none, or if the scenario already has it.
	Fix *scenario.Variant `json:"fix,omitempty"`
}

// Episode is a time range with one kind of finding. It has the finding of the highest strength.
type Episode struct {
	From scenario.Duration `json:"from"`
	To   scenario.Duration `json:"to"`
	Finding
}

// String formats the episode as one line of English.
func (e Episode) String() string {
	line := fmt.Sprintf("%s to %s: %s", e.From, e.To, e.Message.Text)
	if e.Fix != nil {
		line += " Try " + e.Fix.Name + "."
	}
	return line
}

// The rules are evaluated about evaluationsPerRun times, each time on a window of the last stridesPerWindow strides.
const (
	evaluationsPerRun = 40
	stridesPerWindow  = 4
)

// A rule activates at strength 1 and stays active down to releaseStrength. This hysteresis prevents
// oscillation at the threshold.
const releaseStrength = 0.7

// ExplainRun returns the finding at the current time of run, which must simulate s.Runs()[index]. The
// finding's Fix is a variant to add to s.
func ExplainRun(s scenario.Scenario, index int, run *sim.Run) Finding {
	ev := newEvaluator(run)
	row := ev.series.RowAt(run.Now())
	// While the run plays, the sentence changes once per stride, unless an event has made it outdated.
	if alignedRow := row - row%ev.stride; !run.Done() && !run.IsObservation() && ev.history.countStarted(ev.getEventCutoff(alignedRow)) == ev.history.countStarted(ev.getEventCutoff(row)) {
		row = alignedRow
	}
	finding, _ := ev.evaluateRow(row)
	finding.Fix = adaptFixToScenario(s, index, finding.Fix)
	return finding
}

// ListEpisodes returns the problem episodes of a finished run in time order or, if there are none, the
// longest normal episode.
func ListEpisodes(run *sim.Run) []Episode {
	ev := newEvaluator(run)
	var episodes []Episode
	peakStrengths, strideCounts := map[string]float64{}, map[string]int{}
	for row, end := 0, ev.series.Len()-1; row < end; {
		from := ev.series.Time(row)
		row = min(row+ev.stride, end)
		finding, strength := ev.evaluateRow(row)
		if finding.Fix != nil {
			finding.Fix = new(run.Scenario().ProtectVariant(*finding.Fix))
		}
		i := slices.IndexFunc(episodes, func(e Episode) bool { return e.Kind == finding.Kind })
		if i < 0 {
			i, episodes = len(episodes), append(episodes, Episode{From: roundToMillisecond(from)})
		}
		episodes[i].To = roundToMillisecond(ev.series.Time(row))
		if strideCounts[finding.Kind]++; strength >= peakStrengths[finding.Kind] || !finding.IsProblem {
			episodes[i].Finding, peakStrengths[finding.Kind] = finding, strength
		}
	}
	var problems, longest []Episode
	for _, e := range episodes {
		if e.IsProblem {
			problems = append(problems, e)
		} else if longest == nil || strideCounts[e.Kind] >= strideCounts[longest[0].Kind] {
			longest = []Episode{e}
		}
	}
	if problems == nil {
		return longest
	}
	return problems
}

func roundToMillisecond(t time.Duration) scenario.Duration {
	return scenario.Duration(t.Round(time.Millisecond))
}

// evaluator applies the rules to one run. stride is the number of rows between evaluations.
type evaluator struct {
	series  *metrics.Series
	stride  int
	history *scenarioHistory
	costs   server.Costs
	// samplingFactor is 1 without key sampling.
	samplingFactor int
}

func newEvaluator(run *sim.Run) *evaluator {
	s := run.Scenario()
	rowCount := int(s.Duration / s.Interval)
	if len(s.Workloads) == 0 {
		rowCount = 1 << bits.Len(uint(run.Series().Len())) // a replay's length is not known in advance
	}
	return &evaluator{run.Series(), max(rowCount/evaluationsPerRun, 1), newScenarioHistory(s), run.Node().Costs(), max(s.SamplingFactor, 1)}
}

func (ev *evaluator) evaluateRow(row int) (Finding, float64) {
	window := ev.buildWindow(row)
	for _, r := range rules {
		if strength := r.strength(window); ev.isRuleActive(r, row, strength) {
			description, fix := r.describe(window)
			return Finding{Kind: r.kind, IsProblem: r.isProblem, Message: description, Fix: fix}, strength
		}
	}
	return Finding{Kind: "healthy", Message: describeHealthy(window)}, 0
}

func (ev *evaluator) isRuleActive(r rule, row int, strength float64) bool {
	for strength < 1 && strength >= releaseStrength && row > 0 {
		row = (row - 1) / ev.stride * ev.stride
		strength = r.strength(ev.buildWindow(row))
	}
	return strength >= 1
}

func (ev *evaluator) buildWindow(row int) *analysisWindow {
	rowCount := ev.stride * stridesPerWindow
	return &analysisWindow{
		Window: ev.series.Window(row-rowCount, row), previous: ev.series.Window(row-2*rowCount, row-rowCount),
		lastStride: ev.series.Window(row-ev.stride, row), scenarioState: ev.getState(row), evaluator: ev,
	}
}

// getEventCutoff returns the time of the first event that the sample at row does not reflect.
// At equal times, a sample precedes the events, and a live row follows them.
func (ev *evaluator) getEventCutoff(row int) time.Duration {
	if ev.series.IsLiveRow(row) {
		return ev.series.Time(row) + 1
	}
	return ev.series.Time(row)
}

// getState returns the scenario state in which the sample at row was recorded.
func (ev *evaluator) getState(row int) *scenarioState {
	return ev.history.getStateBefore(ev.getEventCutoff(row))
}
