package diagnose

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

func mustBuildScenario(t *testing.T, corrections map[string]string, files ...InputFile) *StartScenario {
	t.Helper()
	d, err := Diagnose(files, corrections)
	if err != nil {
		t.Fatal(err)
	}
	if d.Start == nil {
		t.Fatalf("no scenario: %v", d.Notices)
	}
	return d.Start
}

func findAssumption(s *StartScenario, name string) Assumption {
	if i := slices.IndexFunc(s.Assumptions, func(g Assumption) bool { return g.Name == name }); i >= 0 {
		return s.Assumptions[i]
	}
	return Assumption{}
}

// Unlike the calibration runs, the scenario runs at full scale and with a different seed.
func TestScenarioMatchesTheServer(t *testing.T) {
	const later = "uptime_in_seconds:1060 "
	buildInfoPair := func(state, counters string) InputFile {
		return InputFile{state, []byte(buildInfo(state) + buildInfo(later+state+" "+counters))}
	}
	const full = "used_memory:30000000 maxmemory:30000000 "
	for _, p := range []InputFile{
		loadFixture(t, "info-valkey-9.1-twice.txt"), loadFixture(t, "info-redis-7.0-crlf.txt"), loadFixture(t, "info-redis-8.8-all.txt"), loadFixture(t, "info-hosted-ruby-hash.txt"),
		buildInfoPair("used_memory:20000000 db0:keys=90000,expires=90000,avg_ttl=10000", "expired_keys:1240000"),
		buildInfoPair("used_memory:12000000 db0:keys=90000,expires=60000,avg_ttl=900000", "expired_keys:1030000 keyspace_hits:9300000 keyspace_misses:1090000"),
		buildInfoPair(full+"maxmemory_policy:allkeys-lfu db0:keys=70000,expires=0,avg_ttl=0", "evicted_keys:60000 keyspace_hits:9300000 keyspace_misses:1060000"),
		buildInfoPair(full+"maxmemory_policy:allkeys-random db0:keys=70000,expires=40000,avg_ttl=40000", "evicted_keys:50000 expired_keys:1010000 keyspace_hits:9100000 keyspace_misses:1020000"),
		buildInfoPair(full+"db0:keys=70000,expires=50000,avg_ttl=20000", "evicted_keys:10000 expired_keys:1050000 keyspace_hits:9200000 keyspace_misses:1060000"),
		buildInfoPair(full+"maxmemory_policy:volatile-ttl db0:keys=70000,expires=70000,avg_ttl=0", "evicted_keys:60000 keyspace_hits:9200000 keyspace_misses:1060000"),
		buildInfoPair(full+"maxmemory_policy:volatile-ttl db0:keys=70000,expires=70000,avg_ttl=20000", "evicted_keys:30000 expired_keys:1030000 keyspace_hits:9200000 keyspace_misses:1060000"),
		buildInfoPair("used_memory:8100000 maxmemory:8388608 db0:keys=18000,expires=18000,avg_ttl=9000", "expired_keys:1048000 keyspace_hits:9070000 keyspace_misses:1045000"),
	} {
		s := mustBuildScenario(t, nil, p).Scenario
		s.Seed++
		run, err := sim.New(s)
		if err != nil {
			t.Fatal(err)
		}
		run.AdvanceTo(time.Duration(s.Duration))
		server, series := mustRead(t, p), run.Series()
		assertNear := func(name string, actual, expected float64) {
			if math.Abs(actual-expected) > cmp.Or(expected, 1)/10 { // if expected is 0, the tolerance is 0.1
				t.Errorf("%s: %s is %.1f, expected the server's %.1f", p.Name, name, actual, expected)
			}
		}
		for _, metric := range []*metrics.Metric{metrics.Keys, metrics.UsedMemory} {
			name := metric.ID()
			expected, _ := server.Number(name)
			assertNear(name+" at the start", series.At(metric, 1), expected)
			assertNear(name+" at the end", series.Last(metric), expected)
		}
		for _, metric := range []*metrics.Metric{metrics.ExpiredKeys, metrics.EvictedKeys, metrics.KeyspaceHits} {
			name := metric.ID()
			expected, _ := server.Rate(name)
			assertNear(name, series.Last(metric)/run.Now().Seconds(), expected)
		}
	}
}

func TestTTLFollowsAvgTTLWithoutExpirations(t *testing.T) {
	const state = "used_memory:9154968 maxmemory:9154560 maxmemory_policy:allkeys-random db0:keys=5168,expires=5168,avg_ttl=1800000"
	later := state + " uptime_in_seconds:1040 evicted_keys:31656 keyspace_hits:9048344 keyspace_misses:1031656"
	s := mustBuildScenario(t, nil, InputFile{Data: []byte(buildInfo(state) + buildInfo(later))}).Scenario
	if len(s.Workloads) != 1 || s.Workloads[0].TTL.String() != "1h" {
		t.Errorf("expected one workload with a TTL of 1h, got %+v", s.Workloads)
	}
}

// This server's bytes per key are below the minimum for a string key.
func TestMismatchedScenarioHasNote(t *testing.T) {
	start := mustBuildScenario(t, nil, InputFile{Data: []byte(buildInfo("used_memory:40000000"))})
	if !slices.ContainsFunc(start.Notes, func(m *message.Message) bool { return m.Code == "diagnose.note.apart" }) {
		t.Errorf("notes %v, match %v", start.Notes, start.Comparisons)
	}
}

