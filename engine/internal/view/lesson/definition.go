package lesson

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Definition describes a measurement to the reader. It is one row of the measurement table.
type Definition struct {
	Name string `json:"name"`
	// Terms has the metric, and then the metrics whose sum divides it.
	Terms []Term `json:"terms"`
	// Window is the aggregation and its time window. It is nil for a combination of two other rows.
	Window *message.Message `json:"window,omitzero"`
	// RunName is empty if the scenario has no variants.
	RunName    string `json:"runName,omitzero"`
	IsExactLRU bool   `json:"isExactLru,omitzero"`
	IsEstimate bool   `json:"isEstimate,omitzero"`
}

// Term is a metric in a scope.
type Term struct {
	Metric *message.Message `json:"metric"`
	Scope  *message.Message `json:"scope,omitzero"`
}

// listDefinitions describes the measurements as they apply to s. Rows of one metric are adjacent, and combinations are last.
func (e Experiment) listDefinitions(s scenario.Scenario) []Definition {
	duration := s.WithDefaults().Duration
	names := slices.SortedFunc(maps.Keys(e.Measurements), func(a, b string) int {
		x, y := e.Measurements[a], e.Measurements[b]
		const afterAllMetrics = "~"
		return cmp.Or(cmp.Compare(cmp.Or(x.Of, afterAllMetrics), cmp.Or(y.Of, afterAllMetrics)), cmp.Compare(x.Run, y.Run),
			cmp.Compare(cmp.Or(x.To, duration), cmp.Or(y.To, duration)), cmp.Compare(a, b))
	})
	var definitions []Definition
	for _, name := range names {
		m, definition := e.Measurements[name], Definition{Name: name}
		if m.Of == "" {
			definition.Terms = []Term{{Metric: m.describeCombination(names)}}
			definitions = append(definitions, definition)
			continue
		}
		for _, metricName := range append([]string{m.Of}, m.Per...) {
			definition.Terms = append(definition.Terms, describeTerm(metricName))
		}
		definition.Window, definition.IsExactLRU = m.describeWindow(duration), m.ExactLRU
		if formula, err := metrics.Lookup(m.Of); err == nil {
			definition.IsEstimate = formula.IsEstimate()
		}
		if m.Run > 0 || len(s.Variants) > 0 {
			run, _ := e.findRun(s, m.Run) // a removed variant is still named
			definition.RunName = run.Name
		}
		definitions = append(definitions, definition)
	}
	return definitions
}

func (m Measurement) describeCombination(rowNames []string) *message.Message {
	var rowNumbers []any
	for _, name := range slices.Concat(m.Divide, m.Subtract) {
		rowNumbers = append(rowNumbers, slices.Index(rowNames, name)+1)
	}
	if m.Divide != nil {
		return message.New("measurement.quotient", "row {0} divided by row {1}", rowNumbers...)
	}
	return message.New("measurement.difference", "row {0} minus row {1}", rowNumbers...)
}

func (m Measurement) describeWindow(duration scenario.Duration) *message.Message {
	formatTime := func(t scenario.Duration) string { return units.Clock.Format(float64(time.Duration(t).Milliseconds())) }
	from, to := formatTime(m.From), formatTime(cmp.Or(m.To, duration))
	aggregation := m.Take
	formula, err := metrics.Lookup(m.Of)
	if err == nil && aggregation == "" {
		aggregation = map[metrics.Kind]string{metrics.Gauge: "last", metrics.Counter: "rise", metrics.Peak: "peak"}[formula.Kind()]
	}
	switch {
	case strings.HasPrefix(m.Of, "cycle_"):
		return message.New("measurement.lastCycle", "last cycle before {0}", to)
	case aggregation == "last":
		return message.New("measurement.at", "at {0}", to)
	case aggregation == "mean":
		return message.New("measurement.mean", "mean, {0}–{1}", from, to)
	case aggregation == "peak":
		return message.New("measurement.peak", "peak, {0}–{1}", from, to)
	case aggregation == "rate":
		return message.New("measurement.rate", "mean per second, {0}–{1}", from, to)
	case aggregation == "peak-rate":
		return message.New("measurement.peakRate", "peak per second, {0}–{1}", from, to)
	case aggregation == "rise" && !formula.IsRatio() && m.Per == nil:
		return message.New("measurement.total", "total, {0}–{1}", from, to)
	default:
		return message.New("measurement.during", "over {0}–{1}", from, to)
	}
}

