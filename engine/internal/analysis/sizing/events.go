package sizing

import (
	"encoding/json/v2"
	"maps"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// The settings that each kind of trial varies, as scenario.Assignment paths. No event may change them during a trial.
var (
	memoryPaths     = []string{"config.maxmemory", "config.maxmemory-policy"}
	expirationPaths = []string{"config.hz", "config.active-expire-effort"}
)

func (t Trial) listVariedPaths() []string {
	if t.Policy != "" {
		return memoryPaths
	}
	return expirationPaths
}

// listAssignedSettings returns the names of the settings in paths that the events of s set.
func listAssignedSettings(s scenario.Scenario, paths []string) (names []string) {
	for _, event := range s.Events {
		for _, assignment := range s.ListAssignments(event) {
			if slices.Contains(paths, assignment.Path) {
				names = append(names, strings.TrimPrefix(assignment.Path, "config."))
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// noteOmittedEvents adds a notice if the trials omit events that set one of paths.
func (p *planner) noteOmittedEvents(paths []string) {
	if names := listAssignedSettings(p.scenario, paths); len(names) > 0 {
		p.addNotice(message.New("sizing.events", "The trials omit the events that set {0}, so that each trial keeps its own settings. Remove those events to reproduce a result.", strings.Join(names, ", ")))
	}
}

// ApplySettings returns s as the trials of a recommendation ran it: with the recommendation's settings, and
// without the events that would override them. removedSettings has the names that those events set.
func ApplySettings(s scenario.Scenario, settings scenario.Config) (applied scenario.Scenario, removedSettings []string) {
	paths := Trial{Policy: settings["maxmemory-policy"]}.listVariedPaths()
	return overrideSettings(s, settings, paths), listAssignedSettings(s, paths)
}

func overrideSettings(s scenario.Scenario, settings scenario.Config, variedPaths []string) scenario.Scenario {
	merged := scenario.Config{}
	for name, value := range s.Config {
		merged[strings.ToLower(name)] = value
	}
	maps.Copy(merged, settings)
	s.Config, s.Events = merged, s.RemoveAssignments(s.Events, variedPaths...)
	return s
}

// parseTTLEvent returns the action of an event that sets a TTL, and the workload of s after that action.
func parseTTLEvent(s scenario.Scenario, event scenario.Event) (action scenario.SetWorkloadField, changed scenario.Workload, ok bool) {
	action, _ = event.Action().(scenario.SetWorkloadField)
	index := slices.IndexFunc(s.Workloads, func(w scenario.Workload) bool { return w.Name == action.Workload })
	if index < 0 || action.Field != "ttl" && action.Field != "ttls" {
		return action, changed, false
	}
	changed, err := s.Workloads[index].WithField(action.Field, action.Value)
	return action, changed, err == nil
}

func hasTTLEvents(s scenario.Scenario) bool {
	return slices.ContainsFunc(s.Events, func(event scenario.Event) bool {
		_, _, ok := parseTTLEvent(s, event)
		return ok
	})
}

// scaleEventTTLs returns the events of s, with the TTLs that they set multiplied by t.TTLFactor.
func (t Trial) scaleEventTTLs(s scenario.Scenario) []scenario.Event {
	events := slices.Clone(s.Events)
	for i, event := range events {
		action, changed, ok := parseTTLEvent(s, event)
		if !ok || t.TTLFactor == 0 {
			continue
		}
		changed = t.scaleWorkloadTTLs(changed)
		if action.Value = changed.TTL.String(); action.Field == "ttls" {
			tiers, _ := json.Marshal(changed.TTLs) // durations and ratios always encode
			action.Value = string(tiers)
		}
		events[i].Command = action.String()
	}
	return events
}
