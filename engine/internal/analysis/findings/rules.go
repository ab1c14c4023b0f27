package findings

import (
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// rule detects one kind of finding. It activates when strength returns at least 1.
// Each cause that describe states must be tested against the samples, by strength or by describe itself.
type rule struct {
	kind      string
	isProblem bool
	strength  func(*analysisWindow) float64
	describe  func(*analysisWindow) (*message.Message, *scenario.Variant)
}

// requireMetrics returns strength for a run that recorded all of the required metrics, and 0 for any other run.
// Every rule that reads a metric of a feature, or one that key sampling omits, needs it.
func requireMetrics(strength func(*analysisWindow) float64, required ...metrics.Expr) func(*analysisWindow) float64 {
	return func(window *analysisWindow) float64 {
		for _, expr := range required {
			if !window.series.Has(expr) {
				return 0
			}
		}
		return strength(window)
	}
}

// The first active rule is reported, so causes are listed before their symptoms.
var rules = []rule{
	{"overload", true, requireMetrics(scoreOverload, metrics.LatencyP50, metrics.CommandCPU, metrics.EvictionCPU, metrics.ExpireCycleCPU), describeOverload},
	{"client-buffers", true, scoreClientBuffers, describeClientBuffers},
	{"refused-writes", true, scoreRejectedWrites, describeRejectedWrites},
	{"big-key", true, requireMetrics(scoreBigKey, metrics.MaxStall, metrics.ExpireCycleCPU, metrics.EvictionCPU), describeBigKey},
	{"time-cap", true, requireMetrics(scoreTimeCap, metrics.ExpireTimeCapCount, metrics.MaxStall, metrics.ExpireCycleCPU), describeTimeCap},
	{"unbudgeted", true, requireMetrics(scoreUnboundedExpiration, metrics.MaxStall, metrics.ExpireCycleCPU, metrics.EvictionCPU), describeUnboundedExpiration},
	{"table-growth", true, scoreDictGrowth, describeDictGrowth},
	{"replica-cut-off", true, requireMetrics(scoreReplicaLinkDown, metrics.DeadKeyRatio.In(metrics.ReplicaScope)), describeReplicaLinkDown},
	{"stampede", true, scoreStampede, describeStampede},
	{"hot-shard", true, scoreHotShard, describeHotShard},
	{"switch-to-lfu", true, scoreSwitchToLFU, describeSwitchToLFU},
	{"squeeze", true, scoreNonVolatileGrowth, describeNonVolatileGrowth},
	{"small-database", true, scoreSmallDatabase, describeSmallDatabase},
	{"one-off-scan", true, scoreScanPollution, describeScanPollution},
	{"old-favourites", true, scoreStaleLFUCounters, describeStaleLFUCounters},
	{"more-misses", true, scoreMissRateIncrease, describeMissRateIncrease},
	{"early-eviction", true, scoreEarlyEviction, describeEarlyEviction},
	{"thrash", true, scoreThrashing, describeThrashing},
	{"restart", false, scoreRestart, describeRestart},
	{"slow-scan", true, requireMetrics(scoreSlowScan, metrics.ExpiredStalePercent), describeSlowScan},
	{"leak", true, scoreLeak, describeLeak},
	{"stale-hits", true, requireMetrics(scoreStaleHits, metrics.StaleHits), describeStaleHits},
	{"dead-keys", true, scoreDeadKeys, describeDeadKeys},
	{"late-expiry", true, scoreLateExpiration, describeLateExpiration},
	{"fragmentation", true, requireMetrics(scoreFragmentation, metrics.UsedMemoryRSS), describeFragmentation},
	{"at-limit", false, scoreAtMaxMemory, describeAtMaxMemory},
	{"aftermath", false, scoreEvictionRecovery, describeEvictionRecovery},
	{"filling", false, scoreKeyspaceGrowth, describeKeyspaceGrowth},
	{"draining", false, scoreKeyspaceShrinkage, describeKeyspaceShrinkage},
}
