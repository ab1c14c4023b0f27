package info

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/input/plaintext"
)

func readFixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

func parseText(text string) ([]*Snapshot, error) {
	lines, err := plaintext.DecodeLines([]byte(text))
	if err != nil {
		return nil, err
	}
	replies, _, err := Parse(lines)
	return replies, err
}

// readServer returns the server that text describes, and the codes of the notices.
func readServer(t *testing.T, text string) (*Server, string) {
	t.Helper()
	replies, err := parseText(text)
	if err != nil || len(replies) == 0 {
		t.Fatalf("%d replies, %v in:\n%s", len(replies), err, text)
	}
	server, notices := Combine(replies)
	codes := ""
	for _, notice := range notices {
		codes += notice.Code
	}
	return server, codes
}

func formatSummary(s *Snapshot) string {
	product, release := s.Product()
	text := fmt.Sprintf("%s %s %q", product, release, s.Text("maxmemory_policy"))
	for name := range strings.FieldsSeq("used_memory maxmemory keys expires expired_keys evicted_keys keyspace_hits keyspace_misses") {
		if n, ok := s.Number(name); ok {
			text += fmt.Sprintf(" %.0f", n)
		} else {
			text += " ?"
		}
	}
	return text
}

var fixtures = map[string]string{
	"info-redis-7.0-crlf.txt":   `Redis 7.0.15 "allkeys-lru" 3148096 3145728 3763 3723 1243 928 12004 5996`,
	"info-redis-8.8-all.txt":    `Redis 8.8.0 "volatile-lfu" 2451560 67108864 3410 2910 1622 0 7347 4653`,
	"info-valkey-9.1-twice.txt": `Valkey 9.1.0 "allkeys-lfu" 3146192 3145728 3982 3982 2388 4114 13388 10612`,
	"info-replica.txt":          `Redis 7.0.15 "noeviction" 3359464 0 2181 2181 0 0 0 0`,
	"info-elasticache.txt":      `Redis 6.2.6 "volatile-lru" 4890000000 4900000000 9000000 3000000 129600000 777600000 8294400000 2073600000`,
	"info-azure.txt":            `Redis 6.0.14 "volatile-lru" 600000000 2600000000 400000 360000 43200000 0 155520000 51840000`,
	"info-hosted-ruby-hash.txt": `Redis 6.2.10 "" 250000000 ? 120000 30000 17280000 0 90000000 10000000`,
}

func TestFixtures(t *testing.T) {
	for name, expected := range fixtures {
		server, notices := readServer(t, readFixture(t, name))
		if actual := formatSummary(server.Snapshot); actual != expected || notices != "" {
			t.Errorf("%s: actual %s %s, expected %s", name, actual, notices, expected)
		}
		if server.IsReplica() != (name == "info-replica.txt") {
			t.Errorf("%s: replica is %v", name, server.IsReplica())
		}
	}
}

func TestHistogramsAreNotDatabases(t *testing.T) {
	server, _ := readServer(t, readFixture(t, "info-redis-8.8-all.txt"))
	if actual, expected := server.Databases(), []Database{{0, 3410, 2910, 41643}}; !reflect.DeepEqual(actual, expected) {
		t.Errorf("actual %v, expected %v", actual, expected)
	}
	if writes, _ := server.Number("writes"); writes != 4653 {
		t.Errorf("%v writes, expected 4653", writes)
	}
}

func TestTwoRepliesGiveRates(t *testing.T) {
	text := readFixture(t, "info-valkey-9.1-twice.txt")
	first, second, _ := strings.Cut(text, "127.0.0.1:6379> INFO")
	for _, text := range []string{text, second + "\n" + first} {
		server, _ := readServer(t, text)
		expirations, _ := server.Rate("expired_keys")
		evictions, _ := server.Rate("evicted_keys")
		hitRate, _ := server.HitRate()
		if actual, expected := fmt.Sprintf("%.3f %.0f %.0f %.3f", server.WindowSeconds, expirations, evictions, hitRate), "9.907 221 415 0.522"; actual != expected {
			t.Errorf("actual %s, expected %s", actual, expected)
		}
		if actual, expected := formatSummary(server.Previous), `Valkey 9.1.0 "allkeys-lfu" 2685152 3145728 3160 3160 197 0 5564 3436`; actual != expected {
			t.Errorf("actual %s, expected %s", actual, expected)
		}
	}
}

