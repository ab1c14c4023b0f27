package scenario

import (
	"embed"
	"encoding/json/v2"
	"io/fs"
	"path"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// A preset is the file presets/<order>-<group>/<order>-<name>.json. The numbers only sort the menu.
//
//go:embed presets
var presetFiles embed.FS

// DefaultPreset is the preset that the page loads first.
const DefaultPreset = "shop"

// PresetEntry is one item of the preset menu.
type PresetEntry struct {
	Name  string `json:"name"`
	Group string `json:"group"`
	Title string `json:"title"`
}

func listPresetPaths() []string {
	files, _ := fs.Glob(presetFiles, "presets/*/*.json") // fails only on a bad pattern
	return files
}

// trimOrderPrefix returns the last element of a path without its order prefix and extension.
func trimOrderPrefix(file string) string {
	_, name, _ := strings.Cut(strings.TrimSuffix(path.Base(file), ".json"), "-")
	return name
}

// Presets lists the scenarios that ship with Keyfall, in the order of a menu.
func Presets() (entries []PresetEntry) {
	for _, file := range listPresetPaths() {
		// Parsing each in full would slow the page's first load. A test does that.
		var header struct {
			Title string `json:"title"`
		}
		data, _ := presetFiles.ReadFile(file)
		_ = json.Unmarshal(data, &header)
		entries = append(entries, PresetEntry{Name: trimOrderPrefix(file), Group: trimOrderPrefix(path.Dir(file)), Title: header.Title})
	}
	return entries
}

// Preset returns the preset of that name.
func Preset(name string) (Scenario, error) {
	var names []string
	for _, file := range listPresetPaths() {
		if names = append(names, trimOrderPrefix(file)); trimOrderPrefix(file) == name {
			data, _ := presetFiles.ReadFile(file) // it is embedded
			return Parse(data)
		}
	}
	return Scenario{}, message.NewUnknownName(name, names)
}
