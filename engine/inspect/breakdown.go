package inspect

import (
	"math"
	"math/bits"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// Breakdown holds a run's metrics for each workload, and its histograms of removal times.
type Breakdown struct {
	// Rows has each workload and then, without a name, the whole run.
	Rows []Row `json:"rows"`
	// ExpiryLag is the time from a key's expire time to its removal; EvictionAge, from its last write to its eviction.
	ExpiryLag   *Distribution `json:"expiryLag"`
	EvictionAge *Distribution `json:"evictionAge"`
}

// Row holds the metrics of the last sample, except those that the run lacks or that are still undefined.
type Row struct {
	Name    string             `json:"name"`
	Metrics map[string]float64 `json:"figures"`
}

// Distribution is a histogram whose bins double in width. The lowest bin holds all values up to about 1 ms.
type Distribution struct {
	// Edges has one more entry than Counts.
	Edges  []float64 `json:"edges"`
	Counts []int64   `json:"counts"`
	Median float64   `json:"median"`
	P99    float64   `json:"p99"`
	Max    float64   `json:"max"`
}

// ComputeBreakdown returns the metrics of every workload, and the histograms of the named one or,
// for "", of all keys.
func ComputeBreakdown(run *sim.Run, workload string) (b Breakdown) {
	for _, w := range run.Workloads() {
		b.Rows = append(b.Rows, buildRow(run, w.Name, metrics.WorkloadScope(w.Name)))
	}
	b.Rows = append(b.Rows, buildRow(run, "", metrics.RunScope))
	lag, age := run.Histograms(workload)
	b.ExpiryLag, b.EvictionAge = buildDistribution(&lag), buildDistribution(&age)
	return b
}

func buildRow(run *sim.Run, name string, scope metrics.Scope) Row {
	series, values := run.Series(), map[string]float64{}
	for _, metric := range []metrics.Expr{
		metrics.Keys, metrics.KeyBytes, metrics.DeadKeyRatio, metrics.HitRate,
		metrics.ExpiredLazily, metrics.ExpiredActively, metrics.EvictedKeys, metrics.RejectedWrites,
	} {
		formula := metric.Formula().In(scope)
		if value := series.Last(formula); !math.IsNaN(value) {
			values[formula.ID()] = value
		}
	}
	return Row{name, values}
}

// The server's bins start at powers of two nanoseconds; 1<<firstEdgeBits is about 1 ms.
const firstEdgeBits = 20

// minBins bins span two powers of ten, which the axis needs for its labels.
const minBins = 8

func buildDistribution(h *server.Histogram) *Distribution {
	d := &Distribution{Median: toMilliseconds(h.Quantile(0.5)), P99: toMilliseconds(h.Quantile(0.99)), Max: toMilliseconds(h.Max)}
	edge := func(bin int) float64 { return toMilliseconds(time.Duration(1) << (firstEdgeBits - 1 + bin)) }
	d.Edges, d.Counts = []float64{edge(0)}, []int64{}
	for _, bin := range h.Bins() {
		i := bits.Len64(uint64(bin.From) >> firstEdgeBits)
		for len(d.Counts) < max(i+1, minBins) {
			d.Counts = append(d.Counts, 0)
			d.Edges = append(d.Edges, edge(len(d.Counts)))
		}
		d.Counts[i] += bin.Count
	}
	for len(d.Counts) > minBins && d.Counts[0] == 0 {
		d.Edges, d.Counts = d.Edges[1:], d.Counts[1:]
	}
	return d
}
