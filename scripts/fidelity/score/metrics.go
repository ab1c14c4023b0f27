package main

import (
	"fmt"
	"math"
	"slices"
	"strings"
)

const (
	minCurveTolerancePercent  = 2
	minHitRateTolerancePoints = 0.5
	// noiseMultiplier scales the mean difference between two real runs to a tolerance.
	noiseMultiplier = 2
)

// metric is one measure of the difference between two runs.
type metric struct {
	name         string
	minTolerance float64
	// measure returns the difference between a and b, and false if the metric does not apply to the case.
	measure func(recorded *recordingSet, a, b series) (float64, bool)
}

var allMetrics = []metric{
	newCurveMetric("memory", columnUsedMemory),
	newCurveMetric("keys", columnKeys),
	newCurveMetric("expires", columnExpires),
	newCurveMetric("expired", columnExpiredKeys),
	newCurveMetric("evicted", columnEvictedKeys),
	newCurveMetric("rejected", columnRejectedWrites),
	{"stale", minCurveTolerancePercent, (*recordingSet).measureDeadKeys},
	{"hit", minHitRateTolerancePoints, (*recordingSet).measureHitRate},
}

// findMetrics returns the metrics in the comma-separated list names, or all metrics if names is empty.
func findMetrics(names string) ([]metric, error) {
	if names == "" {
		return allMetrics, nil
	}
	var selected []metric
	for name := range strings.SplitSeq(names, ",") {
		index := slices.IndexFunc(allMetrics, func(m metric) bool { return m.name == name })
		if index < 0 {
			return nil, fmt.Errorf("unknown metric %q: expected one of %s", name, strings.Join(listMetricNames(allMetrics), ", "))
		}
		selected = append(selected, allMetrics[index])
	}
	return selected, nil
}

func listMetricNames(metrics []metric) (names []string) {
	for _, m := range metrics {
		names = append(names, m.name)
	}
	return names
}

// newCurveMetric compares column c at every sample after time 0, relative to its recorded peak above the initial value.
func newCurveMetric(name string, c column) metric {
	return metric{name, minCurveTolerancePercent, func(recorded *recordingSet, a, b series) (float64, bool) {
		return recorded.measureCurve(a[1:], b[1:], c, recorded.mean.findMax(c)-recorded.mean[0][c]), true
	}}
}

// measureCurve returns the mean absolute difference of column c, in percent of peak.
// For a curve that stays near zero, 1% of the maximum key count replaces peak.
func (r *recordingSet) measureCurve(a, b series, c column, peak float64) float64 {
	var sum float64
	for index := range a {
		sum += math.Abs(a[index][c] - b[index][c])
	}
	return 100 * (sum / float64(len(a))) / max(peak, r.mean.findMax(columnKeys)/100)
}

// measureDeadKeys compares the number of dead keys, which is keys minus liveKeys.
// Its absolute error equals that of keys, but its peak is much smaller.
func (r *recordingSet) measureDeadKeys(a, b series) (float64, bool) {
	if r.liveKeys == nil {
		return 0, false
	}
	peak := math.Inf(-1)
	for index, row := range r.mean {
		peak = max(peak, row[columnKeys]-r.liveKeys[index])
	}
	windowMs := [2]int{0, r.spec.durationMs()}
	if r.spec.StaleWindowMs != nil {
		windowMs = *r.spec.StaleWindowMs
	}
	start, end := windowMs[0]/r.spec.IntervalMs+1, windowMs[1]/r.spec.IntervalMs+1
	return r.measureCurve(a[start:end], b[start:end], columnKeys, peak), true
}

// measureHitRate compares the hit rate of the whole run, in percentage points.
func (r *recordingSet) measureHitRate(a, b series) (float64, bool) {
	return math.Abs(a.computeHitPercent() - b.computeHitPercent()), r.mean.countLookups() > 0
}

// measureNoise returns the mean of m over all pairs of recorded runs.
// It returns false if there is only one run, or if m does not apply.
func (r *recordingSet) measureNoise(m metric) (float64, bool) {
	sum, pairCount := 0.0, 0
	for index, a := range r.runs {
		for _, b := range r.runs[index+1:] {
			if difference, ok := m.measure(r, a, b); ok {
				sum += difference
				pairCount++
			}
		}
	}
	return sum / float64(max(pairCount, 1)), pairCount > 0
}

// computeTolerance returns the maximum accepted value of m. reference is nil if referenceServer has no recording of the case.
func computeTolerance(m metric, recorded, reference *recordingSet) float64 {
	noise, _ := recorded.measureNoise(m)
	if reference != nil {
		referenceNoise, _ := reference.measureNoise(m)
		noise = max(noise, referenceNoise)
	}
	return max(m.minTolerance, noiseMultiplier*noise)
}
