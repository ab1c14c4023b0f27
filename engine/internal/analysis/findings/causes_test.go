package findings

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// listFindings returns the finding of each evaluation of a finished run.
func listFindings(t *testing.T, source string) (all []Finding) {
	t.Helper()
	ev := newEvaluator(runScenario(t, loadScenario(t, source), maxRunDuration))
	for row := 0; row < ev.series.Len(); row += ev.stride {
		finding, _ := ev.evaluateRow(row)
		all = append(all, finding)
	}
	return all
}

// formatEvents returns the events field for entries such as "10s FLUSHALL".
func formatEvents(entries ...string) string {
	var events []string
	for _, entry := range entries {
		at, command, _ := strings.Cut(entry, " ")
		events = append(events, fmt.Sprintf(`{"at": %q, "command": %q}`, at, command))
	}
	return `"events": [` + strings.Join(events, ", ") + `], `
}

func formatLimit(maxMemory, policy string) string {
	return fmt.Sprintf(`"config": {"maxmemory": %q, "maxmemory-policy": %q}, `, maxMemory, policy)
}

const (
	skewedReadWorkload = `"duration": "40s", "workloads": [{"rate": 2000, "keys": 50000, "zipf": 1.1}]`
	singleSampleCache  = `"config": {"maxmemory": "2mb", "maxmemory-policy": "allkeys-lru", "maxmemory-samples": 1}, "seed": 1, "duration": "4m",
		"workloads": [{"name": "product", "rate": 1000, "keys": 50000, "zipf": 0.9}]`
)

// Each run has the symptom of a finding. expected is the message code of its true cause, and must be reported.
// wrongCauses are the codes of the causes that the run does not have, and must never be reported.
var causeCases = []struct {
	name, source, expected, wrongCauses string
}{
	{"an empty eviction sample", singleSampleCache, "emptySample", "tooSmall nothingToEvict noeviction"},
	{"an empty sample of volatile keys", strings.NewReplacer("allkeys", "volatile", `"zipf"`, `"ttl": "1h", "zipf"`).Replace(singleSampleCache), "emptySample", "tooSmall nothingToEvict"},
	{"a policy change after rejected writes", formatLimit("2mb", "noeviction") + formatEvents("20s CONFIG SET maxmemory-policy allkeys-lru") + readWorkload, "noeviction", "tooSmall emptySample"},
	{"no volatile keys", formatLimit("2mb", "volatile-lru") + readWorkload, "nothingToEvict", "tooSmall emptySample"},
	{"a limit under the overhead", formatLimit("100kb", "volatile-lru") + readWorkload, "tooSmall", "nothingToEvict emptySample"},
	{"a repeated event overrides a later one", formatLimit("2mb", "allkeys-lru") + `"events": [{"at": "1s", "every": "10s", "command": "CONFIG SET maxmemory-policy noeviction"},
		{"at": "2s", "command": "CONFIG SET maxmemory-policy allkeys-lru"}], ` + readWorkload, "noeviction", "tooSmall emptySample"},
	{"SIM EVICT without a limit", formatLimit("0", "allkeys-lru") + formatEvents("30s SIM EVICT") + readWorkload, "manualEviction", "atLimit fullCache full wasAtLimit"},
	{"client buffers that fit", formatLimit("4mb", "allkeys-lru") + formatEvents("1s SIM CLIENTS 300") + `"duration": "4m", "workloads": [{"pattern": "insert", "rate": 1000, "start": "10s"}]`, "full", "clients"},
	{"a limit removed in a cluster", formatLimit("1500kb", "allkeys-lru") + formatEvents("20s CONFIG SET maxmemory 0") + `"shards": 3, ` + readWorkload, "wasAtLimit", "hotShard"},
	{"a mass expiration of small collections", `"duration": "20s", "workloads": [{"pattern": "bulk", "keys": 100000, "type": "hash", "elements": 3, "deadline": "10s"}]`, "timeCap", "bigKey"},
	{"a stall from SAVE", `"strategy": "timers", ` + formatEvents("10s SAVE") + `"duration": "20s",
		"workloads": [{"name": "a", "pattern": "bulk", "keys": 150000}, {"name": "b", "pattern": "insert", "rate": 100, "ttl": "1s"}]`, "healthyExpiry", "unbudgeted bigKey"},
	{"a full scan of live keys", `"strategy": "full-scan", "costs": {"expire": "20us"}, "scanEvery": "5s", "duration": "20s", "workloads": [{"pattern": "bulk", "keys": 30000, "ttl": "1h"}]`, "fullScanStall", "unbudgeted"},
	{"dead keys between cycles", `"config": {"hz": 1}, "duration": "80s", "interval": "100ms", "workloads": [{"pattern": "insert", "rate": 1000, "valueSize": 1000, "ttl": "500ms"}]`, "deadBetweenCycles", "dead"},
	{"a restart resumes the cycle", formatEvents("1s DEBUG SET-ACTIVE-EXPIRE 0", "2s SIM RESTART RDB") + insertWorkload, "dead", "deadPaused"},
	{"a restart that fails", formatEvents("10s SIM RESTART AOF") + readWorkload, "healthyReads", "restart"},
	{"a link event after a failover", `"replica": {}, ` + formatEvents("5s SIM PROMOTE", "10s SIM LINK DOWN") + readWorkload, "healthyReads", "replica"},
	{"reads of keys that expired gradually", formatEvents("20s SIM WORKLOAD a rate 0", "100s SIM WORKLOAD a rate 2000") +
		`"duration": "2m", "workloads": [{"name": "a", "pattern": "scan", "repeat": true, "rate": 100, "keys": 2000, "ttl": "50s"}]`, "expiredMisses", "stampede"},
	{"a switch to LFU on an empty server", formatLimit("1500kb", "allkeys-lru") + formatEvents("0s CONFIG SET maxmemory-policy allkeys-lfu") + readWorkload, "thrash", "switchToLFU"},
	{"a lower limit under LFU", formatLimit("3mb", "allkeys-lfu") + formatEvents("30s CONFIG SET maxmemory 1300kb") +
		strings.Replace(skewedReadWorkload, `"zipf"`, `"shift": {"every": "29s", "by": "0.001%"}, "zipf"`, 1), "moreMisses", "oldFavourites"},
	{"a lower limit under a volatile policy", formatLimit("4mb", "volatile-lru") + formatEvents("20s CONFIG SET maxmemory 2mb") + `"duration": "40s",
		"workloads": [{"name": "a", "rate": 3000, "keys": 20000, "ttl": "1h"}, {"name": "b", "pattern": "insert", "rate": 1}]`, "thrash", "squeeze"},
	{"a scan beside an idle workload", formatLimit("2mb", "allkeys-lru") + `"duration": "40s",
		"workloads": [{"name": "a", "pattern": "scan", "rate": 1000, "keys": 100000}, {"name": "b", "rate": 0, "keys": 10}]`, "fullCache", "oneOffScan"},
	{"FLUSHALL while keys expire", `"config": {"active-expire-effort": 10}, ` + formatEvents("30500ms FLUSHALL") + `"duration": "40s", "interval": "1s",
		"workloads": [{"name": "a", "pattern": "bulk", "keys": 5000}, {"name": "b", "pattern": "insert", "rate": 20, "ttl": "1s"}]`, "healthyExpiry", "draining"},
	{"a dead key on an idle server", formatEvents("0s DEBUG SET-ACTIVE-EXPIRE 0", "0s SET a 1 EX 1") + `"duration": "40s"`, "fewDead", ""},
}

