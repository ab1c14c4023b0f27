package findings

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// loadScenario loads source, a preset name or JSON scenario fields, without variants.
func loadScenario(t *testing.T, source string) scenario.Scenario {
	t.Helper()
	s, err := scenario.Preset(source)
	if strings.HasPrefix(source, `"`) {
		s, err = scenario.Parse([]byte(`{"version": 1, ` + source + "}"))
	}
	if err != nil {
		t.Fatal(err)
	}
	s.Variants = nil
	return s
}

func runScenario(t *testing.T, s scenario.Scenario, until time.Duration) *sim.Run {
	t.Helper()
	run, err := sim.New(s)
	if err != nil {
		t.Fatal(err)
	}
	run.AdvanceTo(until)
	return run
}

const maxRunDuration = 30 * 24 * time.Hour

type costFunc func(metrics.Window) float64

func newDeltaCost(expr metrics.Expr) costFunc {
	return func(s metrics.Window) float64 { return s.Delta(expr) }
}
func newPeakCost(expr metrics.Expr) costFunc {
	return func(s metrics.Window) float64 { return s.Peak(expr) }
}

func computeMeanDeadKeys(s metrics.Window) float64 { return s.Mean(metrics.DeadKeys) }

const (
	insertWorkload = `"duration": "40s", "workloads": [{"pattern": "insert", "rate": 1000, "ttl": "5s"}]`
	readWorkload   = `"duration": "40s", "workloads": [{"rate": 3000, "keys": 20000}]`
)

// kinds lists every problem that the run may report; the first is under test. Its fix must reduce cost
// during the episode by at least 25%. If cost is nil, no fix is expected.
var problemCases = []struct {
	name, source string
	kinds        []string
	cost         costFunc
}{
	{"steady-state dead keys", "standing-tax", []string{"dead-keys"}, computeMeanDeadKeys},
	{"dead keys in a full cache", "shop", []string{"dead-keys"}, computeMeanDeadKeys},
	{"dead keys on 5.0", `"server": "redis-5.0", ` + insertWorkload, []string{"dead-keys"}, computeMeanDeadKeys},
	{"lazy only", `"strategy": "lazy-only", ` + insertWorkload, []string{"dead-keys"}, computeMeanDeadKeys},
	{"active expire disabled", `"events": [{"at": "1s", "command": "DEBUG SET-ACTIVE-EXPIRE 0"}], ` + insertWorkload, []string{"dead-keys"}, computeMeanDeadKeys},
	{"effort lowered by an event", `"events": [{"at": "1s", "command": "config set active-expire-effort 1"}], ` + insertWorkload, []string{"dead-keys"}, computeMeanDeadKeys},
	{"slow scan", "slow-scan", []string{"slow-scan", "dead-keys"}, computeMeanDeadKeys},
	{"late events", "late-events", []string{"late-expiry"}, computeMeanDeadKeys},
	{"same expire time", `"duration": "2m", "workloads": [{"pattern": "bulk", "keys": 100000, "deadline": "1m"}]`, []string{"time-cap"}, newDeltaCost(metrics.ExpireTimeCapCount)},
	{"timers", `"strategy": "timers", "duration": "10s", "workloads": [{"pattern": "bulk", "keys": 150000, "deadline": "5s"}]`, []string{"unbudgeted"}, newPeakCost(metrics.MaxStall)},
	{"big key expires", "one-big-key", []string{"big-key"}, newPeakCost(metrics.MaxStall)},
	{"big key evicted", `"duration": "20s", "config": {"maxmemory": "40mb", "maxmemory-policy": "allkeys-lru"},
		"workloads": [{"pattern": "insert", "rate": 1, "type": "set", "elements": 200000, "valueSize": 13}]`, []string{"big-key"}, newPeakCost(metrics.MaxStall)},
	{"overload", `"duration": "20s", "costs": {"command": "1ms"}, "workloads": [{"rate": 2000, "keys": 100}]`, []string{"overload"}, newPeakCost(metrics.LatencyP50)},
	{"stampede", `"duration": "3m", "workloads": [{"pattern": "scan", "rate": 500, "keys": 500, "repeat": true, "ttl": "1m"}]`, []string{"stampede"},
		func(s metrics.Window) float64 {
			return s.PeakDeltaInterval(metrics.MissesExpired).Delta(metrics.MissesExpired)
		}},
	{"lost TTL", "lost-ttl", []string{"leak"}, func(s metrics.Window) float64 { return s.Last(metrics.Keys) - s.Last(metrics.Expires) }},
	{"no TTL at all", `"duration": "1m", "workloads": [{"pattern": "insert", "rate": 1000}]`, []string{"leak"}, newPeakCost(metrics.UsedMemory)},
	{"stale hits", `"duration": "2m", "workloads": [{"rate": 1000, "keys": 500, "ttl": "5m", "changesEvery": "30s"}]`, []string{"stale-hits"}, newDeltaCost(metrics.StaleHits)},
	{"noeviction", `"config": {"maxmemory": "2mb"}, ` + readWorkload, []string{"refused-writes"}, newDeltaCost(metrics.RejectedWrites)},
	{"nothing to evict", `"config": {"maxmemory": "2mb", "maxmemory-policy": "volatile-lru"}, ` + readWorkload, []string{"refused-writes"}, newDeltaCost(metrics.RejectedWrites)},
	{"limit under the baseline", `"config": {"maxmemory": "100kb", "maxmemory-policy": "allkeys-lru"}, ` + readWorkload, []string{"refused-writes"}, newDeltaCost(metrics.RejectedWrites)},
	{"keys without TTL under a volatile policy", "volatile-trap", []string{"squeeze", "refused-writes"}, newDeltaCost(metrics.KeyspaceMisses)},
	{"permanent index", "permanent-index", []string{"squeeze", "early-eviction", "refused-writes"}, newDeltaCost(metrics.EvictedKeys)},
	{"thrash", `"config": {"maxmemory": "2mb", "maxmemory-policy": "allkeys-lru"}, ` + readWorkload, []string{"thrash"}, newDeltaCost(metrics.MissesEvicted)},
	{"early eviction", "early-expiry", []string{"early-eviction"}, newDeltaCost(metrics.EvictedKeys)},
	{"unread replies", "unread-replies", []string{"client-buffers"}, newDeltaCost(metrics.EvictedKeys)},
	{"connections", "connections", []string{"client-buffers"}, newDeltaCost(metrics.EvictedKeys)},
	{"dict resize", "table-doubles", []string{"table-growth"}, newDeltaCost(metrics.EvictedKeys)},
	{"small database", "small-database", []string{"small-database"}, newDeltaCost(metrics.EvictedKeys.In(metrics.WorkloadScope("setting")))},
	{"hot shard", "cluster", []string{"hot-shard"}, newDeltaCost(metrics.EvictedKeys.In(metrics.ShardScope(3)))},
	{"switch to LFU", "switch-to-lfu", []string{"switch-to-lfu"}, newDeltaCost(metrics.MissesEvicted.In(metrics.WorkloadScope("product")))},
	{"one-off scan", "batch-scan", []string{"one-off-scan"}, newDeltaCost(metrics.MissesEvicted.In(metrics.WorkloadScope("product")))},
	{"maxmemory lowered", "backend", []string{"more-misses"}, newDeltaCost(metrics.MissesEvicted)},
	{"stale LFU counters", `"duration": "4m", "config": {"maxmemory": "2mb", "maxmemory-policy": "allkeys-lfu"},
		"workloads": [{"rate": 2000, "keys": 50000, "zipf": 1.1, "shift": {"every": "2m", "by": "50%"}}]`, []string{"old-favourites"}, newDeltaCost(metrics.MissesEvicted)},
	{"replication link down", "replica", []string{"replica-cut-off", "dead-keys"}, nil},
	{"fragmentation", "fragmentation", []string{"fragmentation", "time-cap"}, nil},
}

