// Command advice compares Keyfall's recommendations with a real server on loopback.
//
// For each case it sizes a cache, applies the recommended redis.conf lines to
// the server, sends it the same traffic and compares the hit rates. It
// then derives a scenario from only two of that server's INFO replies,
// and compares its keys, memory and rates with the server's.
package main

import (
	"errors"
	"flag"
	"fmt"
	"log"
	"math"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/keyfall-dev/keyfall/engine/app"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

const hitRateTolerance, metricTolerance = 0.01, 0.1

type testCase struct {
	name, workloads string
	// If hitRate is empty, there is no sizing search and no maxmemory.
	hitRate  string
	policies []string
}

var cases = []testCase{
	{"Zipf 0.9, no TTL", `{"name":"p","rate":4000,"keys":100000,"zipf":0.9,"valueSize":200}`, "70%", []string{"allkeys-lru"}},
	{"TTLs, write-once keys", `{"name":"p","rate":4000,"keys":50000,"zipf":1.1,"valueSize":500,"ttl":"20s"},
		{"name":"c","pattern":"insert","rate":300,"valueSize":60,"ttl":"3s"}`, "80%", []string{"allkeys-lru", "allkeys-lfu", "volatile-ttl"}},
	{"Zipf 0.5, large values", `{"name":"p","rate":2000,"keys":10000,"zipf":0.5,"valueSize":1500,"ttl":"10m"}`, "60%", []string{"allkeys-random"}},
	{"no maxmemory, unbounded growth", `{"name":"p","rate":2000,"keys":50000,"zipf":1,"valueSize":100,"ttl":"10s"},
		{"name":"c","pattern":"insert","rate":500,"valueSize":30,"ttl":"15s"}, {"name":"l","pattern":"insert","rate":20}`, "", nil},
}

func main() {
	binary := flag.String("server", "redis-server", "the server to start")
	flag.Parse()
	log.SetFlags(0)
	checks := make([]*check, len(cases))
	errs := make([]error, len(cases))
	for i, c := range cases { // all searches finish first, so that they do not compete with the servers for CPU
		checks[i] = &check{testCase: c}
		errs[i] = checks[i].startAndConfigureServer(*binary)
	}
	var group sync.WaitGroup
	for i, c := range checks {
		if errs[i] == nil {
			group.Go(func() { errs[i] = c.compareWithServer() })
		}
	}
	group.Wait()
	for i, c := range checks {
		if c.server != nil {
			errs[i] = errors.Join(errs[i], c.server.Stop(), c.failures)
		}
		fmt.Printf("%s\n%s\n", c.name, c.output.String())
	}
	if err := errors.Join(errs...); err != nil {
		log.Fatal(err)
	}
}

type check struct {
	testCase
	server   *realserver.Server
	scenario scenario.Scenario
	output   strings.Builder
	failures error
}

func (c *check) startAndConfigureServer(binary string) (err error) {
	if c.scenario, err = scenario.Parse([]byte(`{"version":1,"seed":1,"duration":"80s","workloads":[` + c.workloads + `]}`)); err != nil {
		return err
	}
	if c.server, err = realserver.Start(binary); err != nil {
		return err
	}
	memory, err := c.server.Info("memory")
	if err != nil {
		return err
	}
	c.scenario = c.scenario.WithDefaults()
	c.scenario.Server, c.scenario.AllocatorQuantum = c.server.Name, c.server.Quantum
	if err := c.scenario.SetField("baselineMemory", memory["used_memory"]); err != nil || c.hitRate == "" {
		return err
	}
	search, err := app.NewSizingSearch(c.scenario, app.SizingRequest{HitRate: c.hitRate, Policies: c.policies})
	if err != nil {
		return err
	}
	report, err := search.Run(runtime.NumCPU(), nil)
	if err != nil {
		return err
	}
	fmt.Fprintf(&c.output, "  %s\n", report.Recommendations[0].Summary.Text)
	for name, value := range report.Recommendations[0].Settings {
		if _, err := c.server.Do("CONFIG", "SET", name, value); err != nil {
			return err
		}
	}
	return nil
}

func (c *check) compareWithServer() error {
	replies, err := sendTraffic(c.server, c.scenario)
	if err != nil {
		return err
	}
	serverValues, err := measureServer(replies)
	if err != nil {
		return err
	}
	if c.hitRate != "" {
		target, _ := scenario.ParseRatio(c.hitRate) // the sizing search has validated it
		hits := serverValues[metrics.KeyspaceHits]
		hitRate := hits / (hits + serverValues[metrics.KeyspaceMisses])
		c.recordResult("hit rate, %", 100*target, 100*hitRate, 100*hitRateTolerance)
	}
	diagnosis, err := app.Diagnose([]app.InputFile{{Data: []byte(replies[0] + replies[1])}}, nil)
	if err != nil {
		return err
	}
	run, err := sim.New(diagnosis.Start.Scenario)
	if err != nil {
		return err
	}
	run.AdvanceTo(time.Duration(diagnosis.Start.Scenario.Duration))
	for _, metric := range []*metrics.Metric{metrics.Keys, metrics.UsedMemory} {
		values, sum := run.Series().Values(metric), 0.0
		for _, value := range values {
			sum += value
		}
		// The mean is compared, because unbounded growth continues past the server's last value.
		c.recordResult(metric.ID(), sum/float64(len(values)), serverValues[metric], metricTolerance*serverValues[metric])
	}
	for _, metric := range []*metrics.Metric{metrics.ExpiredKeys, metrics.EvictedKeys} {
		c.recordResult(metric.ID()+"/s", run.Series().Last(metric)/run.Now().Seconds(), serverValues[metric], metricTolerance*serverValues[metric])
	}
	return nil
}

// measureServer returns keys and used_memory from the second INFO reply, and each counter's rate per second between the replies.
func measureServer(replies [2]string) (values map[*metrics.Metric]float64, err error) {
	first, last := realserver.ParseInfo(replies[0]), realserver.ParseInfo(replies[1])
	parseField := func(fields map[string]string, name string) float64 {
		value, parseErr := strconv.ParseFloat(fields[name], 64)
		if parseErr != nil {
			err = fmt.Errorf("INFO %s: %w", name, parseErr)
		}
		return value
	}
	computeDelta := func(name string) float64 { return parseField(last, name) - parseField(first, name) }

	values = map[*metrics.Metric]float64{
		metrics.Keys:       float64(realserver.CountKeys(last)),
		metrics.UsedMemory: parseField(last, "used_memory"),
	}
	for _, counter := range []*metrics.Metric{metrics.ExpiredKeys, metrics.EvictedKeys, metrics.KeyspaceHits, metrics.KeyspaceMisses} {
		values[counter] = computeDelta(counter.ID()) / (computeDelta("server_time_usec") / 1e6)
	}
	return values, err
}

func (c *check) recordResult(name string, predicted, measured, tolerance float64) {
	fmt.Fprintf(&c.output, "  %-16s Keyfall %12.1f   %s %12.1f\n", name, predicted, c.server.Name, measured)
	if isInTolerance := math.Abs(predicted-measured) <= tolerance; !isInTolerance { // NaN fails too
		c.failures = errors.Join(c.failures, fmt.Errorf("%q: %s is %.1f; expected %.1f ± %.1f", c.name, name, predicted, measured, tolerance))
	}
}
