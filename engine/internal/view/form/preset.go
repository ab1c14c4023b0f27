package form

import (
	"bytes"
	"hash/crc32"
	"slices"
	"sync"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

var (
	listPresets = sync.OnceValue(scenario.Presets)
	// presetsByName caches the parsed presets.
	presetsByName sync.Map
)

// getPreset takes a name from listPresets. Treat the result as read-only.
func getPreset(name string) scenario.Scenario {
	if preset, ok := presetsByName.Load(name); ok {
		return preset.(scenario.Scenario)
	}
	preset, _ := scenario.Preset(name)
	presetsByName.Store(name, preset)
	return preset
}

// RemovePresetDescription returns s without a preset's title and about, unless s equals that preset.
// The credit is kept, because the workloads may still derive from its source.
func RemovePresetDescription(s scenario.Scenario) scenario.Scenario {
	if name := identifyPreset(s); name != "" && !hasEqualRuns(s, getPreset(name)) {
		s.Title, s.About = "", ""
	}
	return s
}

// RemoveInheritedDescription handles an edit from the preset previous to s that changes part of the description.
// It removes the unchanged title or about, because RemovePresetDescription can no longer identify them.
func RemoveInheritedDescription(s, previous scenario.Scenario) scenario.Scenario {
	if identifyPreset(previous) == "" || identifyPreset(s) != "" {
		return s
	}
	if s.Title == previous.Title {
		s.Title = ""
	}
	if s.About == previous.About {
		s.About = ""
	}
	return s
}

// hasEqualRuns ignores the description and the view, and whether a default is written out.
func hasEqualRuns(a, b scenario.Scenario) bool {
	formatRun := func(run scenario.Scenario) []byte {
		run.Title, run.About, run.Credit, run.View = "", "", "", nil
		document, _ := run.Format() // a valid scenario can be encoded
		return document
	}
	return slices.EqualFunc(a.Runs(), b.Runs(), func(x, y scenario.Scenario) bool { return bytes.Equal(formatRun(x), formatRun(y)) })
}

// identifyPreset returns the name of the preset whose title, about and credit all equal those
// of s, in the current or a released wording, or "" if there is none. The scenario format has no
// field for its origin, and one equal text, such as a title, may be a coincidence.
func identifyPreset(s scenario.Scenario) string {
	checksum := checksumDescription(s)
	for _, entry := range listPresets() {
		if releasedDescriptions[checksum] == entry.Name || entry.Title == s.Title && checksumDescription(getPreset(entry.Name)) == checksum {
			return entry.Name
		}
	}
	return ""
}

func checksumDescription(s scenario.Scenario) uint32 {
	return crc32.ChecksumIEEE([]byte(s.Title + "\x00" + s.About + "\x00" + s.Credit))
}
