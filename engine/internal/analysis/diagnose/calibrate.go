package diagnose

import (
	"maps"
	"math"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// Three key lifetimes reach the steady state, regardless of errors in the preloaded keys.
const lifetimesPerRun = 3

// calibrationStage configures a search on one scaled-down copy of the server.
type calibrationStage struct {
	// The copy has at least minKeys keys and at most maxInflow new keys per second.
	minKeys, maxInflow float64
	// maxRequests limits the requests of one round.
	maxRequests float64
	maxRounds   int
	// tolerance is the maximum relative error at which the search stops.
	tolerance float64
}

// The coarse stage converges cheaply, but its dict load and active expire cycle differ slightly from the
// server's, which changes the ratio of expirations to evictions. The fine stage corrects that on a larger
// copy, which is full size for a server of about 100,000 keys.
var (
	coarseStage = calibrationStage{minKeys: 8000, maxInflow: 1000, maxRequests: 1e6, maxRounds: 16, tolerance: 0.02}
	fineStage   = calibrationStage{minKeys: 120_000, maxInflow: 30_000, maxRequests: 6e6, maxRounds: 10, tolerance: 0.04}
)

// calibration adjusts trafficParameters until the simulation reproduces the steady state.
type calibration struct {
	steadyState
	// The user's corrections are not adjusted.
	isValueSizeFixed, isTTLFixed bool
	ttlSearch                    ttlSearch
}

// runSeconds returns the duration of the starting scenario.
func (t steadyState) runSeconds() float64 {
	if t.inflow() == 0 {
		return 600
	}
	return min(max(lifetimesPerRun*t.meanLifetime(), 60), 86400)
}

func (t steadyState) buildScenario(traffic trafficParameters, seconds float64) scenario.Scenario {
	return scenario.Scenario{
		Version: scenario.FormatVersion, Server: t.server.Name, Seed: 1, Duration: roundDuration(seconds),
		BaselineMemory: scenario.Bytes(t.baseline), Config: maps.Clone(t.settings), Workloads: t.buildWorkloads(traffic),
	}
}

// scaleDown divides the key count by a power of two, which preserves the dict load factor. The dead key
// ratio depends on expirations per serverCron call, not on the key count, so scaleDown first shortens key
// lifetimes, and then reduces hz in proportion to the rates.
func (t steadyState) scaleDown(minKeys, maxInflow float64) (scaled steadyState, keyDivisor, rateDivisor float64) {
	const (
		minInflow   = 4
		minLifetime = 20 // seconds; the LRU clock has a resolution of 1 s
		maxKeys     = 200_000
	)
	keyDivisor, rateDivisor = 1, 1
	if t.turnoverKeys() > 3*minKeys || t.inflow() > 10*maxInflow {
		rateDivisor = max(t.inflow()/maxInflow, 1)
	}
	hz := max(math.Round(t.hz/rateDivisor), min(t.hz, 2))
	if rateDivisor < t.hz/2 {
		rateDivisor = t.hz / hz
	}
	if t.inflow() > 0 && t.inflow() < minInflow {
		rateDivisor = t.inflow() / minInflow
	}
	for t.turnoverKeys()/keyDivisor >= 2*max(minKeys, min(t.turnoverKeys(), minLifetime*t.inflow())/rateDivisor) || t.keys/keyDivisor > maxKeys {
		keyDivisor *= 2
	}
	scaled = t
	scaled.keys, scaled.expires = math.Ceil(t.keys/keyDivisor), math.Ceil(t.expires/keyDivisor)
	scaled.memory = t.baseline + scaled.keys*t.bytesPerKey()
	scaled.hits, scaled.misses, scaled.expirations, scaled.evictions = t.hits/rateDivisor, t.misses/rateDivisor, t.expirations/rateDivisor, t.evictions/rateDivisor
	scaled.growth = 0
	scaled.settings = maps.Clone(t.settings)
	scaled.settings["maxmemory"], scaled.settings["hz"] = "0", formatDecimal(hz)
	if t.evictions > 0 {
		scaled.settings["maxmemory"] = formatDecimal(math.Round(scaled.memory))
	} else if t.maxMemory > t.memory {
		scaled.settings["maxmemory"] = formatDecimal(math.Round(scaled.memory + (t.maxMemory-t.memory)/keyDivisor))
	}
	return scaled, keyDivisor, rateDivisor
}

// computeScaledHitsPerSecond returns the hits per second at which the copy's keys are as popular as the server
// keys that they represent. The copy lacks most of the hottest keys, so at the full rate its colder keys
// would be read too often, which would change how they are removed.
func (t steadyState) computeScaledHitsPerSecond(traffic trafficParameters, keyDivisor float64) float64 {
	if keyDivisor == 1 || t.inflow() == 0 || t.computeRefillRate(traffic) == 0 {
		return t.hits
	}
	m := t.buildCacheModel(traffic)
	keyCount := m.solveKeyCount(t.computeRefillRate(traffic) * traffic.missFactor)
	computeTopRankRate := func(keyCount float64) float64 { return m.computeBands(math.Ceil(keyCount))[0].rate }
	reads := m.reads * detmath.Pow(keyDivisor, 1-traffic.zipf) * computeTopRankRate(keyCount) / computeTopRankRate(keyCount/keyDivisor)
	return max(reads-t.computeRefillRate(traffic), t.computeRefillRate(traffic)/50)
}

// calibrate returns the best parameters found, and the steady state that they produce.
func (c calibration) calibrate(traffic trafficParameters) (best trafficParameters, simulated steadyState, keyDivisor float64, err error) {
	c.ttlSearch = newTTLSearch(traffic.ttl, c.expires/max(c.turnoverKeys(), 1), c.isTTLFixed)
	best, simulated, keyDivisor, err = c.runStage(traffic, coarseStage)
	if isAtLimit := c.evictions > 0 || c.maxMemory > 0 && c.memory > c.maxMemory*(1-maxHeadroom); err != nil || !isAtLimit || c.expirations <= c.inflow()/1000 {
		return best, simulated, keyDivisor, err
	}
	c.ttlSearch.resumeAt(best.ttl, best.shortRatio)
	return c.runStage(best, fineStage)
}

func (c calibration) runStage(traffic trafficParameters, stage calibrationStage) (best trafficParameters, simulated steadyState, keyDivisor float64, err error) {
	original := c.steadyState
	scaled, keyDivisor, rateDivisor := original.scaleDown(stage.minKeys, stage.maxInflow)
	seconds := 1.0
	if scaled.inflow() > 0 {
		maxSeconds := max(stage.maxRequests/(scaled.hits+2*scaled.inflow()), lifetimesPerRun*scaled.meanLifetime())
		seconds = min(scaled.meanLifetime()*max(original.runSeconds()/original.meanLifetime(), 1), maxSeconds)
	}
	scaled.misses = min(scaled.misses, scaled.inflow()) // misses without a refill do not affect the keyspace
	unrefilled := original.misses - scaled.misses*rateDivisor
	c.steadyState = scaled
	minError := math.Inf(1)
	for round := 0; round < stage.maxRounds && minError > stage.tolerance; round++ {
		scaled.hits = min(original.computeScaledHitsPerSecond(traffic, keyDivisor)/rateDivisor, stage.maxRequests/seconds)
		actual, err := measureScenario(scaled.buildScenario(traffic, seconds))
		if err != nil {
			return traffic, simulated, 0, err
		}
		// The initial dead key ratio must also match the run's steady-state ratio.
		if e := max(c.computeMaxError(actual), math.Abs(actual.deadKeys/max(c.turnoverKeys(), 1)-traffic.deadRatio)); e < minError || round == 0 {
			best, simulated, minError = traffic, actual, e
		}
		traffic = c.adjustParameters(traffic, actual)
	}
	simulated.memory = original.baseline + (simulated.memory-original.baseline)*original.keys/max(scaled.keys, 1)
	simulated.keys *= original.keys / max(scaled.keys, 1)
	simulated.expirations, simulated.evictions = simulated.expirations*rateDivisor, simulated.evictions*rateDivisor
	simulated.misses = simulated.misses*rateDivisor + unrefilled
	simulated.hits = max(original.hits+original.misses-simulated.misses, 0)
	return best, simulated, keyDivisor, nil
}

// measureScenario returns a run's mean keys and memory, and its rates.
func measureScenario(s scenario.Scenario) (steadyState, error) {
	s.Interval = max(s.Duration/50/1e6, 1) * 1e6
	run, err := sim.New(s)
	if err != nil {
		return steadyState{}, err
	}
	run.AdvanceTo(time.Duration(s.Duration))
	series := run.Series()
	window := series.Window(0, series.Len()-1) // excludes the first sample, which precedes a bulk load
	seconds := max(run.Now().Seconds(), 1e-3)
	return steadyState{
		keys: window.Mean(metrics.Keys), deadKeys: window.Mean(metrics.DeadKeys), memory: window.Mean(metrics.UsedMemory), baseline: float64(s.BaselineMemory), misses: series.Last(metrics.KeyspaceMisses) / seconds,
		expirations: series.Last(metrics.ExpiredKeys) / seconds, evictions: series.Last(metrics.EvictedKeys) / seconds,
	}, nil
}

func (c calibration) computeMaxError(actual steadyState) float64 {
	computeError := func(actual, expected, minDivisor float64) float64 {
		return math.Abs(actual-expected) / max(expected, minDivisor, 1e-9)
	}
	minRate := c.inflow() / 100
	return max(computeError(actual.keys, c.keys, 1), computeError(actual.memory, c.memory, 1),
		computeError(actual.expirations, c.expirations, minRate), computeError(actual.evictions, c.evictions, minRate))
}

// computeClampedRatio limits actual / expected to [0.25, 4], so that one noisy round cannot cause a large step.
func computeClampedRatio(actual, expected float64) float64 {
	return min(max(actual/max(expected, 1e-9), 0.25), 4)
}

func (c *calibration) adjustParameters(traffic trafficParameters, actual steadyState) trafficParameters {
	if !c.isValueSizeFixed {
		traffic.valueSize = min(max(traffic.valueSize+c.bytesPerKey()-actual.bytesPerKey(), 1), maxValueSize)
	}
	if c.inflow() == 0 {
		return traffic
	}
	if c.expirations > 0 {
		traffic.deadRatio = min(actual.deadKeys/max(c.turnoverKeys(), 1), maxDeadRatio)
	}
	if refills := c.computeRefillRate(traffic); refills > 0 {
		traffic.missFactor /= math.Sqrt(computeClampedRatio(refills+actual.inflow()-c.inflow(), refills)) // a full step can overshoot
	}
	if c.evictions == 0 {
		if actual.evictions > 0 {
			traffic.headroom = min(traffic.headroom+headroomStep, maxHeadroom)
		}
		return c.extendMeanTTL(traffic, (c.keys-actual.keys)/c.turnoverKeys()-traffic.headroom)
	}
	if c.expires == 0 || c.expirations == 0 && actual.expirations == 0 { // without expirations, only avg_ttl determines the TTL
		return traffic
	}
	// If TTLs are too short to fill memory, the expiration ratio is treated as greater than 1. A cache that
	// evicts in bursts is also below maxmemory on average, so the term falls to 0 as evictions reach the
	// server's rate.
	unfilledRatio := max(c.memory-actual.memory, 0) / (c.turnoverKeys() * max(c.bytesPerKey(), 1)) * max(1-actual.evictions/c.evictions, 0)
	traffic.ttl, traffic.shortRatio = c.ttlSearch.advance(actual.expirations/max(actual.inflow(), 1e-9)+unfilledRatio, c.expirations/c.inflow())
	return traffic
}

// extendMeanTTL increases the mean TTL by the given number of mean key lifetimes.
func (c calibration) extendMeanTTL(traffic trafficParameters, lifetimes float64) trafficParameters {
	switch {
	case !c.isTTLFixed:
		traffic.ttl = max(traffic.ttl+lifetimes/(1-traffic.shortRatio), traffic.ttl/4)
	case traffic.ttl > shortTTL:
		traffic.shortRatio = min(max(traffic.shortRatio-lifetimes/(traffic.ttl-shortTTL), 0), maxShortRatio)
	}
	return traffic
}