func describeTerm(name string) Term {
	scope, id, hasScope := strings.CutLast(name, "/")
	if !hasScope {
		scope, id = "", name
	}
	term := Term{Metric: describeMetric(id), Scope: message.New("measurement.wholeServer", "whole server")}
	if workload, ok := metrics.Scope(scope).Workload(); ok {
		term.Scope = message.New("measurement.workload", "workload {0}", workload)
	} else if shard, ok := metrics.Scope(scope).Shard(); ok {
		term.Scope = message.New("measurement.shard", "shard {0}", shard)
	} else if hasScope {
		term.Scope = message.New("measurement.replica", "replica")
	}
	return term
}

// describeMetric returns the label of a metric. A metric without one, such as a field of INFO, is shown by its ID.
func describeMetric(id string) *message.Message {
	labels := map[string]*message.Message{
		metrics.Keys.ID():                message.New("measurement.keys", "keys"),
		metrics.LiveKeys.ID():            message.New("measurement.liveKeys", "live keys"),
		metrics.DeadKeys.ID():            message.New("measurement.deadKeys", "dead keys"),
		metrics.DeadKeyRatio.ID():        message.New("measurement.deadKeyRatio", "dead key ratio"),
		metrics.LiveBytes.ID():           message.New("measurement.liveBytes", "memory of live keys"),
		metrics.DeadBytes.ID():           message.New("measurement.deadBytes", "memory of dead keys"),
		metrics.LazyFreeBytes.ID():       message.New("measurement.lazyFreeBytes", "memory pending lazy free"),
		metrics.ExpireOverheadBytes.ID(): message.New("measurement.expireOverhead", "TTL overhead"),
		metrics.ExpiredLazily.ID():       message.New("measurement.expiredLazily", "keys expired on read"),
		metrics.ExpiredActively.ID():     message.New("measurement.expiredActively", "keys expired by active expiration"),
		metrics.EvictedDead.ID():         message.New("measurement.evictedDead", "evicted keys that were already dead"),
		metrics.RejectedWrites.ID():      message.New("measurement.rejectedWrites", "rejected writes"),
		metrics.Reads.ID():               message.New("measurement.reads", "reads"),
		metrics.HitRate.ID():             message.New("measurement.hitRate", "hit rate"),
		metrics.StaleHitRatio.ID():       message.New("measurement.staleHitRatio", "stale hit ratio"),
		metrics.ExpireCycleCPURatio.ID(): message.New("measurement.cycleCpuRatio", "CPU in active expiration"),
		metrics.LatencyMax.ID():          message.New("measurement.latency", "latency"),
		metrics.MaxStall.ID():            message.New("measurement.stall", "stall"),
		metrics.MeanResponseTime.ID():    message.New("measurement.responseTime", "response time"),
		metrics.BackendRequests.ID():     message.New("measurement.backendRequests", "backend requests"),
		metrics.AOFDeletes.ID():          message.New("measurement.aofDeletes", "DELs appended to the AOF"),
		metrics.RDBSize.ID():             message.New("measurement.rdbSize", "snapshot size"),
		metrics.RDBDeadKeys.ID():         message.New("measurement.rdbDeadKeys", "dead keys in the snapshot"),
		"expiry_lag_median":              message.New("measurement.medianLag", "median expiration lag"),
		"expiry_lag_max":                 message.New("measurement.maxLag", "maximum expiration lag"),
		"eviction_age_median":            message.New("measurement.medianEvictionAge", "median age at eviction"),
		"cycle_batch":                    message.New("measurement.cycleBatch", "keys per batch"),
		"cycle_tolerance":                message.New("measurement.cycleTolerance", "dead key ratio that ends a cycle"),
		"cycle_budget":                   message.New("measurement.cycleBudget", "time limit of a cycle"),
	}
	return cmp.Or(labels[id], message.New("other", "{0}", id))
}
