package findings

import (
	"math"
	"strings"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// countBufferEvictions returns the net decrease in keys, limited to the evictions, in the intervals in which client
// buffers grew. Each includes the next interval, because eviction starts with the next command and can be incremental.
func countBufferEvictions(window *analysisWindow) (count float64) {
	for interval := range window.iterateIntervals(window.extendToPreviousWindow()) {
		if window.series.Window(interval.From-1, interval.From).Delta(metrics.ClientBytes) > 0 || interval.Delta(metrics.ClientBytes) > 0 {
			count += countExcessEvictions(window, interval)
		}
	}
	return count
}

// countExcessEvictions returns the evictions in w that no new key replaced.
func countExcessEvictions(window *analysisWindow, w metrics.Window) float64 {
	return max(min(window.countEvictions(w), -w.Delta(metrics.Keys)), 0)
}

func scoreClientBuffers(window *analysisWindow) float64 {
	const threshold = 0.1
	growthBytes := window.Peak(metrics.ClientBytes) - min(window.First(metrics.ClientBytes), window.previous.First(metrics.ClientBytes))
	strength := divideOrZero(growthBytes, window.Last(metrics.MaxMemory)) / threshold
	return strengthIf(strength >= releaseStrength && window.countEvictions(window.Window) > 0 && countBufferEvictions(window) > 0, strength)
}

func describeClientBuffers(window *analysisWindow) (*message.Message, *scenario.Variant) {
	bufferBytes := window.Peak(metrics.ClientBytes)
	fix := newMaxMemoryFix(window.nodeMaxMemory() + 1.25*bufferBytes)
	if window.containsEvent(window.holdRepliesEvent) && window.hasSetting("maxmemory-clients") {
		fix = newSettingFix("maxmemory-clients", formatMegabytes(min(bufferBytes, window.nodeMaxMemory())/4))
	}
	return message.New("advice.clients", "Client buffers used {0}, which counts towards maxmemory, so eviction reduced the keyspace by {1} {1|key|keys}.",
		units.FormatBytes(bufferBytes), formatCount(countBufferEvictions(window))), fix
}

// estimateDictGrowth returns the growth of the overhead in interval, less every part that is not a hash table.
func estimateDictGrowth(window *analysisWindow, interval metrics.Window) float64 {
	// Key sampling omits lazyfree_bytes, and the rule still applies there.
	bytes := interval.Delta(metrics.Difference(metrics.OverheadBytes, metrics.ClientBytes, metrics.OrZero(metrics.LazyFreeBytes)))
	if window.strategy == string(server.Timers) || window.strategy == string(server.DelayQueue) {
		bytes -= max(interval.Delta(metrics.ExpireOverheadBytes), 0)
	}
	if window.hasReplica {
		bytes -= float64(window.config.BacklogSize) * float64(max(window.shardCount, 1))
	}
	return bytes
}

func scoreDictGrowth(window *analysisWindow) float64 {
	const threshold = 0.04
	peak := window.PeakDeltaInterval(metrics.EvictedKeys)
	isLimitUnchanged := peak.Delta(metrics.MaxMemory) == 0
	return strengthIf(isLimitUnchanged && peak.Delta(metrics.EvictedKeys) >= minKeyCount && countExcessEvictions(window, peak) > 0,
		divideOrZero(estimateDictGrowth(window, peak), peak.Last(metrics.MaxMemory))/threshold)
}

func describeDictGrowth(window *analysisWindow) (*message.Message, *scenario.Variant) {
	peak := window.PeakDeltaInterval(metrics.EvictedKeys)
	growthBytes := estimateDictGrowth(window, peak)
	return message.New("advice.tableGrowth", "A hash table resize allocated {0} at maxmemory, so eviction reduced the keyspace by {1} {1|key|keys}.",
		units.FormatBytes(growthBytes), formatCount(countExcessEvictions(window, peak))), newMaxMemoryFix(window.nodeMaxMemory() + 2*growthBytes)
}

// findShardExtremes returns the shard with the most evictions in the last stride, and the lowest
// used_memory / maxmemory of the shards without evictions.
func findShardExtremes(window *analysisWindow) (hotShard int, minFillRatio float64) {
	maxEvicted, minFillRatio := 0.0, 1.0
	for shard := 1; shard <= window.shardCount; shard++ {
		scope := metrics.ShardScope(shard)
		if evicted := window.lastStride.Delta(metrics.EvictedKeys.In(scope)); evicted > maxEvicted {
			hotShard, maxEvicted = shard, evicted
		} else if evicted == 0 {
			minFillRatio = min(minFillRatio, window.computeFillRatio(scope))
		}
	}
	return hotShard, minFillRatio
}

func scoreHotShard(window *analysisWindow) float64 {
	const freeRatioThreshold = 0.2
	hotShard, minFillRatio := findShardExtremes(window)
	isStillFull := hotShard > 0 && window.computeFillRatio(metrics.ShardScope(hotShard)) > 1-freeRatioThreshold/2
	return strengthIf(isStillFull && window.isEvicting(), (1-minFillRatio)/freeRatioThreshold)
}

func describeHotShard(window *analysisWindow) (*message.Message, *scenario.Variant) {
	var fix *scenario.Variant
	for _, w := range window.workloads {
		if untagged := strings.NewReplacer("{", "", "}", "").Replace(w.Prefix); untagged != w.Prefix && fix == nil {
			fix = newWorkloadFix(window, "prefix "+untagged, "prefix", quoteJSON(untagged), func(other scenario.Workload) bool { return other.Prefix == w.Prefix })
		}
	}
	hotShard, minFillRatio := findShardExtremes(window)
	return message.New("advice.hotShard", "Shard {0} is evicting while another shard is only {1} full: maxmemory applies to each shard separately.",
		hotShard, formatPercent(minFillRatio)), fix
}

func scoreMissRateIncrease(window *analysisWindow) float64 {
	const factorThreshold = 1.5
	current, previous := computeReadRatio(window.Window, metrics.KeyspaceMisses), computeReadRatio(window.previous, metrics.KeyspaceMisses)
	return strengthIf(window.isEvicting() && previous > 0.01 && window.previous.From > 0, (current/previous-1)/(factorThreshold-1))
}

func describeMissRateIncrease(window *analysisWindow) (*message.Message, *scenario.Variant) {
	computeIncrease := func(counter *metrics.Metric) float64 {
		return computeReadRatio(window.Window, counter) - computeReadRatio(window.previous, counter)
	}
	var fix *scenario.Variant
	if computeIncrease(metrics.MissesEvicted) >= computeIncrease(metrics.KeyspaceMisses)/2 {
		fix = newMaxMemoryFix(2 * window.nodeMaxMemory())
	}
	// The request rate may have changed too, so the backend's load does not follow from the hit rates.
	return message.New("advice.moreMisses", "The hit rate fell from {0} in {3} to {1} in {4}, and the backend receives {2}× its previous load.",
		formatHitRate(window.previous), formatHitRate(window.Window), formatRounded(divideOrZero(window.Rate(metrics.KeyspaceMisses), window.previous.Rate(metrics.KeyspaceMisses))),
		formatTimeRange(window.previous), formatTimeRange(window.Window)), fix
}

// estimateKeyLifetime returns the mean key lifetime in seconds, by Little's law.
func estimateKeyLifetime(window *analysisWindow) float64 {
	return divideOrZero(window.Mean(metrics.Keys)*window.Seconds(), max(window.Delta(metrics.NewKeys), window.Delta(metrics.EvictedKeys)+window.Delta(metrics.ExpiredKeys)))
}

// scoreEarlyEviction applies only without reads: such keys are not cache entries, so the writer relies on their TTL.
func scoreEarlyEviction(window *analysisWindow) float64 {
	evictedLive := window.Delta(metrics.EvictedLive)
	isWriteOnlyWithTTLs := window.Last(metrics.Expires) > 0.9*window.Last(metrics.Keys) && window.Delta(metrics.Reads) == 0
	return strengthIf(isWriteOnlyWithTTLs && window.isEvicting() && evictedLive >= minKeyCount, divideOrZero(evictedLive, window.Delta(metrics.EvictedKeys)+window.Delta(metrics.ExpiredKeys))/0.5)
}

func describeEarlyEviction(window *analysisWindow) (*message.Message, *scenario.Variant) {
	// Size maxmemory for the full TTL of every key, with a margin for dead keys.
	factor := 2.0
	for _, w := range window.workloads {
		factor = max(factor, 1.25*divideOrZero(time.Duration(w.TTL).Seconds(), estimateKeyLifetime(window)))
	}
	fix, evictedLive := newMaxMemoryFix(factor*window.nodeMaxMemory()), window.Delta(metrics.EvictedLive)
	// Little's law requires a steady key count.
	if math.Abs(window.Delta(metrics.Keys)) > evictedLive/4 {
		return message.New("advice.earlyCount", "Keys are evicted before they expire: maxmemory removed {0} live {0|key|keys} in {1}.",
			formatCount(evictedLive), formatTimeRange(window.Window)), fix
	}
	return message.New("advice.early", "Keys are evicted before they expire: at maxmemory, the mean key lifetime is about {0}.",
		formatSeconds(estimateKeyLifetime(window))), fix
}

// A full cache always evicts about one key per new key. It is thrashing only if the evicted keys are soon read again.
func scoreThrashing(window *analysisWindow) float64 {
	const threshold = 0.35
	return strengthIf(window.isEvicting() && window.Seconds() > 0 && window.Delta(metrics.EvictedKeys) >= window.Delta(metrics.NewKeys)/2, computeReadRatio(window.Window, metrics.MissesEvicted)/threshold)
}

func describeThrashing(window *analysisWindow) (*message.Message, *scenario.Variant) {
	return message.New("advice.thrash", "The cache is thrashing: {1} {1|key is|keys are} evicted per second, and in {2}, {0} of reads miss on evicted keys.",
		formatPercent(computeReadRatio(window.Window, metrics.MissesEvicted)), formatRounded(window.Rate(metrics.EvictedKeys)), formatTimeRange(window.Window)), newMaxMemoryFix(2 * window.nodeMaxMemory())
}
