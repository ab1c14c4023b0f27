package app

import "github.com/keyfall-dev/keyfall/engine/scenario"

func starterMethods() []Method {
	return []Method{newMethod("scenario.getStarter", (*Session).getStarterScenario)}
}

// starterScenario has one workload, whose keys both expire and are evicted, so that the main controls have a visible effect.
const starterScenario = `{
	"version": 1,
	"seed": 1,
	"duration": "2m",
	"config": {"maxmemory": "4mb", "maxmemory-policy": "allkeys-lru"},
	"workloads": [{"name": "cache", "pattern": "read-through", "rate": 1000, "keys": 50000, "zipf": 0.9, "valueSize": 200, "ttl": "30s"}]
}`

// getStarterScenario returns the scenario that the page's New scenario action loads.
func (*Session) getStarterScenario(empty) (scenario.Scenario, error) {
	return scenario.Parse([]byte(starterScenario))
}
