package form

import (
	"slices"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func mustParse(t *testing.T, document string) scenario.Scenario {
	t.Helper()
	s, err := scenario.Parse([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestValuesAreThoseAtTimeZero(t *testing.T) {
	values := NewState(mustParse(t, `{"config": {"maxmemory": "32mb"}, "replica": {"reads": 0.25},
		"workloads": [{"name": "a", "rate": 10, "ttls": [{"ttl": "90s", "share": 0.4}, {"share": 0.6}]}],
		"events": [{"at": "20s", "command": "SIM WORKLOAD a ttl 5s"}, {"at": "15s", "command": "config set hz 30"}]}`)).Values
	for path, expected := range map[string]Value{
		"config.maxmemory":       {"32mb", 32 << 20},
		"config.hz":              {"10", 10},
		"replica":                {Text: "yes"},
		"replica.reads":          {"25%", 0.25},
		"workloads.0.keys":       {"100000", 100000},
		"workloads.0.ttls.0.ttl": {"1m30s", 90},
		"workloads.0.ttl":        {},
	} {
		if values[path] != expected {
			t.Errorf("%s is %v, expected %v", path, values[path], expected)
		}
	}
}

func TestCompareAll(t *testing.T) {
	s := mustParse(t, `{"config": {"maxmemory": "8mb", "active-expire-effort": 3}}`)
	for dimension, expected := range map[string]int{"policy": 10, "server": 6, "strategy": 5} {
		compared, omitted, err := CompareAll(s, dimension)
		if err != nil || len(compared.Runs()) != expected {
			t.Errorf("%s gives %d runs (%v), expected %d", dimension, len(compared.Runs()), err, expected)
		}
		edited := compared
		edited.Server, edited.Strategy, edited.Config = "redis-7.0", scenario.Timers, scenario.Config{"maxmemory-policy": "volatile-ttl"}
		if ResetStaleNames(compared, compared).Name == "" || ResetStaleNames(compared, edited).Name != "" {
			t.Errorf("the name %q should hold before the edit, and not after it", compared.Name)
		}
		if dimension == "server" && (len(omitted) != 1 || omitted[0].Error() != "config.active-expire-effort: Redis 5.0 has no such setting") {
			t.Errorf("omitted: %v", omitted)
		}
	}
	if _, _, err := CompareAll(mustParse(t, `{}`), "policy"); err == nil {
		t.Error("policies were compared without a limit")
	}
}

func TestComplete(t *testing.T) {
	s := mustParse(t, `{"server": "redis-7.2", "workloads": [{"name": "cart"}]}`)
	for line, expected := range map[string][]string{
		"pers":                                  {"PERSIST"},
		"config set active-e":                   {"config set active-expire-effort"},
		"CONFIG SET maxmemory-policy allkeys-l": {"CONFIG SET maxmemory-policy allkeys-lfu", "CONFIG SET maxmemory-policy allkeys-lru"},
		"SIM PRO":                               {"SIM PROMOTE"},
		"TTL ":                                  {"TTL cart:1"},
		"TTL cart:1 ":                           nil,
	} {
		if actual := Complete(s, line); !slices.Equal(actual, expected) {
			t.Errorf("%q completes to %q, expected %q", line, actual, expected)
		}
	}
}
