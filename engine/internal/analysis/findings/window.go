package findings

import (
	"iter"
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// analysisWindow is the input of a rule: the latest window of samples, the previous window, and the
// scenario state at its end.
type analysisWindow struct {
	metrics.Window
	*scenarioState
	*evaluator
	previous metrics.Window
	// lastStride is the final stride of the window, for findings that must end as soon as their condition does.
	lastStride metrics.Window
}

// countEvents returns how many times event, which may be nil, runs in w.
func (window *analysisWindow) countEvents(w metrics.Window, event *scenario.Event) int64 {
	if event == nil {
		return 0
	}
	return countOccurrences(*event, window.getEventCutoff(w.To)) - countOccurrences(*event, window.getEventCutoff(w.From))
}

// containsEvent reports whether event, or one of its repetitions, occurs in the window.
func (window *analysisWindow) containsEvent(event *scenario.Event) bool {
	return window.countEvents(window.Window, event) > 0
}

// findEventTime returns the time of the latest occurrence of an event that the window contains.
func (window *analysisWindow) findEventTime(event *scenario.Event) time.Duration {
	return findLastOccurrence(*event, window.getEventCutoff(window.To))
}

// iterateIntervals yields the sampling intervals of w, the latest first.
func (window *analysisWindow) iterateIntervals(w metrics.Window) iter.Seq[metrics.Window] {
	return func(yield func(metrics.Window) bool) {
		for row := w.To; row > w.From; row-- {
			interval := w
			if interval.From, interval.To = row-1, row; !yield(interval) {
				return
			}
		}
	}
}

// extendToPreviousWindow returns the union of the window and the previous window.
func (window *analysisWindow) extendToPreviousWindow() metrics.Window {
	return window.series.Window(window.previous.From, window.To)
}

// countEvictions returns the evictions in w that maxmemory caused, which excludes those of SIM EVICT.
func (window *analysisWindow) countEvictions(w metrics.Window) float64 {
	count := w.Delta(metrics.EvictedKeys)
	for i := range window.history.evictEvents {
		count -= float64(window.countEvents(w, &window.history.evictEvents[i]) * int64(window.samplingFactor))
	}
	return max(count, 0)
}

// isEvicting reports whether maxmemory caused evictions in the window, and still applies at its end.
func (window *analysisWindow) isEvicting() bool {
	if window.countEvictions(window.Window) == 0 || window.Last(metrics.MaxMemory) == 0 {
		return false
	}
	const minFullRatio = 0.9
	return window.countEvictions(window.lastStride) > 0 ||
		slices.ContainsFunc(window.listNodeScopes(), func(scope metrics.Scope) bool { return window.computeFillRatio(scope) >= minFullRatio })
}

// listNodeScopes returns the scope of each shard, or the run's scope if there are no shards.
func (window *analysisWindow) listNodeScopes() (scopes []metrics.Scope) {
	if window.shardCount == 0 {
		return []metrics.Scope{metrics.RunScope}
	}
	for shard := range window.shardCount {
		scopes = append(scopes, metrics.ShardScope(shard+1))
	}
	return scopes
}

// computeFillRatio returns used_memory / maxmemory of scope at the end of the window.
func (window *analysisWindow) computeFillRatio(scope metrics.Scope) float64 {
	return divideOrZero(window.Last(metrics.UsedMemory.In(scope)), window.Last(metrics.MaxMemory.In(scope)))
}

// hasActiveWorkload reports whether a workload that satisfies predicate sent requests in the window.
func (window *analysisWindow) hasActiveWorkload(predicate func(scenario.Workload) bool) bool {
	return window.hasWorkload(func(w scenario.Workload) bool {
		return predicate(w) && window.Delta(metrics.Requests.In(metrics.WorkloadScope(w.Name))) > 0
	})
}

// readGauge returns the value of a gauge that a message states. It is the value at the window's end,
// which the chart's legend and INFO also show, even if the rule scores its mean.
func (window *analysisWindow) readGauge(gauge metrics.Expr) float64 {
	return metrics.ZeroIfUndefined(window.Last(gauge))
}

func (window *analysisWindow) deadKeyRatio() float64 {
	return metrics.ZeroIfUndefined(window.lastStride.Mean(metrics.DeadKeyRatio))
}

// nodeMaxMemory returns the maxmemory of one node.
func (window *analysisWindow) nodeMaxMemory() float64 {
	return window.Last(metrics.MaxMemory) / float64(max(window.shardCount, 1))
}

func computeReadRatio(w metrics.Window, counter *metrics.Metric) float64 {
	return metrics.ZeroIfUndefined(w.Delta(metrics.Ratio(counter, metrics.Reads)))
}

func divideOrZero(numerator, denominator float64) float64 {
	if denominator <= 0 {
		return 0
	}
	return numerator / denominator
}

// strengthIf returns strength if condition is true, and 0 otherwise.
func strengthIf(condition bool, strength float64) float64 {
	if !condition {
		return 0
	}
	return strength
}
