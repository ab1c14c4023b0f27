package form

import (
	"iter"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// ScenarioLabels holds the texts of a scenario that Keyfall wrote, with their translation IDs.
// A text that a user wrote is absent, and is shown verbatim in every language.
type ScenarioLabels struct {
	// Preset names the preset whose description the scenario has. See RemovePresetDescription.
	Preset string           `json:"preset,omitzero"`
	Title  *message.Message `json:"title,omitzero"`
	About  *message.Message `json:"about,omitzero"`
	Credit *message.Message `json:"credit,omitzero"`
	// RunNames is keyed by run name. The ID is runName.NAME, with hyphens for spaces.
	RunNames map[string]*message.Message `json:"runNames,omitempty"`
	// RunOverrides is keyed by run name.
	RunOverrides map[string]OverrideLabel `json:"runOverrides,omitempty"`
}

// LabelScenario returns the translatable texts of a valid scenario.
func LabelScenario(s scenario.Scenario) ScenarioLabels {
	labels := ScenarioLabels{RunNames: map[string]*message.Message{}, RunOverrides: labelRunOverrides(s)}
	addRunName := func(name string) {
		labels.RunNames[name] = message.NewLabel("runName."+strings.ReplaceAll(name, " ", "-"), name)
	}
	if s.Name == "" {
		addRunName(s.WithDefaults().Name)
	}
	if labels.Preset = identifyPreset(s); labels.Preset != "" {
		labels.Title = newPresetLabel(labels.Preset, "title", s.Title)
		labels.About = newPresetLabel(labels.Preset, "about", s.About)
	}
	for name, preset := range findSourcePresets(s, labels.Preset) {
		if labels.Preset != "" || s.Credit == preset.Credit && labels.Credit == nil {
			labels.Credit = newCreditLabel(name, s.Credit)
		}
		addIfUsed := func(runName string) {
			if runName == s.Name || slices.ContainsFunc(s.Variants, func(v scenario.Variant) bool { return v.Name == runName }) {
				addRunName(runName)
			}
		}
		if preset.Name != "" {
			addIfUsed(preset.Name)
		}
		for _, variant := range preset.Variants {
			addIfUsed(variant.Name)
		}
	}
	labels.addGeneratedRunNames(s)
	return labels
}

// findSourcePresets yields the presets from which s may have its credit and run names: the one
// named presetName, or every preset if s has no description, as after an edit of a preset.
func findSourcePresets(s scenario.Scenario, presetName string) iter.Seq2[string, scenario.Scenario] {
	isCandidate := s.Title == "" && s.About == "" && (s.Credit != "" || len(s.Variants) > 0)
	return func(yield func(string, scenario.Scenario) bool) {
		for _, entry := range listPresets() {
			if (isCandidate || entry.Name == presetName) && !yield(entry.Name, getPreset(entry.Name)) {
				return
			}
		}
	}
}

// newCreditLabel returns nil for a credit that needs no translation.
func newCreditLabel(presetName, credit string) *message.Message {
	if credit == "" || strings.HasPrefix(credit, "https://") {
		return nil
	}
	return newPresetLabel(presetName, "credit", credit)
}

func newPresetLabel(presetName, fieldName, english string) *message.Message {
	return message.NewLabel("preset."+presetName+"."+fieldName, english)
}
