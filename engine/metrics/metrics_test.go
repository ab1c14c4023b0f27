package metrics

import (
	"math"
	"slices"
	"strings"
	"testing"
	"time"
)

var productScope = WorkloadScope("a/b")

// newTestSeries returns five samples, two seconds apart. It does not record StaleHits.
func newTestSeries() *Series {
	series := &Series{Columns: []Column{
		Time.Column(RunScope), Keys.Column(RunScope), DeadKeys.Column(RunScope), KeyspaceHits.Column(RunScope),
		KeyspaceMisses.Column(RunScope), EvictedKeys.Column(RunScope), MaxStall.Column(RunScope), Keys.Column(productScope),
	}}
	for _, row := range [][]float64{
		{0, 90, 0, 1, 1, 0, 0, 1},
		{2000, 10, 1, 1, 1, 0, 7, 2},
		{4000, 40, 2, 31, 11, 0, 9, 3},
		{6000, 20, 6, 41, 11, 0, 3, 4},
		{8000, 30, 1, 51, 41, 0, 1, 5},
	} {
		recordRow(series, row)
	}
	return series
}

func recordRow(series *Series, values []float64) {
	series.Record(time.Duration(values[0])*time.Millisecond, func(row []float64) { copy(row, values) })
}

func TestAggregations(t *testing.T) {
	series := newTestSeries()
	window, empty := series.Window(0, 4), series.Window(2, 2)
	for name, test := range map[string]struct{ actual, expected float64 }{
		"first":                        {window.First(Keys), 90},
		"last":                         {window.Last(Keys), 30},
		"last in a scope":              {window.Last(Keys.In(productScope)), 5},
		"last of a difference":         {window.Last(LiveKeys), 29},
		"last of a scaled metric":      {window.Last(Scale(0.5, Keys)), 15},
		"delta of a sum":               {window.Delta(Reads), 90},
		"delta since the first row":    {series.Since(0).Delta(Reads), 92},
		"delta of a ratio":             {series.Window(1, 2).Delta(HitRate), 0.75},
		"rate":                         {window.Rate(KeyspaceHits), 6.25},
		"rate of a ratio":              {series.Window(1, 2).Rate(HitRate), 0.75},
		"rate in an empty window":      {empty.Rate(KeyspaceHits), 0},
		"sum":                          {series.Since(3).Sum(Keys), 50},
		"mean":                         {window.Mean(Keys), 25},
		"mean of a ratio":              {window.Mean(DeadKeyRatio), 0.1},
		"weighted mean":                {window.WeightedMean(Keys, KeyspaceMisses), 32.5},
		"peak excludes the start":      {window.Peak(Keys), 40},
		"peak since the first row":     {series.Since(0).Peak(Keys), 90},
		"peak of a ratio":              {window.Peak(DeadKeyRatio), 0.3},
		"peak in an empty window":      {empty.Peak(Keys), 40},
		"peak rate":                    {window.PeakRate(KeyspaceMisses), 15},
		"peak rate skips no reads":     {window.PeakRate(HitRate), 1},
		"default for a gauge":          {window.Aggregate(Keys), 30},
		"default for a counter":        {window.Aggregate(KeyspaceHits), 50},
		"default for a peak":           {window.Aggregate(MaxStall), 9},
		"unrecorded metric, by opt-in": {window.Last(Sum(Keys, OrZero(StaleHits))), 30},
	} {
		if test.actual != test.expected {
			t.Errorf("%s is %v, expected %v", name, test.actual, test.expected)
		}
	}
}

