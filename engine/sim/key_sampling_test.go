package sim

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func startSampledRun(t *testing.T, fields string, factor int) *Run {
	t.Helper()
	return startTestRun(t, fmt.Sprintf(`{"version": 1, "seed": 1, "sample": %d, %s}`, factor, fields))
}

// meanOf is a counter's total, or a gauge's mean over the run.
func meanOf(s *metrics.Series, metric metrics.Expr) (mean float64) {
	if metric.Formula().Kind() == metrics.Counter {
		return s.Last(metric)
	}
	for _, value := range s.Values(metric) {
		mean += value / float64(s.Len())
	}
	return mean
}

// assertSampleMatches allows an error of 1 point in the hit rate and 2 points in the dead ratio. Every other
// metric may differ by 3% of the total that it is a part of.
func assertSampleMatches(t *testing.T, sample, full *metrics.Series) {
	t.Helper()
	hitRate := func(s *metrics.Series) float64 {
		return 100 * s.Last(metrics.KeyspaceHits) / max(s.Last(metrics.KeyspaceHits)+s.Last(metrics.KeyspaceMisses), 1)
	}
	deadPercent := func(s *metrics.Series) float64 { return 100 * meanOf(s, metrics.DeadKeys) / meanOf(s, metrics.Keys) }
	t.Logf("hit rate %.2f%% against %.2f%%; dead ratio %.2f%% against %.2f%%", hitRate(sample), hitRate(full), deadPercent(sample), deadPercent(full))
	if math.Abs(hitRate(sample)-hitRate(full)) > 1 || math.Abs(deadPercent(sample)-deadPercent(full)) > 2 {
		t.Error("the sampled run exceeds the tolerance")
	}
	for _, c := range sample.Columns[1:] {
		partOf := metrics.Requests
		if c.Unit == metrics.UnitBytes {
			partOf = metrics.UsedMemory
		} else if c.Kind == metrics.Gauge {
			partOf = metrics.Keys
		}
		metric, err := metrics.Lookup(c.Name)
		if err != nil || !full.Has(metric) {
			t.Fatalf("the full run lacks the column %s: %v", c.Name, err)
		}
		actual, expected := meanOf(sample, metric), meanOf(full, metric)
		if math.Abs(actual-expected) > 0.03*meanOf(full, partOf) {
			t.Errorf("%s is %.0f, against %.0f in the full run", c.Name, actual, expected)
		}
	}
}

func TestKeySamplingMatchesFullRun(t *testing.T) {
	const lru = `"maxmemory": "100mb", "maxmemory-policy": "allkeys-lru"`
	for name, fields := range map[string]string{
		"Zipf under LRU": `"duration": "2m", "backendLatency": "5ms", "clients": 100, "config": {` + lru + `},
			"workloads": [{"rate": 50000, "keys": 5000000, "zipf": 1, "changesEvery": "1m"}]`,
		"uniform under LRU": `"server": "redis-7.2", "duration": "1m", "config": {` + lru + `},
			"workloads": [{"rate": 50000, "keys": 1000000, "preload": 1000000}]`,
		"steep Zipf and a scan under LFU": `"server": "valkey-9.1", "duration": "2m", "config": {"maxmemory": "60mb", "maxmemory-policy": "allkeys-lfu"},
			"workloads": [{"name": "a", "rate": 30000, "keys": 3000000, "zipf": 1.2, "shift": {"every": "30s"}}, {"pattern": "scan", "prefix": "a", "rate": 10000, "keys": 3000000}]`,
		"short TTLs hidden among long": `"duration": "10m",
			"workloads": [{"pattern": "bulk", "keys": 1000000, "ttl": "1d"}, {"pattern": "insert", "rate": 2000, "valueSize": 500, "ttl": "10s"}]`,
		"few short TTLs, at a high effort": `"server": "redis-7.0", "duration": "10m", "config": {"active-expire-effort": 5},
			"workloads": [{"pattern": "bulk", "keys": 1000000, "ttl": "1d"}, {"pattern": "insert", "rate": 100, "ttl": "10s"}]`,
		"steady TTLs and random draws":         `"server": "redis-5.0", "duration": "3m", "workloads": [{"pattern": "insert", "rate": 15000, "ttl": "1m", "ttlJitter": "50%"}]`,
		"steady TTLs, in a sample of 200 keys": `"duration": "3m", "workloads": [{"pattern": "insert", "rate": 1000, "ttl": "20s"}]`,
		"a fixed expire time":                  `"duration": "1m", "workloads": [{"pattern": "bulk", "keys": 1000000, "deadline": "20s"}, {"pattern": "insert", "rate": 5000}]`,
		"TTL tiers, with writes rejected": `"duration": "2m", "config": {"maxmemory": "100mb"}, "events": [{"at": "1m", "command": "SIM WORKLOAD mix rate 40000"}],
			"workloads": [{"pattern": "mix", "writes": 0.2, "refill": true, "rate": 20000, "keys": 3000000, "zipf": 0.8, "ttls": [{"ttl": "20s", "share": 0.5}, {"ttl": "1h", "share": 0.5}]}]`,
		"shards with replicas": `"duration": "1m", "shards": 2, "replica": {"reads": 0.3}, "workloads": [{"rate": 30000, "keys": 2000000, "zipf": 0.7, "ttl": "30s"}]`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sample, whole := startSampledRun(t, fields, 100), startSampledRun(t, fields, 1)
			sample.AdvanceTo(time.Hour)
			whole.AdvanceTo(time.Hour)
			assertSampleMatches(t, sample.Series(), whole.Series())
		})
	}
}

