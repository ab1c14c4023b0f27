package app

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func TestAdvanceReturnsWhenBudgetIsSpent(t *testing.T) {
	s := newTestSession()
	run := call[runID](t, s, "run.open", openRunRequest{Scenario: parseTestScenario(t)})
	status := call[runStatus](t, s, "run.advance", advanceRunRequest{Run: run, To: 20_000, Budget: 2})
	if status.Arrived || status.Now <= 0 || status.Now >= 20_000 {
		t.Errorf("after a budget of 2 steps: %+v, expected a time between 0 and 20000", status)
	}
	status = call[runStatus](t, s, "run.advance", advanceRunRequest{Run: run, To: 20_000, Budget: 1000})
	if !status.Arrived || !status.Done || status.Now != 20_000 {
		t.Errorf("after a budget of 1000 steps: %+v, expected the end of the run", status)
	}
	status = call[runStatus](t, s, "run.advance", advanceRunRequest{Run: run, To: 5000, Budget: 1000})
	if status.Now != 5000 || status.Reached != 20_000 {
		t.Errorf("after a backward seek: %+v, expected now 5000 and reached 20000", status)
	}
}

func TestExportFromSeparateSessionsMatchesRunScenario(t *testing.T) {
	document := parseTestScenario(t)
	document.View = &scenario.View{}
	for _, format := range ListReportFormats() {
		var expected bytes.Buffer
		r, err := RunScenario(document, format, 2, func(float64) {})
		if err = errors.Join(err, r.Write(&expected)); err != nil {
			t.Fatal(err)
		}
		request := writeReportRequest{Scenario: document, Format: format}
		var results []byte
		for index := range document.Runs() {
			s := newTestSession()
			run := call[runID](t, s, "run.open", openRunRequest{document, index})
			call[runStatus](t, s, "run.advance", advanceRunRequest{Run: run, To: 20_000, Budget: 1000})
			_, result := callBinary[empty](t, s, "export.encodeResult", encodeResultRequest{run, request}, nil)
			results = append(results, result...)
		}
		if _, actual := callBinary[empty](t, newTestSession(), "export.writeReport", request, results); !bytes.Equal(actual, expected.Bytes()) {
			t.Errorf("%s:\n  actual: %.500s\nexpected: %.500s", format, actual, &expected)
		}
	}
}

func TestOnlySuccessfulControlCommandsBecomeEvents(t *testing.T) {
	s, document := newTestSession(), parseTestScenario(t)
	run := call[runID](t, s, "run.open", openRunRequest{Scenario: document})
	call[runStatus](t, s, "run.advance", advanceRunRequest{Run: run, To: 1000, Budget: 1000})
	execute := func(line string) executeCommandResponse {
		response := call[executeCommandResponse](t, s, "run.executeCommand", executeCommandRequest{Run: run, Scenario: document, Line: line})
		call[runStatus](t, s, "run.advance", advanceRunRequest{Run: run, To: response.Seek, Budget: 1000})
		return response
	}
	if r := execute("SET cart socks"); r.Failed || r.Loaded == nil || !slices.Equal(r.Loaded.EventTimes, []milliseconds{1000}) {
		t.Errorf("SET: %+v, expected one event at 1000 ms", r)
	}
	if r := execute("INCR cart"); !r.Failed || r.Loaded != nil {
		t.Errorf("INCR: %+v, expected a failure and no event", r)
	}
	if r := execute("SIM ADVANCE 2s"); r.Loaded != nil || r.Seek != 3000 {
		t.Errorf("SIM ADVANCE: %+v, expected a seek to 3000 ms and no event", r)
	}
}

func TestInvalidScenarioInRequestKeepsMessagePath(t *testing.T) {
	text, _, failed := newTestSession().Call("run.open", []byte(`{"scenario":{"server":"redis-99"}}`), nil)
	var problem message.Message
	if err := decodeJSON(text, &problem); err != nil || !failed || problem.Path != "server" || bytes.Contains(text, []byte(`"line"`)) {
		t.Errorf("failed is %v and the response is %s, expected a message with path server and no line", failed, text)
	}
}

func TestServerResponseEncoding(t *testing.T) {
	s := newTestSession()
	for _, test := range []struct{ method, request, body, expected string }{
		{"server.open", `{"options":{}}`, "", `{}`},
		{"server.executeBatch", `{}`, "SET\xfdn\xfd9007199254740991\xfd\xfeINCR n\xffMGET n absent\xffKEYS absent\xffDBSIZE\xff",
			`["OK",{"integer":"9007199254740992"},["9007199254740992",null],[],1]`},
		{"server.executeBatch", `{}`, "LPUSH n x\xff", `[{"error":"WRONGTYPE`},
		{"server.executeBatch", `{}`, `ECHO "\xfe"` + "\xff", "[\"\ufffd\"]"},
		{"server.advance", `{"milliseconds":"1500"}`, "", `1500`},
		{"server.stepCycle", `{"kind":"slow"}`, "", `"atNs":15`},
		{"server.stepEviction", `{}`, "", `"sampled":null,"pool":null`},
	} {
		if actual, _, failed := s.Call(test.method, []byte(test.request), []byte(test.body)); failed || !strings.Contains(string(actual), test.expected) {
			t.Errorf("%s %q: response is %s, expected it to contain %s", test.method, test.body, actual, test.expected)
		}
	}
}

func TestSessionServesOnlyItsMethodGroups(t *testing.T) {
	defer func() {
		if actual := recover(); actual != "no handler for import.diagnose" {
			t.Errorf("recovered %v, expected a panic about the missing handler", actual)
		}
	}()
	NewSession(time.Now, CoreMethods()).Call("import.diagnose", []byte(`{}`), nil)
}