func TestFindingsStateOnlyVerifiedCauses(t *testing.T) {
	for _, c := range causeCases {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			var codes []string
			for _, finding := range listFindings(t, c.source) {
				code := strings.TrimPrefix(finding.Message.Code, "advice.")
				if codes = append(codes, code); slices.Contains(strings.Fields(c.wrongCauses), code) {
					t.Fatalf("wrong cause: %s", finding.Message)
				}
			}
			if !slices.Contains(codes, c.expected) {
				t.Errorf("actual %v, expected %s", slices.Compact(codes), c.expected)
			}
		})
	}
}

// parseTimeRange returns the rows of a range that formatTimeRange returned.
func parseTimeRange(t *testing.T, series *metrics.Series, text string) metrics.Window {
	t.Helper()
	parseRow := func(clock string) int {
		at, err := time.ParseDuration(strings.Replace(clock, ":", "m", 1) + "s")
		if err != nil {
			t.Fatal(err)
		}
		return series.RowAt(at)
	}
	from, to, _ := strings.Cut(text, "–")
	return series.Window(parseRow(from), parseRow(to))
}

func TestNumbersMatchTheirStatedWindow(t *testing.T) {
	for _, c := range []struct {
		source, code           string
		valueIndex, rangeIndex int
		format                 func(metrics.Window) string
	}{
		{readWorkload, "advice.healthyReads", 0, 1, formatHitRate},
		{formatLimit("2mb", "allkeys-lru") + skewedReadWorkload, "advice.fullCache", 1, 2, formatHitRate},
		{"backend", "advice.moreMisses", 0, 3, formatHitRate},
		{"backend", "advice.moreMisses", 1, 4, formatHitRate},
		{singleSampleCache, "advice.emptySample", 0, 1, func(w metrics.Window) string { return formatCount(w.Delta(metrics.RejectedWrites)) }},
	} {
		run := runScenario(t, loadScenario(t, c.source), maxRunDuration)
		episodes := ListEpisodes(run)
		i := slices.IndexFunc(episodes, func(e Episode) bool { return e.Message.Code == c.code })
		if i < 0 {
			t.Fatalf("actual %v, expected %s", episodes, c.code)
		}
		m := episodes[i].Message
		if expected := c.format(parseTimeRange(t, run.Series(), m.Args[c.rangeIndex])); m.Args[c.valueIndex] != expected {
			t.Errorf("%q: the value in %s is %s", m, m.Args[c.rangeIndex], expected)
		}
	}
}

func TestCountOccurrences(t *testing.T) {
	const second = scenario.Duration(time.Second)
	repeating := scenario.Event{At: second, Every: 2 * second, Until: 5 * second}
	for before, expected := range map[time.Duration]int64{time.Second: 0, time.Second + 1: 1, 3 * time.Second: 1, 3*time.Second + 1: 2, time.Hour: 2} {
		if actual := countOccurrences(repeating, before); actual != expected {
			t.Errorf("before %s: actual %d, expected %d", before, actual, expected)
		}
	}
}

func TestObservedRunIsExplainedAfterItsCommands(t *testing.T) {
	for _, c := range []struct {
		at               time.Duration
		events, expected string
	}{
		{0, formatEvents("0s SET a 1"), "the server has 1 key and uses"},
		{61500 * time.Millisecond, formatEvents("61500ms MSET a 1 b 2"), "the server has 2 keys and uses"},
		{61500 * time.Millisecond, formatEvents("1s SET a 1", "61500ms FLUSHALL"), "The server has no keys."},
	} {
		s := loadScenario(t, c.events+`"duration": "1h"`)
		if actual := ExplainRun(s, 0, runScenario(t, s, c.at).Observe()).Message.Text; !strings.Contains(actual, c.expected) {
			t.Errorf("%s: actual %q, expected %q", c.events, actual, c.expected)
		}
	}
}
