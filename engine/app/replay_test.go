package app

import (
	"testing"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func TestSteppedTraceSummaryMatchesBlockingSummary(t *testing.T) {
	document := scenario.Scenario{Version: scenario.FormatVersion, Seed: 1}
	replay, err := ReplayTrace(ReplayRequest{Scenario: document, Summarize: true, Feed: feedGeneratedTrace})
	if err != nil {
		t.Fatal(err)
	}
	expected, err := replay.Summarize()
	if err != nil {
		t.Fatal(err)
	}

	s := newTestSession()
	run := call[runID](t, s, "trace.open", openReplayRequest{Scenario: document, Summarize: true})
	feedInChunks(t, s, run)
	var response summarizeReplayResponse
	stepCount := 0
	for ; response.Summary == nil; stepCount++ {
		previous := response.Progress
		if response = call[summarizeReplayResponse](t, s, "trace.summarize", summarizeReplayRequest{Run: run}); response.Progress <= previous {
			t.Fatalf("progress went from %v to %v", previous, response.Progress)
		}
	}
	if stepCount < 2 || response.Progress != 1 {
		t.Errorf("progress is %v after %d steps, expected 1 after several", response.Progress, stepCount)
	}
	// The page selects a run of its scenario, which spells out the default server options.
	response.Summary.Scenario, expected.Scenario = response.Summary.Scenario.WithDefaults(), expected.Scenario.WithDefaults()
	requireEqualJSON(t, response.Summary, expected)
}

func TestOnlyUserChosenSampleIsFixed(t *testing.T) {
	for _, test := range []struct {
		sample, retrySample int
		expected            bool
	}{{0, 0, false}, {1, 0, true}, {10, 0, true}, {10, 10, false}, {5, 10, true}, {0, 10, false}} {
		replay, err := newReplay(scenario.Scenario{Version: scenario.FormatVersion, SamplingFactor: test.sample}, TraceOptions{}, test.retrySample, false)
		if err != nil {
			t.Fatal(err)
		}
		if replay.isSampleFixed != test.expected {
			t.Errorf("sample %d after retry sample %d: isSampleFixed is %v, expected %v", test.sample, test.retrySample, replay.isSampleFixed, test.expected)
		}
	}
}

func TestDetectReportsCompletenessAndDefaults(t *testing.T) {
	for _, test := range []struct {
		text       string
		isComplete bool
		defaults   TraceOptions
	}{
		{`1700000000.000000 [0 127.0.0.1:5000] "SET" "cart" "socks"` + "\n", true, TraceOptions{Refill: new(false)}},
		{"item:1\nitem:2\n", false, TraceOptions{Refill: new(true), ValueSize: new(scenario.Bytes(100))}},
	} {
		response, _ := callBinary[detectTraceResponse](t, newTestSession(), "trace.detect", detectTraceRequest{IsLast: true}, []byte(test.text))
		if response.IsComplete != test.isComplete {
			t.Errorf("%q: isComplete is %v, expected %v", test.text, response.IsComplete, test.isComplete)
		}
		requireEqualJSON(t, response.Defaults, test.defaults)
	}
}
