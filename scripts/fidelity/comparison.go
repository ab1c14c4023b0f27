package main

import (
	"fmt"
	"io"
	"math"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// comparison is one scenario's samples from a real server and from the model, at the same times.
type comparison struct {
	scenario    scenario.Scenario
	real, model curves
	sendDelays  []time.Duration
}

func (c comparison) formatCaption() string {
	delays := slices.Sorted(slices.Values(c.sendDelays))
	return fmt.Sprintf("%s, allocator quantum %d · %v · seed %d · send delay: p99 %.1f ms, maximum %.1f ms",
		c.scenario.Server, c.scenario.AllocatorQuantum, c.scenario.Duration, c.scenario.Seed,
		1000*delays[len(delays)*99/100].Seconds(), 1000*delays[len(delays)-1].Seconds())
}

// computeMeanError returns the mean absolute difference of metric, as a ratio of the real peak above the initial value.
func (c comparison) computeMeanError(metric *metrics.Metric) float64 {
	realValues, sum := c.real[metric], 0.0
	for i, value := range realValues {
		sum += math.Abs(c.model[metric][i] - value)
	}
	return sum / float64(len(realValues)) / max(slices.Max(realValues)-realValues[0], 1)
}

func (c comparison) writeTable(output io.Writer) error {
	table := tabwriter.NewWriter(output, 0, 0, 2, ' ', tabwriter.AlignRight)
	fmt.Fprintln(table, "\treal, at the end\tsimulated\tmean error\t")
	for _, metric := range comparedMetrics {
		last := len(c.real[metric]) - 1
		fmt.Fprintf(table, "%s\t%.0f\t%.0f\t%.2f%%\t\n", metric.ID(), c.real[metric][last], c.model[metric][last], 100*c.computeMeanError(metric))
	}
	return table.Flush()
}
