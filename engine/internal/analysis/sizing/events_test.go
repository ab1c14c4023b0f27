package sizing

import (
	"reflect"
	"slices"
	"testing"
)

const mixedEvents = `,"config":{"MaxMemory":"9mb"},"events":[{"at":"1s","command":"CONFIG SET maxmemory 1mb hz 50"},
	{"at":"2s","command":"SIM SHARD 1 CONFIG SET maxmemory-policy noeviction"},{"at":"3s","command":"SIM WORKLOAD insert ttl 4s"},
	{"at":"4s","command":"SIM WORKLOAD insert ttls '[{\"ttl\":\"3s\",\"share\":1}]'"}]`

func TestApplySettingsReproducesTrial(t *testing.T) {
	s := parseScenario(t, insertWorkload+mixedEvents)
	search, err := New(s, nil, Request{})
	if err != nil {
		t.Fatal(err)
	}
	for trial, expectedRemoved := range map[Trial][]string{
		{Policy: "allkeys-lfu", MaxMemory: 4 << 20}: {"maxmemory", "maxmemory-policy"},
		{Hz: 100, Effort: 3}:                        {"hz"},
	} {
		applied, removed := ApplySettings(s, trial.settings())
		expected := search.buildScenario(trial)
		if !reflect.DeepEqual(applied.Config, expected.Config) || !slices.Equal(applied.Events, expected.Events) || applied.Validate() != nil {
			t.Errorf("applied %+v, expected %+v", applied, expected)
		}
		if !slices.Equal(removed, expectedRemoved) || len(listAssignedSettings(applied, slices.Concat(memoryPaths, expirationPaths))) != 3-len(removed) {
			t.Errorf("%+v: removed %v and kept %v, expected only %v to be removed", trial, removed, applied.Events, expectedRemoved)
		}
	}
}

func TestTTLFactorScalesEvents(t *testing.T) {
	search, err := New(parseScenario(t, insertWorkload+mixedEvents), nil, Request{})
	if err != nil {
		t.Fatal(err)
	}
	s := search.buildScenario(Trial{TTLFactor: 2})
	_, single, _ := parseTTLEvent(s, s.Events[2])
	_, tiered, _ := parseTTLEvent(s, s.Events[3])
	if single.TTL.String() != "8s" || len(tiered.TTLs) != 1 || tiered.TTLs[0].TTL.String() != "6s" {
		t.Errorf("the events are %v, expected TTLs of 8s and 6s", s.Events)
	}
}
