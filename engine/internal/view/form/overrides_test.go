package form

import (
	"fmt"
	"slices"
	"testing"
)

const overriddenScenario = `{"duration": "1m", "replica": {}, "workloads": [{"name": "a", "ttl": "9s"}],
	"events": [
		{"at": "30s", "command": "config set HZ 30 maxmemory 1mb"},
		{"at": "10s", "every": "20s", "command": "CONFIG SET hz 20"},
		{"at": "2m", "command": "CONFIG SET hz 40"},
		{"at": "1s", "every": "1s", "until": "5s", "command": "SIM CLIENTS 7"},
		{"at": "2s", "command": "DEBUG SET-ACTIVE-EXPIRE 0"},
		{"at": "3s", "command": "SIM WORKLOAD a deadline 50s"},
		{"at": "3s", "command": "SIM WORKLOAD a ttl soon"},
		{"at": "3s", "command": "CONFIG SET databases 4"},
		{"at": "4s", "command": "SIM WORKLOAD a burst.factor 2"},
		{"at": "5s", "command": "SIM REPLICA CONFIG SET maxmemory 2mb"}],
	"variants": [{"ttl": "0s", "config": {"hz": "10"}}, {"server": "redis-6.2", "events": [{"at": "6s", "command": "CONFIG SET hz 60"}]}]}`

func TestOverridesNameTheirTimeAndValue(t *testing.T) {
	overrides := NewState(mustParse(t, overriddenScenario)).Overrides
	for path, expected := range map[string][]string{
		"config.hz":                        {"0 Every 20s from 0:10 sets hz to 20", "0 At 0:30 sets hz to 30", "2 At 0:06 sets hz to 60"},
		"config.maxmemory":                 {"0 At 0:05 runs SIM REPLICA CONFIG SET maxmemory 2mb", "0 At 0:30 sets maxmemory to 1mb"},
		"clients":                          {"0 Every 1s from 0:01 to 0:05 sets clients to 7"},
		"strategy":                         {"0 At 0:02 pauses active expiration"},
		"workloads.0.ttl":                  {"0 At 0:03 sets deadline to 50s", "1 <nil> unsets ttl"},
		"workloads.0.burst":                {"0 At 0:04 sets burst.factor to 2"},
		"server":                           {"2 <nil> sets server to redis-6.2"},
		"config.hash-max-listpack-entries": nil,
		"config.databases":                 nil,
		"name":                             nil,
	} {
		var actual []string
		for _, o := range overrides[path] {
			actual = append(actual, fmt.Sprint(o.Run, " ", o.Schedule, " ", o.Change))
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("%s: got %q, expected %q", path, actual, expected)
		}
	}
}

func TestRemovalRemovesOnlyItsOverride(t *testing.T) {
	s := mustParse(t, overriddenScenario)
	overrides := NewState(s).Overrides
	for path, list := range overrides {
		for _, override := range list {
			draft, err := ApplyEdit(Draft{Scenario: s}, override.Removal)
			if err != nil {
				t.Fatal(err)
			}
			remaining := NewState(draft.Scenario).Overrides
			if len(remaining[path]) != len(list)-1 || path == "config.hz" && len(remaining["config.maxmemory"]) != 2 {
				t.Errorf("%v leaves %d of the %d overrides of %s", override.Removal, len(remaining[path]), len(list), path)
			}
		}
	}
}

func TestVariantThatIgnoresOverridesIsExempt(t *testing.T) {
	overrides := NewState(mustParse(t, `{"events": [{"command": "CONFIG SET hz 30 maxmemory 1mb"}], "variants": [{},
		{"config": {"hz": "10"}, "ignoreOverrides": true, "events": [{"command": "CONFIG SET hz 40"}]}]}`)).Overrides
	hz, maxmemory := overrides["config.hz"], overrides["config.maxmemory"]
	if len(hz) != 1 || !slices.Equal(hz[0].ExemptRuns, []int{2}) || maxmemory[0].ExemptRuns != nil {
		t.Errorf("hz: %+v, maxmemory: %+v; expected run 2 to be exempt from the one override of hz", hz, maxmemory)
	}
}
