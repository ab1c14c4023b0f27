package sim

import (
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Observe returns a read-only view of the run, whose Series ends with the state at Now, after the commands at that
// time. It has no effect on the run or its samples, and is valid until the run changes.
//
// Between two samples it scans every key, to count the dead keys.
func (r *Run) Observe() *Run {
	view := *r
	view.isObservation = true
	if r.sampler.isStale || r.now > r.sampler.lastTime {
		row := make([]float64, len(r.Series().Columns))
		view.sampler.totals = metrics.Totals{}
		view.readMetrics(row)
		view.sampler.series = r.Series().WithLiveRow(row)
	}
	return &view
}

// IsObservation reports whether r is a result of Observe.
func (r *Run) IsObservation() bool { return r.isObservation }

// HasUnsampledEvent reports whether an event has run since the last sample. Repetitions do not count.
func (r *Run) HasUnsampledEvent() bool {
	return r.sampler.isStale && slices.ContainsFunc(r.scenario.Events, func(e scenario.Event) bool {
		return time.Duration(e.At) >= r.sampler.lastTime && time.Duration(e.At) <= r.now
	})
}
