package findings

import (
	"encoding/json/jsontext"
	"strconv"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// The minimum stall that is significant to clients.
const stallThresholdMicros = 10_000

// computeThreadLoad returns the main thread's CPU demand per unit of time. It exceeds 1 while the request
// queue grows.
func computeThreadLoad(window *analysisWindow) float64 {
	cpuMsPerSecond := window.Rate(metrics.CommandCPU) + window.Rate(metrics.EvictionCPU) + window.Rate(metrics.ExpireCycleCPU)
	return cpuMsPerSecond / 1000 / float64(max(window.shardCount, 1))
}

func scoreOverload(window *analysisWindow) float64 {
	const latencyThreshold = 100_000 // microseconds
	return strengthIf(window.Delta(metrics.LatencyP50) > 0 && window.Delta(metrics.CommandCPU) > window.Delta(metrics.ExpireCycleCPU),
		min(window.Last(metrics.LatencyP50)/latencyThreshold, computeThreadLoad(window)*float64(max(window.shardCount, 1))/0.9))
}

func describeOverload(window *analysisWindow) (*message.Message, *scenario.Variant) {
	factor := units.RoundSignificant(0.5/max(computeThreadLoad(window), 1), 1)
	fix := &scenario.Variant{Name: "rate × " + units.FormatNumber(factor), Workloads: map[string]scenario.Patch{}}
	for _, w := range window.workloads {
		fix.Workloads[w.Name] = scenario.Patch{"rate": jsontext.Value(strconv.FormatFloat(units.RoundSignificant(w.Rate*factor, 3), 'f', -1, 64))}
	}
	if len(window.workloads) == 0 {
		fix = nil
	}
	latency := formatMicroseconds(window.Last(metrics.LatencyP50))
	if window.lastStride.Delta(metrics.LatencyP50) <= 0 {
		return message.New("advice.queued", "Requests are waiting for the main thread: median latency is {0}.", latency), fix
	}
	return message.New("advice.overload", "Requests arrive faster than the main thread can serve them: median latency is {0}, and the queue is growing.", latency), fix
}

// findBigKeyStall returns the interval with the longest stall. It also searches the previous window, because
// big keys are removed infrequently.
func findBigKeyStall(window *analysisWindow) metrics.Window {
	return window.extendToPreviousWindow().PeakInterval(metrics.MaxStall)
}

var removedKeys = metrics.Sum(metrics.ExpiredKeys, metrics.EvictedKeys)

func toMicroseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }

// isStallFromBigKeys reports whether freeing collections explains the longest stall of interval.
func isStallFromBigKeys(window *analysisWindow, interval metrics.Window) bool {
	stall, maxSmallKeyCost := interval.Last(metrics.MaxStall), max(20, 4*toMicroseconds(max(window.costs.Expire, window.costs.Evict)))
	mayHaveRemovedCollection := len(window.workloads) == 0
	for _, w := range window.workloads {
		removed, costPerKey := interval.Delta(removedKeys.In(metrics.WorkloadScope(w.Name))), float64(w.Elements)*toMicroseconds(window.costs.Free)
		if costPerKey > maxSmallKeyCost && removed*costPerKey >= stall/2 {
			return true
		}
		mayHaveRemovedCollection = mayHaveRemovedCollection || w.Index != "" && removed > 0
	}
	// The sizes are unknown, so the evidence is that removal took the time, and that too few keys were removed to explain it.
	removalMicros := 1000 * interval.Delta(metrics.Sum(metrics.ExpireCycleCPU, metrics.EvictionCPU))
	isFromRemoval := window.strategy != string(server.FullScan) && removalMicros >= stall/2 ||
		interval.Delta(metrics.ExpiredLazily) > 0 && -interval.Delta(metrics.KeyBytes) >= stall/toMicroseconds(window.costs.Free)
	removed := interval.Delta(removedKeys)
	return mayHaveRemovedCollection && isFromRemoval && removed > 0 && stall > removed*maxSmallKeyCost
}

