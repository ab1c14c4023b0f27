package lesson

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"
)

var (
	placeholder = regexp.MustCompile(`\{([\w.-]+)\}`)
	// Release numbers and names such as p99 are not measured values.
	ignoredNumbers = regexp.MustCompile(`(Redis|Valkey) \d\.\d+(\.\d+)?|[A-Za-z]\d+|\{[\w.-]+\}`)
	number         = regexp.MustCompile(`\d+(,\d{3})*(\.\d+)?`)
)

func findNumbers(text string) []string {
	numbers := number.FindAllString(ignoredNumbers.ReplaceAllString(text, ""), -1)
	for i := range numbers {
		numbers[i] = strings.ReplaceAll(numbers[i], ",", "")
	}
	return numbers
}

// checkText checks that each number in the text is either computed or appears in the scenario or a check.
func checkText(t *testing.T, f contentFile, data []byte) {
	var parts map[string]json.RawMessage
	if err := json.Unmarshal(data, &parts); err != nil {
		t.Fatal(err)
	}
	var supportedNumbers []string
	for name, part := range parts {
		if name != "en" && name != "zh" {
			supportedNumbers = append(supportedNumbers, number.FindAllString(string(part), -1)...)
		}
	}
	var used [][]string
	for _, p := range []lessonText{f.En, f.Zh} {
		for _, n := range findNumbers(p.joinClaims()) {
			if !slices.Contains(supportedNumbers, n) {
				t.Errorf("the text says %s, which is in neither the scenario nor a check", n)
			}
		}
		var names []string
		for _, match := range placeholder.FindAllStringSubmatch(p.joinClaims(), -1) {
			names = append(names, match[1])
		}
		if textBeforeRun := p.Title + p.Question + p.Turn + p.Watch + strings.Join(slices.Concat(p.Text, p.Choices), ""); placeholder.MatchString(textBeforeRun) {
			t.Error("only the answer can have placeholders: the rest is shown before the run")
		}
		slices.Sort(names)
		used = append(used, slices.Compact(names))
	}
	if !slices.Equal(used[0], used[1]) {
		t.Errorf("English shows %v, Chinese %v", used[0], used[1])
	}
}

// checkPlaceholders checks that each placeholder in text is an operand of a condition, directly or through a combination.
func checkPlaceholders(t *testing.T, text string, conditions []string, measurements map[string]Measurement) {
	operands := strings.Fields(strings.Join(conditions, " "))
	for _, name := range operands {
		operands = slices.Concat(operands, measurements[name].Divide, measurements[name].Subtract)
	}
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		if !slices.Contains(operands, match[1]) {
			t.Errorf("%s is in none of the conditions of its paragraph", match[0])
		}
	}
}

// chartsByMetric lists the charts that draw each metric. A metric that is not listed is only in the measurement table.
var chartsByMetric = map[string][]string{
	"keys": {"keys"}, "dead_keys": {"keys"}, "dead_share": {"dead"}, "used_memory": {"memory", "rss"}, "live_bytes": {"memory"},
	"expired_keys": {"expired"}, "expired_on_read": {"expired"}, "evicted_keys": {"evicted"}, "evicted_dead": {"evicted"},
	"rejected_writes": {"evicted"}, "hit_rate": {"hits"}, "keyspace_misses": {"misses"}, "stale_hit_share": {"freshness"},
	"cpu_sweep_share": {"sweep-cpu"}, "stall_max_us": {"stall"}, "latency_max_us": {"latency"}, "bookkeeping_bytes": {"bookkeeping"},
	"expired_time_cap_reached_count": {"time-cap"}, "response_mean_ms": {"response"}, "backend_requests": {"backend"},
	"used_memory_rss": {"rss"}, "mem_fragmentation_ratio": {"fragmentation"},
	"rdb_dead_keys": {"saved-dead"}, "aof_deletes": {"saved-dead"}, "rdb_last_load_keys_expired": {"saved-dead"},
}

// checkCharts checks that the scenario's view has a chart of each metric that text shows.
func checkCharts(t *testing.T, experiment Experiment, text string) {
	for _, match := range placeholder.FindAllStringSubmatch(text, -1) {
		name := experiment.Measurements[match[1]].Of
		charts := chartsByMetric[name[strings.LastIndex(name, "/")+1:]]
		if charts != nil && !slices.ContainsFunc(charts, func(id string) bool { return slices.Contains(experiment.Scenario.View.Charts, id) }) {
			t.Errorf("%s is on no chart; add one of %q to view.charts", match[0], charts)
		}
	}
}
