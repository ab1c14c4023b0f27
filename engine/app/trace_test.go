package app

import (
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// feedTrace sends text to a new replay, and returns the response or the error as JSON.
func feedTrace(t *testing.T, request openReplayRequest, text string) (response string, failed bool) {
	t.Helper()
	session := newTestSession()
	request.Scenario.Version = scenario.FormatVersion
	feed, err := encodeJSON(feedReplayRequest{Run: call[runID](t, session, "trace.open", request), IsLast: true})
	if err != nil {
		t.Fatal(err)
	}
	encoded, _, failed := session.Call("trace.feed", feed, []byte(text))
	return string(encoded), failed
}

func TestCheckReturnsTheErrorOfTheReplay(t *testing.T) {
	formatLine := func(timestamp, database string) string {
		return timestamp + ".000000 [" + database + ` 192.0.2.1:1] "GET" "a"` + "\n"
	}
	head := strings.Repeat(formatLine("1767225600", "0"), 100)
	for name, c := range map[string]struct {
		scenario     scenario.Scenario
		text         string
		expectedCode string
	}{
		"valid":             {text: head},
		"truncated":         {text: head + "17672"},
		"empty":             {expectedCode: "trace.empty"},
		"invalid line":      {text: head + "x\n" + head, expectedCode: "trace.monitorLine"},
		"unsorted":          {text: head + formatLine("1767220000", "0"), expectedCode: "trace.disorder"},
		"database":          {text: head + formatLine("1767225600", "16"), expectedCode: "replay.database"},
		"enough databases":  {scenario: scenario.Scenario{Config: map[string]string{"databases": "17"}}, text: head + formatLine("1767225600", "16")},
		"sample limit":      {scenario: scenario.Scenario{Interval: scenario.Duration(100 * time.Millisecond)}, text: head + formatLine("1769225600", "0"), expectedCode: "replay.tooManySamples"},
		"after the run end": {scenario: scenario.Scenario{Duration: scenario.Duration(time.Second)}, text: head + formatLine("1767225602", "0") + "x\n" + head},
	} {
		t.Run(name, func(t *testing.T) {
			request := openReplayRequest{Scenario: c.scenario}
			expected, hasReplayFailed := feedTrace(t, request, c.text)
			request.CheckOnly = true
			actual, hasCheckFailed := feedTrace(t, request, c.text)
			if hasCheckFailed != hasReplayFailed || hasCheckFailed != (c.expectedCode != "") ||
				hasCheckFailed && (actual != expected || !strings.Contains(actual, c.expectedCode)) {
				t.Errorf("expected error code %q\n check: %s\nreplay: %s", c.expectedCode, actual, expected)
			}
		})
	}
}

func TestPageMessagesNameControlsInsteadOfFlags(t *testing.T) {
	notices, failed := feedTrace(t, openReplayRequest{}, "a\nb\n")
	if failed || strings.Count(notices, "Replay options") != 4 || strings.Contains(notices, "--") {
		t.Errorf("expected 4 notices that name Replay options and no flag, actual %s", notices)
	}
	if problem, failed := feedTrace(t, openReplayRequest{}, "\x28\xb5\x2f\xfd\x00\x00"); !failed || !strings.Contains(problem, "decompress") {
		t.Errorf("expected the page's remedy for zstd input, actual %s", problem)
	}
}
