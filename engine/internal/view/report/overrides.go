package report

import (
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// DescribeOverrides returns a notice for each event that overrides a run's compared settings. Its path is the run's name.
func (r Report) DescribeOverrides() (notices []*message.Message) {
	runs := r.Scenario.Runs()
	for i, overrides := range r.Scenario.ListRunOverrides() {
		for _, override := range overrides {
			notices = append(notices, override.Describe().Under(runs[i].Name))
		}
	}
	return notices
}

// labelOverrides appends to each run's name the values with which events override its compared settings.
// In CSV and JSON a name is a key for programs, so it does not change.
func (r Report) labelOverrides(results []Result) []Result {
	if r.Format == CSV || r.Format == JSON {
		return results
	}
	results = slices.Clone(results)
	overrides := r.Scenario.ListRunOverrides()
	for runIndex, run := range r.Scenario.Runs() {
		for i := range results {
			if results[i].Summary.Name == run.Name && len(overrides[runIndex]) > 0 {
				results[i].Summary.Name = r.Localization.formatRunName(run.Name) + scenario.FormatOverrideSuffix(overrides[runIndex])
			}
		}
	}
	return results
}
