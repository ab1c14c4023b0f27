package command_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// These tests cover claims about the internals of an active expire cycle or an eviction, which a transcript cannot
// show.

func forEachVersion(t *testing.T, options server.Options, test func(t *testing.T, m model, v *version.Version)) {
	for _, v := range version.All() {
		t.Run(v.Name, func(t *testing.T) {
			options.Server = v.Name
			test(t, newModel(t, options), v)
		})
	}
}

func (m model) load(count int, format string) {
	for i := range count {
		if reply := m.do(fmt.Sprintf(format, i)); reply.Failed() {
			m.t.Fatal(reply)
		}
	}
}

// advanceWithoutActiveExpire disables the active expire cycle, and advances until short TTLs have elapsed and
// rehashing has finished.
func (m model) advanceWithoutActiveExpire() {
	m.node.SetActiveExpire(false)
	m.node.Advance(2 * time.Second)
}

func TestBatchTargetsTwentyKeysButExaminesWholeBuckets(t *testing.T) {
	forEachVersion(t, server.Options{}, func(t *testing.T, m model, v *version.Version) {
		m.load(8000, "SET k%d v EX 1000")
		m.advanceWithoutActiveExpire()
		var examined []int
		for range 50 {
			examined = append(examined, m.node.StepCycle(server.SlowCycle).Examined)
		}
		if minExamined, maxExamined := slices.Min(examined), slices.Max(examined); minExamined != 20 || (maxExamined > 20) != (v.ExpireScan != version.ExpireScanRandom) {
			t.Errorf("batches examined %d to %d keys", minExamined, maxExamined)
		}
	})
}

// On real servers, over 99% of consecutive expirations were within 8 positions of each other, in the
// order of KEYS on 6.2 and 7.0 and in that of SCAN since. Only 5.0 picks at random.
func TestActiveExpireCycleFollowsCursor(t *testing.T) {
	forEachVersion(t, server.Options{}, func(t *testing.T, m model, v *version.Version) {
		m.load(1000, "SET k%d v PX 1000")
		m.node.Advance(500 * time.Millisecond)
		orders := map[string][]string{"KEYS": itemTexts(m.do("KEYS *")), "SCAN": itemTexts(m.do("SCAN 0 COUNT 10000").Items[1])}
		var expired []string
		m.node.Watch(func(e server.Event) {
			if e.Kind == server.ExpiredActively {
				expired = append(expired, m.node.Name(e.ID))
			}
		})
		m.node.Advance(time.Second)
		for name, order := range orders {
			follows := name == "SCAN" && v.ExpireScan == version.ExpireScanReverseBinary || name == "KEYS" && v.ExpireScan == version.ExpireScanLinear
			if near := computeNeighborRatio(expired[:500], order); (near > 0.95) != follows {
				t.Errorf("%.0f%% of expirations follow the order of %s", 100*near, name)
			}
		}
	})
}

func computeNeighborRatio(events, order []string) float64 {
	near := 0
	for i := range events[1:] {
		if gap := slices.Index(order, events[i+1]) - slices.Index(order, events[i]); max(gap, -gap) <= 8 {
			near++
		}
	}
	return float64(near) / float64(len(events)-1)
}

func TestSlowAndFastCycleTimeLimits(t *testing.T) {
	forEachVersion(t, server.Options{}, func(t *testing.T, m model, _ *version.Version) {
		m.load(80_000, "SET k%d v PX 1")
		m.advanceWithoutActiveExpire()
		for _, c := range []struct {
			kind   server.CycleKind
			budget time.Duration
		}{{server.SlowCycle, 25 * time.Millisecond}, {server.FastCycle, time.Millisecond}} {
			if elapsed := m.node.StepCycle(c.kind).Took; elapsed < c.budget || elapsed > c.budget+time.Millisecond {
				t.Errorf("a %v cycle took %v", c.kind, elapsed)
			}
		}
	})
}

func TestTimedOutCycleResumesAtNextDatabase(t *testing.T) {
	forEachVersion(t, server.Options{}, func(t *testing.T, m model, _ *version.Version) {
		m.load(80_000, "SET k%d v PX 1")
		m.do("SELECT 7")
		m.do("SET k v PX 1")
		m.advanceWithoutActiveExpire()
		first, second := m.node.StepCycle(server.SlowCycle), m.node.StepCycle(server.SlowCycle)
		if first.Batches[0].DB != 0 || second.Batches[0].DB != 7 {
			t.Errorf("the cycles began in databases %d and %d", first.Batches[0].DB, second.Batches[0].DB)
		}
	})
}

func TestCycleCoversSixteenDatabases(t *testing.T) {
	forEachVersion(t, server.Options{Config: map[string]string{"databases": "64"}}, func(t *testing.T, m model, v *version.Version) {
		for db := 0; db < 64; db += 8 {
			m.do(fmt.Sprint("SELECT ", db))
			m.do("SET k v PX 1")
		}
		m.advanceWithoutActiveExpire()
		expected := 2
		if v.Has(version.ExpireSkipsEmptyDatabases) {
			expected = 8
		}
		if actual := m.node.StepCycle(server.SlowCycle).Deleted; actual != expected {
			t.Errorf("deleted %d keys, expected %d", actual, expected)
		}
	})
}

// On real servers, 88 to 94% of volatile-ttl's evicted keys were those of an exact ordering. LRU
// uses the same samples and pool, on 5.0 as much as on 6.2, to which it is often credited.
func TestEvictionIsApproximate(t *testing.T) {
	const keys = 3000
	for _, policy := range []string{"volatile-ttl", "allkeys-lru"} {
		t.Run(policy, func(t *testing.T) {
			forEachVersion(t, server.Options{Config: map[string]string{"maxmemory-policy": policy}}, func(t *testing.T, m model, _ *version.Version) {
				for i := range keys {
					m.do(fmt.Sprintf("SET k%d v EX %d", i, 10_000+i))
					m.node.Advance(time.Second)
				}
				for range keys / 2 {
					m.node.StepEviction()
				}
				exact := 0
				for i := range keys / 2 {
					exact += 1 - int(m.do(fmt.Sprint("EXISTS k", i)).Int)
				}
				if ratio := float64(exact) / (keys / 2); ratio < 0.85 || ratio > 0.96 {
					t.Errorf("%.0f%% of the evicted keys match the exact order", 100*ratio)
				}
			})
		})
	}
}

// On real servers used_memory fell from 30 MiB to 4 while RSS stayed near 40, and a purge released at most 0.5 MiB.
func TestFragmentationKeepsRSSHighAfterPurge(t *testing.T) {
	forEachVersion(t, server.Options{Fragmentation: true}, func(t *testing.T, m model, _ *version.Version) {
		const keys = 60_000
		m.load(keys, "SET k%d "+strings.Repeat("v", 400))
		full := m.node.Info()
		for i := range keys {
			if i%10 != 0 {
				m.do(fmt.Sprint("DEL k", i))
			}
		}
		m.node.Advance(300 * time.Millisecond)
		m.do("MEMORY PURGE")
		after := m.node.Info()
		if after.UsedMemory > full.UsedMemory/6 || after.UsedMemoryRSS < full.UsedMemoryRSS*9/10 {
			t.Errorf("used_memory went from %d to %d, and RSS from %d to %d", full.UsedMemory, after.UsedMemory, full.UsedMemoryRSS, after.UsedMemoryRSS)
		}
	})
}
