package main

import (
	"encoding/json/v2"
	"fmt"
	"log"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/keyfall-dev/keyfall/engine/app"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// measureVariants changes one parameter of the standard case at a time.
func (b *bench) measureVariants() {
	const keyCount = 100_000
	requestCount := b.requestCount / 4
	printHeading("One change to the standard case, at 100,000 keys",
		"Change", "Native, M/s", "÷ `allkeys-lru`", "Chromium, M/s", "÷ `allkeys-lru`")
	base := newStandardScenario("allkeys-lru", keyCount, requestCount)
	printComparison := func(name, variant string) {
		s := base
		s.Variants = parseScenario(`{"workloads": [{"name": "key"}], "variants": [%s]}`, variant).Variants
		s = s.Runs()[1]
		t := b.measureBest(newNativeBenchmark(base), newNativeBenchmark(s), b.browser.newRunBenchmark(base), b.browser.newRunBenchmark(s))
		printRow(name, formatMillions(requestCount, t[1]), formatSpeedup(t[1], t[0]), formatMillions(requestCount, t[3]), formatSpeedup(t[3], t[2]))
	}
	for _, policy := range listChoices("maxmemory-policy") {
		if strings.HasPrefix(policy, "volatile-") {
			printComparison(policy+", TTL 1 h", `{"ttl": "1h", "config": {"maxmemory-policy": "`+policy+`"}}`)
		} else if policy != "allkeys-lru" {
			printComparison(policy, `{"config": {"maxmemory-policy": "`+policy+`"}}`)
		}
	}
	for _, server := range listChoices("server") {
		if server != base.WithDefaults().Server {
			printComparison(server, `{"server": "`+server+`", "config": {"maxmemory": `+computeMaxMemory(server, keyCount/10)+`}}`)
		}
	}
	for _, strategy := range listChoices("strategy") {
		printComparison(strategy+", TTL 1 s, no limit", `{"strategy": "`+strategy+`", "ttl": "1s", "config": {"maxmemory": 0}}`)
	}
	for _, fields := range [][2]string{
		{"insert", ""}, {"mix", `, "writes": "20%"`}, {"sessions", `, "ttl": "1m"`}, {"counters", `, "ttl": "1m"`},
		{"bulk", `, "keys": ` + strconv.Itoa(requestCount)}, {"scan", `, "repeat": true`},
	} {
		printComparison(fields[0], `{"workloads": {"key": {"pattern": "`+fields[0]+`"`+fields[1]+`}}}`)
	}
}

// listChoices returns the valid values of a scenario field, or of a setting on the default server.
func listChoices(name string) []string {
	type parameter struct {
		Name    string   `json:"name"`
		Choices []string `json:"choices"`
	}
	var catalog struct {
		Fields   []parameter `json:"fields"`
		Settings []parameter `json:"settings"`
	}
	response, _, failed := app.NewSession(time.Now, app.CoreMethods()).Call("form.getCatalog", []byte("{}"), nil)
	if failed {
		log.Fatalf("form.getCatalog: %s", response)
	}
	exitOnError(json.Unmarshal(response, &catalog))
	for _, p := range slices.Concat(catalog.Fields, catalog.Settings) {
		if p.Name == name && len(p.Choices) > 0 {
			return p.Choices
		}
	}
	log.Fatalf("form.getCatalog has no choices for %q", name)
	return nil
}

func (b *bench) measureIdleDay() {
	printHeading("An idle day: a million keys with TTLs, no traffic (multiple of real time)", "TTLs", "Native", "Chromium")
	for _, c := range [][2]string{{"all longer than a day", `"ttl": "2d"`}, {"spread over the day", `"ttl": "12h", "ttlJitter": "100%"`}} {
		s := parseScenario(`{"duration": "1d", "workloads": [{"pattern": "bulk", "keys": 1000000, %s}]}`, c[1])
		t, day := b.measureBest(newNativeBenchmark(s), b.browser.newRunBenchmark(s)), (24 * time.Hour).Seconds()
		printRow(c[0], fmt.Sprintf("%.0f", day/t[0]), fmt.Sprintf("%.0f", day/t[1]))
	}
}

func measureHeapBytes() float64 {
	var stats runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func (b *bench) measureMemory() {
	printHeading("Keyfall's own memory (live heap)", "Case", "MB", "Bytes per resident key")
	measure := func(name string, s scenario.Scenario) {
		before := measureHeapBytes()
		run := runToEnd(s)
		bytes := measureHeapBytes() - before
		printRow(name, fmt.Sprintf("%.1f", bytes/1e6), fmt.Sprintf("%.1f", bytes/run.Series().Last(metrics.Keys)))
	}
	for _, keyCount := range []int{1_000_000, 1_100_000} {
		for _, c := range [][2]string{{"no TTL", ""}, {"TTLs", `, "ttl": "1h"`}} {
			measure(fmt.Sprintf("%d keys, %s", keyCount, c[0]),
				parseScenario(`{"duration": "1m", "workloads": [{"pattern": "bulk", "keys": %d%s}]}`, keyCount, c[1]))
		}
	}
	for _, requestCount := range []int{b.requestCount, 10 * b.requestCount} {
		measure(fmt.Sprintf("standard case, 1000000 keys, %d requests", requestCount), newStandardScenario("allkeys-lru", 1_000_000, requestCount))
	}
}

func (b *bench) measureScaling() {
	printHeading("Ten times the work on the command line", "Ten times the", "Before, s", "After, s", "Ratio")
	printComparison := func(name string, small, large func() float64) {
		t := b.measureBest(small, large)
		printRow(name, fmt.Sprintf("%.2f", t[0]), fmt.Sprintf("%.2f", t[1]), formatSpeedup(t[0], t[1]))
	}
	printComparison("requests",
		b.newCLIBenchmark(newStandardScenario("allkeys-lru", 100_000, b.requestCount/2)), b.newCLIBenchmark(newStandardScenario("allkeys-lru", 100_000, 5*b.requestCount)))
	newSamplingBenchmark := func(interval string) func() float64 {
		s := parseScenario(`{"duration": "1h", "interval": %q, "workloads": [{"rate": 10, "ttl": "1m"}]}`, interval)
		return b.newProcessBenchmark(b.keyfall, "run", must(scenario.Link("http://localhost/", s)), "--format", "csv")
	}
	printComparison("samples, written as CSV", newSamplingBenchmark("100ms"), newSamplingBenchmark("10ms"))
	printComparison("file size", b.newReplayBenchmark(b.writeCSV("small.csv", 100_000, b.requestCount/10), 100_000),
		b.newReplayBenchmark(b.writeCSV("large.csv", 100_000, b.requestCount), 100_000))
}
