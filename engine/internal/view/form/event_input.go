package form

import (
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// EventInput is the text of the event form's fields.
type EventInput struct {
	At    string `json:"at"`
	Every string `json:"every"`
	Until string `json:"until"`
	// If Path is set, the event sets that EventTarget to Value. Otherwise it runs Command.
	Path    string `json:"path"`
	Value   string `json:"value"`
	Command string `json:"command"`
}

// Parse returns the event for s.Runs()[runIndex]; an event of the base run also applies to every variant.
// original is the event that the form edits, if any. The path of an error is the JSON name of the invalid field.
func (input EventInput) Parse(s scenario.Scenario, runIndex int, original scenario.Event) (event scenario.Event, err error) {
	run := s.Runs()[runIndex]
	for _, field := range []struct {
		name, text  string
		destination *scenario.Duration
	}{{"at", input.At, &event.At}, {"every", input.Every, &event.Every}, {"until", input.Until, &event.Until}} {
		if text := strings.TrimSpace(field.text); text != "" || field.name == "at" {
			if *field.destination, err = parseTime(text); err != nil {
				return event, message.FromError(err).Under(field.name)
			}
		}
	}
	if event.At > run.Duration {
		return event, message.New("events.afterEnd", "{0} is after the end of the run, {1}; enter an earlier time, or increase the duration", event.At, run.Duration).Under("at")
	}
	commandField := "command"
	if event.Command = strings.TrimSpace(input.Command); input.Path != "" {
		commandField = "value"
		if event.Command, err = input.formatAssignment(run); err != nil {
			return event, err
		}
	}
	event.Console, event.Fails = original.Console, original.Fails && event.Command == original.Command
	if err = validateEvent(s, runIndex, event); err == nil && !event.Fails {
		err = checkSimAction(event.Action(), run)
	}
	if err == nil {
		return event, nil
	}
	problem := message.FromError(err)
	_, problem.Path, _ = strings.Cut(problem.Path, "events[0].")
	if !slices.Contains([]string{"at", "every", "until"}, problem.Path) {
		problem.Path = commandField
	}
	return event, problem
}

// parseTime parses a duration, or a time as the page's clock shows it: "1:30" or "1:04:12.5".
func parseTime(text string) (scenario.Duration, error) {
	if parts := strings.Split(text, ":"); (len(parts) == 2 || len(parts) == 3) && strings.Trim(text, "0123456789:.") == "" {
		var durationText strings.Builder
		for i, unit := range []string{"h", "m", "s"}[3-len(parts):] {
			durationText.WriteString(parts[i] + unit)
		}
		if duration, err := scenario.ParseDuration(durationText.String()); err == nil {
			return duration, nil
		}
	}
	return scenario.ParseDuration(text)
}

func (input EventInput) formatAssignment(run scenario.Scenario) (string, error) {
	targets, err := listEventTargets(run)
	if err != nil {
		return "", err
	}
	index := slices.IndexFunc(targets, func(target EventTarget) bool { return target.Path == input.Path })
	if index < 0 {
		return "", message.NewUnknownName(input.Path, nil).Under("path")
	}
	return toArguments(append(targets[index].commandPrefix, strings.TrimSpace(input.Value))...).String(), nil
}

// checkSimAction rejects the SIM commands that would fail in run. Scenario validation accepts them, so that saved links load.
func checkSimAction(action scenario.Action, run scenario.Scenario) error {
	switch a := action.(type) {
	case scenario.InvalidSim:
		return a.Err
	case scenario.Advance:
		return message.New("events.advance", "SIM ADVANCE cannot be an event; run it in the console")
	case scenario.SetWorkloadField:
		if index := slices.IndexFunc(run.Workloads, func(w scenario.Workload) bool { return w.Name == a.Workload }); index >= 0 {
			_, err := run.Workloads[index].WithField(a.Field, a.Value)
			return err
		}
	}
	return nil
}

// validateEvent validates event on every server that will run it.
func validateEvent(s scenario.Scenario, runIndex int, event scenario.Event) error {
	if runIndex > 0 {
		s = s.Runs()[runIndex]
	}
	s.Events = []scenario.Event{event}
	return s.Validate()
}
