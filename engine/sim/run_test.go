package sim

import (
	"math"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func startTestRun(t testing.TB, document string) *Run {
	t.Helper()
	s, err := scenario.Parse([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	r, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

func runToEnd(t testing.TB, r *Run) *metrics.Series {
	t.Helper()
	r.AdvanceTo(math.MaxInt64)
	if notices := r.Notices(); len(notices) > 0 {
		t.Fatal(notices[0])
	}
	for node := range r.nodes {
		if err := node.Verify(); err != nil {
			t.Fatal(err)
		}
	}
	return r.Series()
}

func assertSameSamples(t *testing.T, actual, expected *metrics.Series) {
	t.Helper()
	if actual.Len() != expected.Len() {
		t.Fatalf("%d samples, expected %d", actual.Len(), expected.Len())
	}
	for i := range expected.Len() {
		for j, c := range expected.Columns {
			if actual.Row(i)[j] != expected.Row(i)[j] {
				t.Fatalf("%s at %v ms is %v, expected %v", c.Name, expected.Row(i)[0], actual.Row(i)[j], expected.Row(i)[j])
			}
		}
	}
}

func assertBetween(t *testing.T, label string, actual, low, high float64) {
	t.Helper()
	if !(actual >= low && actual <= high) {
		t.Errorf("%s is %v, expected %v to %v", label, actual, low, high)
	}
}

// buildBusyScenario uses every pattern, and reaches the expire cycle's time limit, the eviction time limit and
// lazy freeing.
func buildBusyScenario(fields string) string {
	return `{"version": 1, "seed": 3, "duration": "3s", "interval": "50ms", "costs": {"expire": "20us"}, ` + fields + `,
	"config": {"maxmemory": "5mb", "maxmemory-policy": "allkeys-lfu", "lazyfree-lazy-expire": "yes", "appendonly": "yes"},
	"workloads": [
		{"name": "cache", "rate": 9000, "keys": 50000, "zipf": 0.9, "ttl": "800ms", "ttlJitter": "50%", "preload": 2000, "changesEvery": "2s",
		 "shift": {"every": "1s", "by": "5%"}, "burst": {"every": "1s", "length": "100ms", "factor": 4}},
		{"name": "load", "pattern": "bulk", "keys": 8000, "deadline": "1s"},
		{"name": "log", "pattern": "insert", "rate": 1000, "ttls": [{"ttl": "100ms", "share": 0.5}, {"share": 0.5}], "index": "all", "rewrite": {"share": 0.1}},
		{"name": "big", "pattern": "insert", "rate": 4, "type": "hash", "elements": 2000, "valueSize": 10, "ttl": "300ms"},
		{"name": "user", "pattern": "sessions", "rate": 1000, "keys": 700, "ttl": "500ms"},
		{"name": "hits", "pattern": "counters", "rate": 1000, "keys": 300, "ttl": "200ms", "wave": {"period": "2s"}},
		{"name": "both", "pattern": "mix", "prefix": "cache", "rate": 1000, "keys": 500, "writes": "30%"},
		{"name": "once", "pattern": "scan", "prefix": "cache", "rate": 3000, "keys": 2000, "start": "1s"}],
	"events": [{"at": "700ms", "command": "BGSAVE"}, {"at": "1500ms", "command": "CONFIG SET maxmemory 2mb"},
		{"at": "0s", "every": "70ms", "command": "SIM SCAN COUNT 20"}, {"at": "2s", "command": "SIM WORKLOAD cache rate 2000"},
		{"at": "2200ms", "command": "SIM REPLIES 300kb 100ms"}, {"at": "2600ms", "command": "SIM RESTART RDB"}]}`
}

func TestStepSizeAndCloningDoNotChangeSamples(t *testing.T) {
	cases := []string{
		`"shards": 3`, `"replica": {"lag": "30ms", "reads": "50%"}`, `"fragmentation": true`,
		`"strategy": "timers"`, `"strategy": "delay-queue"`, `"strategy": "full-scan", "scanEvery": "1s"`, `"strategy": "lazy-only"`,
	}
	for _, name := range version.Names() {
		cases = append(cases, `"server": "`+name+`"`)
	}
	for _, fields := range cases {
		t.Run(fields, func(t *testing.T) {
			document := buildBusyScenario(fields)
			if !strings.Contains(fields, "shards") { // a cluster has one database
				document = strings.Replace(document, `"name": "load",`, `"name": "load", "db": 2,`, 1)
			}
			expected := runToEnd(t, startTestRun(t, document))
			r, random := startTestRun(t, document), detmath.Random(1)
			for !r.Done() {
				r.Step(r.Now()+time.Duration(random.Uint32N(9e6)), int(random.Uint32N(200)))
				if r.Node().Info(); random.Uint32N(100) == 0 {
					original := r
					r = r.Clone()
					original.AdvanceTo(original.Now() + 100*time.Millisecond)
				}
			}
			assertSameSamples(t, runToEnd(t, r), expected)
		})
	}
}

func TestALiveCommandEqualsAnEvent(t *testing.T) {
	live := startTestRun(t, buildBusyScenario(`"server": "redis-8.8"`))
	s := live.Scenario()
	for _, line := range []string{"SIM CYCLE", "GET cache:1", "SIM EVICT", "CONFIG SET hz 50", "FLUSHDB ASYNC"} {
		live.Step(time.Hour, 5000)
		live.Do(line)
		s.Events = append(s.Events, scenario.Event{At: scenario.Duration(live.Now()), Command: line})
	}
	replayed, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	assertSameSamples(t, runToEnd(t, replayed), runToEnd(t, live))
}

func TestVariantsSeeTheSameRequests(t *testing.T) {
	var neverSet []float64
	for _, policy := range []string{"allkeys-lru", "allkeys-random"} {
		s := runToEnd(t, startTestRun(t, `{"duration": "5s", "config": {"maxmemory": "1mb", "maxmemory-policy": "`+policy+`"},
			"workloads": [{"rate": 5000, "keys": 20000, "zipf": 0.8}]}`))
		assertBetween(t, "misses_evicted", s.Last(metrics.MissesEvicted), 1000, 25_000)
		neverSet = append(neverSet, s.Last(metrics.MissesNeverSet))
	}
	if neverSet[0] != neverSet[1] {
		t.Errorf("the runs requested %v different keys", neverSet)
	}
}

func TestOverloadEndsTheRun(t *testing.T) {
	r := startTestRun(t, `{"duration": "1h", "interval": "1s", "costs": {"command": "1ms"}, "workloads": [{"rate": 3000, "keys": 10}]}`)
	if r.AdvanceTo(time.Hour); r.Stop() != Overloaded || r.Now() > 5*time.Second || len(r.Notices()) != 1 {
		t.Errorf("stopped as %q at %v with %v", r.Stop(), r.Now(), r.Notices())
	}
}

func TestBackendLoadDoublesFrom90To80PercentHits(t *testing.T) {
	var load, response []float64
	for _, preload := range []string{"9000", "8000"} {
		s := runToEnd(t, startTestRun(t, `{"duration": "10s", "interval": "10s", "backendLatency": "50ms",
			"workloads": [{"pattern": "mix", "rate": 5000, "keys": 10000, "preload": `+preload+`}]}`))
		load, response = append(load, s.Last(metrics.BackendRequests)), append(response, s.Last(metrics.MeanResponseTime))
	}
	assertBetween(t, "the rise in backend load", load[1]/load[0], 1.9, 2.1)
	assertBetween(t, "the response time at 90%", response[0], 4.8, 5.2)
	assertBetween(t, "the response time at 80%", response[1], 9.7, 10.3)
}

func TestALongerTTLServesMoreStaleHits(t *testing.T) {
	for ttl, expected := range map[string]float64{"2s": 0.1, "10s": 0.5} {
		s := runToEnd(t, startTestRun(t, `{"duration": "100s", "workloads": [{"rate": 4000, "keys": 500, "ttl": "`+ttl+`", "changesEvery": "10s"}]}`))
		assertBetween(t, "the stale ratio at a TTL of "+ttl, s.Last(metrics.StaleHits)/s.Last(metrics.KeyspaceHits), expected-0.03, expected+0.03)
	}
}

func TestStrategyCosts(t *testing.T) {
	type outcome struct{ dead, overhead, stall float64 }
	outcomes := map[string]outcome{}
	for _, strategy := range []string{"hybrid", "timers", "delay-queue", "full-scan", "lazy-only"} {
		s := runToEnd(t, startTestRun(t, `{"duration": "12s", "interval": "12s", "strategy": "`+strategy+`", "workloads": [
			{"pattern": "bulk", "keys": 100000, "deadline": "5s"}, {"pattern": "sessions", "rate": 20000, "keys": 1000, "ttl": "1m"}]}`))
		outcomes[strategy] = outcome{s.Last(metrics.DeadKeys), s.Last(metrics.ExpireOverheadBytes), s.Last(metrics.MaxStall)}
	}
	hybrid := outcomes["hybrid"]
	assertBetween(t, "the hybrid's stall", hybrid.stall, 25_000, 27_000)
	for _, strategy := range []string{"timers", "delay-queue", "full-scan"} {
		assertBetween(t, strategy+": dead keys", outcomes[strategy].dead, 0, 0)
		assertBetween(t, strategy+": stall", outcomes[strategy].stall, 2*hybrid.stall, 200_000)
	}
	assertBetween(t, "the delay queue's overhead", outcomes["delay-queue"].overhead, 20*outcomes["timers"].overhead, 1e8)
	assertBetween(t, "lazy-only: dead keys", outcomes["lazy-only"].dead, 100_000, 100_000)
}

func TestHashSlots(t *testing.T) {
	// As CLUSTER KEYSLOT gives them.
	for name, expected := range map[string]int{"123456789": 12739, "foo": 12182, "{foo}:1": 12182, "a{foo}b{bar}": 12182} {
		if actual := HashSlot([]byte(name)); actual != expected {
			t.Errorf("%s is in slot %d, expected %d", name, actual, expected)
		}
	}
	for _, prefix := range []string{"user", "{a}b", "{}b", "{b"} {
		if actual, expected := newSlotHasher(prefix).hashSlot(170), HashSlot([]byte(prefix+":170")); actual != expected {
			t.Errorf("%s:170 goes to slot %d, expected %d", prefix, actual, expected)
		}
	}
}

func TestAHashTagMakesAHotShard(t *testing.T) {
	r := startTestRun(t, `{"duration": "3s", "shards": 3, "workloads": [
		{"name": "even", "pattern": "insert", "rate": 1000}, {"name": "hot", "prefix": "{foo}", "pattern": "insert", "rate": 1000}]}`)
	s := runToEnd(t, r)
	assertBetween(t, "keys on shard 1", s.Last(metrics.Keys.In(metrics.ShardScope(1))), 900, 1100)
	assertBetween(t, "keys on shard 3", s.Last(metrics.Keys.In(metrics.ShardScope(3))), 3900, 4100)
	if actual := []int64{r.Do("DBSIZE").Int, r.Do("EXISTS even:7").Int, r.Do("STRLEN {foo}:7").Int}; !reflect.DeepEqual(actual, []int64{6000, 1, 100}) {
		t.Errorf("commands across the shards gave %v", actual)
	}
}

func TestOpenRunDownsamples(t *testing.T) {
	r, err := NewOpen(scenario.Scenario{})
	if err != nil {
		t.Fatal(err)
	}
	r.Do("SIM ADVANCE 90s")
	r.Do("SET k v")
	if r.Finish(); r.Series().Len() != 91 || r.Series().Last(metrics.Keys) != 1 || r.Series().Row(30)[0] != 30_000 {
		t.Errorf("%d samples, ending with %v keys", r.Series().Len(), r.Series().Last(metrics.Keys))
	}
}
