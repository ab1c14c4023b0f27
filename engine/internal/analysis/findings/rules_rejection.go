package findings

import (
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// rejectionCause is the reason why eviction could not admit a write.
type rejectionCause int

const (
	causeUnknown rejectionCause = iota
	causeNoEviction
	causeOverhead
	causeNoVolatileKeys
	causeEmptySample
)

// rejection is a cause, with the policy under which it occurred.
type rejection struct {
	cause  rejectionCause
	policy string
}

// maxClassifiedIntervals bounds the cost of findLatestRejections in a long run.
const maxClassifiedIntervals = 200

func scoreRejectedWrites(window *analysisWindow) float64 { return window.Delta(metrics.RejectedWrites) }

// findLatestRejections returns the cause of the latest rejected writes, and the time range of those with that cause.
func findLatestRejections(window *analysisWindow) (latest rejection, timeRange metrics.Window) {
	classifiedCount := 0
	for interval := range window.iterateIntervals(window.Window) {
		if interval.Delta(metrics.RejectedWrites) == 0 {
			continue
		}
		current := classifyRejection(window, interval)
		if classifiedCount++; classifiedCount == 1 {
			latest, timeRange = current, interval
		} else if current != latest || classifiedCount > maxClassifiedIntervals {
			break
		}
		timeRange.From = interval.From
	}
	return latest, timeRange
}

// classifyRejection returns the cause of the rejected writes in one sampling interval, on the node with the most.
func classifyRejection(window *analysisWindow, interval metrics.Window) rejection {
	scope, maxRejected := metrics.RunScope, 0.0
	for _, candidate := range window.listNodeScopes() {
		if rejected := interval.Delta(metrics.RejectedWrites.In(candidate)); rejected > maxRejected {
			scope, maxRejected = candidate, rejected
		}
	}
	// The events at the time of a sample run after it, and so apply to the whole interval.
	policy := window.history.getStateBefore(window.series.Time(interval.From) + 1).config.Policy
	if policy.Name != window.getState(interval.To).config.Policy.Name {
		return rejection{cause: causeUnknown}
	}
	evictable := metrics.Keys.In(scope)
	if policy.Volatile {
		evictable = metrics.Expires.In(scope)
	}
	minEvictable := min(interval.First(evictable), interval.Last(evictable))
	exceedsLimitWithoutKeys := func(row int) bool {
		limit := window.series.At(metrics.MaxMemory.In(scope), row)
		return limit > 0 && window.series.At(metrics.OverheadBytes.In(scope), row) > limit
	}
	result, isScarce := rejection{policy: policy.Name}, minEvictable < float64(minKeyCount*window.samplingFactor)
	switch removed := interval.Delta(metrics.Sum(metrics.EvictedKeys, metrics.ExpiredKeys).In(scope)); {
	case policy.Order == config.OrderNone:
		result.cause = causeNoEviction
	case exceedsLimitWithoutKeys(interval.From) || exceedsLimitWithoutKeys(interval.To):
		result.cause = causeOverhead
	case window.server.Has(version.EvictionStopsOnEmptySample) && policy.Order != config.OrderRandom && minEvictable > 0 &&
		(!isScarce || removed < interval.First(evictable)):
		result.cause = causeEmptySample
	case policy.Volatile && isScarce && interval.Last(metrics.Keys.In(scope)) > interval.Last(evictable):
		result.cause = causeNoVolatileKeys
	}
	return result
}

func describeRejectedWrites(window *analysisWindow) (*message.Message, *scenario.Variant) {
	latest, timeRange := findLatestRejections(window)
	values := []any{formatCount(timeRange.Delta(metrics.RejectedWrites)), formatTimeRange(timeRange), latest.policy}
	switch latest.cause {
	case causeNoEviction:
		return message.New("advice.noeviction", "maxmemory was reached under {2}, so {0} {0|write was|writes were} rejected with OOM in {1}.",
			values...), newPolicyFix("allkeys-lru")
	case causeNoVolatileKeys:
		return message.New("advice.nothingToEvict", "{2} evicts only keys with a TTL and ran out of them, so {0} {0|write was|writes were} rejected with OOM in {1}.",
			values...), newPolicyFix("allkeys-lru")
	case causeOverhead:
		return message.New("advice.tooSmall", "The server exceeded maxmemory even without its keys, so {0} {0|write was|writes were} rejected with OOM in {1}.",
			values[:2]...), newMaxMemoryFix(2 * timeRange.Peak(metrics.UsedMemory) / float64(max(window.shardCount, 1)))
	case causeEmptySample:
		return message.New("advice.emptySample", "An eviction sample found only empty buckets, so {0} {0|write was|writes were} rejected with OOM in {1}, although evictable keys remained.",
			values[:2]...), newSampleSizeFix(window)
	default:
		return message.New("advice.rejected", "used_memory stayed above maxmemory, so {0} {0|write was|writes were} rejected with OOM in {1}.", values[:2]...), nil
	}
}

// newSampleSizeFix returns nil if maxmemory-samples is already 10 or more.
func newSampleSizeFix(window *analysisWindow) *scenario.Variant {
	if window.config.MaxMemorySamples >= 10 {
		return nil
	}
	return newSettingFix("maxmemory-samples", "10")
}