func TestUnrecordedMetricIsNotZero(t *testing.T) {
	series := newTestSeries()
	for name, aggregate := range map[string]func(Window, Expr) float64{
		"First": Window.First, "Last": Window.Last, "Delta": Window.Delta, "Rate": Window.Rate, "Sum": Window.Sum, "Mean": Window.Mean,
		"Peak": Window.Peak, "PeakRate": Window.PeakRate, "Aggregate": Window.Aggregate,
	} {
		for _, window := range []Window{series.Window(0, 4), series.Window(0, 0)} {
			if actual := aggregate(window, EvictedKeys); actual != 0 {
				t.Errorf("%s of a recorded zero is %v, expected 0", name, actual)
			}
			for i, expr := range []Expr{StaleHits, StaleHitRatio, Sum(Keys, StaleHits), Ratio(Keys, StaleHits), Keys.In(ReplicaScope)} {
				if actual := aggregate(window, expr); !math.IsNaN(actual) || series.Has(expr) || series.Values(expr) != nil || series.Check(expr) == nil {
					t.Errorf("%s of unrecorded expression %d is %v, expected NaN and absence from the series", name, i, actual)
				}
			}
		}
	}
	if actual := series.Window(0, 1).Delta(HitRate); !math.IsNaN(actual) || !series.Has(HitRate) {
		t.Errorf("the hit rate without reads is %v, expected a recorded metric with the value NaN", actual)
	}
}

func TestLookup(t *testing.T) {
	series := newTestSeries()
	for name, expected := range map[string]float64{"keys": 30, "evicted_keys": 0, "hit_rate": 51.0 / 92, "workload:a/b/keys": 5} {
		formula, err := Lookup(name)
		if err != nil {
			t.Fatal(err)
		}
		if actual := series.Last(formula); actual != expected || formula.Name() != name || series.Check(formula) != nil {
			t.Errorf("%s is %v with the name %s, expected %v", name, actual, formula.Name(), expected)
		}
	}
	for name, expected := range map[string]string{
		"hit_rat":                `unknown name "hit_rat"; did you mean "hit_rate"?`,
		"replica/kes":            `did you mean "keys"?`,
		"":                       `unknown name ""`,
		"workload:a/c/keys":      `did you mean "workload:a/b"?`,
		"stale_hit_share":        `did not record "stale_hits"`,
		"workload:a/b/dead_keys": `did not record "workload:a/b/dead_keys"`,
	} {
		formula, err := Lookup(name)
		if err == nil {
			err = series.Check(formula)
		}
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%q: got the error %v, expected %s", name, err, expected)
		}
	}
}

func TestRegistryEntriesAreConsistent(t *testing.T) {
	if registry[timeColumn] != Time {
		t.Errorf("the first metric is %s, expected %s", registry[timeColumn].id, Time.id)
	}
	var ids []string
	for _, m := range registry {
		ids = append(ids, m.id)
		readers := slices.DeleteFunc([]bool{m.fromCounts != nil, m.fromNode != nil, m.fromTotals != nil}, func(isSet bool) bool { return !isSet })
		if len(readers) != 1 || m.unit == "" || m.kind == "" || m.scopes&runLevel == 0 || m.keySamplingScopes&^m.scopes != 0 {
			t.Errorf("%s needs one reader, a unit, a kind, the run scope, and keySamplingScopes within scopes", m.id)
		}
		if m.fromNode != nil && m.scopes&workloadLevel != 0 {
			t.Errorf("%s has fromNode, which cannot be read for a workload", m.id)
		}
	}
	for _, f := range derivedMetrics {
		ids = append(ids, f.id)
	}
	for i, id := range ids {
		if slices.Index(ids, id) != i || strings.Contains(id, "/") {
			t.Errorf("the ID %q is a duplicate or contains a slash", id)
		}
	}
}

func TestReplacedRowsKeepTheirPeaks(t *testing.T) {
	series := newTestSeries()
	downsampled := series.Downsample(2)
	if keys, stalls := downsampled.Values(Keys), downsampled.Values(MaxStall); !slices.Equal(keys, []float64{90, 40, 30}) || !slices.Equal(stalls, []float64{0, 9, 3}) {
		t.Errorf("after Downsample(2), keys are %v and stalls %v; expected [90 40 30] and [0 9 3]", keys, stalls)
	}
	clone := series.Clone()
	recordRow(&clone, []float64{8000, 35, 1, 51, 41, 0, 0, 5})
	if clone.Len() != 5 || clone.Last(Keys) != 35 || clone.Last(MaxStall) != 1 || series.Last(Keys) != 30 {
		t.Errorf("after a second sample at the same time, the clone has %d rows ending in %v, and the original ends in %v", clone.Len(), clone.Row(4), series.Row(4))
	}
}
