package app

import (
	"bytes"
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

const testScenario = `{"seed":1,"duration":"20s","config":{"maxmemory":"2mb","maxmemory-policy":"allkeys-lru"},
	"workloads":[{"name":"cache","pattern":"read-through","rate":2000,"keys":20000,"valueSize":100,"ttl":"5s"}],
	"variants":[{"name":"lfu","config":{"maxmemory-policy":"allkeys-lfu"}}]}`

// newTestSession returns a session whose wall clock advances by 1 ms each time that it is read.
func newTestSession() *Session {
	var now time.Time
	return NewSession(func() time.Time {
		now = now.Add(time.Millisecond)
		return now
	}, CoreMethods(), ImportMethods(), TraceMethods(), SizingMethods(), ExportMethods())
}

func parseTestScenario(t *testing.T) scenario.Scenario {
	t.Helper()
	s, err := scenario.Parse([]byte(testScenario))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

// callBinary calls a method through the JSON transport, and fails the test on an error.
func callBinary[Response any](t *testing.T, s *Session, method string, request any, body []byte) (response Response, responseBody []byte) {
	t.Helper()
	text, err := encodeJSON(request)
	if err != nil {
		t.Fatal(err)
	}
	text, responseBody, failed := s.Call(method, text, body)
	if failed {
		t.Fatalf("%s failed: %s", method, text)
	}
	if err := decodeJSON(text, &response); err != nil {
		t.Fatalf("%s: invalid response %s: %v", method, text, err)
	}
	return response, responseBody
}

func call[Response any](t *testing.T, s *Session, method string, request any) Response {
	t.Helper()
	response, _ := callBinary[Response](t, s, method, request, nil)
	return response
}

// generateTrace returns 20,000 reads of 500 keys, one key per line.
func generateTrace() []byte {
	var text bytes.Buffer
	for i := range 20_000 {
		fmt.Fprintf(&text, "item:%d\n", i*i/7%500)
	}
	return text.Bytes()
}

func feedGeneratedTrace(replay *sim.Replay) error {
	if _, err := replay.Write(generateTrace()); err != nil {
		return err
	}
	return replay.Close()
}

// feedInChunks sends the generated trace to a run in two calls, as the page does.
func feedInChunks(t *testing.T, s *Session, run runID) {
	t.Helper()
	text := generateTrace()
	first, _ := callBinary[feedReplayResponse](t, s, "trace.feed", feedReplayRequest{Run: run}, text[:len(text)/2])
	last, _ := callBinary[feedReplayResponse](t, s, "trace.feed", feedReplayRequest{Run: run, IsLast: true}, text[len(text)/2:])
	if first.Done || !last.Done {
		t.Fatalf("done is %v after the first chunk and %v after the last, expected false and true", first.Done, last.Done)
	}
}

func requireEqualJSON(t *testing.T, actual, expected any) {
	t.Helper()
	actualText, actualErr := encodeJSON(actual)
	expectedText, expectedErr := encodeJSON(expected)
	if err := errors.Join(actualErr, expectedErr); err != nil || !bytes.Equal(actualText, expectedText) {
		t.Fatalf("error: %v\n  actual: %s\nexpected: %s", err, actualText, expectedText)
	}
}
