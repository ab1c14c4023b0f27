package outcomes_test

import (
	"fmt"
	"slices"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
)

func TestKeysThatExpireEarlyAreBeingEvicted(t *testing.T) {
	r := runScenario(t, loadPreset(t, "early-expiry", ""))
	assertNear(t, "keys", r.lastValue(metrics.Keys), 10_000, derivedTolerance)
	assertNear(t, "the minimum memory after 105 s", slices.Min(r.valuesBetween(metrics.UsedMemory, 105, 600)), r.lastValue(metrics.MaxMemory), 0.01)
	assertNear(t, "evictions per second", r.rate(metrics.EvictedKeys, 200, 600), 100, derivedTolerance)
	assertEqual(t, "expired_keys", r.lastValue(metrics.ExpiredKeys), 0)
	_, age := r.Histograms("")
	assertNear(t, "a key's life in seconds", age.Mean().Seconds(), 100, measuredTolerance)
}

func TestAgeAtEviction(t *testing.T) {
	_, lru := runScenario(t, loadPreset(t, "key-lifetime", "")).Histograms("")
	_, random := runScenario(t, loadPreset(t, "key-lifetime", "allkeys-random")).Histograms("")
	assertNear(t, "the mean age under LRU", lru.Mean().Seconds(), 100, measuredTolerance)
	assertNear(t, "the mean age under random", random.Mean().Seconds(), 100, measuredTolerance)
	assertAtLeast(t, "the youngest tenth under LRU", lru.Quantile(0.1).Seconds(), 50)
	// A uniform draw would give 10.5 s. Redis favours short chains, and so young keys: 8.8 gave 9 s.
	assertNear(t, "the youngest tenth under random", random.Quantile(0.1).Seconds(), 9, measuredTolerance)
}

func TestPersistentKeysDisplaceVolatileKeys(t *testing.T) {
	const itemsPerSecond = 200
	firstEviction := map[string]float64{redis70: 8500, redis88: 13_200, valkey: 12_800}
	forEachServer(t, measuredServers, func(t *testing.T, server string) {
		s := withServer(server, loadPreset(t, "permanent-index", ""))
		if server == valkey {
			// The final key count depends on the baseline memory, so use the recorded server's.
			s.BaselineMemory = 923_280
		}
		r := runScenario(t, s)
		evictsAt, rejectsAt := r.firstSecondAtLeast(metrics.EvictedKeys, 1), r.firstSecondAtLeast(metrics.RejectedWrites, 1)
		assertNear(t, "items at the first eviction", evictsAt*itemsPerSecond, firstEviction[server], measuredTolerance)
		assertNear(t, "mean used_memory from then on", mean(r.valuesBetween(metrics.UsedMemory, evictsAt, 200)), 4*mib, derivedTolerance)
		assertAtMost(t, "keys at the end, over those at the first eviction", r.lastValue(metrics.Keys)/r.valueAt(metrics.Keys, evictsAt), 0.25)
		switch server {
		case redis70:
			assertNear(t, "items at the first rejected write", rejectsAt*itemsPerSecond, 28_500, measuredTolerance)
			assertEqual(t, "keys at the end", r.lastValue(metrics.Keys), 1)
		case redis88:
			assertNear(t, "items at the first rejected write", rejectsAt*itemsPerSecond, 32_800, measuredTolerance)
		case valkey:
			assertEqual(t, "writes rejected", r.lastValue(metrics.RejectedWrites), 0)
			assertNear(t, "expiring keys at the end", r.lastValue(metrics.Expires), 2100, measuredTolerance)
		}
	})
}

func TestDictExpansionAtMaxMemory(t *testing.T) {
	loaded := map[string]float64{redis70: 8.8e6, redis88: 5.9e6, valkey: 5.8e6}
	forEachServer(t, []string{"redis-5.0", "redis-6.2", redis70, redis88, valkey}, func(t *testing.T, server string) {
		s := withConfig(withServer(server, loadPreset(t, "table-doubles", "")), "maxmemory", "0")
		if server == "redis-5.0" {
			s.AllocatorQuantum = 16 // the expected value is derived from the 112 bytes per key measured on 7.0
		}
		r := startRun(t, s)
		r.AdvanceTo(4 * time.Second)
		if expected, measured := loaded[server]; measured {
			assertNear(t, "used_memory with 65,500 keys", r.lastValue(metrics.UsedMemory), expected, derivedTolerance)
		}
		r.execute(fmt.Sprint("CONFIG SET maxmemory ", r.Node().UsedMemory()+200_000))
		r.runToEnd()
		jump := slices.Max(r.valuesBetween(metrics.UsedMemory, 15, 20)) - r.valueAt(metrics.UsedMemory, 15)
		switch server {
		case "redis-5.0":
			assertNear(t, "evictions at key 65,537", r.rate(metrics.EvictedKeys, 5.3, 5.4)*0.1, 7500, measuredTolerance)
			return
		case valkey:
			assertAtMost(t, "the jump once the limit is lifted", jump, 1000)
		default:
			assertNear(t, "the jump once the limit is lifted", jump, mib, derivedTolerance)
		}
		assertEqual(t, "evicted_keys", r.lastValue(metrics.EvictedKeys), 0)
	})
	assertAtLeast(t, "evictions in the preset on 5.0", runScenario(t, loadPreset(t, "table-doubles", "")).lastValue(metrics.EvictedKeys), 5000)
	assertEqual(t, "evictions in the preset on 6.2", runScenario(t, loadPreset(t, "table-doubles", "redis-6.2")).lastValue(metrics.EvictedKeys), 0)
}

