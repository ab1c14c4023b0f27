package scenario

import "testing"

func TestPresetsAreValidAndShareAsShortLinks(t *testing.T) {
	seen := map[string]bool{}
	for _, entry := range Presets() {
		s, err := Preset(entry.Name)
		if err != nil || seen[entry.Name] || entry.Title != s.Title {
			t.Errorf("%s: %v; listed before: %v", entry.Name, err, seen[entry.Name])
			continue
		}
		seen[entry.Name] = true
		if link := mustLink(t, s); len(link) >= 500 {
			t.Errorf("%s: a link of %d characters", entry.Name, len(link))
		}
	}
	if !seen[DefaultPreset] {
		t.Errorf("no preset %q", DefaultPreset)
	}
}
