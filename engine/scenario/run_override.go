package scenario

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
)

// RunOverride is the first event that changes a value on which a run is compared.
type RunOverride struct {
	Assignment
	At Duration
	// Setting is the name of Path in a message, such as "maxmemory" or "cart.ttl".
	Setting string
}

// Describe returns the override as a phrase.
func (o RunOverride) Describe() *message.Message {
	return message.New("compare.override", "an event sets {0} to {1} at {2}", o.Setting, o.Value, units.Clock.Format(float64(o.At)/float64(millisecond)))
}

// FormatOverrideSuffix returns the text that follows the name of a run with overrides, such as " → allkeys-lfu".
func FormatOverrideSuffix(overrides []RunOverride) string {
	var values []string
	for _, override := range overrides {
		values = append(values, override.Value)
	}
	if len(values) == 0 {
		return ""
	}
	return " → " + strings.Join(values, ", ")
}

// ListRunOverrides returns the overrides of each of Runs. A variant is compared on the values that it sets.
// The base run is compared on those of all variants, and on the policy or strategy that it is named after.
func (s Scenario) ListRunOverrides() [][]RunOverride {
	runs := s.Runs()
	overrides := make([][]RunOverride, len(runs))
	var basePaths []string
	for i, v := range s.Variants {
		paths := runs[i+1].ListVariantPaths(v)
		overrides[i+1], basePaths = runs[i+1].findOverrides(paths), append(basePaths, paths...)
	}
	if _, settings, err := s.Settings(); err == nil && s.Name == settings.Policy.Name {
		basePaths = append(basePaths, "config.maxmemory-policy")
	}
	if s.Name == runs[0].Strategy {
		basePaths = append(basePaths, "strategy")
	}
	overrides[0] = runs[0].findOverrides(basePaths)
	return overrides
}

// ProtectVariant returns v with IgnoreOverrides set if an event would otherwise change a value that v sets.
func (s Scenario) ProtectVariant(v Variant) Variant {
	s = s.WithDefaults()
	if run, problem := s.applyVariant(v); problem == nil && len(run.findOverrides(run.ListVariantPaths(v))) > 0 {
		v.IgnoreOverrides = true
	}
	return v
}

// ListVariantPaths returns the Assignment paths of the values that v sets in s, which must have its defaults.
func (s Scenario) ListVariantPaths(v Variant) (paths []string) {
	if server, _, err := s.Settings(); err == nil {
		for _, name := range slices.Sorted(maps.Keys(v.Config)) {
			setting, _ := config.Find(server, name)
			paths = append(paths, "config."+setting.Name)
		}
	}
	if v.Strategy != "" {
		paths = append(paths, "strategy")
	}
	for i, w := range s.Workloads {
		names := slices.Sorted(maps.Keys(v.Workloads[w.Name]))
		if v.TTL != nil {
			names = append(names, "ttl")
		}
		if v.TTLJitter != nil {
			names = append(names, "ttlJitter")
		}
		for _, name := range names {
			for _, related := range listOverlappingFields(name) {
				paths = append(paths, "workloads."+strconv.Itoa(i)+"."+related)
			}
		}
	}
	return paths
}

// listOverlappingFields returns the workload field name, and the other fields whose assignment changes its value.
func listOverlappingFields(name string) []string {
	parent, _, isNested := strings.Cut(name, ".")
	field, problem := findField(workloadFields, parent)
	if problem != nil {
		return nil
	}
	if isNested {
		return []string{name, parent}
	}
	names := append([]string{name}, field.Replaces...)
	if field.Kind == KindObject {
		for _, member := range field.Fields {
			names = append(names, name+"."+member.Name)
		}
	}
	return names
}

// findOverrides returns the first change to each of paths in s, which is one of Runs.
func (s Scenario) findOverrides(paths []string) (overrides []RunOverride) {
	if len(paths) == 0 {
		return nil
	}
	var candidates []RunOverride
	for _, event := range ResolveTransactions(s.Events) {
		for _, assignment := range s.ListAssignments(event) {
			if event.At <= s.Duration && slices.Contains(paths, assignment.Path) {
				candidates = append(candidates, RunOverride{Assignment: assignment, At: event.At})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b RunOverride) int {
		return cmp.Or(cmp.Compare(a.At, b.At), cmp.Compare(a.Path, b.Path))
	})
	isOverridden := map[string]bool{}
	for i, candidate := range candidates {
		isSuperseded := i+1 < len(candidates) && candidates[i+1].At == candidate.At && candidates[i+1].Path == candidate.Path
		if !isSuperseded && !isOverridden[candidate.Path] && s.resolveOverride(&candidate) {
			isOverridden[candidate.Path], overrides = true, append(overrides, candidate)
		}
	}
	return overrides
}

// resolveOverride sets o.Setting, and reports whether o.Value differs from the value at time zero.
func (s Scenario) resolveOverride(o *RunOverride) (isChange bool) {
	root, name, _ := strings.Cut(o.Path, ".")
	switch root {
	case "config":
		_, settings, _ := s.Settings()
		initial, _ := settings.Get(name)
		_ = settings.Set(name, o.Value) // an invalid value changes nothing, as in a run
		assigned, _ := settings.Get(name)
		o.Setting = name
		return assigned != initial
	case "workloads":
		indexText, field, _ := strings.Cut(name, ".")
		index, _ := strconv.Atoi(indexText)
		initial := s.Workloads[index]
		assigned, _ := initial.WithField(field, o.Value)
		o.Setting = initial.Name + "." + field
		return !reflect.DeepEqual(assigned, initial)
	default: // DEBUG SET-ACTIVE-EXPIRE 0 leaves only lazy expiration
		flag, _ := strconv.Atoi(o.Value)
		o.Setting, o.Value = root, LazyOnly
		return flag == 0 && s.Strategy != LazyOnly
	}
}
