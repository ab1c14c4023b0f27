package app

import (
	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// TraceMethods returns the methods that replay and summarize a trace, which the page sends in chunks.
func TraceMethods() []Method {
	return []Method{
		newBinaryMethod("trace.detect", (*Session).detectTrace),
		newMethod("trace.open", (*Session).openReplay),
		newBinaryMethod("trace.feed", (*Session).feedReplay),
		newMethod("trace.summarize", (*Session).summarizeReplay),
	}
}

type detectTraceRequest struct {
	Options TraceOptions `json:"options"`
	// IsLast means that the body is the whole file.
	IsLast bool `json:"isLast"`
}

type detectTraceResponse struct {
	Format trace.Format `json:"format"`
	// Roles lists what a table's columns can contain.
	Roles   []string         `json:"roles"`
	Problem *message.Message `json:"problem,omitzero"`
	// IsComplete means that the trace can be replayed without any assumption, so the user need not be asked for options.
	IsComplete bool `json:"isComplete"`
	// Defaults has the values that a form displays for unset options. Passing them as options confirms them,
	// so the replay does not report them as assumptions.
	Defaults TraceOptions `json:"defaults"`
}

// detectTrace takes the start of the file as its body.
func (*Session) detectTrace(request detectTraceRequest, head []byte) (detectTraceResponse, []byte, error) {
	format, err := trace.Detect(head, request.IsLast, request.Options)
	response := detectTraceResponse{
		Format: format, Roles: trace.Roles(),
		IsComplete: err == nil && format.HasTimes && format.HasSizes && format.HasTTLs && format.HasRefills,
	}
	if err != nil {
		response.Problem = message.FromError(err)
	}
	var unset TraceOptions
	response.Defaults.Refill = new(unset.ShouldRefill(&format))
	if !format.HasSizes {
		response.Defaults.ValueSize = new(scenario.Bytes(unset.FallbackValueSize()))
	}
	return response, nil, nil
}

type openReplayRequest struct {
	openRunRequest
	Options TraceOptions `json:"options"`
	// RetrySample is the last key sampling factor that trace.feed returned for this file.
	// Any other factor in the scenario was chosen by the user, and is never replaced.
	RetrySample int `json:"retrySample,omitzero"`
	// Summarize collects the statistics that trace.summarize needs.
	Summarize bool `json:"summarize,omitzero"`
	// CheckOnly makes trace.feed validate the requests without executing them.
	CheckOnly bool `json:"checkOnly,omitzero"`
}

func (s *Session) openReplay(request openReplayRequest) (runID, error) {
	base, options := request.Scenario, request.Options
	selected := base.Runs()[request.Index]
	// If unset, these are derived from the trace instead of taking a scenario's defaults.
	selected.Duration, selected.Interval = base.Duration, base.Interval
	if request.Index > 0 && base.Variants[request.Index-1].TTL != nil {
		options.TTL = *base.Variants[request.Index-1].TTL
	}
	if request.CheckOnly {
		check, err := sim.NewReplayCheck(selected, options)
		if err != nil {
			return 0, err
		}
		return s.addRun(&sessionRun{replay: &Replay{simulation: check}}), nil
	}
	replay, err := newReplay(selected, options, request.RetrySample, request.Summarize)
	if err != nil {
		return 0, err
	}
	return s.addRun(&sessionRun{replay: replay, index: request.Index}), nil
}

type feedReplayRequest struct {
	Run runID `json:"run"`
	// IsLast means that the body is the end of the file.
	IsLast bool `json:"isLast"`
}

type feedReplayResponse struct {
	Done bool `json:"done"`
	// Elapsed is the wall time of the call.
	Elapsed milliseconds       `json:"elapsed"`
	Notices []*message.Message `json:"notices,omitempty"`
	Totals  *message.Message   `json:"totals,omitzero"`
	// RetrySample is set if the trace exceeded the key limit: the page must restart the replay with this key sampling factor.
	RetrySample int `json:"retrySample,omitzero"`
}

// feedReplay takes the next chunk of the file as its body.
func (s *Session) feedReplay(request feedReplayRequest, chunk []byte) (feedReplayResponse, []byte, error) {
	replay, start := s.runs[request.Run].replay, s.now()
	simulation := replay.simulation
	_, err := simulation.Write(chunk)
	if err == nil && request.IsLast {
		err = simulation.Close()
	}
	return feedReplayResponse{
		Done: simulation.Done(), Elapsed: s.measureSince(start), Notices: simulation.Notices(), Totals: simulation.Totals(),
		RetrySample: replay.getRetrySample(),
	}, nil, err
}

type summarizeReplayRequest struct {
	// Run is a finished replay that was opened with Summarize.
	Run runID `json:"run"`
	// Budget limits the wall time of the call. At least one step is made.
	Budget milliseconds `json:"budget"`
}

type summarizeReplayResponse struct {
	// Progress is from 0 to 1.
	Progress float64 `json:"progress"`
	// Summary is absent until the work is complete; the page repeats the call until then.
	Summary *TraceSummary `json:"summary,omitzero"`
}

func (s *Session) summarizeReplay(request summarizeReplayRequest) (summarizeReplayResponse, error) {
	for replay, start := s.runs[request.Run].replay, s.now(); ; {
		summary, progress, err := replay.advanceSummary(requestsPerStep)
		if summary != nil || err != nil || s.measureSince(start) >= request.Budget {
			return summarizeReplayResponse{progress, summary}, err
		}
	}
}
