package sizing

import (
	"slices"
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// exactLRUPolicy is a pseudo-policy: true LRU over all keys, with Redis's memory accounting and active expire cycle.
const exactLRUPolicy = "exact LRU"

// Trial specifies one run. A field with the zero value keeps the scenario's value.
type Trial struct {
	// MaxMemory applies only if Policy is set; 0 means no limit.
	Policy    string `json:"policy,omitzero"`
	MaxMemory int64  `json:"maxmemory,omitzero"`
	Hz        int64  `json:"hz,omitzero"`
	Effort    int64  `json:"effort,omitzero"`
	// TTLFactor multiplies every TTL.
	TTLFactor float64 `json:"ttlFactor,omitzero"`
	// SeedOffset is added to the seed.
	SeedOffset int `json:"repeat,omitzero"`
}

// settings returns the settings that the trial overrides, by their redis.conf names.
func (t Trial) settings() scenario.Config {
	settings := scenario.Config{}
	if t.Policy != "" {
		settings["maxmemory"], settings["maxmemory-policy"] = scenario.Bytes(t.MaxMemory).String(), t.Policy
	}
	if t.Policy == exactLRUPolicy {
		settings["maxmemory-policy"] = "allkeys-lru"
	}
	if t.Hz != 0 {
		settings["hz"] = strconv.FormatInt(t.Hz, 10)
	}
	if t.Effort != 0 {
		settings["active-expire-effort"] = strconv.FormatInt(t.Effort, 10)
	}
	return settings
}

// scaleTTL multiplies ttl by TTLFactor, and truncates it to whole milliseconds.
func (t Trial) scaleTTL(ttl scenario.Duration) scenario.Duration {
	if t.TTLFactor == 0 || ttl == 0 {
		return ttl
	}
	return max(scenario.Duration(float64(ttl)*t.TTLFactor)/1e6, 1) * 1e6
}

func (t Trial) scaleWorkloadTTLs(w scenario.Workload) scenario.Workload {
	w.TTL, w.TTLs = t.scaleTTL(w.TTL), slices.Clone(w.TTLs)
	for i := range w.TTLs {
		w.TTLs[i].TTL = t.scaleTTL(w.TTLs[i].TTL)
	}
	return w
}

// This many samples give a stable mean at negligible cost.
const samplesPerTrial = 400

// buildScenario returns the scenario for t.
func (search *Search) buildScenario(t Trial) scenario.Scenario {
	s := overrideSettings(search.scenario, t.settings(), t.listVariedPaths())
	s.Seed += uint64(t.SeedOffset)
	s.ExactLRU = t.Policy == exactLRUPolicy
	if search.trace != nil {
		return s
	}
	s.Events, s.Workloads = t.scaleEventTTLs(s), slices.Clone(s.Workloads)
	for i, w := range s.Workloads {
		s.Workloads[i] = t.scaleWorkloadTTLs(w)
	}
	// Scale the duration too; otherwise longer TTLs would have fewer dead keys only because fewer keys have expired.
	s.Duration = max(s.Duration, t.scaleTTL(s.Duration))
	// An odd number of milliseconds avoids aliasing with the serverCron period.
	s.Interval = (s.Duration/samplesPerTrial/1e6 | 1) * 1e6
	return s
}

// Result has the metrics of one trial, measured after the warm-up.
type Result struct {
	Trial Trial `json:"trial"`
	// EndedEarly is set if the run was overloaded or had too many keys.
	EndedEarly bool `json:"cutShort,omitzero"`
	// SamplingFactor is N if 1 key in N was simulated. CPU and stalls are measured only if it is 1.
	SamplingFactor int     `json:"sample"`
	Reads          float64 `json:"reads"`
	HitRate        float64 `json:"hitRate"`
	// Drift is the hit rate of the second half minus that of the first half.
	Drift          float64 `json:"drift"`
	MissesExpired  float64 `json:"missesExpired"`
	Expired        float64 `json:"expiredKeys"`
	Evicted        float64 `json:"evictedKeys"`
	RejectedWrites float64 `json:"rejectedWrites"`
	// DeadRatio is the mean ratio of key memory that dead keys use, or -1 if it was not measured.
	DeadRatio     float64 `json:"deadShare"`
	PeakDeadRatio float64 `json:"peakDeadShare"`
	// PeakMemory is the highest used_memory of any one node, warm-up included.
	PeakMemory float64 `json:"peakMemory"`
	PeakKeys   float64 `json:"peakKeys"`
	// The ratios of one core that the active expire cycle and eviction use.
	ExpireCycleCPU float64 `json:"sweepCpu"`
	EvictionCPU    float64 `json:"evictionCpu"`
	// MaxStallSeconds is the longest time for which the server blocked clients.
	MaxStallSeconds float64 `json:"stall"`
}

func divideOrZero(numerator, denominator float64) float64 {
	if denominator == 0 {
		return 0
	}
	return numerator / denominator
}

// Measure returns the result of t from its finished run.
func (search *Search) Measure(t Trial, run *sim.Run) Result {
	series, firstRow := run.Series(), 0
	for end := series.Last(metrics.Time); firstRow < series.Len()-2 && series.At(metrics.Time, firstRow) < search.warmUpRatio*end; {
		firstRow++
	}
	counters, gauges := getCounterWindow(series, firstRow), series.Since(firstRow)
	secondHalf := getCounterWindow(series, (firstRow+series.Len())/2)
	hits, reads := counters.Delta(metrics.KeyspaceHits), counters.Delta(metrics.Reads)
	lateHits, lateReads := secondHalf.Delta(metrics.KeyspaceHits), secondHalf.Delta(metrics.Reads)
	r := Result{
		Trial: t, SamplingFactor: max(run.Scenario().SamplingFactor, 1), EndedEarly: run.Stop() != sim.Finished,
		Reads: reads, HitRate: metrics.ZeroIfUndefined(counters.Delta(metrics.HitRate)),
		Drift:         divideOrZero(lateHits, lateReads) - divideOrZero(hits-lateHits, reads-lateReads),
		MissesExpired: counters.Delta(metrics.MissesExpired), Expired: counters.Delta(metrics.ExpiredKeys),
		Evicted: counters.Delta(metrics.EvictedKeys), RejectedWrites: counters.Delta(metrics.RejectedWrites),
		PeakMemory: search.findPeakMemory(series), PeakKeys: series.Since(0).Peak(metrics.Keys), DeadRatio: -1,
	}
	if series.Has(metrics.DeadByteRatio) {
		r.DeadRatio, r.PeakDeadRatio = metrics.ZeroIfUndefined(gauges.Sum(metrics.DeadByteRatio)), metrics.ZeroIfUndefined(gauges.Peak(metrics.DeadByteRatio))
	}
	// Key sampling omits these metrics. Callers check SamplingFactor before they display them.
	if series.Has(metrics.ExpireCycleCPU) && series.Has(metrics.EvictionCPU) && series.Has(metrics.MaxStall) {
		coreMilliseconds := counters.Delta(metrics.Time) * float64(max(search.scenario.Shards, 1))
		r.ExpireCycleCPU = divideOrZero(counters.Delta(metrics.ExpireCycleCPU), coreMilliseconds)
		r.EvictionCPU = divideOrZero(counters.Delta(metrics.EvictionCPU), coreMilliseconds)
		r.MaxStallSeconds = gauges.Peak(metrics.MaxStall) / 1e6
	}
	return r
}

// getCounterWindow returns the window from row to the end of the series.
// From row 0 it starts at zero, because that row may include requests at time zero.
func getCounterWindow(series *metrics.Series, row int) metrics.Window {
	if row == 0 {
		return series.Since(0)
	}
	return series.Window(row, series.Len()-1)
}

// findPeakMemory returns the highest used_memory of any node, because maxmemory applies per node.
func (search *Search) findPeakMemory(series *metrics.Series) (peak float64) {
	if search.scenario.Shards <= 1 {
		return series.Since(0).Peak(metrics.UsedMemory)
	}
	for _, scope := range series.Scopes() {
		if _, ok := scope.Shard(); ok {
			peak = max(peak, series.Since(0).Peak(metrics.UsedMemory.In(scope)))
		}
	}
	return peak
}