func TestEachProblemIsDetectedAndItsFixReducesCost(t *testing.T) {
	for _, c := range problemCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := loadScenario(t, c.source)
			run := runScenario(t, s, maxRunDuration)
			var found *Episode
			for _, e := range ListEpisodes(run) {
				if e.Kind == c.kinds[0] {
					found = &e
				} else if !slices.Contains(c.kinds, e.Kind) {
					t.Errorf("unexpected %s: %s", e.Kind, e)
				}
			}
			if found == nil || (found.Fix == nil) != (c.cost == nil) {
				t.Fatalf("%s: found %v", c.kinds[0], found)
			}
			if c.cost == nil {
				return
			}
			// The page shows the fix as soon as the problem is detected.
			fix := ExplainRun(s, 0, runScenario(t, s, time.Duration(found.From)+time.Duration(run.Scenario().Duration)/evaluationsPerRun)).Fix
			if fix == nil {
				t.Fatal("no fix is offered at the start of the episode")
			}
			s.Variants = []scenario.Variant{*fix}
			fixed := runScenario(t, s.Runs()[1], maxRunDuration).Series()
			getEpisodeWindow := func(s *metrics.Series) metrics.Window {
				return s.Window(s.RowAt(time.Duration(found.From)), s.RowAt(time.Duration(found.To)))
			}
			before, after := c.cost(getEpisodeWindow(run.Series())), c.cost(getEpisodeWindow(fixed))
			if before == 0 || after > 0.75*before {
				t.Errorf("%s changes the cost from %v to %v", fix.Name, before, after)
			}
		})
	}
}

func TestEveryProblemRuleHasTestCase(t *testing.T) {
	tested := map[string]bool{}
	for _, c := range problemCases {
		tested[c.kinds[0]] = true
	}
	for _, r := range rules {
		if r.isProblem && !tested[r.kind] {
			t.Errorf("no case for %s", r.kind)
		}
	}
}

