package metrics

import (
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// Kind says how a metric's values relate over time.
type Kind string

// The kinds of metric.
const (
	Gauge   Kind = "gauge"   // the state at the sample's time
	Counter Kind = "counter" // a total since the start
	Peak    Kind = "peak"    // a statistic of the interval since the previous sample
)

// Unit is what a metric's values measure.
type Unit string

// The units.
const (
	UnitBytes        Unit = "bytes"
	UnitKeys         Unit = "keys"
	UnitCount        Unit = "count"
	UnitMilliseconds Unit = "ms"
	UnitMicroseconds Unit = "us"
	UnitPercent      Unit = "percent"  // from 0 to 100
	UnitFraction     Unit = "fraction" // from 0 to 1; only derived metrics have it
	UnitRatio        Unit = "ratio"    // a multiple, which may exceed 1
)

// Feature is what a scenario must use for a metric to be recorded.
type Feature uint8

// The features.
const (
	NoFeature            Feature = iota // the metric is recorded in every scenario
	FeatureBackend                      // a backend latency
	FeatureFreshness                    // source data that changes while it is cached
	FeatureFragmentation                // the model of resident memory
	FeaturePersistence                  // the AOF or RDB snapshots
)

// Metric is one entry of the registry: a quantity that has a column in a [Series].
type Metric struct {
	id   string
	unit Unit
	kind Kind
	// scopes are the levels at which the metric is recorded.
	scopes scopeLevel
	// keySamplingScopes are the levels at which it is also valid under key sampling.
	keySamplingScopes scopeLevel
	feature           Feature
	// isEstimate marks a metric that depends on assumed costs or a simplified model, not only on Redis's algorithms.
	isEstimate bool

	// Exactly one of fromCounts, fromNode and fromTotals is set.

	// fromCounts reads the per-group counts. It must be linear, because it is applied to their sum.
	// A gauge covers the scope's owned nodes, and a counter all of its nodes.
	fromCounts func(*server.Counts) int64
	// fromNode reads one node, and is summed over sumOver. For UnitMilliseconds it returns nanoseconds.
	fromNode func(*nodeState) int64
	sumOver  nodeSet
	// fromTotals computes a value that is not a sum over nodes or groups.
	fromTotals func(*Totals) float64
}

// registry has the metrics in column order, which is their order of declaration.
var registry []*Metric

func register(m *Metric) *Metric {
	registry = append(registry, m)
	return m
}

// All returns every metric that a run can record, in column order.
func All() []*Metric { return slices.Clone(registry) }

// ID returns the metric's column name, without a scope.
func (m *Metric) ID() string { return m.id }

// Feature returns what a scenario must use for the metric to be recorded.
func (m *Metric) Feature() Feature { return m.feature }

// IsValidIn reports whether the metric is defined for scope, in a run with or without key sampling.
func (m *Metric) IsValidIn(scope Scope, keySampling bool) bool {
	level := scope.level()
	return m.scopes&level != 0 && (!keySampling || m.keySamplingScopes&level != 0)
}

// Column describes the metric's column for scope.
func (m *Metric) Column(scope Scope) Column {
	return Column{Name: scope.qualify(m.id), Metric: m.id, Scope: scope, Unit: m.unit, Kind: m.kind, Estimate: m.isEstimate}
}
