package main

import (
	"fmt"
	"iter"
	"math"
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

const (
	rate      = 100_000
	keySize   = 20
	valueSize = 100
)

var keyCounts = []int{100_000, 1_000_000}

func parseScenario(format string, args ...any) scenario.Scenario {
	return must(scenario.Parse(fmt.Appendf(nil, format, args...)))
}

func runToEnd(s scenario.Scenario) *sim.Run {
	run := must(sim.New(s))
	run.AdvanceTo(math.MaxInt64)
	for _, notice := range run.Notices() {
		exitOnError(notice)
	}
	return run
}

// computeMaxMemory returns the used_memory of server with keyCount keys of the standard size.
func computeMaxMemory(server string, keyCount int) string {
	run := runToEnd(parseScenario(`{"server": %q, "duration": "10s", "workloads": [{"pattern": "bulk", "keys": %d}]}`, server, keyCount))
	return strconv.Itoa(int(run.Series().Last(metrics.UsedMemory)))
}

// newStandardScenario returns the case that the peers also run: Zipf 1.0 read-through, with maxmemory for 10% of the keys.
func newStandardScenario(policy string, keyCount, requestCount int) scenario.Scenario {
	return parseScenario(`{"duration": "%dms", "config": {"maxmemory": %q, "maxmemory-policy": %q},
		"workloads": [{"name": "key", "rate": %d, "keys": %d, "zipf": 1, "keySize": %d, "valueSize": %d}]}`,
		requestCount/(rate/1000), computeMaxMemory("redis-8.8", keyCount/10), policy, rate, keyCount, keySize, valueSize)
}

// generateStandardRequests returns the requests of the standard case, for a peer or a trace.
func generateStandardRequests(keyCount, count int) iter.Seq[sim.GeneratedRequest] {
	return must(sim.New(newStandardScenario("allkeys-lru", keyCount, count))).Requests()
}

func formatKey(number uint64) string { return fmt.Sprintf("key:%0*d", keySize-len("key:"), number) }

func newNativeBenchmark(s scenario.Scenario) func() float64 {
	return func() float64 { return measureSeconds(func() { runToEnd(s) }) }
}
