package form

import (
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

const eventFormScenario = `{"duration":"2m","config":{"maxmemory":"8mb"},"workloads":[{"name":"my cart","ttl":"10s"}],
	"events":[{"at":"10s","every":"20s","command":"CONFIG SET hz 20"},{"at":"15s","command":"CONFIG SET hz 30"}],
	"variants":[{"server":"redis-5.0"}]}`

func TestEventFormRoundTrip(t *testing.T) {
	s := mustParse(t, eventFormScenario)
	for command, expectedPath := range map[string]string{
		"CONFIG SET hz 50": "config.hz", `SIM WORKLOAD "my cart" ttl 5s`: "workloads.0.ttl", "SIM CLIENTS 3": "clients", "FLUSHALL": "",
	} {
		expected := scenario.Event{At: 1_300_001_000, Every: scenario.Duration(time.Second), Until: scenario.Duration(time.Minute), Command: command, Console: true}
		eventForm, err := NewEventForm(s.Runs()[0], expected)
		if err != nil || eventForm.Input.Path != expectedPath {
			t.Fatalf("%s: path %q (%v), expected %q", command, eventForm.Input.Path, err, expectedPath)
		}
		if actual, err := eventForm.Input.Parse(s, 0, expected); err != nil || actual != expected {
			t.Errorf("parsed %+v (%v), expected %+v", actual, err, expected)
		}
	}
}

func TestListValuesBefore(t *testing.T) {
	run := mustParse(t, eventFormScenario).Runs()[0]
	for seconds, expected := range map[time.Duration]string{10: "10", 11: "20", 30: "30", 31: "20"} {
		if actual := listValuesBefore(run, scenario.Duration(seconds*time.Second))["config.hz"].Text; actual != expected {
			t.Errorf("hz before %d s is %s, expected %s", seconds, actual, expected)
		}
	}
}

func TestEventInputAcceptsClockTime(t *testing.T) {
	event, err := EventInput{At: " 1:30.5", Command: "FLUSHALL"}.Parse(mustParse(t, eventFormScenario), 0, scenario.Event{})
	if err != nil || event.At.String() != "1m30.5s" {
		t.Errorf("at is %v (%v), expected 1m30.5s", event.At, err)
	}
}

func TestEventInputErrorNamesField(t *testing.T) {
	s := mustParse(t, eventFormScenario)
	for input, expected := range map[EventInput]string{
		{At: "", Command: "PING"}:                                   "at: invalid duration",
		{At: "-1s", Command: "PING"}:                                "at: ",
		{At: "3m", Command: "PING"}:                                 "at: 3m is after the end of the run, 2m",
		{At: "1s", Every: "5", Command: "PING"}:                     "every: invalid duration",
		{At: "1s", Until: "5s", Command: "PING"}:                    "until: applies only to a repeating event",
		{At: "1s"}:                                                  "command: an event requires a command",
		{At: "1s", Command: "SIM LINK sideways"}:                    "command: usage",
		{At: "1s", Command: "SIM ADVANCE 1s"}:                       "command: SIM ADVANCE cannot be an event",
		{At: "1s", Path: "config.maxmemory", Value: "large"}:        `value: "large" is not a size`,
		{At: "1s", Path: "workloads.0.ttl", Value: "5"}:             "value: invalid duration",
		{At: "1s", Path: "config.active-expire-effort", Value: "5"}: "value: Redis 5.0 has no such setting",
	} {
		if _, err := input.Parse(s, 0, scenario.Event{}); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%+v: error %v, expected %s", input, err, expected)
		}
	}
}
