package findings

import (
	"reflect"
	"strings"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func newPolicyFix(name string) *scenario.Variant {
	fix := newSettingFix("maxmemory-policy", name)
	fix.Name = name
	return fix
}

// The rule requires keys that were written before the switch, and reads that miss on evicted keys after it.
func scoreSwitchToLFU(window *analysisWindow) float64 {
	if !window.containsEvent(window.switchToLFUEvent) || window.config.Policy.Order != config.OrderLFU {
		return 0
	}
	sinceSwitch := window.series.Window(window.series.RowAt(window.findEventTime(window.switchToLFUEvent)), window.To)
	return strengthIf(sinceSwitch.First(metrics.Keys) >= minKeyCount && window.countEvictions(sinceSwitch) > 0 && sinceSwitch.Delta(metrics.MissesEvicted) > 0, 1)
}

func describeSwitchToLFU(window *analysisWindow) (*message.Message, *scenario.Variant) {
	return message.New("advice.switchToLFU", "After the switch to LFU, old LRU timestamps are read as counters, so eviction cannot identify the popular keys until their counters are rebuilt."),
		&scenario.Variant{Name: window.config.Policy.Name, Config: scenario.Config{"maxmemory-policy": window.config.Policy.Name}}
}

// Under a volatile policy, a falling number of keys with a TTL at a constant maxmemory means that non-evictable data is growing.
func scoreNonVolatileGrowth(window *analysisWindow) float64 {
	const threshold = 0.1
	if !window.config.Policy.Volatile || !window.isEvicting() {
		return 0
	}
	newKeysWithoutTTL := window.Delta(metrics.Keys) - window.Delta(metrics.Expires)
	isGrowing := newKeysWithoutTTL > minKeyCount ||
		window.hasActiveWorkload(func(w scenario.Workload) bool {
			return insertsKeysWithoutTTL(w) && newKeysWithoutTTL > 0 || w.Index != ""
		})
	// The evictions down to a lower limit can extend into the second interval after the change.
	peakExpires := window.series.Window(min(findLastLimitChange(window)+1, window.To), window.To).Peak(metrics.Expires)
	return strengthIf(isGrowing, divideOrZero(peakExpires-window.Last(metrics.Expires), peakExpires)/threshold)
}

// findLastLimitChange returns the first row since which maxmemory has had its current value, or -1 if it has never changed.
func findLastLimitChange(window *analysisWindow) int {
	limit, _ := window.series.Bind(metrics.MaxMemory)
	for row := window.To; row > 0; row-- {
		if limit.Delta(window.series.Row(row-1), window.series.Row(row)) != 0 {
			return row
		}
	}
	return -1
}

func describeNonVolatileGrowth(window *analysisWindow) (*message.Message, *scenario.Variant) {
	fix := newWorkloadFix(window, noIndexFixLabel.Text, "index", "null", func(w scenario.Workload) bool { return w.Index != "" })
	if fix == nil {
		fix = newPolicyFix("allkeys-lru")
	}
	return message.New("advice.squeeze", "Data without a TTL is displacing the cache: {0} evicts only keys with a TTL, and only {1} {1|remains|remain}.",
		window.config.Policy.Name, formatCount(window.Last(metrics.Expires))), fix
}

// findOverEvictedDatabase returns a database whose eviction ratio is over 3 times the server's because it has
// fewer keys than another database that also has evictions. keyChange is the change in its key count.
func findOverEvictedDatabase(window *analysisWindow) (db int, keyChange float64, found bool) {
	type totals struct{ keys, keyChange, evicted float64 }
	totalsByDB := map[int]totals{}
	for _, w := range window.workloads {
		t, scope := totalsByDB[w.DB], metrics.WorkloadScope(w.Name)
		totalsByDB[w.DB] = totals{t.keys + window.Last(metrics.Keys.In(scope)), t.keyChange + window.Delta(metrics.Keys.In(scope)), t.evicted + window.Delta(metrics.EvictedKeys.In(scope))}
	}
	overallRatio := divideOrZero(window.Delta(metrics.EvictedKeys), window.First(metrics.Keys)+window.Delta(metrics.NewKeys))
	for _, w := range window.workloads {
		t := totalsByDB[w.DB]
		for _, other := range totalsByDB {
			if other.evicted > 0 && other.keys > t.keys && divideOrZero(t.evicted, t.evicted+t.keys) > 3*overallRatio {
				return w.DB, t.keyChange, true
			}
		}
	}
	return 0, 0, false
}

func scoreSmallDatabase(window *analysisWindow) float64 {
	if window.config.Policy.Order != config.OrderRandom || !window.isEvicting() {
		return 0
	}
	_, _, found := findOverEvictedDatabase(window)
	return strengthIf(found, 1)
}

func describeSmallDatabase(window *analysisWindow) (*message.Message, *scenario.Variant) {
	db, keyChange, _ := findOverEvictedDatabase(window)
	policy := window.config.Policy.Name
	fix := newPolicyFix(strings.Replace(policy, "random", "lru", 1))
	if keyChange >= 0 {
		return message.New("advice.smallDatabaseChurn", "{0} evicts from each database in turn, regardless of size, so the keys of small database {1} are evicted much sooner than the others.", policy, db), fix
	}
	return message.New("advice.smallDatabase", "{0} evicts from each database in turn, regardless of size, so small database {1} is being emptied.", policy, db), fix
}

func isOneTimeScan(w scenario.Workload) bool { return w.Pattern == scenario.Scan && !w.Repeat }

// computeScannedKeyRatio returns the ratio of resident keys that belong to active, non-repeating scan workloads.
func computeScannedKeyRatio(window *analysisWindow) float64 {
	var keys float64
	for _, w := range window.workloads {
		if scope := metrics.WorkloadScope(w.Name); isOneTimeScan(w) && window.Delta(metrics.Requests.In(scope)) > 0 {
			keys += window.Last(metrics.Keys.In(scope))
		}
	}
	return divideOrZero(keys, window.Last(metrics.Keys))
}

func scoreScanPollution(window *analysisWindow) float64 {
	const threshold = 0.15
	evictsReusedKeys := window.hasWorkload(func(w scenario.Workload) bool {
		scope := metrics.WorkloadScope(w.Name)
		return !isOneTimeScan(w) && window.Delta(metrics.EvictedKeys.In(scope)) > 0 && window.Delta(metrics.MissesEvicted.In(scope)) > 0
	})
	return strengthIf(window.isEvicting() && window.config.Policy.Order == config.OrderLRU && evictsReusedKeys, computeScannedKeyRatio(window)/threshold)
}

func describeScanPollution(window *analysisWindow) (*message.Message, *scenario.Variant) {
	return message.New("advice.oneOffScan", "A one-time scan is evicting keys that are still in use: keys read only once are {0} of the cache, because LRU ranks by recency alone.",
		formatPercent(computeScannedKeyRatio(window))), newPolicyFix(strings.Replace(window.config.Policy.Name, "lru", "lfu", 1))
}

// findShiftBaseline returns a workload whose popularity has shifted, and a window just before its first shift.
// found is false if there is none, or if the settings or workloads have changed since, which is an alternative cause.
func findShiftBaseline(window *analysisWindow) (scope metrics.Scope, baseline metrics.Window, found bool) {
	for _, w := range window.workloads {
		if w.Shift != nil && time.Duration(w.Shift.Every) < window.series.Time(window.To) {
			row := window.series.RowAt(time.Duration(w.Shift.Every))
			baseline = window.series.Window(row*3/4, row)
			earlier := window.getState(baseline.From)
			isUnchanged := reflect.DeepEqual(earlier.config, window.config) && reflect.DeepEqual(earlier.workloads, window.workloads) &&
				!window.hasActiveWorkload(func(other scenario.Workload) bool {
					return baseline.Delta(metrics.Requests.In(metrics.WorkloadScope(other.Name))) == 0
				})
			return metrics.WorkloadScope(w.Name), baseline, isUnchanged
		}
	}
	return "", metrics.Window{}, false
}

func scoreStaleLFUCounters(window *analysisWindow) float64 {
	const increaseThreshold = 0.125
	if window.config.Policy.Order != config.OrderLFU || !window.isEvicting() {
		return 0
	}
	scope, baseline, found := findShiftBaseline(window)
	if !found {
		return 0
	}
	// If LFU retains the old keys, it evicts the newly popular ones.
	evictedMissRatio := metrics.Ratio(metrics.MissesEvicted, metrics.Reads).In(scope)
	increase := divideOrZero(computeReadRatio(window.Window, metrics.KeyspaceMisses), computeReadRatio(baseline, metrics.KeyspaceMisses)) - 1
	return strengthIf(window.Delta(evictedMissRatio) > baseline.Delta(evictedMissRatio), increase/increaseThreshold)
}

// The fix is not LRU: it recovers sooner after a shift, but its lower hit rate between shifts cancels the gain.
func describeStaleLFUCounters(window *analysisWindow) (*message.Message, *scenario.Variant) {
	_, baseline, _ := findShiftBaseline(window)
	return message.New("advice.oldFavourites", "Key popularity has shifted, but LFU retains the previously popular keys: the hit rate is {0} in {2}, down from {1} in {3}.",
		formatHitRate(window.Window), formatHitRate(baseline), formatTimeRange(window.Window), formatTimeRange(baseline)), newMaxMemoryFix(2 * window.nodeMaxMemory())
}