func TestMissingValuesBecomeAssumptions(t *testing.T) {
	for name, expected := range map[string]string{
		"info-valkey-9.1-twice.txt": "maxmemory-samples active-expire-effort keySize valueSize ttl ttlJitter zipf",
		"info-hosted-ruby-hash.txt": "evictionsPerSecond expiriesPerSecond missesPerSecond hitsPerSecond maxmemory maxmemory-policy active-expire-effort keySize valueSize ttl zipf",
	} {
		var names []string
		for _, g := range mustBuildScenario(t, nil, loadFixture(t, name)).Assumptions {
			names = append(names, g.Name)
		}
		if actual := strings.Join(names, " "); actual != expected {
			t.Errorf("%s: assumed %s, expected %s", name, actual, expected)
		}
	}
}

func TestLargeServerUsesKeySampling(t *testing.T) {
	start := mustBuildScenario(t, nil, loadFixture(t, "info-elasticache.txt"))
	s := start.Scenario
	if s.SamplingFactor != 10 || findAssumption(start, "sample").Value != "10" {
		t.Errorf("sample %d, assumptions %v", s.SamplingFactor, start.Assumptions)
	}
	s.SamplingFactor, s.Interval = 100, s.Duration // faster, and sufficiently accurate for totals
	run, err := sim.New(s)
	if err != nil {
		t.Fatal(err)
	}
	run.AdvanceTo(time.Duration(s.Duration))
	seconds := run.Now().Seconds()
	for metric, expected := range map[*metrics.Metric]float64{metrics.Keys: 9e6, metrics.ExpiredKeys: 50 * seconds, metrics.EvictedKeys: 300 * seconds} {
		if actual := run.Series().Last(metric); math.Abs(actual-expected) > expected/10 {
			t.Errorf("%s is %.0f, expected %.0f", metric.ID(), actual, expected)
		}
	}
}

func TestCorrections(t *testing.T) {
	info := loadFixture(t, "info-redis-8.8-all.txt")
	start := mustBuildScenario(t, map[string]string{"zipf": "0.6", "ttl": "2m", "keySize": "40", "active-expire-effort": "4"}, info)
	i := slices.IndexFunc(start.Scenario.Workloads, func(w scenario.Workload) bool { return w.Name == "cache" })
	if w := start.Scenario.Workloads[i]; w.Zipf != 0.6 || w.TTL.String() != "2m" || w.KeySize != 40 || start.Scenario.Config["active-expire-effort"] != "4" {
		t.Errorf("corrections were not kept: %+v", start.Scenario)
	}
	if !findAssumption(start, "zipf").Corrected || findAssumption(start, "valueSize").Corrected {
		t.Errorf("incorrect Corrected flags: %v", start.Assumptions)
	}
	for correction, expected := range map[string]string{
		"zipff=1":                 `unknown name "zipff"; did you mean "zipf"?`,
		"zipf=steep":              `zipf: "steep" is not a number from 0 to 3`,
		"ttl=0s":                  "ttl: the duration must be greater than zero",
		"active-expire-effort=11": "active-expire-effort: 11 is not between 1 and 10",
	} {
		name, value, _ := strings.Cut(correction, "=")
		if _, err := Diagnose([]InputFile{info}, map[string]string{name: value}); err == nil || err.Error() != expected {
			t.Errorf("%s gave %v, expected %s", correction, err, expected)
		}
	}
}

func TestDiagnosisOmitsSecretsAndAddresses(t *testing.T) {
	d, err := Diagnose([]InputFile{loadFixture(t, "info-replica.txt"), {Data: loadFixture(t, "redis.conf").Data}}, nil)
	if err != nil {
		t.Fatal(err)
	}
	all, _ := json.Marshal(d)
	for _, private := range []string{"example only", "192.0.2.10", "127.0.0.1", "/etc/redis", "a1a1a1", "info-replica"} {
		if strings.Contains(string(all), private) {
			t.Errorf("%q is in the diagnosis", private)
		}
	}
}

// FuzzInfoValues runs the checks and the calibration on arbitrary INFO values.
func FuzzInfoValues(f *testing.F) {
	f.Add(uint32(3e6), uint32(3e6), uint32(4000), uint32(3000), uint32(5000), uint32(100), uint32(200), uint32(900), uint32(300), uint8(0))
	f.Add(uint32(0), uint32(0), uint32(0), uint32(0), uint32(0), uint32(0), uint32(0), uint32(0), uint32(0), uint8(3))
	f.Fuzz(func(t *testing.T, used, limit, keys, expires, avgTTL, expired, evicted, hits, misses uint32, policy uint8) {
		text := fmt.Sprintf("uptime_in_seconds:10\nused_memory:%d\nmaxmemory:%d\ndb0:keys=%d,expires=%d,avg_ttl=%d\n"+
			"expired_keys:%d\nevicted_keys:%d\nkeyspace_hits:%d\nkeyspace_misses:%d\nmaxmemory_policy:%s",
			used, limit, keys, expires, avgTTL, expired, evicted, hits, misses, []string{"allkeys-lru", "volatile-lfu", "volatile-ttl", "noeviction"}[policy%4])
		d, err := Diagnose([]InputFile{{Data: []byte(text)}}, nil)
		if err != nil {
			t.Fatal(err)
		}
		if all, err := json.Marshal(d); err != nil || strings.Contains(string(all), "NaN") || strings.Contains(string(all), "+Inf") {
			t.Errorf("%v in %s", err, all)
		}
	})
}
