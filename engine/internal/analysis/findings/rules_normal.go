package findings

import (
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// The keyspace is growing or shrinking if the key count changes by this ratio in one stride.
const keyCountChangeThreshold = 0.04

func scoreKeyspaceGrowth(window *analysisWindow) float64 {
	isTrend := window.lastStride.Seconds() > 0 && window.Last(metrics.Keys) >= minKeyCount
	return strengthIf(isTrend, divideOrZero(window.lastStride.Delta(metrics.Keys), window.Last(metrics.Keys))/keyCountChangeThreshold)
}

func describeKeyspaceGrowth(window *analysisWindow) (*message.Message, *scenario.Variant) {
	return message.New("advice.filling", "The keyspace is growing: {0} {0|key|keys}, increasing by {1} per second.",
		formatCount(window.Last(metrics.Keys)), formatRounded(window.lastStride.Rate(metrics.Keys))), nil
}

// The rule requires expiration to explain most of the decrease, which excludes a FLUSHALL.
func scoreKeyspaceShrinkage(window *analysisWindow) float64 {
	decrease := -window.lastStride.Delta(metrics.Keys)
	return strengthIf(window.lastStride.Delta(metrics.ExpiredKeys) >= decrease/2 && window.Delta(metrics.Keys) < 0,
		divideOrZero(decrease, window.lastStride.First(metrics.Keys))/keyCountChangeThreshold)
}

func describeKeyspaceShrinkage(window *analysisWindow) (*message.Message, *scenario.Variant) {
	return message.New("advice.draining", "The keyspace is shrinking: {0} {0|key expires|keys expire} per second, and {1} {1|remains|remain}.",
		formatRounded(window.lastStride.Rate(metrics.ExpiredKeys)), formatCount(window.Last(metrics.Keys))), nil
}

func scoreRestart(window *analysisWindow) float64 {
	return strengthIf(window.containsEvent(window.restartEvent), 1)
}

func describeRestart(window *analysisWindow) (*message.Message, *scenario.Variant) {
	return message.New("advice.restart",
		"The server restarted at {1}, and now has {0} {0|key|keys}. Loading an RDB file skips dead keys; loading the AOF keeps them until they are reclaimed.",
		formatCount(window.Last(metrics.Keys)), formatTime(window.findEventTime(window.restartEvent))), nil
}

func scoreAtMaxMemory(window *analysisWindow) float64 { return window.countEvictions(window.Window) }

func describeAtMaxMemory(window *analysisWindow) (*message.Message, *scenario.Variant) {
	if !window.isEvicting() {
		return message.New("advice.wasAtLimit", "maxmemory caused {0} {0|eviction|evictions} in {1}, but is no longer reached.",
			formatCount(window.countEvictions(window.Window)), formatTimeRange(window.Window)), nil
	}
	// Console commands at time zero have no rate.
	if window.Seconds() == 0 {
		return message.New("advice.evictedAtStart", "maxmemory is reached: {0} {0|key was|keys were} evicted.", formatCount(window.countEvictions(window.Window))), nil
	}
	evicted, evictionsPerNewKey := formatRounded(window.Rate(metrics.EvictedKeys)), divideOrZero(window.Delta(metrics.EvictedKeys), window.Delta(metrics.NewKeys))
	switch fix := newMaxMemoryFix(2 * window.nodeMaxMemory()); {
	case evictionsPerNewKey < 0.8 || evictionsPerNewKey > 1.25:
		return message.New("advice.atLimit", "maxmemory is reached: {0} {0|key is|keys are} evicted and {1} {1|expires|expire} per second.",
			evicted, formatRounded(window.Rate(metrics.ExpiredKeys))), fix
	case window.Delta(metrics.Reads) > 0:
		return message.New("advice.fullCache", "maxmemory is reached: each new key evicts about one other ({0} per second), and the hit rate in {2} is {1}.",
			evicted, formatHitRate(window.Window), formatTimeRange(window.Window)), fix
	default:
		return message.New("advice.full", "maxmemory is reached: each new key evicts about one other ({0} per second), and the mean key lifetime is about {1}.",
			evicted, formatSeconds(estimateKeyLifetime(window))), fix
	}
}

func scoreEvictionRecovery(window *analysisWindow) float64 {
	const threshold = 0.1
	return strengthIf(window.Delta(metrics.EvictedKeys) == 0, computeReadRatio(window.lastStride, metrics.MissesEvicted)/threshold)
}

func describeEvictionRecovery(window *analysisWindow) (*message.Message, *scenario.Variant) {
	return message.New("advice.aftermath", "Eviction has stopped, but in {1}, {0} of reads still miss on keys that were evicted earlier.",
		formatPercent(computeReadRatio(window.lastStride, metrics.MissesEvicted)), formatTimeRange(window.lastStride)), nil
}

func describeHealthy(window *analysisWindow) *message.Message {
	switch keys := formatCount(window.Last(metrics.Keys)); {
	case window.To == 0:
		return message.New("advice.starting", "The run has just started.")
	case window.Delta(metrics.EvictedKeys) > 0:
		return message.New("advice.manualEviction", "No problem found: the server has {0} {0|key|keys}, and only SIM EVICT has evicted any in {1}.",
			keys, formatTimeRange(window.Window))
	case window.Delta(metrics.Reads) > 0:
		return message.New("advice.healthyReads", "No problem found: the hit rate in {1} is {0}, and no keys are evicted.",
			formatHitRate(window.Window), formatTimeRange(window.Window))
	case window.Last(metrics.Keys) == 0:
		return message.New("advice.empty", "The server has no keys.")
	case window.lastStride.Delta(metrics.ExpiredKeys) > 0:
		return message.New("advice.healthyExpiry", "No problem found: the server has {0} {0|key|keys}, {1} {1|expires|expire} per second, and none are evicted.",
			keys, formatRounded(window.lastStride.Rate(metrics.ExpiredKeys)))
	case window.Last(metrics.DeadKeys) > 0:
		return message.New("advice.fewDead", "The server has {0} {0|key|keys}, of which {1} {1|is|are} dead: expired, but not yet reclaimed.",
			keys, formatCount(window.Last(metrics.DeadKeys)))
	default:
		return message.New("advice.quiet", "No problem found: the server has {0} {0|key|keys} and uses {1}. No key is expiring or being evicted.",
			keys, units.FormatBytes(window.Last(metrics.UsedMemory)))
	}
}
