package findings

import (
	"cmp"
	"encoding/json/jsontext"
	"maps"
	"math"
	"reflect"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// The fix names that are prose. The others are settings, fields and commands, which are never translated.
var (
	jitterFixLabel  = message.New("fix.jitter", "25% jitter")
	noIndexFixLabel = message.New("fix.noIndex", "no index")
)

// ListFixLabels returns the translatable names of fixes.
func ListFixLabels() []*message.Message { return []*message.Message{jitterFixLabel, noIndexFixLabel} }

func newSettingFix(name, value string) *scenario.Variant {
	return &scenario.Variant{Name: name + " " + value, Config: scenario.Config{name: value}}
}

func newMaxMemoryFix(bytes float64) *scenario.Variant {
	return newSettingFix("maxmemory", formatMegabytes(bytes))
}

func formatMegabytes(bytes float64) string {
	const megabyte = 1 << 20
	return scenario.Bytes(math.Ceil(units.RoundSignificant(bytes/megabyte, significantDigits)) * megabyte).String()
}

func quoteJSON(text string) string {
	raw, _ := jsontext.AppendQuote(nil, text) // on error, invalid UTF-8 is replaced
	return string(raw)
}

// newWorkloadFix returns a variant that sets field to the JSON value in the selected workloads, or nil if
// none is selected.
func newWorkloadFix(window *analysisWindow, name, field, value string, isSelected func(scenario.Workload) bool) *scenario.Variant {
	patches := map[string]scenario.Patch{}
	for _, w := range window.workloads {
		if isSelected(w) {
			patches[w.Name] = scenario.Patch{field: jsontext.Value(value)}
		}
	}
	if len(patches) == 0 {
		return nil
	}
	return &scenario.Variant{Name: name, Workloads: patches}
}

func newJitterFix(window *analysisWindow) *scenario.Variant {
	return newWorkloadFix(window, jitterFixLabel.Text, "ttlJitter", "0.25", func(w scenario.Workload) bool { return hasTTL(w) && w.TTLJitter < 0.125 })
}

// adaptFixToScenario converts a fix for s.Runs()[index] to a variant of s. It returns nil if that variant
// is invalid or duplicates an existing run.
func adaptFixToScenario(s scenario.Scenario, index int, fix *scenario.Variant) *scenario.Variant {
	if fix == nil {
		return nil
	}
	if index > 0 {
		fix = mergeVariants(s.WithDefaults().Variants[index-1], fix)
	}
	fix = new(s.ProtectVariant(*fix))
	s.Variants = append(slices.Clone(s.Variants), *fix)
	if s.Validate() != nil {
		return nil
	}
	runs := s.Runs()
	fixed := runs[len(runs)-1]
	for _, run := range runs[:len(runs)-1] {
		if run.Name = fixed.Name; reflect.DeepEqual(run, fixed) {
			return nil
		}
	}
	return fix
}

func mergeVariants(v scenario.Variant, fix *scenario.Variant) *scenario.Variant {
	v.Name += " + " + fix.Name
	v.Strategy = cmp.Or(fix.Strategy, v.Strategy)
	v.Events = slices.Concat(v.Events, fix.Events)
	v.Config = mergeMaps(v.Config, fix.Config)
	patches := mergeMaps(v.Workloads, fix.Workloads)
	for name, patch := range fix.Workloads {
		patches[name] = mergeMaps(v.Workloads[name], patch)
	}
	v.Workloads = patches
	return &v
}

func mergeMaps[M ~map[string]V, V any](base, changes M) M {
	merged := M{}
	maps.Copy(merged, base)
	maps.Copy(merged, changes)
	return merged
}
