// Package metrics defines every metric that a run can record, stores a run's
// samples, and evaluates expressions over them.
//
// Go code refers to a metric by its identifier, such as [UsedMemory] or the derived
// [HitRate]. A name from a user or a file goes through [Lookup], which rejects unknown names.
//
//	series := run.Series()
//	series.Last(metrics.UsedMemory.In(metrics.ShardScope(2)))
//	series.Window(from, to).Delta(metrics.HitRate)
//
// A run records a metric only if the scenario uses the metric's [Feature] and, under key
// sampling, the metric is valid there. A metric that was not recorded evaluates to NaN,
// never to 0; so does a ratio whose divisor is not positive. [Series.Has] and
// [Series.Check] distinguish the two cases, and [OrZero] opts in to 0.
package metrics
