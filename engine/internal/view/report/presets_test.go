package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

func TestEveryPresetReportsAtAnyTime(t *testing.T) {
	for _, entry := range scenario.Presets() {
		t.Run(entry.Name, func(t *testing.T) {
			t.Parallel()
			s, err := scenario.Preset(entry.Name)
			if err != nil {
				t.Fatal(err)
			}
			var runs []*sim.Run
			for _, variant := range s.Runs() {
				run, err := sim.New(variant)
				if err != nil {
					t.Fatal(err)
				}
				runs = append(runs, run)
			}
			interval, duration := time.Duration(runs[0].Scenario().Interval), limitDuration(runs[0].Scenario())
			checkReportsAt(t, s, runs, 0)
			checkReportsAt(t, s, runs, interval*5/2) // between two samples
			// Only the base run continues, because the variants would multiply the test's duration.
			s.Variants, runs = nil, runs[:1]
			checkReportsAt(t, s, runs, (duration / 2).Truncate(interval))
			runs[0].AdvanceTo(duration)
			runs[0].Finish()
			checkReportsAt(t, s, runs, duration)
			if stop := runs[0].Stop(); stop != sim.Finished {
				t.Errorf("the run's stop reason is %q, expected %q", stop, sim.Finished)
			}
		})
	}
}

// limitDuration returns the time at which the test ends a run: its duration, or earlier if that takes more than maxRequests.
func limitDuration(s scenario.Scenario) time.Duration {
	const maxRequests, minSamples = 100_000, 8
	requestsPerSecond := 1.0
	for _, w := range s.Workloads {
		requestsPerSecond += w.Rate
	}
	limit := time.Duration(maxRequests/requestsPerSecond) * time.Second
	return min(time.Duration(s.Duration), max(limit, minSamples*time.Duration(s.Interval)))
}

// checkReportsAt advances the runs to now, and compares the report in each format with their series.
func checkReportsAt(t *testing.T, s scenario.Scenario, runs []*sim.Run, now time.Duration) {
	t.Helper()
	for _, run := range runs {
		run.AdvanceTo(now)
	}
	checks := map[string]func(*testing.T, string, []*sim.Run){Text: checkText, CSV: checkCSV, JSON: checkJSON, SVG: checkSVG}
	for _, format := range Formats() {
		t.Run(fmt.Sprint(format, " at ", now), func(t *testing.T) {
			report := Report{Format: format, Scenario: s}
			var results []Result
			for _, run := range runs {
				results = append(results, report.ExtractResult(run))
			}
			var output bytes.Buffer
			if err := report.Write(&output, results...); err != nil {
				t.Fatal(err)
			}
			text := output.String()
			if strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
				t.Errorf("the report contains NaN or Inf:\n%.2000s", text)
			}
			checks[format](t, text, runs)
		})
	}
}

func formatSimulatedTime(run *sim.Run) string {
	return scenario.Duration(run.Now().Round(time.Millisecond)).String() + " simulated"
}

func checkText(t *testing.T, text string, runs []*sim.Run) {
	series := runs[0].Series()
	normalized := strings.Join(strings.Fields(text), " ") + " "
	for _, expected := range []string{
		formatSimulatedTime(runs[0]),
		"used_memory at the end " + units.ByteCount.Format(series.Last(metrics.UsedMemory)),
		"Keys at the end keys " + units.Count.Format(series.Last(metrics.Keys)),
		"Expiration expired_keys " + units.Count.Format(series.Last(metrics.ExpiredKeys)),
		"Eviction evicted_keys " + units.Count.Format(series.Last(metrics.EvictedKeys)),
	} {
		if !strings.Contains(normalized, expected+" ") {
			t.Errorf("expected %q in:\n%s", expected, text)
		}
	}
	if hasFindings := strings.Contains(text, "What happened"); hasFindings != (series.Len() > 1) {
		t.Errorf("with %d samples, the presence of findings is %v", series.Len(), hasFindings)
	}
}

func checkCSV(t *testing.T, text string, runs []*sim.Run) {
	rows := readCSV(t, text)
	header, rows := rows[0], rows[1:]
	for _, run := range runs {
		series := run.Series()
		if len(rows) < series.Len() {
			t.Fatalf("%d rows remain for %s, expected %d", len(rows), run.Scenario().Name, series.Len())
		}
		lastRow := rows[series.Len()-1]
		for _, metric := range []*metrics.Metric{metrics.Time, metrics.UsedMemory, metrics.Keys, metrics.Requests} {
			actual, err := strconv.ParseFloat(lastRow[slices.Index(header, metric.ID())], 64)
			if expected := series.Last(metric); err != nil || actual != expected {
				t.Errorf("the last %s is %v (error %v), expected %v", metric.ID(), actual, err, expected)
			}
		}
		rows = rows[series.Len():]
	}
	if len(rows) > 0 {
		t.Errorf("%d rows belong to no run", len(rows))
	}
}

func checkJSON(t *testing.T, text string, runs []*sim.Run) {
	var document struct{ Runs []Result }
	if err := json.Unmarshal([]byte(text), &document); err != nil || len(document.Runs) != len(runs) {
		t.Fatalf("%d runs (error %v), expected %d", len(document.Runs), err, len(runs))
	}
	for i, result := range document.Runs {
		run, series := runs[i], runs[i].Series()
		if !slices.Equal(result.Columns, series.Columns) || len(result.Rows) != series.Len() {
			t.Fatalf("%d columns and %d rows, expected %d and %d", len(result.Columns), len(result.Rows), len(series.Columns), series.Len())
		}
		lastTime, interval := time.Duration(result.Rows[series.Len()-1][0])*time.Millisecond, time.Duration(run.Scenario().Interval)
		if ran := time.Duration(result.Summary.Ran); ran != run.Now() || lastTime > ran || lastTime <= ran-interval {
			t.Errorf("at %v, ran is %v and the last sample is at %v", run.Now(), ran, lastTime)
		}
		statistics := result.Summary.Statistics
		if actual, expected := statistics["used_memory_peak"], slices.Max(series.Values(metrics.UsedMemory)); actual != expected {
			t.Errorf("used_memory_peak is %v, expected %v", actual, expected)
		}
		hits, misses := series.Last(metrics.KeyspaceHits), series.Last(metrics.KeyspaceMisses)
		if hitRate, ok := statistics["hit_rate"]; ok != (hits+misses > 0) || ok && hitRate != hits/(hits+misses) {
			t.Errorf("hit_rate is %v (present: %v) after %v hits and %v misses", hitRate, ok, hits, misses)
		}
		if _, ok := statistics["aof_size"]; ok != series.Has(metrics.AOFSize) {
			t.Errorf("the presence of aof_size is %v, but its presence in the series is %v", ok, !ok)
		}
	}
}

func checkSVG(t *testing.T, svg string, runs []*sim.Run) {
	elements, text := readSVG(t, svg)
	if !strings.Contains(text, formatSimulatedTime(runs[0])) || !strings.Contains(text, runs[0].Scenario().Title) {
		t.Errorf("expected the title and %q in:\n%s", formatSimulatedTime(runs[0]), text)
	}
	// The charts that a view selects may be all zero, and therefore omitted, until the run ends.
	if runs[0].Done() && !slices.Contains(elements, "path") {
		t.Errorf("the SVG of a finished run has no chart, only the elements %v", elements)
	}
}
