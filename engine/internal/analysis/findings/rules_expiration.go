package findings

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

const (
	// The ratio of dead keys that the active expire cycle accepts by default.
	acceptableStaleRatio = 0.1
	// The minimum number of affected keys for a finding.
	minKeyCount = 50
	// The mean delay from expire time to deletion at which expiration is reported as late.
	lateExpirationSeconds = 10
)

func scoreDeadKeys(window *analysisWindow) float64 {
	const memoryRatioThreshold = 0.05
	memoryRatio := divideOrZero(window.lastStride.Mean(metrics.DeadBytes), window.Last(metrics.UsedMemory))
	return strengthIf(window.Last(metrics.DeadKeys) >= minKeyCount, min(window.deadKeyRatio()/acceptableStaleRatio, memoryRatio/memoryRatioThreshold))
}

func describeDeadKeys(window *analysisWindow) (*message.Message, *scenario.Variant) {
	dead, bytes := formatPercent(window.readGauge(metrics.DeadKeyRatio)), units.FormatBytes(window.readGauge(metrics.DeadBytes))
	switch {
	case window.isActiveExpireDisabled:
		return message.New("advice.deadPaused", "Dead keys are {0} of all keys and use {1}. The active expire cycle is disabled, so it does not reclaim them.",
			dead, bytes), newActiveExpireFix(window)
	case window.strategy != scenario.Hybrid:
		return message.New("advice.deadStrategy", "Dead keys are {0} of all keys and use {1}, because the {2} strategy does not reclaim them promptly.",
			dead, bytes, server.Strategy(window.strategy).Label()), newHybridFix()
	case window.lastStride.Delta(metrics.EvictedLive) >= minKeyCount:
		return message.New("advice.deadEvicting", "Dead keys are {0} of all keys and use {1}, while {2} live {2|key is|keys are} evicted per second ({3}).",
			dead, bytes, formatRounded(window.lastStride.Rate(metrics.EvictedLive)), formatTimeRange(window.lastStride)), newExpireEffortFix(window)
	case !isCycleKeepingUp(window):
		return message.New("advice.deadBacklog", "Dead keys are {0} of all keys and use {1}.", dead, bytes), newExpireEffortFix(window)
	case divideOrZero(window.lastStride.Mean(metrics.DeadKeys), window.lastStride.Rate(metrics.ExpiredKeys)) <= 1/float64(window.config.Hz):
		return message.New("advice.deadBetweenCycles", "Dead keys are {0} of all keys and use {1}, because they wait for the next active expire cycle, and hz is {2}.",
			dead, bytes, window.config.Hz), newHzFix(window)
	}
	return message.New("advice.dead", "Dead keys are {0} of all keys and use {1}, because the active expire cycle stops at the first batch with few expired keys.",
		dead, bytes), newExpireEffortFix(window)
}

// isCycleKeepingUp reports whether, throughout the last stride, the active expire cycle was enabled, deleted keys
// within its time limit, and had no backlog from a mass expiration.
func isCycleKeepingUp(window *analysisWindow) bool {
	const maxSteadyDeadRatio = 0.5
	stride := window.lastStride
	return !window.getState(stride.From).isActiveExpireDisabled && stride.Delta(metrics.ExpiredActively) > 0 &&
		stride.Delta(metrics.OrZero(metrics.ExpireTimeCapCount)) == 0 && stride.Mean(metrics.DeadKeys) <= maxSteadyDeadRatio*stride.Mean(metrics.Expires)
}

// newExpireEffortFix raises active-expire-effort, or else hz. It returns nil if they are already 10 and at least 100.
func newExpireEffortFix(window *analysisWindow) *scenario.Variant {
	if window.hasSetting("active-expire-effort") && window.config.ActiveExpireEffort < 10 {
		return newSettingFix("active-expire-effort", "10")
	}
	return newHzFix(window)
}

func newHzFix(window *analysisWindow) *scenario.Variant {
	if window.config.Hz >= 100 {
		return nil
	}
	return newSettingFix("hz", "100")
}

func newActiveExpireFix(window *analysisWindow) *scenario.Variant {
	const enableCommand = "DEBUG SET-ACTIVE-EXPIRE 1"
	return &scenario.Variant{Name: enableCommand, Events: []scenario.Event{{At: roundToMillisecond(window.series.Time(window.From)), Command: enableCommand}}}
}

func newHybridFix() *scenario.Variant {
	return &scenario.Variant{Name: scenario.Hybrid, Strategy: scenario.Hybrid}
}