func TestOutputBufferCausesEvictions(t *testing.T) {
	evicted := map[string]float64{redis70: 5000, redis88: 4482, valkey: 4619}
	forEachServer(t, measuredServers, func(t *testing.T, server string) {
		r := runScenario(t, withServer(server, loadPreset(t, "unread-replies", "")))
		assertEqual(t, "evictions before the reads", r.valueAt(metrics.EvictedKeys, 4), 0)
		assertNear(t, "evictions within per second", r.valueAt(metrics.EvictedKeys, 5), evicted[server], measuredTolerance)
		assertAtMost(t, "used_memory afterwards", r.lastValue(metrics.UsedMemory), 1.4*mib)
		assertEqual(t, "keys kept under maxmemory-clients", runScenario(t, withServer(server, loadPreset(t, "unread-replies", "maxmemory-clients 1mb"))).lastValue(metrics.Keys), 5000)
	})
}

func TestShorterTTLsEndTheEvictions(t *testing.T) {
	s := loadPreset(t, "shorter-ttl", "")
	r := runScenario(t, s)
	assertNear(t, "demand over the key capacity", 250*100/r.valueAt(metrics.Keys, 290), 1.3, derivedTolerance)
	assertNear(t, "evictions per second before the cut", r.rate(metrics.EvictedKeys, 200, 300), 250, derivedTolerance)
	assertNear(t, "evictions per second while the older keys last", r.rate(metrics.EvictedKeys, 300, 360), 250, derivedTolerance)
	assertAtLeast(t, "expirations per second afterwards", r.rate(metrics.ExpiredKeys, 450, 600), 25)
	// Live keys now need 91% of the memory, and dead keys use the rest.
	assertNear(t, "used_memory afterwards", mean(r.valuesBetween(metrics.UsedMemory, 450, 600)), r.lastValue(metrics.MaxMemory), derivedTolerance)

	deeper := runScenario(t, loadPreset(t, "shorter-ttl", "TTL 55s"))
	assertEqual(t, "evictions per second after a deeper cut", deeper.rate(metrics.EvictedKeys, 450, 600), 0)
	assertNear(t, "expirations per second after a deeper cut", deeper.rate(metrics.ExpiredKeys, 450, 600), 250, derivedTolerance)
}

func TestRandomEvictionEmptiesSmallDatabase(t *testing.T) {
	// Measured with latency-tracking off. Its histograms, which are not modelled, cost about 115 more.
	evicted := map[string]float64{redis70: 1295, redis88: 924, valkey: 1073}
	forEachServer(t, measuredServers, func(t *testing.T, server string) {
		for policy, kept := range map[string]float64{"allkeys-random": 0, "allkeys-lru": 5} {
			r := runScenario(t, withServer(server, loadPreset(t, "small-database", policy)))
			assertEqual(t, "keys left in db 1 under "+policy, r.lastValue(metrics.Keys.In(metrics.WorkloadScope("setting"))), kept)
			assertNear(t, "evictions under "+policy, r.lastValue(metrics.EvictedKeys), evicted[server], measuredTolerance)
		}
	})
}

func TestSwitchingToLFUOnARunningServer(t *testing.T) {
	forEachServer(t, measuredServers, func(t *testing.T, server string) {
		s := withServer(server, loadPreset(t, "switch-to-lfu", ""))
		idle := s
		idle.Workloads, idle.Events = nil, nil
		r := startRun(t, idle)
		r.execute("SET old value")
		r.execute("CONFIG SET maxmemory-policy allkeys-lfu")
		r.execute("SET new value")
		assertEqual(t, "the old key's frequency", float64(r.execute("OBJECT FREQ old")), 0)
		assertEqual(t, "the new key's frequency", float64(r.execute("OBJECT FREQ new")), 5)

		r = runScenario(t, s)
		before, dip := r.hitRate(metrics.RunScope, 90, 120), 1.0
		for second := 120.0; second < 150; second += 2 {
			dip = min(dip, r.hitRate(metrics.RunScope, second, second+2))
		}
		assertAtMost(t, "the hit rate in the dip", dip, before-0.03)
		assertAtLeast(t, "the hit rate at the end", r.hitRate(metrics.RunScope, 220, 240), before)
	})
}

func TestWarmedKeysExpireSimultaneously(t *testing.T) {
	r := runScenario(t, loadPreset(t, "warmed-together", ""))
	for _, hour := range []float64{3600, 7200} {
		assertEqual(t, "misses in the half hour before", r.rate(metrics.KeyspaceMisses, hour-1800, hour-1), 0)
		// The one-second burst of misses may span two samples.
		assertEqual(t, "misses in two seconds", r.valueAt(metrics.KeyspaceMisses, hour+2)-r.valueAt(metrics.KeyspaceMisses, hour), 1000)
	}
	assertNear(t, "the minimum used_memory", slices.Min(r.valuesBetween(metrics.UsedMemory, 10, 7800)), r.maxValue(metrics.UsedMemory), derivedTolerance)
	assertAtLeast(t, "the lifetime hit rate", r.summaryValue("hit_rate"), 0.999)

	jittered := runScenario(t, loadPreset(t, "warmed-together", "15% jitter"))
	assertNear(t, "misses per second with jitter", jittered.rate(metrics.KeyspaceMisses, 3060, 4140), 1000.0/1080, derivedTolerance)
	assertAtMost(t, "misses in the worst second with jitter", slices.Max(deltas(jittered.valuesBetween(metrics.KeyspaceMisses, 10, 7800))), 10)
}
