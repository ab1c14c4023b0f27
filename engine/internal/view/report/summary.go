package report

import (
	"math"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/view/chart"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// Summary is a run's aggregate statistics.
type Summary struct {
	Name     string             `json:"name"`
	Server   string             `json:"server"`
	Strategy string             `json:"strategy"`
	Ran      scenario.Duration  `json:"ran"`
	Stop     sim.Stop           `json:"stop,omitempty"`
	Sample   int                `json:"sample,omitzero"`
	Notices  []*message.Message `json:"notices,omitempty"`
	// Statistics has the values by ID. A statistic that the run cannot provide has no entry.
	Statistics map[string]float64 `json:"figures"`
	// Parts has the workloads, shards and replica.
	Parts []Part `json:"parts,omitempty"`
}

// Part is the main statistics of one scope, such as "workload:product".
type Part struct {
	Scope      string             `json:"scope"`
	Statistics map[string]float64 `json:"figures"`
}

// partMetrics are the metrics whose final values a Part has.
var partMetrics = []metrics.Expr{
	metrics.Requests, metrics.UsedMemory, metrics.Keys, metrics.DeadKeys, metrics.ExpiredKeys, metrics.EvictedKeys, metrics.RejectedWrites, metrics.HitRate,
}

// Summarize computes the summary of a run up to its current time.
func Summarize(run *sim.Run) Summary {
	s := run.Scenario()
	summary := Summary{
		Name: s.Name, Server: s.Server, Strategy: s.Strategy, Sample: s.SamplingFactor, Stop: run.Stop(), Notices: run.Notices(),
		Ran: scenario.Duration(run.Now().Round(time.Millisecond)),
	}
	summary.Statistics = computeStatistics(listStatistics(), run, metrics.RunScope)
	var partStatistics []statistic
	for _, metric := range partMetrics {
		partStatistics = append(partStatistics, newFinal(metric, nil, ""))
	}
	for _, scope := range chart.ListScopes(run.Series()) {
		if scope.ID != "" {
			summary.Parts = append(summary.Parts, Part{scope.ID, computeStatistics(partStatistics, run, metrics.Scope(scope.ID))})
		}
	}
	return summary
}

// computeStatistics returns the statistics that the run can provide for scope, by ID.
func computeStatistics(statistics []statistic, run *sim.Run, scope metrics.Scope) map[string]float64 {
	values := map[string]float64{}
	for _, s := range statistics {
		if value := s.compute(run, scope); !math.IsNaN(value) && !math.IsInf(value, 0) {
			values[s.id] = value
		}
	}
	return values
}
