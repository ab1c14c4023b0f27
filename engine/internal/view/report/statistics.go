package report

import (
	"math"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// statistic is one row of a summary: a metric and its aggregation over the run.
type statistic struct {
	id           string
	group, label *message.Message
	unit         units.Unit
	// compute returns NaN if the run cannot provide the statistic for the scope.
	compute    func(*sim.Run, metrics.Scope) float64
	isEstimate bool
	// isOptional omits the statistic from a table while it is zero in every run.
	isOptional bool
}

func newStatistic(id string, expr metrics.Expr, label *message.Message, unit units.Unit, aggregate func(*metrics.Series, metrics.Expr) float64) statistic {
	formula := expr.Formula()
	return statistic{id: id, label: label, unit: unit, isEstimate: formula.IsEstimate(), compute: func(run *sim.Run, scope metrics.Scope) float64 {
		if scope == metrics.RunScope {
			return aggregate(run.Series(), formula)
		}
		return aggregate(run.Series(), formula.In(scope))
	}}
}

// newFinal is a metric's last value. A nil label shows the metric's name, which is Redis's own.
func newFinal(metric metrics.Expr, label *message.Message, unit units.Unit) statistic {
	name := metric.Formula().Name()
	if label == nil {
		label = message.New("report.name", "{0}", name)
	}
	return newStatistic(name, metric, label, unit, (*metrics.Series).Last)
}

func newPeak(metric metrics.Expr, label *message.Message, unit units.Unit) statistic {
	return newStatistic(metric.Formula().Name()+"_peak", metric, label, unit,
		func(series *metrics.Series, expr metrics.Expr) float64 { return series.Since(0).Peak(expr) })
}

// weighBy returns the aggregation that is the mean over the run, weighted by a counter or by the time.
func weighBy(weight *metrics.Metric) func(*metrics.Series, metrics.Expr) float64 {
	return func(series *metrics.Series, expr metrics.Expr) float64 {
		return series.Window(0, series.Len()-1).WeightedMean(expr, weight)
	}
}

func (s statistic) asOptional() statistic { s.isOptional = true; return s }

func setGroup(title *message.Message, statistics ...statistic) []statistic {
	for i := range statistics {
		statistics[i].group = title
	}
	return statistics
}

// listStatistics returns every statistic of a summary, in table order.
func listStatistics() []statistic {
	return slices.Concat(listKeyspaceStatistics(), listTrafficStatistics(), listFeatureStatistics())
}

func listKeyspaceStatistics() []statistic {
	return slices.Concat(
		setGroup(message.New("report.memory", "Memory"),
			newFinal(metrics.UsedMemory, message.New("report.usedAtEnd", "used_memory at the end"), units.ByteCount),
			newPeak(metrics.UsedMemory, message.New("report.usedPeak", "used_memory, peak"), units.ByteCount),
			newFinal(metrics.MaxMemory, nil, units.ByteCount).asOptional(),
			newStatistic("dead_bytes_mean", metrics.DeadBytes, message.New("report.deadMean", "dead keys, mean"), units.ByteCount, weighBy(metrics.Time)).asOptional(),
			newPeak(metrics.DeadBytes, message.New("report.deadPeak", "dead keys, peak"), units.ByteCount).asOptional(),
			newPeak(metrics.ExpireOverheadBytes, message.New("report.bookkeeping", "TTL overhead, peak"), units.ByteCount).asOptional(),
			newPeak(metrics.ClientBytes, message.New("report.clients", "client buffers, peak"), units.ByteCount).asOptional(),
			newPeak(metrics.LazyFreeBytes, message.New("report.lazyfree", "awaiting lazy free, peak"), units.ByteCount).asOptional(),
		),
		setGroup(message.New("report.keys", "Keys at the end"),
			newFinal(metrics.Keys, nil, units.Count),
			newFinal(metrics.Expires, message.New("report.withTTL", "with a TTL"), units.Count),
			newFinal(metrics.DeadKeys, message.New("report.dead", "dead"), units.Count),
		),
		setGroup(message.New("report.expiry", "Expiration"),
			newFinal(metrics.ExpiredKeys, nil, units.Count),
			newFinal(metrics.ExpiredLazily, message.New("report.onRead", "on read"), units.Count).asOptional(),
			newFinal(metrics.ExpiredActively, message.New("report.bySweep", "by active expiration"), units.Count).asOptional(),
			newStatistic("dead_share_mean", metrics.DeadKeyRatio, message.New("report.deadShare", "dead key ratio, mean"), units.Fraction, weighBy(metrics.Time)).asOptional(),
			newExpirationLag("expiry_lag_p50_s", message.New("report.lagMedian", "expiration lag, median"), 0.5),
			newExpirationLag("expiry_lag_p99_s", message.New("report.lag99", "expiration lag, p99"), 0.99),
			newFinal(metrics.ExpireTimeCapCount, nil, units.Count).asOptional(),
		),
		setGroup(message.New("report.eviction", "Eviction"),
			newFinal(metrics.EvictedKeys, nil, units.Count),
			newFinal(metrics.EvictedDead, message.New("report.evictedDead", "already dead"), units.Count).asOptional(),
			newEvictionAge("eviction_age_p50_s", message.New("report.ageMedian", "age at eviction, median"), 0.5),
			newEvictionAge("eviction_age_p10_s", message.New("report.age10", "age at eviction, p10"), 0.1),
			newFinal(metrics.RejectedWrites, message.New("report.refused", "rejected writes"), units.Count),
		),
	)
}

func newExpirationLag(id string, label *message.Message, quantile float64) statistic {
	return statistic{id: id, label: label, unit: units.DurationSeconds, compute: func(run *sim.Run, _ metrics.Scope) float64 {
		if lag, _ := run.Histograms(""); lag.Count() > 0 {
			return lag.Quantile(quantile).Seconds()
		}
		return math.NaN()
	}}
}

func newEvictionAge(id string, label *message.Message, quantile float64) statistic {
	return statistic{id: id, label: label, unit: units.DurationSeconds, compute: func(run *sim.Run, _ metrics.Scope) float64 {
		if _, age := run.Histograms(""); age.Count() > 0 {
			return age.Quantile(quantile).Seconds()
		}
		return math.NaN()
	}}
}

func listTrafficStatistics() []statistic {
	return slices.Concat(
		setGroup(message.New("report.traffic", "Traffic"),
			newFinal(metrics.Requests, message.New("report.requests", "requests"), units.Count),
			newFinal(metrics.HitRate, message.New("report.hitRate", "hit rate since the start"), units.Fraction),
			newFinal(metrics.KeyspaceHits, nil, units.Count).asOptional(),
			newFinal(metrics.KeyspaceMisses, nil, units.Count).asOptional(),
			newFinal(metrics.MissesNeverSet, message.New("report.neverSet", "missed: never set"), units.Count).asOptional(),
			newFinal(metrics.MissesExpired, message.New("report.missedExpired", "missed: expired"), units.Count).asOptional(),
			newFinal(metrics.MissesEvicted, message.New("report.missedEvicted", "missed: evicted"), units.Count).asOptional(),
			newFinal(metrics.StaleHitRatio, message.New("report.stale", "stale hits since the start"), units.Fraction),
			newStatistic("backend_rate", metrics.Ratio(metrics.Scale(1000, metrics.BackendRequests), metrics.Time),
				message.New("report.backend", "backend load, mean"), units.Rate, (*metrics.Series).Last),
			newStatistic("response_mean_ms", metrics.MeanResponseTime, message.New("report.response", "response time, mean"), units.DurationMillis, weighBy(metrics.Requests)),
		),
		setGroup(message.New("report.thread", "CPU and latency"),
			newFinal(metrics.CommandCPURatio, message.New("report.cpuCommands", "CPU in commands"), units.Fraction),
			newFinal(metrics.ExpireCycleCPURatio, message.New("report.cpuSweep", "CPU in active expiration"), units.Fraction),
			newFinal(metrics.EvictionCPURatio, message.New("report.cpuEviction", "CPU in eviction"), units.Fraction).asOptional(),
			newFinal(metrics.ExpireCycleCPU, nil, units.Count),
			newStatistic("latency_p50_us", metrics.LatencyP50, message.New("report.p50", "latency p50, mean"), units.DurationMicros, weighBy(metrics.Requests)).asOptional(),
			newPeak(metrics.LatencyP99, message.New("report.p99", "latency p99, peak"), units.DurationMicros).asOptional(),
			newPeak(metrics.LatencyMax, message.New("report.latencyMax", "latency, maximum"), units.DurationMicros).asOptional(),
			newPeak(metrics.MaxStall, message.New("report.stall", "longest stall"), units.DurationMicros),
		),
	)
}

// listFeatureStatistics returns the statistics of optional features.
func listFeatureStatistics() []statistic {
	return slices.Concat(
		setGroup(message.New("report.resident", "Resident memory at the end"),
			newFinal(metrics.UsedMemoryRSS, nil, units.ByteCount),
			newFinal(metrics.FragmentationRatio, nil, units.Ratio),
		),
		setGroup(message.New("report.persistence", "Persistence"),
			newFinal(metrics.AOFSize, message.New("report.aof", "AOF at the end"), units.ByteCount),
			newPeak(metrics.AOFSize, message.New("report.aofPeak", "AOF, peak"), units.ByteCount),
			newFinal(metrics.AOFDeletes, message.New("report.aofDeletes", "DELs appended to the AOF"), units.Count),
			newFinal(metrics.RDBSize, message.New("report.rdb", "last snapshot"), units.ByteCount),
			newFinal(metrics.RDBDeadKeys, message.New("report.rdbDead", "dead keys in the snapshot"), units.Count),
			newFinal(metrics.RDBLastLoadExpired, nil, units.Count),
		),
		setGroup(message.New("report.replica", "Replica"),
			newFinal(metrics.Keys.In(metrics.ReplicaScope), message.New("report.replicaKeys", "keys at the end"), units.Count),
			newPeak(metrics.DeadKeys.In(metrics.ReplicaScope), message.New("report.replicaDead", "dead keys on the replica, peak"), units.Count),
			newFinal(metrics.KeyspaceHits.In(metrics.ReplicaScope), message.New("report.replicaHits", "hits"), units.Count).asOptional(),
			newFinal(metrics.MissesExpired.In(metrics.ReplicaScope), message.New("report.replicaExpired", "missed: expired"), units.Count).asOptional(),
		),
		setGroup(message.New("report.cluster", "Cluster"),
			newMaxShardRatio("shard_commands_share", message.New("report.busiest", "busiest shard's commands"), metrics.Requests),
			newMaxShardRatio("shard_memory_share", message.New("report.fullest", "largest shard's memory"), metrics.UsedMemory),
		),
	)
}

// newMaxShardRatio is the largest shard's fraction of a metric's final sum over the shards.
func newMaxShardRatio(id string, label *message.Message, metric *metrics.Metric) statistic {
	return newStatistic(id, metric, label, units.Fraction, func(series *metrics.Series, _ metrics.Expr) float64 {
		var highest, total float64
		for _, scope := range series.Scopes() {
			if _, ok := scope.Shard(); ok {
				value := series.Last(metric.In(scope))
				highest, total = max(highest, value), total+value
			}
		}
		return highest / total
	})
}
