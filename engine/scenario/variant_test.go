package scenario

import (
	"reflect"
	"strings"
	"testing"
)

func TestRunsApplyEachVariantToTheBaseAlone(t *testing.T) {
	const text = `{
		"config": {"HZ": 20, "maxmemory": "1mb"},
		"workloads": [{"name": "a", "rate": 5, "ttls": [{"ttl": "1s", "share": 1}], "ttlJitter": 0.1, "burst": {}}],
		"variants": [
			{"config": {"hz": 50}, "ttl": "1m", "ttlJitter": 0},
			{"name": "patched", "workloads": {"a": {"pattern": "insert", "deadline": "9s", "burst.factor": 2}}}
		]}`
	s := mustParse(t, text)
	runs := s.Runs()
	if runs[0].Name != "base" || runs[1].Name != "variant 1" || runs[2].Name != "patched" {
		t.Errorf("names %q, %q, %q", runs[0].Name, runs[1].Name, runs[2].Name)
	}
	if w := runs[0].Workloads[0]; len(w.TTLs) != 1 || w.Burst.Factor != 5 || w.Keys != 100_000 {
		t.Errorf("base: %+v", w)
	}
	if w := runs[1].Workloads[0]; w.TTL != minute || w.TTLs != nil || w.TTLJitter != 0 {
		t.Errorf("first variant: %+v", w)
	}
	if expected := (Config{"hz": "50", "maxmemory": "1mb"}); !reflect.DeepEqual(runs[1].Config, expected) {
		t.Errorf("first variant: %v", runs[1].Config)
	}
	if w := runs[2].Workloads[0]; w.Keys != 0 || w.TTLs != nil || w.ExpireAt != 9*second || w.TTLJitter != 0.1 || w.Burst.Factor != 2 {
		t.Errorf("second variant: %+v", w)
	}
	if !reflect.DeepEqual(s, mustParse(t, text)) {
		t.Error("Runs changed the scenario")
	}
}

func TestWithField(t *testing.T) {
	base := Workload{Name: "a", Rate: 10, TTL: minute}.withDefaults()
	for _, test := range []struct {
		name, text string
		change     func(*Workload)
	}{
		{"rate", "0", func(w *Workload) { w.Rate = 0 }},
		{"ttl", "70s", func(w *Workload) { w.TTL = 70 * second }},
		{"ttl", "null", func(w *Workload) { w.TTL = 0 }},
		{"ttlJitter", "15%", func(w *Workload) { w.TTLJitter = 0.15 }},
		{"wave.depth", "0.2", func(w *Workload) { w.Wave = &Wave{Period: day, Depth: 0.2} }},
		{"sizes", `[{"size": "1kb", "share": 1}]`, func(w *Workload) { w.ValueSize, w.Sizes = 0, []SizeTier{{1024, 1}} }},
		{"type", "hash", func(w *Workload) { w.Type, w.Elements = "hash", 100 }},
	} {
		expected := base
		test.change(&expected)
		if actual, err := base.WithField(test.name, test.text); err != nil || !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s %s: got %+v, %v", test.name, test.text, actual, err)
		}
	}
	for _, test := range [][3]string{
		{"rtae", "1", `did you mean "rate"`},
		{"ttl", "70", "ttl: invalid duration \"70\""},
		{"name", "b", "cannot rename"},
		{"index", "all", "does not apply to the read-through pattern"},
	} {
		if _, err := base.WithField(test[0], test[1]); err == nil || !strings.Contains(err.Error(), test[2]) {
			t.Errorf("%v: got %v", test, err)
		}
	}
}
