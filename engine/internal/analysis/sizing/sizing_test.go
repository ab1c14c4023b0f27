package sizing

import (
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

const (
	skewedWorkload = `"duration":"100s","workloads":[{"rate":1000,"keys":10000,"zipf":0.9,"valueSize":400}]`
	insertWorkload = `"duration":"60s","workloads":[{"pattern":"insert","rate":1000,"ttl":"10s"}]`
)

func parseScenario(t *testing.T, fields string) scenario.Scenario {
	t.Helper()
	s, err := scenario.Parse([]byte(`{"version":1,"seed":1,` + fields + `}`))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func runSearch(t *testing.T, fields string, request Request, workers int) (Report, error) {
	t.Helper()
	search, err := New(parseScenario(t, fields), nil, request)
	if err != nil {
		return Report{}, err
	}
	return search.RunTrials(workers, search.RunWorkloads)
}

func mustRunSearch(t *testing.T, fields string, request Request) Report {
	t.Helper()
	report, err := runSearch(t, fields, request, 2)
	if err != nil {
		t.Fatal(err)
	}
	return report
}

// runAndGetSecondHalf runs the scenario with settings, and returns an accessor for the second half of a
// metric's samples.
func runAndGetSecondHalf(t *testing.T, fields string, settings scenario.Config) func(metrics.Expr) []float64 {
	t.Helper()
	s := parseScenario(t, fields)
	s.Config = settings
	run, err := sim.New(s)
	if err != nil {
		t.Fatal(err)
	}
	run.AdvanceTo(time.Duration(s.Duration))
	return func(metric metrics.Expr) []float64 { return run.Series().Values(metric)[run.Series().Len()/2:] }
}

func TestRecommendedMemoryIsMinimal(t *testing.T) {
	recommendation := mustRunSearch(t, skewedWorkload, Request{HitRate: "75%", Policies: []string{"allkeys-random", "allkeys-lfu", "noeviction"}}).Recommendations[0]
	measureHitRate := func(settings scenario.Config) float64 {
		getValues := runAndGetSecondHalf(t, skewedWorkload, settings)
		computeDelta := func(values []float64) float64 { return values[len(values)-1] - values[0] }
		hits, misses := computeDelta(getValues(metrics.KeyspaceHits)), computeDelta(getValues(metrics.KeyspaceMisses))
		return hits / (hits + misses)
	}
	if actual := measureHitRate(recommendation.Settings); actual < 0.749 || actual > 0.76 || !slices.Contains(recommendation.Conf, "maxmemory-policy allkeys-lfu") {
		t.Errorf("%v gives %.4f", recommendation.Conf, actual)
	}
	size, _ := config.ParseBytes(recommendation.Settings["maxmemory"])
	if actual := measureHitRate(scenario.Config{"maxmemory": scenario.Bytes(size * 95 / 100).String(), "maxmemory-policy": "allkeys-lfu"}); actual >= 0.75 {
		t.Errorf("5%% less than %v still gives %.4f", recommendation.Conf, actual)
	}
	if last := recommendation.Table.Rows[2]; last[0] != "noeviction" {
		t.Errorf("expected noeviction to need the most memory, but the last row is %v", last)
	}
}

// Under uniform reads, the hit rate of any policy equals the ratio of keys that are resident.
func TestCurveIsLinearForUniformReads(t *testing.T) {
	const uniform = `"duration":"100s","workloads":[{"rate":2000,"keys":5000,"valueSize":4000}]`
	curve := mustRunSearch(t, uniform, Request{Policies: []string{"allkeys-lru", "allkeys-random"}, Sizes: []string{"11mb", "6mb"}}).Curve
	const baseline, bytesPerKey = 785_328, 4096 + 40 + 20
	for _, line := range curve.Lines {
		for i, size := range curve.Sizes {
			if expected := float64(size-baseline) / bytesPerKey / 5000; math.Abs(*line.HitRates[i]-expected) > 0.01 {
				t.Errorf("%s at %d: %.3f, expected %.3f", line.Policy, size, *line.HitRates[i], expected)
			}
		}
	}
	if len(curve.Lines) != 3 || curve.Lines[0].Policy != exactLRUPolicy || !slices.IsSorted(curve.Sizes) {
		t.Errorf("got %+v", curve)
	}
}

// A loop slightly larger than the cache is the worst case for exact LRU. Redis's sampled LRU still gets some hits.
func TestExactLRUIsNotRedisLRU(t *testing.T) {
	const loop = `"duration":"100s","workloads":[{"pattern":"scan","repeat":true,"rate":200,"keys":1000,"valueSize":1000}]`
	lines := mustRunSearch(t, loop, Request{Policies: []string{"allkeys-lru"}, Sizes: []string{"1780kb"}}).Curve.Lines
	if exact, sampled := *lines[0].HitRates[0], *lines[1].HitRates[0]; exact != 0 || sampled < 0.05 {
		t.Errorf("exact %.3f, sampled %.3f", exact, sampled)
	}
}

func TestReportIsIndependentOfWorkerCount(t *testing.T) {
	const fields = `"duration":"20s","workloads":[{"rate":1000,"keys":5000,"zipf":1,"ttl":"4s"}]`
	request := Request{HitRate: "50%", Dead: "5%", Policies: []string{"allkeys-lru"}, Seeds: 2}
	one, err := runSearch(t, fields, request, 1)
	if many, _ := runSearch(t, fields, request, 7); err != nil || len(one.Recommendations) != 2 || !reflect.DeepEqual(one, many) {
		t.Errorf("%v\n%+v\n%+v", err, one, many)
	}
}

func TestRecommendedExpireSettingsMeetDeadTarget(t *testing.T) {
	measureDeadRatio := func(settings scenario.Config) float64 {
		getValues := runAndGetSecondHalf(t, insertWorkload, settings)
		var dead, all float64
		for i, live := range getValues(metrics.LiveBytes) {
			dead += getValues(metrics.DeadBytes)[i]
			all += live + getValues(metrics.DeadBytes)[i]
		}
		return dead / all
	}
	report := mustRunSearch(t, insertWorkload, Request{Dead: "5%"})
	if before, after := measureDeadRatio(nil), measureDeadRatio(report.Recommendations[0].Settings); before < 0.1 || after >= 0.05 || report.Curve != nil {
		t.Errorf("%v changes the dead ratio from %.3f to %.3f", report.Recommendations[0].Conf, before, after)
	}
	for _, r := range report.Runs {
		if r.Trial.TTLFactor != 0 && r.DeadRatio < 0.1 {
			t.Errorf("expected the TTL to have no effect without reads: %+v", r)
		}
	}
}

func TestRecommendationsWithoutSettings(t *testing.T) {
	for _, c := range []struct {
		fields   string
		request  Request
		expected string
	}{
		{`"duration":"20s","workloads":[{"rate":1000,"keys":5000,"ttl":"2s"}]`, Request{HitRate: "95%", Policies: []string{"allkeys-lru"}}, "sizing.unreachable"},
		{insertWorkload, Request{Dead: "30%"}, "sizing.deadAlready"},
		{`"strategy":"lazy-only","duration":"10s","workloads":[{"rate":300,"keys":3000,"ttl":"1s"}]`, Request{Dead: "5%", Seeds: 1}, "sizing.deadUnreachable"},
	} {
		if recommendation := mustRunSearch(t, c.fields, c.request).Recommendations[0]; recommendation.Summary.Code != c.expected || recommendation.Conf != nil {
			t.Errorf("got %q with %v, expected %s", recommendation.Summary.Text, recommendation.Conf, c.expected)
		}
	}
}

func TestKeySamplingAddsNoticeAndOmitsCPU(t *testing.T) {
	const large = `"duration":"60s","workloads":[{"rate":10000,"keys":200000,"zipf":0.9}]`
	request := Request{HitRate: "60%", Policies: []string{"allkeys-lru"}, Sizes: []string{"4mb", "8mb"}, Seeds: 1}
	unsampled, sampled := mustRunSearch(t, large, request), mustRunSearch(t, large+`,"sample":10`, request)
	if expected, actual := *unsampled.Curve.Lines[1].HitRates[1], *sampled.Curve.Lines[1].HitRates[1]; math.Abs(actual-expected) > 0.01 {
		t.Errorf("sampled %.3f, unsampled %.3f", actual, expected)
	}
	recommendation := sampled.Recommendations[0]
	if recommendation.CPUCost != nil || recommendation.Table.Rows[0][3] != missingCell || unsampled.Recommendations[0].CPUCost == nil || sampled.Notices[len(sampled.Notices)-1].Code != "sizing.sampled" {
		t.Errorf("got %+v with %v", recommendation, sampled.Notices)
	}
}

func TestEventsCannotOverrideTrialSettings(t *testing.T) {
	request := Request{Policies: []string{"allkeys-lru"}, Sizes: []string{"1mb"}}
	withoutEvent := mustRunSearch(t, skewedWorkload, request)
	withEvent := mustRunSearch(t, skewedWorkload+`,"events":[{"at":"1s","command":"config set \"MaxMemory\" 0"}]`, request)
	if !reflect.DeepEqual(withoutEvent.Runs, withEvent.Runs) || withEvent.Notices[0].Code != "sizing.events" {
		t.Errorf("got %+v, expected %+v", withEvent, withoutEvent)
	}
}

func TestInvalidRequests(t *testing.T) {
	for _, c := range []struct {
		fields   string
		request  Request
		expected string
	}{
		{skewedWorkload, Request{HitRate: "95"}, `hit-rate: invalid ratio "95"`},
		{skewedWorkload, Request{Policies: []string{"allkeys-lur"}}, `did you mean "allkeys-lru"`},
		{skewedWorkload, Request{Sizes: []string{"1.5gb"}}, `maxmemory: "1.5gb" is not a size`},
		{skewedWorkload, Request{Seeds: 99}, "seeds: 99 is not between 1 and 50"},
		{skewedWorkload, Request{Dead: "5%"}, "no key expires"},
		{insertWorkload, Request{HitRate: "5%"}, "has no reads"},
	} {
		if _, err := runSearch(t, c.fields, c.request, 1); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%+v gave %v, expected %s", c.request, err, c.expected)
		}
	}
}
