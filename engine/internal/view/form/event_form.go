package form

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// EventForm is the initial state of the form that adds or edits an event.
type EventForm struct {
	Input   EventInput    `json:"input"`
	Targets []EventTarget `json:"targets"`
}

// EventTarget is a setting or field that an event can change.
type EventTarget struct {
	// Path is as in State.Values.
	Path string `json:"path"`
	// Workload is the name of the workload that has the field, or empty for the server.
	Workload string           `json:"workload,omitzero"`
	Label    *message.Message `json:"label"`
	Help     *message.Message `json:"help"`
	Choices  []string         `json:"choices,omitempty"`
	// Value is the value just before the event.
	Value string `json:"value"`

	// commandPrefix is the command that sets the target, without its last argument.
	commandPrefix []string
}

// eventWorkloadFields are the scalar fields that affect only the requests after the change.
var eventWorkloadFields = []string{"rate", "zipf", "valueSize", "ttl", "ttlJitter", "writes"}

const defaultTargetPath = "config.maxmemory"

// NewEventForm returns the form for an event of run, which is one of a scenario's Runs. An event without a command is new.
func NewEventForm(run scenario.Scenario, event scenario.Event) (EventForm, error) {
	targets, err := listEventTargets(run)
	if err != nil {
		return EventForm{}, err
	}
	values := listValuesBefore(run, event.At)
	for i := range targets {
		targets[i].Value = values[targets[i].Path].Text
	}
	input := EventInput{At: event.At.String(), Command: event.Command}
	if event.Every > 0 {
		input.Every = event.Every.String()
	}
	if event.Until > 0 {
		input.Until = event.Until.String()
	}
	if event.Command == "" {
		input.Path, input.Value = defaultTargetPath, values[defaultTargetPath].Text
	}
	if words, ok := splitSingleAssignment(event.Action()); ok {
		for _, target := range targets {
			if prefix := target.commandPrefix; len(words) == len(prefix)+1 && words.HasPrefix(prefix[:2]...) && target.hasArguments(words) {
				input.Path, input.Value = target.Path, string(words[len(prefix)])
			}
		}
	}
	return EventForm{input, targets}, nil
}

// listValuesBefore returns the values of run, with the text of each that events assign before end.
func listValuesBefore(run scenario.Scenario, end scenario.Duration) map[string]Value {
	values, assignmentTimes := listValues(run), map[string]scenario.Duration{}
	for _, event := range run.Events {
		if event.At >= end {
			continue
		}
		lastTime := event.At
		if event.Every > 0 {
			lastTime += (min(end, cmp.Or(event.Until, end)) - 1 - event.At) / event.Every * event.Every
		}
		for _, assignment := range run.ListAssignments(event) {
			if lastTime >= assignmentTimes[assignment.Path] {
				values[assignment.Path], assignmentTimes[assignment.Path] = Value{Text: assignment.Value}, lastTime
			}
		}
	}
	return values
}

// splitSingleAssignment returns the arguments of an action that may set one target.
func splitSingleAssignment(action scenario.Action) (scenario.RedisCommand, bool) {
	switch a := action.(type) {
	case scenario.ConfigSet:
		return a.RedisCommand, true
	case scenario.SetWorkloadField:
		return toArguments("SIM", "WORKLOAD", a.Workload, a.Field, a.Value), true
	case scenario.SetClients:
		return toArguments("SIM", "CLIENTS", strconv.Itoa(a.Count)), true
	}
	return nil, false
}

// hasArguments reports whether words has the target's arguments after the subcommand, in the same letter case.
func (t EventTarget) hasArguments(words scenario.RedisCommand) bool {
	return slices.EqualFunc(t.commandPrefix[2:], words[2:len(t.commandPrefix)], func(expected string, actual []byte) bool { return expected == string(actual) })
}

func toArguments(words ...string) (arguments scenario.RedisCommand) {
	for _, word := range words {
		arguments = append(arguments, []byte(word))
	}
	return arguments
}

func listEventTargets(run scenario.Scenario) (targets []EventTarget, err error) {
	catalog, err := NewCatalog(run.Server)
	if err != nil {
		return nil, err
	}
	for _, setting := range catalog.Settings {
		if setting.Kind == string(config.Boolean) {
			setting.Choices = []string{"yes", "no"}
		}
		if !setting.StartOnly {
			targets = append(targets, EventTarget{
				Path: "config." + setting.Name, Label: message.New("other", "{0}", setting.Name), Help: setting.Help, Choices: setting.Choices,
				commandPrefix: []string{"CONFIG", "SET", setting.Name},
			})
		}
	}
	for _, field := range catalog.Fields {
		switch field.Name {
		case "clients":
			targets = append(targets, EventTarget{Path: field.Name, Label: field.Label, Help: field.Help, commandPrefix: []string{"SIM", "CLIENTS"}})
		case "workloads":
			targets = append(targets, listWorkloadTargets(run.Workloads, field.Fields)...)
		}
	}
	return targets, nil
}

func listWorkloadTargets(workloads []scenario.Workload, fields []FieldEntry) (targets []EventTarget) {
	for i, w := range workloads {
		for _, field := range fields {
			if slices.Contains(eventWorkloadFields, field.Name) && (len(field.Patterns) == 0 || slices.Contains(field.Patterns, w.Pattern)) {
				targets = append(targets, EventTarget{
					Path: "workloads." + strconv.Itoa(i) + "." + field.Name, Workload: w.Name, Label: field.Label, Help: field.Help,
					commandPrefix: []string{"SIM", "WORKLOAD", w.Name, field.Name},
				})
			}
		}
	}
	return targets
}
