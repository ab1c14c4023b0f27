package outcomes_test

import (
	"fmt"
	"reflect"
	"slices"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func TestSteadyStateDeadKeyRatio(t *testing.T) {
	forEachServer(t, measuredServers, func(t *testing.T, server string) {
		r := runScenario(t, withServer(server, loadPreset(t, "standing-tax", "")))
		assertInRange(t, "resident keys", mean(r.valuesBetween(metrics.Keys, 50, 150)), 23_000, 24_400)
		assertNear(t, "live keys", r.lastValue(metrics.Keys)-r.lastValue(metrics.DeadKeys), 20_000, 0.001)
		assertInRange(t, "expired_stale_perc", mean(r.valuesBetween(metrics.ExpiredStalePercent, 50, 150)), 21, 28)
	})
	r := runScenario(t, loadPreset(t, "standing-tax", "effort 10"))
	assertInRange(t, "resident keys at effort 10", mean(r.valuesBetween(metrics.Keys, 50, 150)), 20_500, 21_200)
}

func TestSlowScanStarvesActiveExpiration(t *testing.T) {
	seconds := []float64{50, 70, 90, 100, 130, 140}
	measured := map[string][]float64{
		redis88: {23_822, 36_157, 49_774, 27_708, 48_802, 23_630},
		valkey:  {23_901, 34_278, 47_810, 25_670, 46_882, 24_544},
		redis70: {23_565, 24_184, 24_175, 24_593, 24_218, 23_625},
	}
	forEachServer(t, measuredServers, func(t *testing.T, server string) {
		s := withServer(server, loadPreset(t, "slow-scan", ""))
		r := runScenario(t, s)
		for i, second := range seconds {
			assertNear(t, fmt.Sprint("keys at ", second, " s"), r.valueAt(metrics.Keys, second), measured[server][i], measuredTolerance)
		}
		assertEqual(t, "cycles at the time cap before the first drop", r.valueAt(metrics.ExpireTimeCapCount, 90), 0)
		if server == redis70 {
			assertAtMost(t, "the maximum keys during the SCAN", slices.Max(r.valuesBetween(metrics.Keys, 50, 130)), 24_593*(1+measuredTolerance))
			return
		}
		assertNear(t, "dead ratio at 90 s", r.valueAt(metrics.DeadKeys, 90)/r.valueAt(metrics.Keys, 90), 0.6, measuredTolerance)
		assertAtMost(t, "expired_stale_perc at its lowest", slices.Min(r.valuesBetween(metrics.ExpiredStalePercent, 80, 95)), 3)
		if server == redis88 {
			assertNear(t, "peak used_memory", r.maxValue(metrics.UsedMemory), 10.0*mib, measuredTolerance)
		}

		s.Events = []scenario.Event{s.Events[0]}
		s.Events[0].Command += " MATCH nothing"
		assertInRange(t, "keys beside a SCAN that matches nothing", mean(runScenario(t, s).valuesBetween(metrics.Keys, 50, 130)), 23_000, 24_400)
	})
}

// The preset's 1,000 keys expire at this second.
const eventExpireSecond = 5

func buildLateEventsScenario(t *testing.T, server, run string, others int64) scenario.Scenario {
	t.Helper()
	s := withServer(server, loadPreset(t, "late-events", run))
	if s.Interval, s.Workloads[0].Keys = scenario.Duration(100*time.Millisecond), others; others == 0 {
		s.Workloads = s.Workloads[1:]
	}
	return s
}

func TestExpiredEventDelay(t *testing.T) {
	measured := map[string]struct{ half, all, of100000 float64 }{
		redis70: {19.6, 40, 360}, redis88: {19.8, 39, 374}, valkey: {17.3, 34, 432},
	}
	forEachServer(t, measuredServers, func(t *testing.T, server string) {
		assertAtMost(t, "seconds until all have expired, alone", runScenario(t, buildLateEventsScenario(t, server, "", 0)).firstSecondAtLeast(metrics.ExpiredKeys, 1000)-eventExpireSecond, 0.2+1e-9)
		r := runScenario(t, buildLateEventsScenario(t, server, "", 10_000))
		assertNear(t, "seconds until half have expired", r.firstSecondAtLeast(metrics.ExpiredKeys, 500)-eventExpireSecond, measured[server].half, measuredTolerance)
		assertNear(t, "seconds until all have expired", r.firstSecondAtLeast(metrics.ExpiredKeys, 1000)-eventExpireSecond, measured[server].all, measuredTolerance)
		assertAtMost(t, "the largest step of the ramp", slices.Max(deltas(r.values(metrics.ExpiredKeys))), 50)
		assertNear(t, "expired among 100,000", runScenario(t, buildLateEventsScenario(t, server, "", 100_000)).lastValue(metrics.ExpiredKeys), measured[server].of100000, measuredTolerance)
	})
	// A count near 40 has a standard deviation of 6.
	assertInRange(t, "expired among 1,000,000", runScenario(t, buildLateEventsScenario(t, redis88, "", 1_000_000)).lastValue(metrics.ExpiredKeys), 43-18, 43+18)
	assertNear(t, "seconds at hz 100", runScenario(t, buildLateEventsScenario(t, redis88, "hz 100", 10_000)).firstSecondAtLeast(metrics.ExpiredKeys, 1000)-eventExpireSecond, 4.3, measuredTolerance)
	assertInRange(t, "seconds at effort 10", runScenario(t, buildLateEventsScenario(t, redis88, "effort 10", 10_000)).firstSecondAtLeast(metrics.ExpiredKeys, 1000)-eventExpireSecond, 0.8/2, 0.8*2)
	assertAtLeast(t, "seconds at effort 10 with under 1% expired", runScenario(t, buildLateEventsScenario(t, redis88, "effort 10", 200_000)).firstSecondAtLeast(metrics.ExpiredKeys, 1000)-eventExpireSecond, 60)
}

func TestMaxMemorySamplesDoesNotAffectExpiration(t *testing.T) {
	for _, s := range []scenario.Scenario{loadPreset(t, "useless-advice", ""), loadPreset(t, "late-events", "")} {
		if !reflect.DeepEqual(runScenario(t, s).Series(), runScenario(t, withConfig(s, "maxmemory-samples", "10")).Series()) {
			t.Errorf("maxmemory-samples changes %q", s.Title)
		}
	}
	longer := runScenario(t, loadPreset(t, "useless-advice", "TTL 40s"))
	assertNear(t, "live keys with twice the TTL", longer.lastValue(metrics.Keys)-longer.lastValue(metrics.DeadKeys), 40_000, 0.001)
}

func TestAHighStaleEstimateStartsNoFastCycle(t *testing.T) {
	forEachServer(t, measuredServers, func(t *testing.T, serverName string) {
		r := startRun(t, withServer(serverName, loadPreset(t, "standing-tax", "")))
		for !r.Done() {
			if r.AdvanceTo(r.Now() + 10*time.Millisecond); r.Node().LastCycle().Kind == server.FastCycle {
				t.Fatalf("a fast cycle ran before %v", r.Now())
			}
		}
		assertAtLeast(t, "expired_stale_perc", slices.Min(r.valuesBetween(metrics.ExpiredStalePercent, 50, 150)), 10)
		assertEqual(t, "cycles at the time cap", r.lastValue(metrics.ExpireTimeCapCount), 0)
	})
}

func TestAPlainSetRemovesTheTTL(t *testing.T) {
	s := loadPreset(t, "lost-ttl", "")
	for _, s := range []scenario.Scenario{s, withConfig(s, "active-expire-effort", "10"), withConfig(s, "hz", "100")} {
		r := runScenario(t, s)
		assertNear(t, "live keys with a TTL", r.lastValue(metrics.Expires)-r.lastValue(metrics.DeadKeys), 5400, derivedTolerance)
		assertNear(t, "keys leaked per second", r.rate(metrics.Keys, 120, 600)-r.rate(metrics.Expires, 120, 600), 10, derivedTolerance)
	}
	r := runScenario(t, loadPreset(t, "lost-ttl", "SET KEEPTTL"))
	assertEqual(t, "keys without a TTL under KEEPTTL", r.lastValue(metrics.Keys)-r.lastValue(metrics.Expires), 0)
	assertNear(t, "live keys under KEEPTTL", r.lastValue(metrics.Keys)-r.lastValue(metrics.DeadKeys), 6000, derivedTolerance)
}

func TestAHealthyReplicaIsNoBiggerAndExpiresNothing(t *testing.T) {
	s := withServer(redis70, loadPreset(t, "standing-tax", ""))
	s.Replica = &scenario.Replica{}
	for _, s := range []scenario.Scenario{s, withConfig(s, "active-expire-effort", "10")} {
		r := runScenario(t, s)
		assertEqual(t, "keys on the replica", r.lastValue(metrics.Keys.In(metrics.ReplicaScope)), r.lastValue(metrics.Keys))
		assertAtLeast(t, "expired_keys on the primary", r.lastValue(metrics.ExpiredKeys), 100_000)
		assertEqual(t, "expired_keys on the replica", r.lastValue(metrics.ExpiredKeys.In(metrics.ReplicaScope)), 0)
	}
}

func TestBigKeyExpirationBlocksClients(t *testing.T) {
	r := runScenario(t, withServer(redis70, loadPreset(t, "one-big-key", "")))
	assertEqual(t, "expired_keys", r.lastValue(metrics.ExpiredKeys), 1)
	assertNear(t, "bytes freed in one step", -slices.Min(deltas(r.values(metrics.UsedMemory))), 12e6, measuredTolerance)
	assertInRange(t, "the maximum latency in ms", r.maxValue(metrics.LatencyMax)/1000, 20, 100)

	lazy := runScenario(t, withServer(redis70, loadPreset(t, "one-big-key", "lazy free")))
	assertAtMost(t, "the longest stall in ms with lazy free", lazy.maxValue(metrics.MaxStall)/1000, 1)
	assertNear(t, "used_memory once it is freed", lazy.lastValue(metrics.UsedMemory), r.lastValue(metrics.UsedMemory), 0.001)
}
