// Package outcomes_test compares whole runs with real servers: public incidents, measured stalls and resident
// memory, and each preset's description.
//
// The expected values are from Redis 7.0.15 (Debian's build), 8.8.0 and Valkey 9.1.0, or are calculated.
package outcomes_test

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/view/report"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

const (
	redis70 = "redis-7.0"
	redis88 = "redis-8.8"
	valkey  = "valkey-9.1"

	mib = 1 << 20
	// measuredTolerance applies to a value from one real run; derivedTolerance to a calculated one.
	measuredTolerance = 0.15
	derivedTolerance  = 0.05
)

var measuredServers = []string{redis70, redis88, valkey}

// loadPreset returns one of a preset's runs, by name. The empty name is the base run.
func loadPreset(t *testing.T, name, run string) scenario.Scenario {
	t.Helper()
	s, err := scenario.Preset(name)
	if err != nil {
		t.Fatal(err)
	}
	for _, candidate := range s.Runs() {
		if run == "" || candidate.Name == run {
			return candidate
		}
	}
	t.Fatalf("%s has no run %q", name, run)
	return s
}

// withServer sets the server, and the allocator quantum of the build that was measured.
func withServer(server string, s scenario.Scenario) scenario.Scenario {
	if s.Server = server; server == redis70 {
		s.AllocatorQuantum = 16
	}
	return s
}

func withConfig(s scenario.Scenario, name, value string) scenario.Scenario {
	s.Variants = []scenario.Variant{{Config: scenario.Config{name: value}}}
	return s.Runs()[1]
}

type testRun struct {
	*sim.Run
	t *testing.T
}

func startRun(t *testing.T, s scenario.Scenario) testRun {
	t.Helper()
	r, err := sim.New(s)
	if err != nil {
		t.Fatal(err)
	}
	return testRun{r, t}
}

func runScenario(t *testing.T, s scenario.Scenario) testRun {
	t.Helper()
	return startRun(t, s).runToEnd()
}

func (r testRun) runToEnd() testRun {
	r.t.Helper()
	r.AdvanceTo(time.Duration(r.Scenario().Duration))
	if notices := r.Notices(); len(notices) > 0 {
		r.t.Fatal(notices)
	}
	return r
}

func (r testRun) execute(line string) int64 {
	r.t.Helper()
	reply := r.Do(line)
	if reply.Failed() {
		r.t.Fatalf("%s: %v", line, reply)
	}
	return reply.Int
}

// valuesBetween returns a metric's samples from one second of the run to another, both included.
func (r testRun) valuesBetween(metric metrics.Expr, from, to float64) (values []float64) {
	r.t.Helper()
	all := r.Series().Values(metric)
	for i, milliseconds := range r.Series().Values(metrics.Time) {
		if all != nil && milliseconds >= math.Round(from*1000) && milliseconds <= math.Round(to*1000) {
			values = append(values, all[i])
		}
	}
	if values == nil {
		r.t.Fatalf("no sample of %s from %v s to %v s", metric.Formula().Name(), from, to)
	}
	return values
}

func (r testRun) values(metric metrics.Expr) []float64 {
	return r.valuesBetween(metric, 0, math.Inf(1))
}
func (r testRun) valueAt(metric metrics.Expr, second float64) float64 {
	return r.valuesBetween(metric, second, second)[0]
}
func (r testRun) lastValue(metric metrics.Expr) float64 { return r.valueAt(metric, r.Now().Seconds()) }
func (r testRun) maxValue(metric metrics.Expr) float64  { return slices.Max(r.values(metric)) }

// summaryValue returns a statistic of the run's summary, and fails the test if the summary lacks it.
func (r testRun) summaryValue(id string) float64 {
	r.t.Helper()
	value, ok := report.Summarize(r.Run).Statistics[id]
	if !ok {
		r.t.Fatalf("the summary has no statistic %q", id)
	}
	return value
}

// rate returns a metric's mean increase per second.
func (r testRun) rate(metric metrics.Expr, from, to float64) float64 {
	return (r.valueAt(metric, to) - r.valueAt(metric, from)) / (to - from)
}

func (r testRun) hitRate(scope metrics.Scope, from, to float64) float64 {
	hits := r.rate(metrics.KeyspaceHits.In(scope), from, to)
	return hits / (hits + r.rate(metrics.KeyspaceMisses.In(scope), from, to))
}

// firstSecondAtLeast returns the second at which a metric first has a value, or infinity.
func (r testRun) firstSecondAtLeast(metric metrics.Expr, value float64) float64 {
	if i := slices.IndexFunc(r.values(metric), func(v float64) bool { return v >= value }); i >= 0 {
		return r.Series().Row(i)[0] / 1000
	}
	return math.Inf(1)
}

func mean(values []float64) (sum float64) {
	for _, value := range values {
		sum += value
	}
	return sum / float64(len(values))
}

// deltas returns the difference between each value and the next.
func deltas(values []float64) (growth []float64) {
	for i := 1; i < len(values); i++ {
		growth = append(growth, values[i]-values[i-1])
	}
	return growth
}

func assertInRange(t *testing.T, label string, actual, low, high float64) {
	t.Helper()
	t.Logf("%s: %.6g (%.6g to %.6g)", label, actual, low, high)
	if !(actual >= low && actual <= high) {
		t.Errorf("%s is %.6g, expected %.6g to %.6g", label, actual, low, high)
	}
}

func assertNear(t *testing.T, label string, actual, expected, tolerance float64) {
	t.Helper()
	assertInRange(t, label, actual, expected*(1-tolerance), expected*(1+tolerance))
}

func assertEqual(t *testing.T, label string, actual, expected float64) {
	t.Helper()
	assertInRange(t, label, actual, expected, expected)
}

func assertAtLeast(t *testing.T, label string, actual, low float64) {
	t.Helper()
	assertInRange(t, label, actual, low, math.Inf(1))
}

func assertAtMost(t *testing.T, label string, actual, high float64) {
	t.Helper()
	assertInRange(t, label, actual, math.Inf(-1), high)
}

func forEachServer(t *testing.T, servers []string, test func(t *testing.T, server string)) {
	t.Helper()
	for _, server := range servers {
		t.Run(server, func(t *testing.T) {
			t.Parallel()
			test(t, server)
		})
	}
}
