package tracesummary

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

func profileTrace(t *testing.T, config scenario.Config, options trace.Options, data []byte) *Profiler {
	t.Helper()
	replay, err := sim.NewReplay(scenario.Scenario{Version: scenario.FormatVersion, Seed: 1, Config: config}, options)
	if err != nil {
		t.Fatal(err)
	}
	profiler := NewProfiler(replay)
	if _, err := replay.Write(data); err != nil {
		t.Fatal(err)
	}
	if err := replay.Close(); err != nil {
		t.Fatal(err)
	}
	return profiler
}

func runSummary(t *testing.T, profiler *Profiler) (scenario.Scenario, *sim.Run) {
	t.Helper()
	summary, err := profiler.BuildScenario()
	if err != nil {
		t.Fatal(err)
	}
	run, err := sim.New(summary)
	if err != nil {
		t.Fatal(err)
	}
	run.AdvanceTo(time.Duration(summary.Duration))
	return summary, run
}

// generateReadTrace returns a trace of 200,000 reads at 1,000 per second.
func generateReadTrace(key func(random *rand.Rand, i int) uint64) []byte {
	random, text := rand.New(rand.NewPCG(1, 2)), bytes.NewBufferString("time_ms,key\n")
	for i := range 200_000 {
		fmt.Fprintf(text, "%d,item:%d\n", i, key(random, i))
	}
	return text.Bytes()
}

func TestSummaryMatchesReplayHitRate(t *testing.T) {
	traces := map[string][]byte{
		"skewed":  generateReadTrace(func(r *rand.Rand, _ int) uint64 { return uint64(math.Pow(100_000, r.Float64())) }),
		"uniform": generateReadTrace(func(r *rand.Rand, _ int) uint64 { return r.Uint64N(20_000) }),
		// New keys arrive continuously and their popularity decays, which no Zipf distribution models.
		"decaying": generateReadTrace(func(r *rand.Rand, i int) uint64 { return uint64(float64(i)/4 + math.Pow(20_000, r.Float64())) }),
	}
	for name, data := range traces {
		for setting, profiler := range map[string]*Profiler{
			"unlimited": profileTrace(t, nil, trace.Options{}, data),
			"LRU":       profileTrace(t, scenario.Config{"maxmemory": "2mb", "maxmemory-policy": "allkeys-lru"}, trace.Options{}, data),
			"TTL":       profileTrace(t, nil, trace.Options{TTL: scenario.Duration(20 * time.Second)}, data),
			"sliding":   profileTrace(t, nil, trace.Options{TTL: scenario.Duration(5 * time.Second), Sliding: true}, data),
		} {
			_, run := runSummary(t, profiler)
			// Most reads of a decaying key occur within one TTL of its first read. Constant popularity cannot
			// reproduce that, so Compare must report a mismatch.
			comparison, isMismatchExpected := profiler.Compare(run), name == "decaying" && setting == "TTL"
			if t.Log(name, setting, comparison); (comparison.Code == "digest.apart") != isMismatchExpected {
				t.Errorf("%s, %s: %v", name, setting, comparison)
			}
		}
	}
}

func TestSummaryKeepsRatesAndOmitsTraceText(t *testing.T) {
	data, err := os.ReadFile("../../input/trace/testdata/monitor-shop.txt")
	if err != nil {
		t.Fatal(err)
	}
	summary, _ := runSummary(t, profileTrace(t, nil, trace.Options{}, data))
	text, err := summary.Format()
	if err != nil {
		t.Fatal(err)
	}
	for _, secret := range []string{"product", "session", "rate:", "192.0.2", "1798905"} {
		if strings.Contains(string(text), secret) {
			t.Errorf("the summary contains %q", secret)
		}
	}
	rates := map[string]float64{}
	for _, w := range summary.Workloads {
		rates[fmt.Sprint(w.Pattern, " ", w.TTL)] += w.Rate
	}
	for kind, expected := range map[string]float64{" 5s": 30, "counters 2s": 5, "mix 30m": 3} {
		if math.Abs(rates[kind]-expected) > 0.1 {
			t.Errorf("rates %v, expected %v for %q", rates, expected, kind)
		}
	}
}