// estimateReclaimDelay returns the mean seconds from expire time to deletion, by Little's law.
func estimateReclaimDelay(window *analysisWindow) float64 {
	return divideOrZero(window.Mean(metrics.DeadKeys), window.Rate(metrics.ExpiredKeys))
}

func scoreLateExpiration(window *analysisWindow) float64 {
	isMostlyActive := window.strategy == scenario.Hybrid && window.Last(metrics.DeadKeys) >= minKeyCount && window.Delta(metrics.ExpiredActively) > window.Delta(metrics.ExpiredLazily)
	// A long delay is harmless relative to a long TTL, so the rule requires expirations to exceed twice the new keys.
	return strengthIf(isMostlyActive && window.Delta(metrics.ExpiredKeys) > 2*window.Delta(metrics.NewKeys), estimateReclaimDelay(window)/lateExpirationSeconds)
}

func describeLateExpiration(window *analysisWindow) (*message.Message, *scenario.Variant) {
	return message.New("advice.late", "Keys are reclaimed late: {0} of the {1} {1|key|keys} with a TTL {0|is|are} dead, and the active expire cycle finds only {2} per second.",
		formatCount(window.Last(metrics.DeadKeys)), formatCount(window.Last(metrics.Expires)), formatRounded(window.Rate(metrics.ExpiredActively))), newHzFix(window)
}

// SCAN delays the active expire cycle only in versions where both iterate in the same order.
func scoreSlowScan(window *analysisWindow) float64 {
	isSameOrder := window.server.ExpireScan == version.ExpireScanReverseBinary && window.strategy == scenario.Hybrid && !window.isActiveExpireDisabled
	// expired_stale_perc is the ratio of dead keys among those that the cycle examines.
	examinesFewDeadKeys := window.lastStride.Mean(metrics.ExpiredStalePercent)/100 < window.deadKeyRatio()/2
	return strengthIf(isSameOrder && examinesFewDeadKeys && window.containsEvent(window.scanEvent) && window.Delta(metrics.ExpiredLazily) > 0, window.deadKeyRatio()/(2.5*acceptableStaleRatio))
}

func describeSlowScan(window *analysisWindow) (*message.Message, *scenario.Variant) {
	fasterScan := *window.scanEvent
	fasterScan.Command = "SIM SCAN COUNT 1000"
	return message.New("advice.slowScan", "The active expire cycle is behind a slow SCAN and mostly visits keys that SCAN has already checked, so {0} of all keys are dead.",
		formatPercent(window.readGauge(metrics.DeadKeyRatio))), &scenario.Variant{Name: "SCAN COUNT 1000", Events: []scenario.Event{fasterScan}}
}

// A stampede is an interval in which the ratio of reads that miss on expired keys is stampedeFactor times its mean.
const stampedeFactor = 4

func scoreStampede(window *analysisWindow) float64 {
	peak := window.PeakDeltaInterval(metrics.MissesExpired)
	spikeFactor := divideOrZero(computeReadRatio(peak, metrics.MissesExpired), max(computeReadRatio(window.extendToPreviousWindow(), metrics.MissesExpired), 0.01))
	return strengthIf(peak.Delta(metrics.MissesExpired) >= minKeyCount, min(spikeFactor/stampedeFactor, computeReadRatio(peak, metrics.MissesExpired)/0.25))
}

func describeStampede(window *analysisWindow) (*message.Message, *scenario.Variant) {
	peak := window.PeakDeltaInterval(metrics.MissesExpired)
	values := []any{formatRounded(peak.Rate(metrics.MissesExpired)), formatPercent(computeReadRatio(peak, metrics.MissesExpired)), formatTimeRange(peak)}
	if !hasExpirationSpike(window, window.series.Window(peak.From-1, peak.To)) {
		return message.New("advice.expiredMisses", "In {2}, {0} {0|read|reads} per second ({1} of all reads) missed on keys that had expired.", values...), nil
	}
	return message.New("advice.stampede", "Cache stampede in {2}: many keys expired together, and {0} {0|read|reads} per second missed ({1} of all reads).",
		values...), newJitterFix(window)
}

// hasExpirationSpike reports whether keys reached their expire time in w at over twice the recent mean rate.
func hasExpirationSpike(window *analysisWindow, w metrics.Window) bool {
	pastExpireTime := metrics.Sum(metrics.ExpiredKeys, metrics.EvictedDead, metrics.DeadKeys)
	return w.Delta(pastExpireTime) >= minKeyCount && w.Rate(pastExpireTime) > 2*window.extendToPreviousWindow().Rate(pastExpireTime)
}

func computeNoTTLGrowth(window *analysisWindow) (current, previous float64) {
	return window.Rate(metrics.Keys) - window.Rate(metrics.Expires), window.previous.Rate(metrics.Keys) - window.previous.Rate(metrics.Expires)
}

