package form

import (
	"maps"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func loadPreset(t *testing.T, name string) scenario.Scenario {
	t.Helper()
	preset, err := scenario.Preset(name)
	if err != nil {
		t.Fatal(err)
	}
	return preset
}

func TestEditedPresetLosesItsDescriptionAndKeepsItsRunNames(t *testing.T) {
	original := loadPreset(t, "midnight")
	viewed := original
	viewed.View = &scenario.View{Speed: 3}
	labels := LabelScenario(RemovePresetDescription(viewed))
	if labels.Preset != "midnight" || labels.Title.Code != "preset.midnight.title" || labels.About.Text != original.About {
		t.Errorf("labels = %+v, expected those of midnight", labels)
	}

	edited := original
	edited.Seed++
	edited.Variants = append(edited.Variants, scenario.Variant{Name: "my variant"})
	s := RemovePresetDescription(edited)
	if labels = LabelScenario(s); s.Title != "" || s.About != "" || labels.Preset != "" {
		t.Errorf("title %q, about %q, preset %q; expected none", s.Title, s.About, labels.Preset)
	}
	actual, expected := slices.Sorted(maps.Keys(labels.RunNames)), []string{"50% jitter", "no jitter"}
	if !slices.Equal(actual, expected) {
		t.Errorf("run names = %q, expected %q", actual, expected)
	}
}

func TestUserDescriptionIsKept(t *testing.T) {
	original := loadPreset(t, "midnight")
	described := original
	described.About = "My own description."
	described = RemoveInheritedDescription(described, original)
	edited := described
	edited.Title, edited.Seed = original.Title, 7
	edited = RemovePresetDescription(RemoveInheritedDescription(edited, described))
	if described.Title != "" || edited.Title != original.Title || edited.About != "My own description." {
		t.Errorf("titles %q and %q, about %q; expected only the typed texts", described.Title, edited.Title, edited.About)
	}
}

func TestEditedPresetKeepsItsTranslatedCredit(t *testing.T) {
	for _, entry := range scenario.Presets() {
		original := loadPreset(t, entry.Name)
		edited := original
		edited.Seed++
		edited = RemovePresetDescription(edited)
		if edited.Credit != original.Credit || (LabelScenario(edited).Credit == nil) != (LabelScenario(original).Credit == nil) {
			t.Errorf("%s: credit %q has label %v", entry.Name, edited.Credit, LabelScenario(edited).Credit)
		}
	}
}

func TestUserTextIsNotLabeledWhenItEqualsPresetText(t *testing.T) {
	preset := loadPreset(t, "midnight")
	for _, s := range []scenario.Scenario{
		{Title: preset.Title, Name: preset.Name},
		{Title: preset.Title, About: "My own description.", Name: "base"},
		{Title: "My own title", About: preset.About, Name: preset.Name},
	} {
		labels := LabelScenario(s)
		if labels.Preset != "" || labels.Title != nil || labels.About != nil || len(labels.RunNames) > 0 {
			t.Errorf("title %q, about %q: labels = %+v, expected none", s.Title, s.About, labels)
		}
	}
}

func TestDefaultRunNameIsLabeled(t *testing.T) {
	if label := LabelScenario(scenario.Scenario{}).RunNames["base"]; label == nil || label.Code != "runName.base" {
		t.Errorf("label = %+v, expected code runName.base", label)
	}
}

// Each line of the fixture has a preset's name and the link that a release printed for it.
func TestReleasedLinksIdentifyTheirPresets(t *testing.T) {
	data, err := os.ReadFile("testdata/released-links.txt")
	if err != nil || len(data) == 0 {
		t.Fatalf("no links: %v", err)
	}
	for line := range strings.Lines(string(data)) {
		expected, link, _ := strings.Cut(strings.TrimSpace(line), " ")
		s, err := scenario.Decode(link)
		if err != nil {
			t.Fatalf("%s: %v", expected, err)
		}
		if actual := LabelScenario(RemovePresetDescription(s)).Preset; actual != expected || releasedDescriptions[checksumDescription(s)] != expected {
			t.Errorf("preset = %q, expected %q, also in releasedDescriptions", actual, expected)
		}
	}
}