func TestFixtureVariants(t *testing.T) {
	withLineEnding := func(end string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, "\n", end) }
	}
	for name, change := range map[string]func(string) string{
		"CRLF": withLineEnding("\r\n"), "CR": withLineEnding("\r"), "blank rows": withLineEnding("\n\n"), "indented": withLineEnding(" \n\t"),
		"quoted in mail": withLineEnding("\n> "), "flattened": withLineEnding(" "), "escaped": withLineEnding(`\r\n`),
		"log prefix":      withLineEnding("\n2026-03-01T10:00:00Z INFO [cache] pid=7: "),
		"coloured":        withLineEnding("\x1b[m\x1b[K\n\x1b[01;31m"),
		"upper case":      strings.ToUpper,
		"semicolons":      func(text string) string { return strings.ReplaceAll(text, ":", ";") },
		"tabs":            func(text string) string { return strings.ReplaceAll(text, ":", "\t") },
		"byte order mark": func(text string) string { return "\ufeff" + text },
		"prose": func(text string) string {
			return "Hi! Yesterday it was evicted_keys:5\nused_memory: keeps growing\nmaxmemory: 4 GB, I think\n```\n" + text + "\n```\nWhy is expired_keys: 7?"
		},
	} {
		for file, expected := range fixtures {
			server, notices := readServer(t, change(readFixture(t, file)))
			if actual := formatSummary(server.Snapshot); actual != expected || notices != "" || (server.Previous != nil) != strings.Contains(file, "twice") {
				t.Errorf("%s, %s: actual %s %s, expected %s", file, name, actual, notices, expected)
			}
		}
	}
}

func TestSeparateSectionsAndClientDumps(t *testing.T) {
	const expected = `Redis  "" 2048 ? 5 2 7 ? ? ?`
	for _, text := range []string{
		"> info memory\nused_memory:2048\n> info keyspace\ndb0:keys=4,expires=2,avg_ttl=9\ndb3:keys=1,expires=0\n> info stats\nexpired_keys:7",
		`{'used_memory': 2048, 'expired_keys': 7, 'db0': {'keys': 5, 'expires': 2, 'avg_ttl': 0}}`,
		`{"db0":{"avg_ttl":0,"expires":2,"keys":5},"expired_keys":7,"used_memory":2048}`,
		"used_memory:2048\nexpired_keys:7\nengine_0:name=LUA,module=lua,abi_version=4,used_memory=69632,memory_overhead=56\ndb0:keys=5,expires=2",
		`{'used_memory': 2048, 'expired_keys': 7, 'engine_0': {'name': 'LUA', 'used_memory': 69632}, 'db0': {'keys': 5, 'expires': 2}}`,
		"[used_memory] => 2048\n[expired_keys] => 7\n[db0] => keys=5,expires=2,avg_ttl=0",
		"| used_memory_human | 2.00K |\n| expired_keys | 7 |\n| db0 | keys=5,expires=2 |",
	} {
		if server, _ := readServer(t, text); formatSummary(server.Snapshot) != expected || server.Previous != nil {
			t.Errorf("%s\ngave %s", text, formatSummary(server.Snapshot))
		}
	}
	if server, _ := readServer(t, "used_memory:1\n# Keyspace\n"); formatSummary(server.Snapshot) != `Redis  "" 1 ? 0 0 ? ? ? ?` {
		t.Errorf("an empty keyspace gave %s", formatSummary(server.Snapshot))
	}
}

