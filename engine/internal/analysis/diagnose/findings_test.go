package diagnose

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func loadFixture(t testing.TB, name string) InputFile {
	t.Helper()
	reader := "conf"
	if strings.HasPrefix(name, "info") {
		reader = "info"
	}
	data, err := os.ReadFile(filepath.Join("..", "..", "input", reader, "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return InputFile{name, data}
}

// A healthy server at 50% of maxmemory, whose keys are all removed by expiration.
const healthyInfo = `redis_version:7.2.4 uptime_in_seconds:1000 hz:10 role:master total_system_memory:16000000000
	used_memory:1000000000 used_memory_rss:1100000000 maxmemory:2000000000 maxmemory_policy:volatile-lru
	expired_keys:1000000 evicted_keys:0 expired_stale_perc:4.5 expired_time_cap_reached_count:0
	keyspace_hits:9000000 keyspace_misses:1000000 db0:keys=1000000,expires=1000000,avg_ttl=500000`

// buildInfo returns healthyInfo with the fields in changes replaced or added.
func buildInfo(changes string) string {
	lines := strings.Fields(healthyInfo)
	for change := range strings.FieldsSeq(changes) {
		name, _, _ := strings.Cut(change, ":")
		lines = append(slices.DeleteFunc(lines, func(line string) bool { return strings.HasPrefix(line, name+":") }), change)
	}
	return "# Server\n" + strings.Join(lines, "\n") + "\n"
}

func mustRead(t *testing.T, files ...InputFile) *serverInput {
	t.Helper()
	r, err := readInputs(files)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

// formatCodes returns the message codes of the verdict and each finding, with ! for a warning and !! for a
// critical finding.
func formatCodes(r *serverInput) string {
	findings := r.runChecks()
	verdict, _ := r.summarizeFindings(findings)
	text := verdict.Code
	for _, f := range findings {
		text += " " + f.Summary.Code + map[Severity]string{severityCritical: "!!", severityWarning: "!"}[f.Severity]
	}
	return strings.ReplaceAll(text, "diagnose.", "")
}

func TestEachFinding(t *testing.T) {
	const later, full = "uptime_in_seconds:1060 ", "used_memory:2000000000 used_memory_rss:2100000000 "
	for _, c := range [][2]string{
		{"healthy", buildInfo("")},
		{"healthy", buildInfo("") + buildInfo(later+"expired_keys:1060000")},
		{"incomplete", "used_memory:1000000"},
		{"problem dead!", buildInfo("expired_stale_perc:27.5")},
		{"problems cap!! dead!", buildInfo("") + buildInfo(later+"expired_stale_perc:80 expired_time_cap_reached_count:500")},
		{"healthy cap", buildInfo("expired_time_cap_reached_count:3")},
		{"problem scan!", buildInfo("cmdstat_scan:calls=5") + buildInfo(later+"cmdstat_scan:calls=605 expired_keys:1015000 db0:keys=1045000,expires=1045000,avg_ttl=500000")},
		{"problem early!", buildInfo(full + "evicted_keys:900000")},
		{"healthy full", buildInfo(full + "evicted_keys:900000 maxmemory_policy:allkeys-lru db0:keys=1000000,expires=0,avg_ttl=0")},
		{"problems thrash! early!", buildInfo(full + "evicted_keys:20000000 keyspace_misses:21000000")},
		{"problems oom!! volatileNone!!", buildInfo(full + "errorstat_OOM:count=7 db0:keys=1000000,expires=0,avg_ttl=0")},
		{"problem oom!!", buildInfo(full + "maxmemory_policy:noeviction")},
		{"problem leak!", buildInfo("") + buildInfo(later+"db0:keys=1000600,expires=1000000,avg_ttl=500000")},
		{"healthy", buildInfo("maxmemory_policy:allkeys-lru") + buildInfo(later+"maxmemory_policy:allkeys-lru db0:keys=1000600,expires=1000000")},
		{"problem fragmented!", buildInfo("used_memory_rss:2500000000")},
		{"problem swap!", buildInfo("used_memory_rss:500000000")},
		{"problem headroom!", buildInfo("maxmemory:1050000000")},
		{"problem machine!", buildInfo("maxmemory:15000000000")},
		{"problem buffers!", buildInfo("mem_clients_normal:700000000")},
		{"problem replica!", buildInfo("role:slave expired_stale_perc:50")},
	} {
		if actual := formatCodes(mustRead(t, InputFile{Data: []byte(c[1])})); actual != c[0] {
			t.Errorf("got %q, expected %q for\n%s", actual, c[0], c[1])
		}
	}
}

func TestFixtureFindings(t *testing.T) {
	for name, expected := range map[string]string{
		"info-redis-7.0-crlf.txt":   "problems early! dead! smallRatio",
		"info-redis-8.8-all.txt":    "problem dead! smallRatio",
		"info-valkey-9.1-twice.txt": "problems thrash! early! dead! smallRatio",
		"info-replica.txt":          "problem replica! smallRatio",
		"info-elasticache.txt":      "problems volatile! early! mayLeak",
		"info-azure.txt":            "healthy",
		"info-hosted-ruby-hash.txt": "incomplete mayLeak",
		"redis.conf":                "needInfo",
	} {
		if actual := formatCodes(mustRead(t, loadFixture(t, name))); actual != expected {
			t.Errorf("%s: got %q, expected %q", name, actual, expected)
		}
	}
}

func TestEvidence(t *testing.T) {
	found, _ := json.Marshal(mustRead(t, loadFixture(t, "info-elasticache.txt")).runChecks())
	for _, expected := range []string{"66.7% of the keys (6,000,000 of 9,000,000) have no TTL", "evictable key is about 2.38 h", "(avg_ttl) is 22 h"} {
		if !strings.Contains(string(found), expected) {
			t.Errorf("no %q in %s", expected, found)
		}
	}
}

func TestMissingSettingsAreUnknownAndReservationsAreSeparate(t *testing.T) {
	hosted := mustRead(t, loadFixture(t, "info-hosted-ruby-hash.txt")).listSettingFacts()
	if !slices.Contains(hosted, Fact{Name: "maxmemory"}) || !slices.Contains(hosted, Fact{Name: "maxmemory-policy"}) {
		t.Errorf("expected maxmemory and maxmemory-policy to be unknown: %v", hosted)
	}
	azure := mustRead(t, loadFixture(t, "info-azure.txt"))
	if azure.settings["maxmemory"] != "2600000000" || !slices.Contains(azure.listFacts(), Fact{"maxmemory_reservation", "260,000,000", "248 MiB"}) {
		t.Errorf("got %v and %v", azure.settings, azure.listFacts())
	}
}

func TestInfoAndConfigurationInOneFile(t *testing.T) {
	for _, name := range []string{"redis.conf", "config-get-numbered.txt", "config-get-raw.txt", "config-get-resp3.txt"} {
		info, conf := loadFixture(t, "info-redis-7.0-crlf.txt"), loadFixture(t, name)
		separate, combined := mustRead(t, info, conf), mustRead(t, InputFile{Data: slices.Concat(info.Data, conf.Data)})
		if !slices.Equal(combined.listSettingFacts(), separate.listSettingFacts()) || !slices.Equal(combined.listFacts(), separate.listFacts()) {
			t.Errorf("%s: combined %v, separate %v", name, combined.settings, separate.settings)
		}
		if separate.settings["maxmemory"] != "3145728" || separate.settings["maxmemory-samples"] == "" {
			t.Errorf("%s: expected maxmemory from INFO and the other settings from the file: %v", name, separate.settings)
		}
	}
}
