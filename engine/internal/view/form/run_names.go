package form

import (
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// OverrideLabel describes the events that change the values on which a run is compared.
type OverrideLabel struct {
	// Suffix follows the run's name.
	Suffix  string             `json:"suffix"`
	Details []*message.Message `json:"details"`
}

// labelRunOverrides returns the labels of the runs that have overrides, by run name.
func labelRunOverrides(s scenario.Scenario) map[string]OverrideLabel {
	labels, runs := map[string]OverrideLabel{}, s.Runs()
	for i, overrides := range s.ListRunOverrides() {
		label := OverrideLabel{Suffix: scenario.FormatOverrideSuffix(overrides)}
		for _, override := range overrides {
			label.Details = append(label.Details, override.Describe())
		}
		if len(overrides) > 0 {
			labels[runs[i].Name] = label
		}
	}
	return labels
}

// ResetStaleNames returns edited without the run names that describe a value of previous which the edit changed.
// Both scenarios must be valid. A name that describes no value, such as "production", is kept.
func ResetStaleNames(previous, edited scenario.Scenario) scenario.Scenario {
	if edited.Name != "" && edited.Name == previous.Name && (isNamedAfterOtherValue(edited) || isComparedValueChanged(previous, edited)) {
		edited.Name = ""
	}
	edited.Variants = slices.Clone(edited.Variants)
	for i, v := range edited.Variants[:min(len(edited.Variants), len(previous.Variants))] {
		oldValues, newValues := listAssignedValues(previous, previous.Variants[i].Events, nil), listAssignedValues(edited, v.Events, nil)
		if v.Name == previous.Variants[i].Name && !slices.Equal(oldValues, newValues) && containsAnyWord(v.Name, oldValues) {
			edited.Variants[i].Name = ""
		}
	}
	return edited
}

// isNamedAfterOtherValue reports whether the base run has the name of a policy, server or strategy other than its own.
func isNamedAfterOtherValue(s scenario.Scenario) bool {
	server, settings, err := s.Settings()
	if err != nil || slices.Contains([]string{settings.Policy.Name, server.Name, server.Label, s.WithDefaults().Strategy}, s.Name) {
		return false
	}
	return slices.Contains(strategies, s.Name) ||
		slices.ContainsFunc(config.Policies(server), func(p config.Policy) bool { return p.Name == s.Name }) ||
		slices.ContainsFunc(version.All(), func(v *version.Version) bool { return v.Label == s.Name || v.Name == s.Name })
}

// isComparedValueChanged reports whether the edit changed a value in which the base run differs from its variants,
// and the base run's name describes that value: it contains the value, or is a preset's, such as "no jitter".
func isComparedValueChanged(previous, edited scenario.Scenario) bool {
	paths := listComparedPaths(previous)
	if len(paths) == 0 {
		return false
	}
	oldValues := listBaseValues(previous, paths)
	if slices.Equal(oldValues, listBaseValues(edited, paths)) {
		return false
	}
	return containsAnyWord(previous.Name, oldValues) || slices.ContainsFunc(listPresets(), func(entry scenario.PresetEntry) bool {
		return getPreset(entry.Name).Name == previous.Name
	})
}

func listComparedPaths(s scenario.Scenario) (paths []string) {
	s = s.WithDefaults()
	for _, v := range s.Variants {
		paths = append(paths, s.ListVariantPaths(v)...)
		for _, event := range v.Events {
			for _, assignment := range s.ListAssignments(event) {
				paths = append(paths, assignment.Path)
			}
		}
		if v.Server != "" {
			paths = append(paths, "server")
		}
		if v.Replica != nil {
			paths = append(paths, "replica.lag", "replica.staleReads", "replica.reads")
		}
	}
	return paths
}

// listBaseValues returns the base run's values of paths at time zero, and then those that its events assign.
func listBaseValues(s scenario.Scenario, paths []string) (texts []string) {
	values := listValues(s.Runs()[0])
	for _, path := range paths {
		texts = append(texts, values[path].Text)
	}
	return append(texts, listAssignedValues(s, s.Events, paths)...)
}

// listAssignedValues returns the values that events assign to paths, or to any path if paths is nil.
func listAssignedValues(s scenario.Scenario, events []scenario.Event, paths []string) (texts []string) {
	for _, event := range events {
		for _, assignment := range s.ListAssignments(event) {
			if paths == nil || slices.Contains(paths, assignment.Path) {
				texts = append(texts, assignment.Value)
			}
		}
	}
	return texts
}

func containsAnyWord(name string, words []string) bool {
	return slices.ContainsFunc(strings.Fields(name), func(word string) bool { return slices.Contains(words, word) })
}
