package sim

import (
	"cmp"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/metrics"
)

// A run of unknown length is sampled every initialOpenInterval for the first minute, then every second.
// Whenever it exceeds maxOpenRows, which takes over a day, the interval doubles.
const (
	initialOpenInterval = 100 * time.Millisecond
	maxOpenRows         = 100_000
)

// A run is overloaded when its queue delay exceeds overloadQueueDelay and has grown for overloadSamples consecutive samples.
const (
	overloadQueueDelay = 5 * time.Second
	overloadSamples    = 3
)

// sampler records a row of metrics at each interval.
type sampler struct {
	series             metrics.Series
	scopes             []scopeSampler
	interval, nextTime time.Duration
	downsamples        bool
	// replayedRequests counts a trace's requests. Unlike the command count, it excludes refills.
	replayedRequests int64
	// keySampler is set in a replay with key sampling.
	keySampler *keySampler

	// isStale means that a command has run since the previous sample.
	isStale bool

	// The state at the previous sample.
	lastTime           time.Duration
	hits, misses       int64
	queueDelay         time.Duration
	growingSampleCount int

	// Reused between samples, so that sampling does not allocate.
	totals  metrics.Totals
	latency server.Latency
}

// scopeSampler has the metrics of one scope, in column order, and the function that gathers their input.
type scopeSampler struct {
	metrics []*metrics.Metric
	gather  func(*Run, *metrics.Totals)
}

// Series returns the samples so far.
func (r *Run) Series() *metrics.Series { return &r.sampler.series }

func (r *Run) startSampling(downsamples bool) {
	r.sampler.interval, r.sampler.downsamples = time.Duration(r.scenario.Interval), downsamples
	r.addScope(metrics.RunScope, (*Run).gatherRun)
	if r.scenario.Replica != nil {
		r.addScope(metrics.ReplicaScope, (*Run).gatherReplicas)
	}
	for i := range r.scenario.Shards {
		r.addScope(metrics.ShardScope(i+1), func(r *Run, totals *metrics.Totals) {
			r.shards[i].gatherTotals(totals)
			totals.Requests = totals.Commands
		})
	}
	for id := defaultGroup + 1; int(id) < len(r.groups); id++ {
		r.addScope(r.groups[id].scope, func(r *Run, totals *metrics.Totals) { r.gatherGroup(id, totals) })
	}
	r.sample()
}

func (r *Run) addScope(scope metrics.Scope, gather func(*Run, *metrics.Totals)) {
	s := scopeSampler{gather: gather}
	for _, m := range metrics.All() {
		if r.records(m, scope) {
			s.metrics = append(s.metrics, m)
			r.sampler.series.Columns = append(r.sampler.series.Columns, m.Column(scope))
		}
	}
	r.sampler.scopes = append(r.sampler.scopes, s)
}

// records reports whether the run's settings and events require a column for m in scope.
func (r *Run) records(m *metrics.Metric, scope metrics.Scope) bool {
	return m.IsValidIn(scope, r.usesKeySampling()) && r.uses(m.Feature())
}

func (r *Run) sample() {
	s := &r.sampler
	s.series.Record(r.now, r.readMetrics)
	s.lastTime, s.isStale = r.now, false
	for i := range r.shards {
		r.shards[i].primary.node.ResetLatency()
	}
	if s.downsamples && r.stop == "" {
		s.downsample(r.now)
	}
	s.nextTime = r.now + s.interval
	r.detectOverload()
}

// readMetrics fills row with the current metrics. It changes r.sampler, but not the simulated nodes.
func (r *Run) readMetrics(row []float64) {
	s := &r.sampler
	for i := range r.shards {
		r.shards[i].countDeadKeys()
	}
	for _, scope := range s.scopes {
		s.totals.Reset(r.now)
		scope.gather(r, &s.totals)
		for i, m := range scope.metrics {
			row[i] = m.Read(&s.totals)
		}
		row = row[len(scope.metrics):]
	}
}

