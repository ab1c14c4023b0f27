package app

import (
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/analysis/tracesummary"
	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/view/report"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// TraceOptions specifies how to parse a trace, and supplies the values that it lacks.
type TraceOptions = trace.Options

// TraceFeeder writes a trace from its start to replay, until the end or until replay.Done, and then closes replay.
type TraceFeeder func(replay *sim.Replay) error

// ReplayRequest is the input of [ReplayTrace].
type ReplayRequest struct {
	// Scenario supplies the server, the settings and the events.
	Scenario scenario.Scenario
	Options  TraceOptions
	// Summarize collects the statistics that [Replay.Summarize] needs.
	Summarize bool
	Feed      TraceFeeder
	// Rewindable means that Feed can be called more than once.
	Rewindable bool
}

// Replay is one pass over a trace.
type Replay struct {
	simulation *sim.Replay
	// isSampleFixed means that the user chose the key sampling factor.
	isSampleFixed bool
	// profiler is nil unless a summary was requested.
	profiler *tracesummary.Profiler
	// summaryRun runs summaryScenario. It is nil until the first call of advanceSummary.
	summaryRun      *sim.Run
	summaryScenario scenario.Scenario
}

// newReplay prepares a replay. retrySample is the result of an earlier replay's getRetrySample, or 0.
// Any other factor in s was chosen by the user.
func newReplay(s scenario.Scenario, options TraceOptions, retrySample int, summarize bool) (*Replay, error) {
	simulation, err := sim.NewReplay(s, options)
	if err != nil {
		return nil, err
	}
	r := &Replay{simulation: simulation, isSampleFixed: s.SamplingFactor > 0 && s.SamplingFactor != retrySample}
	if summarize {
		r.profiler = tracesummary.NewProfiler(simulation)
	}
	return r, nil
}

// getRetrySample returns the key sampling factor with which to restart a replay that exceeded the key limit,
// or 0 if its result is final. A factor that the user chose is never replaced.
func (r *Replay) getRetrySample() int {
	if r.isSampleFixed {
		return 0
	}
	return r.simulation.NeededSample()
}

// ReplayTrace replays a whole trace. If a rewindable trace exceeds the key limit and the scenario
// has no key sampling factor, the replay restarts with increasing factors until it fits.
func ReplayTrace(request ReplayRequest) (*Replay, error) {
	for s, retrySample := request.Scenario, 0; ; s.SamplingFactor = retrySample {
		r, err := newReplay(s, request.Options, retrySample, request.Summarize)
		if err != nil {
			return nil, err
		}
		if err := request.Feed(r.simulation); err != nil {
			return nil, err
		}
		if retrySample = r.getRetrySample(); retrySample == 0 || !request.Rewindable {
			return r, nil
		}
	}
}

// BuildReport returns the report of a finished replay.
func (r *Replay) BuildReport(format string) *Report {
	writer := report.Report{Format: format, Scenario: r.simulation.Scenario()}
	result := writer.ExtractResult(r.simulation.Run())
	result.Summary.Notices = append(r.simulation.Notices(), result.Summary.Notices...)
	return &Report{writer, []report.Result{result}}
}

// TraceSummary is a scenario with a trace's traffic statistics, but none of its key names or values.
type TraceSummary struct {
	Scenario scenario.Scenario `json:"scenario"`
	// Comparison has the hit rate and peak memory of the scenario and of the replay.
	Comparison *message.Message `json:"comparison"`
	// Notices has the notices of the replay and of the scenario's run.
	Notices []*message.Message `json:"notices"`
}

// Summarize derives a scenario from a finished replay, and runs it to compare the two.
// It requires [ReplayRequest.Summarize].
func (r *Replay) Summarize() (*TraceSummary, error) {
	for {
		if summary, _, err := r.advanceSummary(requestsPerProgressUpdate); summary != nil || err != nil {
			return summary, err
		}
	}
}

// advanceSummary performs one step of Summarize, of at most maxRequests simulated requests.
// summary is nil until the last step, and progress is from 0 to 1.
func (r *Replay) advanceSummary(maxRequests int) (summary *TraceSummary, progress float64, err error) {
	if r.summaryRun == nil {
		if r.summaryScenario, err = r.profiler.BuildScenario(); err != nil {
			return nil, 0, err
		}
		if r.summaryRun, err = sim.New(r.summaryScenario); err != nil {
			return nil, 0, err
		}
	}
	run := r.summaryRun
	end := time.Duration(run.Scenario().Duration)
	if run.Step(end, maxRequests); !run.Done() {
		return nil, float64(run.Now()) / float64(end), nil
	}
	notices := slices.Concat(r.simulation.Notices(), r.simulation.Run().Notices(), run.Notices())
	return &TraceSummary{r.summaryScenario, r.profiler.Compare(run), notices}, 1, nil
}