func TestOversizedRunUsesKeySamplingWithNotice(t *testing.T) {
	r := startSampledRun(t, `"duration": "1s", "workloads": [{"pattern": "bulk", "keys": 30000000}, {"pattern": "bulk", "keys": 7}]`, 0)
	r.AdvanceTo(time.Hour)
	s := r.Series()
	if s.Last(metrics.Keys) != 30_000_007 || r.Node().SimulatedKeyCount() > 301_000 || !strings.Contains(fmt.Sprint(r.Notices()), "1 key in 100 ") {
		t.Errorf("%v keys, of which %d are held; notices %v", s.Last(metrics.Keys), r.Node().SimulatedKeyCount(), r.Notices())
	}
	if s.Has(metrics.LatencyP99) || s.Has(metrics.ExpireCycleCPU) {
		t.Error("a sample has latency or CPU metrics")
	}
}

func TestSampledReplayMatchesFullReplay(t *testing.T) {
	random, text := rand.New(rand.NewPCG(1, 2)), bytes.NewBufferString("time_ms,key\n")
	for i := range 4_000_000 {
		fmt.Fprintf(text, "%d,%d\n", i/20, int(math.Pow(2e7, random.Float64())))
	}
	s := scenario.Scenario{Seed: 1, Config: scenario.Config{"maxmemory": "70mb", "maxmemory-policy": "allkeys-lru"}}
	options := trace.Options{TTL: scenario.Duration(90 * time.Second)}
	whole := mustReplay(t, s, options, text.Bytes())
	s.SamplingFactor = 100
	assertSampleMatches(t, mustReplay(t, s, options, text.Bytes()).Run().Series(), whole.Run().Series())
}

func TestSampledCaptureSplitsMultiKeyCommands(t *testing.T) {
	var lines []string
	for i := range 2000 {
		lines = append(lines, fmt.Sprintf("0.0 MSET a%d x b%d x", i, i), fmt.Sprintf("0.0 MGET b%d a%d", i, i))
	}
	s := mustReplay(t, scenario.Scenario{SamplingFactor: 10}, trace.Options{}, formatCapture(lines...)).Run().Series()
	if s.Last(metrics.KeyspaceMisses) != 0 || math.Abs(s.Last(metrics.KeyspaceHits)-4000) > 600 {
		t.Errorf("%v hits and %v misses, expected about 4,000 and none", s.Last(metrics.KeyspaceHits), s.Last(metrics.KeyspaceMisses))
	}
}