func scoreBigKey(window *analysisWindow) float64 {
	peak := findBigKeyStall(window)
	lazyFree, _ := window.getState(peak.To).config.Get(selectLazyFreeSetting(peak))
	return strengthIf(lazyFree != "yes" && isStallFromBigKeys(window, peak), peak.Last(metrics.MaxStall)/(stallThresholdMicros/2))
}

// selectLazyFreeSetting returns the lazyfree setting for the main cause of removal in interval.
func selectLazyFreeSetting(interval metrics.Window) string {
	if interval.Delta(metrics.EvictedKeys) > interval.Delta(metrics.ExpiredKeys) {
		return "lazyfree-lazy-eviction"
	}
	return "lazyfree-lazy-expire"
}

func describeBigKey(window *analysisWindow) (*message.Message, *scenario.Variant) {
	peak := findBigKeyStall(window)
	return message.New("advice.bigKey", "Freeing big keys blocked the main thread, and all clients, for {0}.",
		formatMicroseconds(peak.Last(metrics.MaxStall))), newSettingFix(selectLazyFreeSetting(peak), "yes")
}

// measureTimeCaps returns the active expirations and the longest stall, in microseconds, of the intervals in which
// a cycle reached its time limit. A stall counts only up to the cycles' CPU time, because it may have another cause.
func measureTimeCaps(window *analysisWindow) (deletedCount, maxStall float64) {
	if window.Delta(metrics.ExpireTimeCapCount) == 0 {
		return 0, 0
	}
	for interval := range window.iterateIntervals(window.Window) {
		if interval.Delta(metrics.ExpireTimeCapCount) > 0 {
			deletedCount += interval.Delta(metrics.ExpiredActively)
			maxStall = max(maxStall, min(interval.Last(metrics.MaxStall), 1000*interval.Delta(metrics.ExpireCycleCPU)))
		}
	}
	return deletedCount, maxStall
}

func scoreTimeCap(window *analysisWindow) float64 {
	_, maxStall := measureTimeCaps(window)
	return min(window.Delta(metrics.ExpireTimeCapCount), maxStall/1000)
}

func describeTimeCap(window *analysisWindow) (*message.Message, *scenario.Variant) {
	deletedCount, maxStall := measureTimeCaps(window)
	return message.New("advice.timeCap", "The active expire cycle reached its time limit while deleting {0} {0|key|keys}, and clients were blocked for up to {1}.",
		formatCount(deletedCount), formatMicroseconds(maxStall)), newJitterFix(window)
}

func scoreUnboundedExpiration(window *analysisWindow) float64 {
	peak := window.PeakInterval(metrics.MaxStall)
	stall, expirationMicros := peak.Last(metrics.MaxStall), 1000*peak.Delta(metrics.ExpireCycleCPU)
	isFromExpiration := expirationMicros >= 0.99*stall && expirationMicros > 1000*peak.Delta(metrics.EvictionCPU) &&
		(peak.Delta(metrics.ExpiredActively) > 0 || window.strategy == string(server.FullScan))
	// Redis's active expire cycle can block for 25 ms, so a shorter stall does not justify the hybrid strategy.
	return strengthIf(window.strategy != scenario.Hybrid && isFromExpiration, stall/(4*stallThresholdMicros))
}

func describeUnboundedExpiration(window *analysisWindow) (*message.Message, *scenario.Variant) {
	strategy := server.Strategy(window.strategy)
	values := []any{formatMicroseconds(window.Peak(metrics.MaxStall)), strategy.Label()}
	if strategy == server.FullScan {
		return message.New("advice.fullScanStall", "All clients were blocked for {0}, because the {1} strategy examines every key with a TTL at once, with no time limit.",
			values...), newHybridFix()
	}
	return message.New("advice.unbudgeted", "All clients were blocked for {0}, because the {1} strategy deletes all expired keys at once, with no time limit.",
		values...), newHybridFix()
}
