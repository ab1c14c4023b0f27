package outcomes_test

import (
	"slices"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// The measured values are in this order. They are medians of three runs on an AMD EPYC core, over loopback.
var timedServers = []string{"redis-6.2", redis70, "redis-7.2", "redis-7.4", redis88, valkey}

type byServer [6]float64

func (values byServer) get(server string) float64 { return values[slices.Index(timedServers, server)] }

func assertWithinFactorOf2(t *testing.T, label string, actual, measured float64) {
	t.Helper()
	assertInRange(t, label, actual, measured/2, measured*2)
}

const massExpireSecond = 2 // seconds

// buildPolledScenario has keys that expire at massExpireSecond, and a client that sends one request per
// millisecond.
func buildPolledScenario(server string, load scenario.Workload) scenario.Scenario {
	load.Name, load.Pattern, load.KeySize, load.ValueSize = "load", scenario.Bulk, 11, 32
	if load.TTLs == nil {
		load.TTL = scenario.Duration(massExpireSecond * time.Second)
	}
	return withServer(server, scenario.Scenario{
		Seed: 1, Duration: scenario.Duration(15 * time.Second), Interval: scenario.Duration(10 * time.Millisecond),
		Workloads: []scenario.Workload{load, {Name: "poll", Pattern: scenario.Mix, Rate: 1000, Keys: 1}},
	})
}

// advanceUntilExpired runs until 0.3 s after expired_keys reaches keys, and returns the seconds that their
// expiration took.
func (r testRun) advanceUntilExpired(keys float64) (seconds float64) {
	r.t.Helper()
	for r.Series().Last(metrics.ExpiredKeys) < keys {
		if r.AdvanceTo(r.Now() + 10*time.Millisecond); r.Done() {
			r.t.Fatalf("only %v keys expired", r.lastValue(metrics.ExpiredKeys))
		}
	}
	seconds = r.Now().Seconds() - massExpireSecond
	r.AdvanceTo(r.Now() + 300*time.Millisecond)
	return seconds
}

// assertRSS compares RSS in MiB before the expire time, after the expiration, and after MEMORY PURGE.
func (r testRun) assertRSS(before, after, purged float64) {
	r.t.Helper()
	loaded, drained := r.valueAt(metrics.UsedMemoryRSS, massExpireSecond-0.1)/mib, r.lastValue(metrics.UsedMemoryRSS)/mib
	r.execute("MEMORY PURGE")
	r.AdvanceTo(r.Now() + 300*time.Millisecond)
	assertNear(r.t, "RSS before", loaded, before, measuredTolerance)
	for label, pair := range map[string][2]float64{"after the drain": {drained, after}, "after the purge": {r.lastValue(metrics.UsedMemoryRSS) / mib, purged}} {
		// Only the direction is checked: whether more than half of the RSS remains.
		if kept := pair[0] / loaded; pair[1]/before > 0.5 {
			assertInRange(r.t, "the ratio of RSS that stays "+label, kept, 0.5, 1.05)
		} else {
			assertAtMost(r.t, "the ratio of RSS that stays "+label, kept, 0.5)
		}
	}
}

func TestMassExpirationOf200000Keys(t *testing.T) {
	forEachServer(t, timedServers, func(t *testing.T, server string) {
		r := startRun(t, buildPolledScenario(server, scenario.Workload{Keys: 200_000}))
		assertWithinFactorOf2(t, "seconds to drain", r.advanceUntilExpired(200_000), byServer{0.66, 0.56, 0.66, 0.47, 0.47, 0.24}.get(server))
		assertWithinFactorOf2(t, "the maximum latency in ms", r.maxValue(metrics.LatencyMax)/1000, byServer{27.9, 28.5, 26.6, 26.6, 26.4, 26.5}.get(server))
	})
}

func TestMassExpirationOfAMillionKeys(t *testing.T) {
	forEachServer(t, timedServers, func(t *testing.T, server string) {
		s := buildPolledScenario(server, scenario.Workload{Keys: 1_000_000})
		s.Fragmentation = true
		r := startRun(t, s)
		assertWithinFactorOf2(t, "seconds to drain", r.advanceUntilExpired(1_000_000), byServer{2.01, 1.89, 2.30, 2.38, 1.94, 1.56}.get(server))
		assertWithinFactorOf2(t, "the maximum latency in ms", r.maxValue(metrics.LatencyMax)/1000, byServer{28.2, 28.5, 27.9, 28.0, 27.7, 27.7}.get(server))
		assertNear(t, "used_memory before", r.valueAt(metrics.UsedMemory, massExpireSecond-0.1)/mib, byServer{131, 154, 131, 131, 104, 119}.get(server), measuredTolerance)
		r.assertRSS(
			byServer{149, 185, 150, 151, 124, 128}.get(server),
			byServer{144, 159, 131, 131, 107, 97}.get(server),
			byServer{15, 18, 18, 18, 21, 16}.get(server))
	})
}

func TestMassExpirationWithScatteredPersistentKeys(t *testing.T) {
	forEachServer(t, timedServers, func(t *testing.T, server string) {
		s := buildPolledScenario(server, scenario.Workload{Keys: 1_000_000, TTLs: []scenario.TTLTier{{TTL: scenario.Duration(massExpireSecond * time.Second), Ratio: 0.9}, {Ratio: 0.1}}})
		s.Fragmentation = true
		r := startRun(t, s)
		r.AdvanceTo(time.Second)
		assertWithinFactorOf2(t, "seconds to drain", r.advanceUntilExpired(r.lastValue(metrics.Expires)), byServer{3.81, 4.75, 2.35, 3.30, 2.53, 1.09}.get(server))
		r.assertRSS(
			byServer{149, 181, 150, 151, 125, 116}.get(server),
			byServer{143, 152, 128, 129, 103, 97}.get(server),
			byServer{124, 152, 125, 126, 99, 31}.get(server))
	})
}

func TestFreeingAHashOfAMillionFields(t *testing.T) {
	forEachServer(t, timedServers, func(t *testing.T, server string) {
		free := func(lazy string, deleted bool) (worst, untilFreed float64) {
			s := buildPolledScenario(server, scenario.Workload{Keys: 1, Type: "hash", Elements: 1_000_000})
			s.Config = scenario.Config{"lazyfree-lazy-user-del": lazy, "lazyfree-lazy-expire": lazy}
			if deleted {
				s.Events = []scenario.Event{{At: scenario.Duration(time.Second), Command: "DEL load:1"}}
			}
			r := runScenario(t, s)
			held := slices.IndexFunc(r.valuesBetween(metrics.UsedMemory, 1, 15), func(used float64) bool { return used < r.valueAt(metrics.UsedMemory, 1)/20 })
			return r.maxValue(metrics.LatencyMax) / 1000, float64(held) * 10
		}
		worst, _ := free("no", true)
		assertWithinFactorOf2(t, "DEL in ms", worst, byServer{381, 312, 323, 356, 168, 96}.get(server))
		worst, _ = free("no", false)
		assertWithinFactorOf2(t, "expiration in ms", worst, byServer{378, 342, 322, 355, 171, 101}.get(server))

		// With lazy free, the real maximum latencies of 0.1 to 3.8 ms are measurement noise.
		worst, untilFreed := free("yes", true)
		assertAtMost(t, "lazy DEL in ms", worst, 3.8)
		assertWithinFactorOf2(t, "ms until the memory is back", untilFreed, byServer{388, 349, 350, 362, 258, 99}.get(server))
		worst, _ = free("yes", false)
		assertAtMost(t, "lazy expiration in ms", worst, 1.9)
	})
}
