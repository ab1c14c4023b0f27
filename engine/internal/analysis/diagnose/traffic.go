package diagnose

import (
	"math"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/alloc"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// trafficParameters has the traffic properties that INFO does not report. They are independent of scale, so
// values calibrated on a scaled-down copy apply to the full server.
type trafficParameters struct {
	keySize, valueSize, zipf float64
	// ttl is in multiples of the mean key lifetime.
	ttl, jitter float64
	// shortRatio of the new keys have shortTTL instead of ttl. This matches the server's expiration rate while
	// most resident keys match avg_ttl.
	shortRatio float64
	// deadRatio of the turnover keys are dead at time zero. If all were live, the run's own dead keys would
	// raise the key count above the server's.
	deadRatio float64
	// headroom is the ratio of turnover keys that is omitted. The key count fluctuates as a run converges,
	// which must not cause evictions on a server just below maxmemory.
	headroom float64
	// missFactor is the number of misses in cacheModel per expected miss in the simulation.
	missFactor float64
}

const (
	shortTTL      = 0.2 // in mean key lifetimes; short enough to expire before eviction
	maxShortRatio = 0.8
	maxDeadRatio  = 0.9
	headroomStep  = 0.01
	maxHeadroom   = 0.08
)

// computeRefillRate returns the keys per second that are written after a miss and may be read again.
func (t steadyState) computeRefillRate(traffic trafficParameters) float64 {
	longLivedInflow := t.inflow() * (1 - traffic.shortRatio)
	if t.hits < t.misses/100 || t.hits == 0 {
		return 0
	}
	return max(min(t.misses, longLivedInflow), longLivedInflow/100) // hits require a nonzero refill rate
}

func (t steadyState) buildCacheModel(traffic trafficParameters) cacheModel {
	m := cacheModel{reads: t.hits + t.computeRefillRate(traffic), zipf: traffic.zipf, ttl: traffic.ttl * t.meanLifetime()}
	m.writes = t.inflow()*(1-traffic.shortRatio) - t.computeRefillRate(traffic)
	if t.evictions > 0 {
		m.capacity = t.turnoverKeys() * (1 - traffic.shortRatio*shortTTL)
		m.noTTLRatio = min((t.turnoverKeys()-t.expires)/m.capacity, 1)
	}
	return m
}

// buildWorkloads returns workloads that preload the server's keys and generate its traffic.
func (t steadyState) buildWorkloads(traffic trafficParameters) []scenario.Workload {
	var workloads []scenario.Workload
	addWorkload := func(w scenario.Workload) {
		w.KeySize, w.Rate = scenario.Bytes(traffic.keySize), units.RoundSignificant(w.Rate, 4)
		w.ValueSize, w.Sizes = selectValueSizes(traffic.valueSize)
		workloads = append(workloads, w)
	}
	misses := t.misses
	if t.inflow() == 0 && t.keys > 0 {
		addWorkload(scenario.Workload{Name: "data", Pattern: scenario.ReadThrough, Rate: t.hits, Keys: int64(t.keys), Zipf: traffic.zipf, Preload: int64(t.keys)})
	} else if noTTLKeys := int64(t.keys - t.turnoverKeys()); noTTLKeys > 0 {
		addWorkload(scenario.Workload{Name: "permanent", Pattern: scenario.Bulk, Keys: noTTLKeys})
	}
	if t.inflow() > 0 {
		for _, w := range t.buildTurnoverWorkloads(traffic) {
			addWorkload(w)
		}
		misses -= t.computeRefillRate(traffic)
	}
	if t.growth > 0 {
		addWorkload(scenario.Workload{Name: "no-ttl", Pattern: scenario.Insert, Rate: t.growth})
	}
	if misses > t.misses/1000 && misses > 0 {
		workloads = append(workloads, scenario.Workload{Name: "absent", Pattern: scenario.Mix, Rate: units.RoundSignificant(misses, 4), Keys: 1000})
	}
	return workloads
}

// buildTurnoverWorkloads returns the workloads whose keys expire or are evicted.
func (t steadyState) buildTurnoverWorkloads(traffic trafficParameters) []scenario.Workload {
	m, refills := t.buildCacheModel(traffic), t.computeRefillRate(traffic)
	short := math.Round(t.turnoverKeys() * traffic.shortRatio * shortTTL)
	dead := math.Round(t.turnoverKeys() * traffic.deadRatio)
	unread := max(math.Round(t.turnoverKeys()*(1-traffic.headroom))-short-dead, 0)
	var workloads []scenario.Workload
	addWorkload := func(w scenario.Workload) {
		if noTTL := scenario.Ratio(math.Round(1000*m.noTTLRatio) / 1000); noTTL == 0 {
			w.TTL = roundDuration(m.ttl)
		} else if noTTL < 1 {
			w.TTLs = []scenario.TTLTier{{TTL: roundDuration(m.ttl), Ratio: scenario.Ratio(units.RoundSignificant(float64(1-noTTL), 3))}, {Ratio: noTTL}}
		}
		if m.noTTLRatio < 1 {
			w.TTLJitter = scenario.Ratio(traffic.jitter)
		}
		workloads = append(workloads, w)
	}
	if refills > 0 {
		keyCount := units.RoundSignificant(m.solveKeyCount(refills*traffic.missFactor), 4)
		_, unreadResident := m.estimateMisses(keyCount)
		read := max(min(unread-math.Round(unreadResident), keyCount), 0)
		unread -= read
		addWorkload(scenario.Workload{Name: "cache", Pattern: scenario.ReadThrough, Rate: m.reads, Keys: int64(min(keyCount, maxWorkloadKeys)), Zipf: traffic.zipf, Preload: int64(read)})
	}
	if m.writes > t.inflow()/1000 {
		addWorkload(scenario.Workload{Name: "writes", Pattern: scenario.Insert, Rate: m.writes, Preload: int64(unread)})
	}
	if traffic.shortRatio > 0 {
		workloads = append(workloads, scenario.Workload{Name: "short-lived", Pattern: scenario.Insert,
			Rate: traffic.shortRatio * t.inflow(), TTL: roundDuration(shortTTL * t.meanLifetime()), Preload: int64(short)})
	}
	if dead > 0 {
		workloads = append(workloads, scenario.Workload{Name: "already-dead", Pattern: scenario.Bulk, Keys: int64(dead), TTL: roundDuration(0.001)})
	}
	return workloads
}

// selectValueSizes returns value sizes whose mean allocated size matches mean. Allocator size classes are
// up to 25% apart, so a mean between two classes requires a mix of both.
func selectValueSizes(mean float64) (scenario.Bytes, []scenario.SizeTier) {
	const quantum = alloc.Quantum(16)
	n := int64(math.Round(mean))
	header := alloc.StringSize(n) - n
	class := quantum.Round(n + header)
	high := class - header
	low := class - 1
	for low > 0 && quantum.Round(low) == class { // the class below is at most 20% smaller
		low -= max(class/64, 1)
	}
	low = quantum.Round(low) - header
	highRatio := math.Round(100*(mean-float64(low))/float64(high-low)) / 100
	switch {
	case low < 1 || low >= high:
		return scenario.Bytes(max(n, 1)), nil
	case highRatio >= 1:
		return scenario.Bytes(high), nil
	case highRatio <= 0:
		return scenario.Bytes(low), nil
	}
	return 0, []scenario.SizeTier{
		{Size: scenario.Bytes(low), Ratio: scenario.Ratio(units.RoundSignificant(1-highRatio, 2))},
		{Size: scenario.Bytes(high), Ratio: scenario.Ratio(highRatio)},
	}
}
