package form

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// maxEventOverrides limits the events listed for one control and one event list. Removing one lists the next.
const maxEventOverrides = 20

// Override is an event or a variant that makes a run use a value other than its control's.
type Override struct {
	// Run is the index of the variant's run, or 0 for an event of the scenario, which applies to every run except ExemptRuns.
	Run int `json:"run"`
	// ExemptRuns has the indexes of the runs whose variants ignore the event's assignment.
	ExemptRuns []int `json:"exemptRuns,omitempty"`
	// Schedule says when an event runs. It is absent for a field of a variant.
	Schedule *message.Message `json:"schedule,omitzero"`
	// Change names the parameter and its value.
	Change *message.Message `json:"change"`
	// Removal removes the event or the variant.
	Removal Edit `json:"removal"`
}

type overridesByPath map[string][]Override

// listOverrides takes the runs of s, and the values of the base run.
func listOverrides(s scenario.Scenario, runs []scenario.Scenario, baseValues map[string]Value) overridesByPath {
	overrides := overridesByPath{}
	overrides.addEvents(runs[0], 0, "events", s.Events)
	for i, variant := range s.Variants {
		variantPath := "variants." + strconv.Itoa(i)
		for path, text := range listChangedValues(runs[i+1], baseValues) {
			overrides[path] = append(overrides[path], Override{
				Run: i + 1, Change: describeChange(path, text), Removal: Edit{Operation: RemoveItem, Path: variantPath},
			})
		}
		overrides.addEvents(runs[i+1], i+1, variantPath+".events", variant.Events)
		if variant.IgnoreOverrides {
			overrides.exemptRun(i+1, runs[i+1].ListVariantPaths(variant))
		}
	}
	return overrides
}

// exemptRun records that the run at runIndex ignores every event's assignment to ignoredPaths.
func (o overridesByPath) exemptRun(runIndex int, ignoredPaths []string) {
	for path, overrides := range o {
		for i, override := range overrides {
			if override.Run == 0 && slices.Contains(ignoredPaths, override.Removal.Text) {
				overrides[i].ExemptRuns = append(overrides[i].ExemptRuns, runIndex)
			}
		}
		o[path] = slices.DeleteFunc(overrides, func(override Override) bool {
			return override.Run == runIndex && slices.Contains(ignoredPaths, override.Removal.Text)
		})
	}
}

// listChangedValues returns the text of each value of a variant's run that differs from baseValues.
func listChangedValues(run scenario.Scenario, baseValues map[string]Value) map[string]string {
	values, changed := listValues(run), map[string]string{}
	server, _, _ := run.Settings()
	for _, path := range slices.Concat(slices.Collect(maps.Keys(baseValues)), slices.Collect(maps.Keys(values))) {
		value := values[path]
		if name, isSetting := strings.CutPrefix(path, "config."); isSetting {
			// The variant's server may lack the setting, or have another name for it.
			setting, ok := config.Find(server, name)
			if _, hasControl := baseValues[path]; !ok || !hasControl {
				continue
			}
			value = values["config."+setting.Name]
		}
		// A list has no text. The overrides of its items describe it, unless the variant unsets it.
		if isList := value.Text == "" && value.Number > 0; value != baseValues[path] && !isList && path != "name" {
			changed[path] = value.Text
		}
	}
	return changed
}

// addEvents adds the overrides of the event list at listPath, in order of time.
func (o overridesByPath) addEvents(run scenario.Scenario, runIndex int, listPath string, events []scenario.Event) {
	events = scenario.ResolveTransactions(events)
	indexes := make([]int, len(events))
	for i := range indexes {
		indexes[i] = i
	}
	slices.SortStableFunc(indexes, func(a, b int) int { return cmp.Compare(events[a].At, events[b].At) })
	counts := map[string]int{}
	run.Workloads = slices.Clone(run.Workloads)
	for _, index := range indexes {
		event := events[index]
		if event.At > run.Duration {
			return
		}
		if !tryAction(run, event.Action()) {
			continue
		}
		for _, assignment := range run.ListAssignments(event) {
			for _, path := range listAffectedControls(assignment.Path) {
				if counts[path]++; counts[path] <= maxEventOverrides {
					o[path] = append(o[path], Override{
						Run: runIndex, Schedule: describeSchedule(event), Change: describeAssignment(event.Action(), assignment),
						Removal: Edit{Operation: RemoveAssignment, Path: listPath + "." + strconv.Itoa(index), Text: assignment.Path},
					})
				}
			}
		}
	}
}

// tryAction reports whether action succeeds, for the errors that validation leaves to the run.
// It applies a SIM WORKLOAD to run.Workloads, because a later one may depend on it.
func tryAction(run scenario.Scenario, action scenario.Action) bool {
	switch a := scenario.UnwrapAction(action).(type) {
	case scenario.ConfigSet:
		server, _ := version.Lookup(run.Server) // run is valid
		for name := range a.Settings() {
			if setting, ok := config.Find(server, name); !ok || setting.StartOnly {
				return false
			}
		}
	case scenario.SetWorkloadField:
		index := slices.Index(run.WorkloadNames(), a.Workload)
		if index < 0 {
			return false
		}
		var err error
		run.Workloads[index], err = run.Workloads[index].WithField(a.Field, a.Value)
		return err == nil
	}
	return true
}

// listAffectedControls returns path and, for a workload's field, the fields that it replaces. A nested
// field, such as burst.factor, is reported on its parent, whose control is visible even when it is off.
func listAffectedControls(path string) []string {
	segments := strings.Split(path, ".")
	if segments[0] != "workloads" {
		return []string{path}
	}
	var paths []string
	for _, name := range append([]string{segments[2]}, findWorkloadField(segments[2]).Replaces...) {
		paths = append(paths, "workloads."+segments[1]+"."+name)
	}
	return paths
}

func describeSchedule(event scenario.Event) *message.Message {
	formatTime := func(d scenario.Duration) string { return units.Clock.Format(float64(d) / float64(time.Millisecond)) }
	switch {
	case event.Every == 0:
		return message.New("override.at", "At {0}", formatTime(event.At))
	case event.Until == 0:
		return message.New("override.every", "Every {0} from {1}", event.Every, formatTime(event.At))
	}
	return message.New("override.everyUntil", "Every {0} from {1} to {2}", event.Every, formatTime(event.At), formatTime(event.Until))
}

func describeAssignment(action scenario.Action, assignment scenario.Assignment) *message.Message {
	switch a := action.(type) {
	case scenario.OnShard, scenario.OnReplica:
		return message.New("override.command", "runs {0}", action)
	case scenario.SetActiveExpire:
		if a.Enabled() {
			return message.New("override.resume", "resumes active expiration")
		}
		return message.New("override.pause", "pauses active expiration")
	}
	return describeChange(assignment.Path, assignment.Value)
}

// describeChange names the parameter at path as a command does: "hz", "replica.lag", or a workload's "ttl".
func describeChange(path, text string) *message.Message {
	name := strings.TrimPrefix(path, "config.")
	if strings.HasPrefix(path, "workloads.") {
		name = strings.SplitN(path, ".", 3)[2]
	}
	if text == "" || text == "null" {
		return message.New("override.unset", "unsets {0}", name)
	}
	var value any = text
	if path == "strategy" {
		value = server.Strategy(text).Label()
	}
	return message.New("override.set", "sets {0} to {1}", name, value)
}