func TestHealthyRunsReportNoProblem(t *testing.T) {
	for source, expected := range map[string]string{
		`"duration": "10s"`: "advice.empty",
		`"workloads": [{"pattern": "bulk", "keys": 1000, "ttl": "1h"}]`: "advice.quiet",
		readWorkload: "advice.healthyReads",
		`"config": {"active-expire-effort": 10}, ` + insertWorkload: "advice.healthyExpiry",
		`"strategy": "timers", ` + insertWorkload:                   "advice.healthyExpiry",
		`"config": {"lazyfree-lazy-expire": "yes"}, "duration": "20s",
			"workloads": [{"pattern": "bulk", "keys": 1, "type": "set", "elements": 200000, "ttl": "2s"}]`: "advice.empty",
		`"duration": "40s", "workloads": [{"pattern": "insert", "rate": 100, "ttl": "1h"}]`: "advice.filling",
		"policies":     "advice.fullCache",
		"key-lifetime": "advice.full",
	} {
		episodes := ListEpisodes(runScenario(t, loadScenario(t, source), maxRunDuration))
		if len(episodes) != 1 || episodes[0].IsProblem || episodes[0].Message.Code != expected {
			t.Errorf("%s: expected only %s, got %v", source, expected, episodes)
		}
	}
}

func TestExplainDescribesNormalStates(t *testing.T) {
	for _, c := range []struct {
		source string
		at     time.Duration
		code   string
	}{
		{"sessions", 0, "advice.starting"},
		{"sessions", 30 * time.Second, "advice.filling"},
		{"sessions", 8 * time.Minute, "advice.draining"},
		{formatEvent("SIM RESTART RDB") + insertWorkload, 2 * time.Second, "advice.restart"},
		{"unread-replies", 9 * time.Second, "advice.aftermath"},
		{"day", 13 * time.Hour, "advice.atLimit"},
	} {
		s := loadScenario(t, c.source)
		if f := ExplainRun(s, 0, runScenario(t, s, c.at)); f.IsProblem || f.Message.Code != c.code {
			t.Errorf("%s at %s: %s", c.source, c.at, f.Message)
		}
	}
}

func TestSlowScanRequiresSameIterationOrder(t *testing.T) {
	s := loadScenario(t, "slow-scan")
	s.Server = "redis-7.0"
	if episodes := ListEpisodes(runScenario(t, s, maxRunDuration)); len(episodes) != 1 || episodes[0].Kind != "dead-keys" {
		t.Errorf("got %v", episodes)
	}
}

// In these presets, periodic or bursty traffic repeatedly moves the dead key ratio across its threshold.
func TestFindingsAreStableNearThreshold(t *testing.T) {
	for _, name := range []string{"shop", "rate-limiter", "big-keys", "permanent-index"} {
		s := loadScenario(t, name)
		run := runScenario(t, s, 0)
		var kinds, sentences []string
		for !run.Done() {
			run.AdvanceTo(run.Now() + time.Duration(run.Scenario().Duration)/400)
			f := ExplainRun(s, 0, run)
			kinds, sentences = append(kinds, f.Kind), append(sentences, f.Message.Text)
		}
		if kinds = slices.Compact(kinds); len(kinds) > 6 || len(slices.Compact(sentences)) > evaluationsPerRun*5/4 {
			t.Errorf("%s changes findings too often: %v", name, kinds)
		}
	}
}

func TestFixExtendsVariantAndIsNotDuplicated(t *testing.T) {
	s := loadScenario(t, insertWorkload)
	s.Variants = []scenario.Variant{{Name: "7.2", Server: "redis-7.2"}}
	run := runScenario(t, s.Runs()[1], maxRunDuration)
	fix := ExplainRun(s, 1, run).Fix
	if fix == nil || fix.Name != "7.2 + active-expire-effort 10" || fix.Server != "redis-7.2" {
		t.Fatalf("got %+v", fix)
	}
	fix.Name = "renamed"
	s.Variants = append(s.Variants, *fix)
	if again := ExplainRun(s, 1, run).Fix; again != nil {
		t.Errorf("offered again: %+v", again)
	}
}

func TestDeadKeyFindingStatesTheCurrentBytes(t *testing.T) {
	s, err := scenario.Preset("shop")
	if err != nil {
		t.Fatal(err)
	}
	run, err := sim.New(s)
	if err != nil {
		t.Fatal(err)
	}
	run.AdvanceTo(100 * time.Second)
	text := ExplainRun(s, 0, run.Observe()).Message.Text
	if expected := "use " + units.FormatBytes(run.Series().Last(metrics.DeadBytes)); !strings.Contains(text, expected) {
		t.Errorf("the finding is %q, expected it to contain %q", text, expected)
	}
}