func TestPartialSecondReplyInheritsFields(t *testing.T) {
	server, _ := readServer(t, readFixture(t, "info-azure.txt")+"uptime_in_seconds:864010\nexpired_keys:43200700")
	expirations, _ := server.Rate("expired_keys")
	keys, _ := server.Number("keys")
	if _, compared := server.Rate("keys"); expirations != 70 || keys != 400000 || compared {
		t.Errorf("%v expirations per second, %v keys, compared: %v", expirations, keys, compared)
	}
}

func TestRepliesThatGiveNoRates(t *testing.T) {
	for text, expected := range map[string]string{
		"run_id:a\nexpired_keys:1\nrun_id:b\nexpired_keys:2":                       "info.otherServer",
		"uptime_in_seconds:5\nexpired_keys:9\nuptime_in_seconds:8\nexpired_keys:2": "info.reset",
		"uptime_in_seconds:5\nexpired_keys:2\nuptime_in_seconds:5\nexpired_keys:2": "info.sameMoment",
		"role:master\nexpired_keys:2\nrole:slave\nexpired_keys:0":                  "info.primaryOnly",
		"expired_keys:1\nexpired_keys:2":                                           "info.untimed",
	} {
		server, notices := readServer(t, text)
		if expired, _ := server.Number("expired_keys"); notices != expected || expired != 2 || server.Previous != nil && server.WindowSeconds != 0 {
			t.Errorf("%q gave %s and %+v", text, notices, server)
		}
	}
}

func TestInvalidInputErrors(t *testing.T) {
	for text, expected := range map[string]string{
		"role:master\nused_memory:3,148,096":          `line 2: used_memory: invalid INFO value "3,148,096"; paste the reply unedited`,
		"role:master\nused_memory:4.89E+09":           `line 2: used_memory: invalid INFO value "4.89e+09"; paste the reply unedited`,
		"db0:keys=3723,expi":                          "line 1: db0: the line is truncated before its expires count; paste the whole line",
		strings.Repeat("role:master\n", maxReplies*2): "line 10003: input exceeds the limit of 10000 INFO replies; only two are needed",
	} {
		if _, err := parseText(text); err == nil || err.Error() != expected {
			t.Errorf("%s gave %v, expected %s", plaintext.Truncate(text), err, expected)
		}
	}
}

func TestNearestVersion(t *testing.T) {
	for text, expected := range map[string]string{
		"redis_version:4.0.9": "redis-5.0 false", "redis_version:6.0.14": "redis-6.2 false", "redis_version:7.1.0": "redis-7.0 false",
		"redis_version:7.2.4": "redis-7.2 true", "redis_version:8.0.2": "redis-7.4 false", "redis_version:8.2.1": "redis-8.8 false",
		"valkey_version:8.0.1": "redis-7.4 false", "redis_version:7.2.4\nvalkey_version:9.1.0": "valkey-9.1 true", "role:master": "redis-8.8 false",
	} {
		server, _ := readServer(t, text)
		if model, exact := server.NearestVersion(); fmt.Sprint(model.Name, " ", exact) != expected {
			t.Errorf("%s gave %s %v, expected %s", text, model.Name, exact, expected)
		}
	}
}

func FuzzParse(f *testing.F) {
	for name := range fixtures {
		text := readFixture(f, name)
		f.Add(text[max(0, len(text)-700):])
	}
	f.Fuzz(func(t *testing.T, text string) {
		replies, err := parseText(text)
		if err != nil || len(replies) == 0 {
			return
		}
		server, _ := Combine(replies)
		if model, _ := server.NearestVersion(); model == nil || server.WindowSeconds < 0 {
			t.Errorf("model %v over %v s", model, server.WindowSeconds)
		}
		for name, n := range server.numbers {
			if math.IsNaN(n) || math.IsInf(n, 0) {
				t.Errorf("%s is %v", name, n)
			}
		}
	})
}
