package scenario

import (
	"slices"
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// Assignment is an event's change to a value that the scenario sets at time zero.
type Assignment struct {
	// Path is "config.NAME" with the setting's canonical name, "workloads.INDEX.FIELD", "clients",
	// or "strategy" for DEBUG SET-ACTIVE-EXPIRE.
	Path string
	// Value is as it was typed in the command.
	Value string
}

// ListAssignments returns the values that e changes, on any node of the run.
func (s Scenario) ListAssignments(e Event) (assignments []Assignment) {
	if e.Fails {
		return nil
	}
	switch a := UnwrapAction(e.Action()).(type) {
	case ConfigSet:
		for name, value := range a.Settings() {
			assignments = append(assignments, Assignment{s.resolveSettingPath(name), value})
		}
	case SetActiveExpire:
		return []Assignment{{"strategy", string(a.RedisCommand[2])}}
	case SetClients:
		return []Assignment{{"clients", strconv.Itoa(a.Count)}}
	case SetWorkloadField:
		if index := slices.Index(s.WorkloadNames(), a.Workload); index >= 0 {
			return []Assignment{{"workloads." + strconv.Itoa(index) + "." + a.Field, a.Value}}
		}
	}
	return assignments
}

// RemoveAssignments returns a copy of events without their assignments to paths.
// A CONFIG SET of several settings keeps the other settings.
func (s Scenario) RemoveAssignments(events []Event, paths ...string) (remaining []Event) {
	for _, e := range events {
		assignments := s.ListAssignments(e)
		var keptArguments RedisCommand
		for i, assignment := range assignments {
			if configSet, ok := UnwrapAction(e.Action()).(ConfigSet); ok && !slices.Contains(paths, assignment.Path) {
				keptArguments = append(keptArguments, configSet.RedisCommand[2+2*i:4+2*i]...)
			}
		}
		switch {
		case !slices.ContainsFunc(assignments, func(a Assignment) bool { return slices.Contains(paths, a.Path) }):
			remaining = append(remaining, e)
		case len(keptArguments) > 0:
			configSet := ConfigSet{append(RedisCommand{[]byte("CONFIG"), []byte("SET")}, keptArguments...)}
			e.Command = replaceCommand(e.Action(), configSet).String()
			remaining = append(remaining, e)
		}
	}
	return remaining
}

// WorkloadNames returns the name of each workload, with the default for a workload that has none.
func (s Scenario) WorkloadNames() []string {
	names := make([]string, len(s.Workloads))
	for i := range names {
		names[i] = s.resolveWorkloadName(i)
	}
	return names
}

func (s Scenario) resolveSettingPath(name string) string {
	if server, err := version.Lookup(s.Server); err == nil {
		if setting, ok := config.Find(server, name); ok {
			name = setting.Name
		}
	}
	return "config." + name
}

// replaceCommand returns an action that sends replacement to the node that action addresses.
func replaceCommand(action Action, replacement RedisAction) Action {
	switch a := action.(type) {
	case OnShard:
		return OnShard{a.Shard, replacement}
	case OnReplica:
		return OnReplica{replacement}
	}
	return replacement
}
