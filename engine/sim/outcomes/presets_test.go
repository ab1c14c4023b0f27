package outcomes_test

import (
	"slices"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func TestDefaultPresetExpiresAndEvictsWithinFourSeconds(t *testing.T) {
	s := loadPreset(t, scenario.DefaultPreset, "")
	r, seen := runScenario(t, s), 4*s.View.Speed // what a visitor has seen after four seconds
	for _, metric := range []*metrics.Metric{metrics.DeadKeys, metrics.ExpiredLazily, metrics.ExpiredActively, metrics.EvictedKeys} {
		assertAtLeast(t, metric.ID(), r.valueAt(metric, seen), 100)
	}
}

func TestPolicyPresets(t *testing.T) {
	hits := func(name, run string) float64 {
		return runScenario(t, loadPreset(t, name, run)).summaryValue("hit_rate")
	}
	assertNear(t, "key capacity", runScenario(t, loadPreset(t, "policies", "")).lastValue(metrics.Keys), 10_000, derivedTolerance)
	assertInRange(t, "LRU between random and LFU", hits("policies", ""), hits("policies", "allkeys-random")+0.01, hits("policies", "allkeys-lfu")-0.01)

	during := func(name, run string, scope metrics.Scope, from, to float64) float64 {
		return runScenario(t, loadPreset(t, name, run)).hitRate(scope, from, to)
	}
	assertAtLeast(t, "LFU's lead during a scan",
		during("batch-scan", "allkeys-lfu", metrics.WorkloadScope("product"), 55, 65)-during("batch-scan", "", metrics.WorkloadScope("product"), 55, 65), 0.1)
	assertAtLeast(t, "LRU's lead after a shift", during("trends", "", metrics.RunScope, 302, 320)-during("trends", "allkeys-lfu", metrics.RunScope, 302, 320), 0.02)

	assertAtLeast(t, "writes rejected under volatile-lru", runScenario(t, loadPreset(t, "volatile-trap", "")).lastValue(metrics.RejectedWrites), 1000)
	assertEqual(t, "writes rejected under allkeys-lru", runScenario(t, loadPreset(t, "volatile-trap", "allkeys-lru")).lastValue(metrics.RejectedWrites), 0)

	day := runScenario(t, loadPreset(t, "day", ""))
	assertEqual(t, "evictions at night", day.valueAt(metrics.EvictedKeys, 4*3600)+day.rate(metrics.EvictedKeys, 21*3600, 24*3600), 0)
	assertAtLeast(t, "evictions per second at noon", day.rate(metrics.EvictedKeys, 11*3600, 13*3600), 1)
}

func TestExpirationPresets(t *testing.T) {
	sessions := runScenario(t, loadPreset(t, "sessions", ""))
	assertEqual(t, "expirations on read after the visitors leave", sessions.rate(metrics.ExpiredLazily, 361, 600), 0)
	assertAtMost(t, "sessions left", sessions.lastValue(metrics.Keys), 100)

	midnight, jittered := runScenario(t, loadPreset(t, "midnight", "")), runScenario(t, loadPreset(t, "midnight", "50% jitter"))
	assertAtLeast(t, "the maximum latency in ms", midnight.maxValue(metrics.LatencyMax)/1000, 25)
	assertAtMost(t, "cycles at the time cap with jitter", jittered.lastValue(metrics.ExpireTimeCapCount), midnight.lastValue(metrics.ExpireTimeCapCount)/4)

	hybrid := runScenario(t, loadPreset(t, "strategies", ""))
	for _, name := range []string{"timers", "delay-queue", "full-scan"} {
		assertAtLeast(t, name+"'s stall", runScenario(t, loadPreset(t, "strategies", name)).maxValue(metrics.MaxStall), 2*hybrid.maxValue(metrics.MaxStall))
	}
	assertAtLeast(t, "lazy-only's dead keys", runScenario(t, loadPreset(t, "strategies", "lazy-only")).lastValue(metrics.DeadKeys), 10*hybrid.lastValue(metrics.DeadKeys))

	short, long := runScenario(t, loadPreset(t, "freshness", "")), runScenario(t, loadPreset(t, "freshness", "TTL 5m"))
	assertAtLeast(t, "the hits that a longer TTL gains", long.summaryValue("hit_rate")-short.summaryValue("hit_rate"), 0.1)
	assertAtLeast(t, "its stale hits", long.summaryValue("stale_hit_share"), 10*short.summaryValue("stale_hit_share"))
}

func TestFrom90To80PercentDoublesTheBackendsLoad(t *testing.T) {
	r := runScenario(t, loadPreset(t, "backend", ""))
	assertInRange(t, "the hit rate before", r.hitRate(metrics.RunScope, 20, 60), 0.89, 0.91)
	assertInRange(t, "the hit rate after", r.hitRate(metrics.RunScope, 80, 120), 0.79, 0.81)
	assertNear(t, "the backend's load", r.rate(metrics.BackendRequests, 80, 120)/r.rate(metrics.BackendRequests, 20, 60), 2, measuredTolerance)
	assertNear(t, "the response time", mean(r.valuesBetween(metrics.MeanResponseTime, 80, 120))/mean(r.valuesBetween(metrics.MeanResponseTime, 20, 60)), 2, measuredTolerance)
}

func TestMemoryPresets(t *testing.T) {
	assertAtLeast(t, "the stall in ms of a big key", runScenario(t, loadPreset(t, "big-keys", "")).maxValue(metrics.LatencyMax)/1000, 100)
	assertAtMost(t, "the same with lazy free", runScenario(t, loadPreset(t, "big-keys", "lazy free")).maxValue(metrics.LatencyMax)/1000, 2)

	r := runScenario(t, loadPreset(t, "connections", ""))
	assertEqual(t, "evictions before the connections", r.valueAt(metrics.EvictedKeys, 30), 0)
	assertAtLeast(t, "evictions for connections", 5*r.rate(metrics.EvictedKeys, 30, 35), 1000)
	assertAtLeast(t, "evictions for replies", 5*r.rate(metrics.EvictedKeys, 90, 95), 1000)

	scattered, cohort := runScenario(t, loadPreset(t, "fragmentation", "")), runScenario(t, loadPreset(t, "fragmentation", "whole cohort"))
	assertAtLeast(t, "RSS kept by scattered survivors", scattered.lastValue(metrics.UsedMemoryRSS)/scattered.maxValue(metrics.UsedMemoryRSS), 0.5)
	assertAtMost(t, "RSS kept after a whole cohort", cohort.lastValue(metrics.UsedMemoryRSS)/cohort.maxValue(metrics.UsedMemoryRSS), 0.25)
}

func TestReplicationAndPersistencePresets(t *testing.T) {
	r := runScenario(t, loadPreset(t, "replica", ""))
	assertEqual(t, "live keys on a replica that is cut off", r.valueAt(metrics.Keys.In(metrics.ReplicaScope), 69)-r.valueAt(metrics.DeadKeys.In(metrics.ReplicaScope), 69), 0)
	assertNear(t, "keys that it holds all the same", r.valueAt(metrics.Keys.In(metrics.ReplicaScope), 69), r.valueAt(metrics.Keys.In(metrics.ReplicaScope), 41), 0.001)
	assertEqual(t, "its hits", r.rate(metrics.KeyspaceHits.In(metrics.ReplicaScope), 60, 69), 0)
	assertEqual(t, "its expirations before the promotion", r.valueAt(metrics.ExpiredKeys.In(metrics.ReplicaScope), 140), 0)
	assertAtLeast(t, "its expirations afterwards", r.valueAt(metrics.ExpiredKeys.In(metrics.ReplicaScope), 145), 10_000)
	assertAtLeast(t, "its hits per second before 3.2", runScenario(t, loadPreset(t, "stale-reads", "before 3.2")).rate(metrics.KeyspaceHits.In(metrics.ReplicaScope), 60, 69), 100)

	r = runScenario(t, loadPreset(t, "persistence", ""))
	assertEqual(t, "DELs in the AOF", r.valueAt(metrics.AOFDeletes, 70), r.valueAt(metrics.ExpiredKeys, 70))
	assertAtMost(t, "the AOF after a rewrite", r.valueAt(metrics.AOFSize, 72), r.valueAt(metrics.AOFSize, 70)/2)
	assertAtLeast(t, "dead keys dropped on loading the snapshot", r.lastValue(metrics.RDBLastLoadExpired), 1000)

	r = runScenario(t, loadPreset(t, "cluster", ""))
	evictions := []float64{r.lastValue(metrics.EvictedKeys.In(metrics.ShardScope(1))), r.lastValue(metrics.EvictedKeys.In(metrics.ShardScope(2))), r.lastValue(metrics.EvictedKeys.In(metrics.ShardScope(3))), r.lastValue(metrics.EvictedKeys.In(metrics.ShardScope(4)))}
	assertAtLeast(t, "evictions on the hot shard", slices.Max(evictions), 1000)
	assertEqual(t, "evictions on the others", r.lastValue(metrics.EvictedKeys)-slices.Max(evictions), 0)
}
