package chart

import (
	"math"
	"slices"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

func startRun(t *testing.T, document string) *sim.Run {
	t.Helper()
	s, err := scenario.Parse([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	run, err := sim.New(s)
	if err != nil {
		t.Fatal(err)
	}
	return run
}

const allFeaturesScenario = `{"duration": "20s", "shards": 2, "replica": {}, "fragmentation": true, "backendLatency": "10ms", "clients": 2,
	"strategy": "timers", "config": {"appendonly": "yes", "maxmemory": "2500kb", "maxmemory-policy": "allkeys-lru"},
	"workloads": [{"name": "a", "rate": 2000, "zipf": 1, "ttl": "2s", "changesEvery": "5s"}, {"name": "b", "pattern": "insert", "rate": 500}]}`

func getChartIDs(charts []Chart) (list []string) {
	for _, c := range charts {
		list = append(list, c.ID)
	}
	return list
}

func TestChartsDependOnRecordedColumns(t *testing.T) {
	series := startRun(t, allFeaturesScenario).Series()
	if actual, expected := getChartIDs(Select(series, Selection{})), getChartIDs(newCatalog()); !slices.Equal(actual, expected) {
		t.Errorf("a run with every feature has %v, expected %v", actual, expected)
	}
	actual := getChartIDs(Select(series, Selection{Scope: "workload:a"}))
	if expected := []string{"memory", "expired", "evicted", "hits", "freshness", "misses", "keys", "dead"}; !slices.Equal(actual, expected) {
		t.Errorf("a workload has %v, expected %v", actual, expected)
	}
	actual = getChartIDs(Select(startRun(t, `{}`).Series(), Selection{Charts: []string{"hits", "rss", "replica", "shard-memory", "memory"}, Scope: "replica"}))
	if expected := []string{"hits", "memory"}; !slices.Equal(actual, expected) {
		t.Errorf("a run without features has %v, expected %v", actual, expected)
	}
}

func TestStackedAreasSumToRedisMetric(t *testing.T) {
	run := startRun(t, allFeaturesScenario)
	run.AdvanceTo(time.Hour)
	series := run.Series()
	for id, metric := range map[string]*metrics.Metric{
		"memory": metrics.UsedMemory, "keys": metrics.Keys, "expired": metrics.ExpiredKeys, "evicted": metrics.EvictedKeys, "misses": metrics.KeyspaceMisses,
	} {
		c := Select(series, Selection{Charts: []string{id}, Totals: true})[0]
		var total float64
		for i, value := range c.ValuesAt(series, series.Last(metrics.Time)) {
			if c.Lines[i].Style == Area {
				total += value
			}
		}
		if expected := series.Last(metric); total != expected || expected == 0 {
			t.Errorf("%s stacks to %v, and %s is %v", id, total, metric.ID(), expected)
		}
	}
}

func TestPlotKeepsOneSecondPeakInOneDay(t *testing.T) {
	run := startRun(t, `{"duration": "1d", "interval": "1s", "workloads": [{"pattern": "bulk", "keys": 5000, "deadline": "7h0m0.2s"}]}`)
	c := Select(run.Series(), Selection{Charts: []string{"expired"}})[0]
	window := Window{To: 86_400_000, Points: 600}
	growing := NewPlot(c)
	for !run.Done() {
		run.AdvanceTo(run.Now() + 1234*time.Second)
		growing.Update(run.Series(), window)
	}
	complete := NewPlot(c)
	complete.Update(run.Series(), window)

	const activeExpireLine = 1
	if peak := slices.Max(complete.Highs[activeExpireLine][1:]); peak != 5000 || len(complete.Times) > window.Points {
		t.Errorf("%d points with a peak of %v a second, expected at most %d and 5000", len(complete.Times), peak, window.Points)
	}
	var expired float64
	for i := 1; i < len(complete.Times); i++ {
		expired += complete.Lines[activeExpireLine][i] * (complete.Times[i] - complete.Times[i-1]) / 1000
	}
	if math.Round(expired) != 5000 {
		t.Errorf("the mean rates add up to %v keys, expected 5000", expired)
	}
	if !slices.Equal(growing.Times, complete.Times) || !slices.Equal(growing.Lines[activeExpireLine][1:], complete.Lines[activeExpireLine][1:]) {
		t.Error("the incremental plot differs from the plot of the finished run")
	}

	complete.Update(run.Series(), Window{From: 25_199_500, To: 25_202_500, Points: 600})
	if expected := []float64{25_199_000, 25_200_000, 25_201_000, 25_202_000, 25_203_000}; !slices.Equal(complete.Times, expected) {
		t.Errorf("zoomed in, the times are %v, expected %v", complete.Times, expected)
	}
}