func insertsKeysWithoutTTL(w scenario.Workload) bool {
	lacksTTL := !hasTTL(w) || w.Rewrite != nil && w.Rewrite.Ratio > 0 && !w.Rewrite.KeepTTL
	for _, tier := range w.TTLs {
		lacksTTL = lacksTTL || tier.TTL == 0
	}
	return w.Pattern == scenario.Insert && lacksTTL
}

// A cache that is warming up also gains keys, but at a decreasing rate.
func scoreLeak(window *analysisWindow) float64 {
	current, previous := computeNoTTLGrowth(window)
	isUnbounded := window.hasActiveWorkload(insertsKeysWithoutTTL) || len(window.workloads) == 0 && current >= 0.9*previous
	return strengthIf(window.nodeMaxMemory() == 0 && isUnbounded && previous > 0, current*window.Seconds()/minKeyCount)
}

func describeLeak(window *analysisWindow) (*message.Message, *scenario.Variant) {
	growthRate, _ := computeNoTTLGrowth(window)
	fix := newWorkloadFix(window, "KEEPTTL", "rewrite.keepTtl", "true", func(w scenario.Workload) bool { return insertsKeysWithoutTTL(w) && w.Rewrite != nil && hasTTL(w) })
	if fix == nil {
		fix = newMaxMemoryFix(window.Last(metrics.UsedMemory) / float64(max(window.shardCount, 1)))
		fix.Config["maxmemory-policy"] = "allkeys-lru"
		fix.Name += ", allkeys-lru"
	}
	return message.New("advice.leak", "Keys without a TTL grow by {0} per second. maxmemory is 0, so they are never evicted.", formatRounded(growthRate)), fix
}

func scoreStaleHits(window *analysisWindow) float64 {
	const threshold = 0.1
	return metrics.ZeroIfUndefined(window.Delta(metrics.StaleHitRatio)) / threshold
}

func describeStaleHits(window *analysisWindow) (*message.Message, *scenario.Variant) {
	var fix *scenario.Variant
	for _, w := range window.workloads {
		// About half of TTL / ChangesEvery of a hot key's hits are stale.
		if ttl := roundToMillisecond(max(time.Duration(w.ChangesEvery)/10, time.Millisecond)); w.ChangesEvery > 0 && fix == nil && w.Pattern != scenario.Sessions {
			fix = newWorkloadFix(window, "TTL "+ttl.String(), "ttl", quoteJSON(ttl.String()), func(other scenario.Workload) bool { return other.Name == w.Name })
		}
	}
	return message.New("advice.stale", "{0} of hits in {1} are stale: the source data changed while the key was still cached.",
		formatPercent(metrics.ZeroIfUndefined(window.Delta(metrics.StaleHitRatio))), formatTimeRange(window.Window)), fix
}

func scoreReplicaLinkDown(window *analysisWindow) float64 { return strengthIf(window.isLinkDown, 1) }

func describeReplicaLinkDown(window *analysisWindow) (*message.Message, *scenario.Variant) {
	dead := formatPercent(metrics.ZeroIfUndefined(window.Last(metrics.DeadKeyRatio.In(metrics.ReplicaScope))))
	if window.allowsStaleReads {
		return message.New("advice.replicaStale", "The replication link is down: {0} of the replica's keys are dead, and it still serves them, as before Redis 3.2.", dead), nil
	}
	return message.New("advice.replica", "The replication link is down: {0} of the replica's keys are dead. It hides them from reads but cannot delete them.", dead), nil
}

// An idle server also has a high fragmentation ratio, so the rule counts only freed memory that is still resident.
func scoreFragmentation(window *analysisWindow) float64 {
	const ratioThreshold = 1.5
	used, history := window.Last(metrics.UsedMemory), window.series.Window(0, window.To)
	idleOverhead := history.First(metrics.UsedMemoryRSS) - history.First(metrics.UsedMemory)
	resident := window.Last(metrics.UsedMemoryRSS) - idleOverhead
	return strengthIf(resident-used > idleOverhead/2 && history.Peak(metrics.UsedMemory) > ratioThreshold*used, divideOrZero(resident, used)/ratioThreshold)
}

func describeFragmentation(window *analysisWindow) (*message.Message, *scenario.Variant) {
	return message.New("advice.fragmentation", "Freed memory has not been returned to the operating system: used_memory is {0}, but RSS is about {1}.",
		units.FormatBytes(window.Last(metrics.UsedMemory)), units.FormatBytes(window.Last(metrics.UsedMemoryRSS))), nil
}
