package findings

import (
	"maps"
	"slices"
	"strconv"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

const (
	ttlWorkload   = `"duration": "3s", "workloads": [{"rate": 3000, "keys": 5000, "zipf": 0.7, "ttl": "500ms"}]`
	noTTLWorkload = `"duration": "3s", "workloads": [{"rate": 3000, "keys": 5000, "zipf": 0.7}]`
	hashWorkload  = `"duration": "3s", "workloads": [{"pattern": "mix", "writes": 0.5, "rate": 300, "keys": 500, "type": "hash", "elements": 600, "valueSize": 10, "ttl": "500ms"}]`
)

func formatMaxMemoryConfig(policy string) string {
	return `"config": {"maxmemory": "1mb", "maxmemory-policy": "` + policy + `"}, `
}

func formatEvent(command string) string {
	return `"events": [{"at": "1s", "command": "` + command + `"}], `
}

var ineffectiveSettingCases = []struct {
	source                 string
	ineffective, effective []string
}{
	{ttlWorkload, []string{"maxmemory-samples", "maxmemory-policy", "dynamic-hz", "lazyfree-lazy-expire", "scanEvery"}, []string{"hz", "active-expire-effort", "strategy"}},
	{noTTLWorkload, []string{"active-expire-effort", "strategy"}, []string{"maxmemory"}},
	{`"server": "redis-5.0", ` + ttlWorkload, []string{"maxmemory-samples"}, []string{"maxmemory-policy"}},
	{`"server": "valkey-9.1", "strategy": "full-scan", ` + ttlWorkload, []string{"active-expire-effort"}, []string{"scanEvery"}},
	{formatMaxMemoryConfig("noeviction") + noTTLWorkload, []string{"maxmemory-samples"}, []string{"maxmemory-policy"}},
	{formatMaxMemoryConfig("allkeys-random") + noTTLWorkload, []string{"maxmemory-samples", "lfu-log-factor"}, nil},
	{formatMaxMemoryConfig("allkeys-lru") + ttlWorkload, []string{"lfu-decay-time", "lazyfree-lazy-eviction"}, []string{"maxmemory-samples"}},
	{formatMaxMemoryConfig("allkeys-lfu") + `"duration": "3s", "workloads": [{"rate": 9000, "keys": 1800}]`, nil, []string{"lfu-log-factor"}},
	{hashWorkload, nil, []string{"lazyfree-lazy-expire", "hash-max-listpack-entries"}},
	{`"config": {"appendonly": "yes"}, ` + ttlWorkload, []string{"repl-backlog-size", "lazyfree-lazy-expire"}, nil},
	{`"replica": {"lag": "10ms"}, ` + ttlWorkload, []string{"aof-use-rdb-preamble"}, []string{"repl-backlog-size"}},
	{`"clients": 3000, ` + ttlWorkload, nil, []string{"dynamic-hz"}},
	{formatEvent("SIM CLIENTS 3000") + ttlWorkload, nil, []string{"dynamic-hz"}},
	{formatEvent("CONFIG SET maxmemory 1mb maxmemory-policy allkeys-lru") + noTTLWorkload, nil, []string{"maxmemory-samples"}},
	{formatEvent("SIM WORKLOAD read-through ttl 1s") + noTTLWorkload, nil, []string{"active-expire-effort"}},
	{formatEvent("SIM REPLIES 2mb 1s") + noTTLWorkload, nil, []string{"maxmemory-clients"}},
	{formatEvent("FLUSHALL") + noTTLWorkload, nil, []string{"lazyfree-lazy-user-flush"}},
	{formatEvent("BGSAVE") + ttlWorkload, []string{"maxmemory-samples"}, nil},
}

// listScenariosWithOtherValues returns a copy of s for each test value of the setting or field name.
func listScenariosWithOtherValues(s scenario.Scenario, name string) (changed []scenario.Scenario) {
	server, _, _ := s.Settings()
	setting, isSetting := config.Find(server, name)
	values := map[string][]string{"strategy": {"timers", "delay-queue", "full-scan", "lazy-only"}, "scanEvery": {"200ms"}}[name]
	switch {
	case !isSetting:
	case setting.Kind == config.Boolean:
		values = []string{"yes", "no"}
	case setting.Kind == config.Choice:
		values = setting.Choices
	default:
		values = []string{strconv.FormatInt(max(setting.Min, 1), 10), strconv.FormatInt(min(setting.Max, 1000), 10)}
	}
	for _, value := range values {
		other := s
		if isSetting {
			other.Config = mergeMaps(s.Config, scenario.Config{name: value})
		} else if err := other.SetField(name, value); err != nil {
			panic(err)
		}
		changed = append(changed, other)
	}
	return changed
}

func hasEqualSamples(a, b *metrics.Series) bool {
	for row := range a.Len() {
		if !slices.Equal(a.Row(row), b.Row(row)) {
			return false
		}
	}
	return true
}

func TestIneffectiveSettingsDoNotChangeSamples(t *testing.T) {
	for i, c := range ineffectiveSettingCases {
		t.Run(strconv.Itoa(i), func(t *testing.T) {
			t.Parallel()
			s := loadScenario(t, c.source)
			reasons, samples := FindIneffectiveSettings(s, false), runScenario(t, s, maxRunDuration).Series()
			changesSamples := func(name string) bool {
				return slices.ContainsFunc(listScenariosWithOtherValues(s, name), func(other scenario.Scenario) bool {
					return !hasEqualSamples(samples, runScenario(t, other, maxRunDuration).Series())
				})
			}
			for name := range maps.Keys(reasons) {
				if changesSamples(name) {
					t.Errorf("%s is reported as ineffective (%s), but changes the samples of %s", name, reasons[name], c.source)
				}
			}
			for _, name := range c.ineffective {
				if reasons[name] == nil {
					t.Errorf("%s is not reported as ineffective in %s", name, c.source)
				}
			}
			for _, name := range c.effective {
				if !changesSamples(name) {
					t.Errorf("%s changes nothing in %s", name, c.source)
				}
			}
		})
	}
}

func TestSettingUsedByVariantOrReplayIsEffective(t *testing.T) {
	s := loadScenario(t, formatMaxMemoryConfig("allkeys-lru")+noTTLWorkload)
	s.Variants = []scenario.Variant{{Config: scenario.Config{"maxmemory-policy": "allkeys-lfu"}}}
	if reasons := FindIneffectiveSettings(s, true); reasons["lfu-log-factor"] != nil || reasons["active-expire-effort"] != nil {
		t.Errorf("got %v", reasons)
	}
}
