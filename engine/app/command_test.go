package app

import (
	"strings"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/analysis/findings"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// testPage makes the calls that the page makes for its console.
type testPage struct {
	t        *testing.T
	session  *Session
	document scenario.Scenario
	run      runID
	status   runStatus
}

func openTestPage(t *testing.T, text string) *testPage {
	t.Helper()
	document, err := scenario.Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	page := &testPage{t: t, session: newTestSession(), document: document}
	page.reload()
	return page
}

// reload opens the scenario's link at the playhead.
func (p *testPage) reload() {
	link, err := scenario.Encode(p.document)
	if err == nil {
		p.document, err = scenario.Decode(link)
	}
	if err != nil {
		p.t.Fatal(err)
	}
	p.run = call[runID](p.t, p.session, "run.open", openRunRequest{Scenario: p.document})
	p.seek(p.status.Now)
}

func (p *testPage) seek(to milliseconds) {
	p.status = call[runStatus](p.t, p.session, "run.advance", advanceRunRequest{Run: p.run, To: to, Budget: 1e9})
}

// execute returns the English reply. A line that starts with "control " is sent as by a control.
func (p *testPage) execute(line string) string {
	line, isControl := strings.CutPrefix(line, "control ")
	response := call[executeCommandResponse](p.t, p.session, "run.executeCommand", executeCommandRequest{p.run, p.document, line, !isControl})
	if response.Loaded != nil {
		p.document = response.Loaded.Scenario
		call[empty](p.t, p.session, "run.reviseEvents", reviseRunRequest{p.run, p.document})
	}
	p.seek(response.Seek)
	return sim.FormatSegments(response.Segments)
}

func (p *testPage) getFindingText() string {
	return call[findings.Finding](p.t, p.session, "findings.explainRun", explainRunRequest{p.run, openRunRequest{Scenario: p.document}}).Message.Text
}

func TestConsoleTranscriptsSurviveAReload(t *testing.T) {
	const plain, setAt1s = `{}`, `{"events": [{"at": "1s", "command": "SET k event"}]}`
	// Each step is a line, and optionally " => " and a part of its reply.
	for name, test := range map[string]struct{ document, steps string }{
		"unknown command aborts": {plain, "MULTI; SET a 1; NOSUCH => unknown command; EXEC => EXECABORT; EXISTS a => 0; EXEC => without MULTI"},
		"arity error aborts":     {plain, "MULTI; GET => wrong number; SIM ADVANCE 1s => OK; EXEC => EXECABORT"},
		"runtime error executes": {plain, "MULTI; CONFIG SET hz x => QUEUED; SET a x; INCR a; EXEC => 3) (error) ERR value; EXISTS a => 1"},
		"OOM aborts":             {`{"config": {"maxmemory": "1"}}`, "MULTI; SET a 1 => OOM; EXEC => EXECABORT; INFO keyfall => rejected_writes:1"},
		"error in any shard":     {`{"shards": 3}`, "MULTI; SET a 1; SET b 1; SET c 1; SET a => wrong number; EXEC => EXECABORT; DBSIZE => 0"},
		"watch in any shard":     {`{"shards": 3}`, "WATCH a; control SET a 0; MULTI; SET b 1; EXEC => (nil); DBSIZE => 1"},
		"events are not queued":  {setAt1s, "MULTI; control CONFIG SET hz 50 => OK; SIM ADVANCE 2s; DISCARD; GET k => event; CONFIG GET hz => 50"},
		"select is private":      {setAt1s, "SELECT 1; SIM ADVANCE 2s; GET k => (nil); SELECT 0; GET k => event"},
		"watch sees an event":    {setAt1s, "WATCH k; SIM ADVANCE 2s; MULTI; SET k mine; EXEC => (nil); GET k => event"},
		"watch sees a rewrite":   {plain, "SET k 1; WATCH k; control SET k 2; MULTI; EXEC => (nil)"},
		"restart disconnects":    {plain, "MULTI; SIM RESTART RDB => loaded 0 keys; EXEC => without MULTI"},
		"failed read is a hit":   {plain, "SADD s 1; GET s => WRONGTYPE; INFO stats => keyspace_hits:1"},
		"unmarked events share one connection": {
			`{"events": [{"at": "0s", "command": "MULTI"}, {"at": "0s", "command": "SET k 1"}, {"at": "1s", "command": "EXEC"}]}`,
			"EXISTS k => 0; SIM ADVANCE 1s; EXISTS k => 1",
		},
		"advance extends the run": {`{"duration": "5s"}`, "SIM ADVANCE 5s; SET a 1 EX 7200; SIM ADVANCE 1h => OK; TTL a => 3600"},
		"advance has limits": {
			`{"duration": "5s", "interval": "1ms"}`,
			"SIM ADVANCE -1s => time moves forward; SIM ADVANCE 1d => use an interval of; SIM ADVANCE 1s; SIM ADVANCE 30d => not between",
		},
	} {
		t.Run(name, func(t *testing.T) {
			for _, shouldReload := range []bool{false, true} {
				page := openTestPage(t, test.document)
				for step := range strings.SplitSeq(test.steps, "; ") {
					line, expected, _ := strings.Cut(step, " => ")
					if actual := page.execute(line); !strings.Contains(actual, expected) || page.status.Notices != nil {
						t.Errorf("reload %v: %s: reply %q and notices %v, expected %q", shouldReload, line, actual, page.status.Notices, expected)
					}
					if shouldReload {
						page.reload()
					}
				}
			}
		})
	}
}

func TestLineWithoutEffectIsNotRecorded(t *testing.T) {
	page := openTestPage(t, `{}`)
	for _, line := range []string{"NOSUCH", "GET", "CONFIG SET hz x", "CONFIG SET databases 2", "XADD s * a 1", "SIM LINK UP", "SIM HELP", "help", "? set"} {
		if page.execute(line); len(page.document.Events) > 0 {
			t.Fatalf("%s was recorded", line)
		}
	}
}

func TestStatusHasTheConsoleState(t *testing.T) {
	page := openTestPage(t, `{}`)
	for _, line := range []string{"SIM ADVANCE 1s", "SELECT 2", "MULTI"} {
		page.execute(line)
	}
	state := page.status.ConsoleState
	if page.seek(0); state != "[2](TX)" || page.status.ConsoleState != "" {
		t.Errorf("the state is %q after MULTI and %q before it", state, page.status.ConsoleState)
	}
}

func TestPageRepliesEqualTheCommandLine(t *testing.T) {
	page := openTestPage(t, `{}`)
	console, err := NewConsole(page.document)
	if err != nil {
		t.Fatal(err)
	}
	for _, line := range []string{"SIM HELP", "SIM CYCLE", "SIM EVICT 9", "SIM FOO", "SIM ADVANCE x", "CONFIG SET hz x", "NOSUCH", "help", "help set", "help nosuch"} {
		var expected strings.Builder
		if err := console.Execute(&expected, line); err != nil {
			t.Fatal(err)
		}
		if actual := page.execute(line) + "\n"; actual != expected.String() {
			t.Errorf("%s:\n  actual: %s\nexpected: %s", line, actual, &expected)
		}
	}
}

func TestFindingReflectsACommandBetweenSamples(t *testing.T) {
	page := openTestPage(t, `{"duration": "10m", "workloads": [{"pattern": "bulk", "keys": 300}]}`)
	page.seek(200_500)
	before := page.getFindingText()
	if page.execute("FLUSHALL"); !strings.Contains(before, "300 keys") || !strings.Contains(page.getFindingText(), "no keys") {
		t.Errorf("the finding is %q before FLUSHALL and %q after it", before, page.getFindingText())
	}
}

func TestFindingStatesTheDeadBytesOfInfo(t *testing.T) {
	page := openTestPage(t, `{"duration": "2m", "workloads": [{"rate": 1000, "keys": 20000, "ttl": "20s"}]}`)
	page.seek(40_500)
	page.execute("INFO keyfall")
	expected := units.FormatBytes(float64(page.session.runs[page.run].getRun().Node().Info().DeadBytes))
	if actual := page.getFindingText(); !strings.Contains(actual, expected) {
		t.Errorf("the finding is %q, expected it to contain %s", actual, expected)
	}
}
