package inspect

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// shopScenario has lazy expirations, active expirations and evictions, in two databases.
const shopScenario = `"duration": "20s", "seed": 3, "config": {"maxmemory": "1300kb", "maxmemory-policy": "allkeys-lru"},
	"workloads": [
		{"name": "product", "pattern": "read-through", "rate": 2000, "keys": 20000, "zipf": 0.9, "ttl": "2s"},
		{"name": "code", "pattern": "insert", "db": 2, "rate": 300, "ttl": "1s"}]`

var clusterScenario = strings.Replace(shopScenario, `"db": 2, `, "", 1) + `, "shards": 3`

func parseScenario(t testing.TB, fields string) scenario.Scenario {
	t.Helper()
	s, err := scenario.Parse([]byte(`{"version": 1, ` + fields + `}`))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func runUntil(t testing.TB, fields string, at time.Duration) *sim.Run {
	t.Helper()
	run, err := sim.New(parseScenario(t, fields))
	if err != nil {
		t.Fatal(err)
	}
	run.AdvanceTo(at)
	return run
}

func executeCommands(t *testing.T, run *sim.Run, lines ...string) {
	t.Helper()
	for _, line := range lines {
		if reply := run.Do(line); reply.Failed() {
			t.Fatalf("%s: %s", line, reply)
		}
	}
}

// getPlainText replaces no-break spaces with spaces.
func getPlainText(m *message.Message) string { return strings.ReplaceAll(m.Text, "\u00a0", " ") }

func assertSameSamples(t *testing.T, actual, expected *sim.Run) {
	t.Helper()
	if actual.Series().Len() != expected.Series().Len() {
		t.Fatalf("%d samples, expected %d", actual.Series().Len(), expected.Series().Len())
	}
	for i := range expected.Series().Len() {
		if !slices.Equal(actual.Series().Row(i), expected.Series().Row(i)) {
			t.Fatalf("sample %d is %v, expected %v", i, actual.Series().Row(i), expected.Series().Row(i))
		}
	}
}

func TestInspectionDoesNotChangeSamples(t *testing.T) {
	for name, fields := range map[string]string{
		"random expire sampling": shopScenario + `, "server": "redis-5.0"`,
		"failover":               shopScenario + `, "server": "redis-7.0", "replica": {"lag": "50ms", "reads": "30%"}, "events": [{"at": "15s", "command": "SIM PROMOTE"}]`,
		"cluster":                clusterScenario + `, "events": [{"at": "1s", "every": "1s", "command": "SET console 1 EX 5"}]`,
		"timers":                 shopScenario + `, "server": "valkey-9.1", "strategy": "timers"`,
	} {
		t.Run(name, func(t *testing.T) {
			watched := runUntil(t, fields, 0)
			var m Map
			for i := 0; !watched.Done(); i++ {
				// The longest step exceeds the event limit, which removes the watcher.
				watched.AdvanceTo(watched.Now() + []time.Duration{37 * time.Millisecond, 3 * time.Millisecond, 6 * time.Second}[i%40/19])
				target := Target{Shard: i / 7 % 3, Replica: i/11%2 == 1, DB: i/5%4 - 1}
				m.Frame(watched, FrameRequest{Target: target, Zoom: []Zoom{ZoomWhole, ZoomCursor, ZoomPosition}[i%3], At: 0.4, Cell: i % 9, Mark: "product:1"})
				DescribeActiveExpire(watched, target)
				DescribeEviction(watched, target)
				ComputeBreakdown(watched, "code")
			}
			assertSameSamples(t, watched, runUntil(t, fields, time.Hour))
		})
	}
}

func TestFormatNameRoundTrips(t *testing.T) {
	for name, expected := range map[string]string{
		"product:17": "product:17", "购物车 7": "购物车 7", "": `""`, " a": `" a"`, "\xff\n": `"\xff\n"`, `"a"`: `"\"a\""`,
	} {
		if actual := formatName(name); actual != expected || string(parseName(actual)) != name {
			t.Errorf("%q is formatted as %s and parsed as %q, expected %s", name, actual, parseName(actual), expected)
		}
	}
}

func TestBreakdownRowsSumToTotal(t *testing.T) {
	run := runUntil(t, shopScenario, time.Hour)
	b := ComputeBreakdown(run, "")
	product, code, all := b.Rows[0].Metrics, b.Rows[1].Metrics, b.Rows[2].Metrics
	for _, metric := range []string{"keys", "bytes", "expired_on_read", "expired_by_sweep", "evicted_keys"} {
		if all[metric] == 0 || product[metric]+code[metric] != all[metric] {
			t.Errorf("%s: %v + %v, expected %v", metric, product[metric], code[metric], all[metric])
		}
	}
	if _, has := code["hit_rate"]; has || product["hit_rate"] != all["hit_rate"] {
		t.Errorf("only the workload that reads has a hit rate: %v, %v", product, code)
	}
	total := func(d *Distribution) (sum float64) {
		for _, count := range d.Counts {
			sum += float64(count)
		}
		return sum
	}
	b = ComputeBreakdown(run, "code")
	if total(b.ExpiryLag) != code["expired_by_sweep"] || total(b.EvictionAge) != code["evicted_keys"] {
		t.Errorf("the histograms have %v and %v keys; the workload is %v", total(b.ExpiryLag), total(b.EvictionAge), code)
	}
}

func TestLagFallsInItsBin(t *testing.T) {
	run := runUntil(t, `"duration": "1m"`, 0)
	executeCommands(t, run, "DEBUG SET-ACTIVE-EXPIRE 0", "SET a 1 PX 999", "SIM ADVANCE 4s", "GET a")
	lag := ComputeBreakdown(run, "").ExpiryLag
	if bin := slices.Index(lag.Counts, 1); lag.Max != 3000 || lag.Edges[bin] > 3000 || lag.Edges[bin+1] <= 3000 {
		t.Errorf("a lag of 3 s gives %+v", lag)
	}
}