func (s *sampler) downsample(now time.Duration) {
	factor := 0
	if s.interval == initialOpenInterval && now == time.Minute {
		factor = int(time.Second / initialOpenInterval)
	} else if s.series.Len() > maxOpenRows {
		factor = 2
	}
	if factor > 0 {
		s.series, s.interval = s.series.Downsample(factor), s.interval*time.Duration(factor)
	}
}

func (r *Run) detectOverload() {
	s, queueDelay := &r.sampler, time.Duration(0)
	for i := range r.shards {
		queueDelay = max(queueDelay, r.shards[i].primary.node.QueueDelay())
	}
	if s.growingSampleCount++; queueDelay <= s.queueDelay {
		s.growingSampleCount = 0
	}
	if s.queueDelay = queueDelay; queueDelay > overloadQueueDelay && s.growingSampleCount >= overloadSamples && len(r.sources) > 0 {
		r.stop = cmp.Or(r.stop, Overloaded)
	}
}

func (s *shard) countDeadKeys() {
	s.primary.node.CountDeadKeys()
	if s.replica.node != nil {
		s.replica.node.CountDeadKeys()
	}
}

// gatherTotals adds the primary's gauges, and the counters of all of the shard's nodes.
func (s *shard) gatherTotals(totals *metrics.Totals) {
	for _, node := range s.nodes() {
		if node != nil {
			totals.AddNode(node, node == s.primary.node)
		}
	}
}

func (r *Run) gatherRun(totals *metrics.Totals) {
	s := &r.sampler
	for i := range r.shards {
		r.shards[i].gatherTotals(totals)
		r.shards[i].primary.node.ReadLatency(&s.latency)
	}
	for i := range r.sources {
		r.sources[i].gatherRequests(totals)
	}
	if len(r.sources) == 0 {
		totals.Requests = cmp.Or(r.sampler.replayedRequests, totals.Commands)
	}
	if s.keySampler != nil {
		totals.Counts.Hits = max(totals.Counts.Hits+s.keySampler.estimateHitCorrection(r), s.hits)
	}
	totals.MaxStall, s.latency.MaxStall = s.latency.MaxStall, 0
	if l := &s.latency; l.Max > 0 {
		totals.LatencyP50, totals.LatencyP99, totals.LatencyMax, totals.MeanResponseTime = l.Quantile(0.5), l.Quantile(0.99), l.Max, l.Mean()
		s.latency = server.Latency{}
	}
	if hits, misses := totals.Counts.Hits-s.hits, totals.Counts.Misses()-s.misses; misses > 0 {
		totals.MeanResponseTime += time.Duration(float64(r.scenario.BackendLatency) * float64(misses) / float64(hits+misses))
	}
	s.hits, s.misses = totals.Counts.Hits, totals.Counts.Misses()
}

// gatherReplicas adds each shard's replica, and keeps to that node after its promotion.
func (r *Run) gatherReplicas(totals *metrics.Totals) {
	for i := range r.shards {
		totals.AddNode(cmp.Or(r.shards[i].replica.node, r.shards[i].primary.node), true)
	}
	totals.Requests = totals.Commands
}

func (r *Run) gatherGroup(group server.GroupID, totals *metrics.Totals) {
	for i := range r.shards {
		for _, node := range r.shards[i].nodes() {
			if node != nil {
				counts := node.GroupCounts(group)
				totals.AddCounts(&counts, node == r.shards[i].primary.node)
			}
		}
	}
	for i := range r.sources {
		if r.sources[i].group == group {
			r.sources[i].gatherRequests(totals)
		}
	}
}

func (s *source) gatherRequests(totals *metrics.Totals) {
	totals.Requests += s.stratum.weight() * int64(s.stream.SentCount())
	totals.StaleHits += s.stratum.weight() * s.staleHits
}
