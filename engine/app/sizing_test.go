package app

import (
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/analysis/sizing"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func TestScheduledTrialsMatchBlockingSearch(t *testing.T) {
	const coreCount = 2
	spec := searchSpec{
		Scenario: scenario.Scenario{Version: scenario.FormatVersion, Seed: 1, BaselineMemory: 1 << 20},
		Trace:    &TraceOptions{ValueSize: new(scenario.Bytes(2000))},
		Request:  SizingRequest{Policies: []string{"allkeys-lru", "allkeys-random"}, Sizes: []string{"1200kb", "1400kb"}},
	}
	search, err := NewTraceSizingSearch(spec.Scenario, spec.Request, *spec.Trace, feedGeneratedTrace)
	if err != nil {
		t.Fatal(err)
	}
	expected, err := search.Run(coreCount, nil)
	if err != nil {
		t.Fatal(err)
	}

	s, request, maxRunning := newTestSession(), scheduleTrialsRequest{searchSpec: spec, CoreCount: coreCount}, 0
	for {
		schedule := call[sizing.Schedule](t, s, "sizing.schedule", request)
		if schedule.PendingCount == 0 {
			requireEqualJSON(t, schedule.Report, expected)
			break
		}
		request.Running = append(request.Running, schedule.Start...)
		maxRunning = max(maxRunning, len(request.Running))
		// The newest trial finishes first, so that results arrive out of order.
		last := len(request.Running) - 1
		trial := request.Running[last]
		run := call[runID](t, s, "sizing.openReplay", openTrialReplayRequest{spec, trial})
		feedInChunks(t, s, run)
		request.Results = append(request.Results, call[sizing.Result](t, s, "sizing.measure", measureTrialRequest{spec, trial, run}))
		request.Running = request.Running[:last]
	}
	if maxRunning != coreCount || len(request.Results) != len(expected.Runs) {
		t.Errorf("%d trials ran, at most %d at once; expected %d and %d", len(request.Results), maxRunning, len(expected.Runs), coreCount)
	}
}
