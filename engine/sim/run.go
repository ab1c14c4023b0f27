// Package sim runs a scenario. It advances virtual time, sends the workloads' requests to the nodes, executes
// scheduled events, drives replicas and shards, and samples the metrics.
//
// At equal times the sample comes first, then the events, then the requests. The samples do not depend on how
// a run is split into calls.
package sim

import (
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/workload"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Stop is why a run ended. It is empty until then.
type Stop string

// The ways in which a run ends.
const (
	Finished Stop = "finished"
	// Overloaded means that requests kept arriving faster than the main thread could serve them.
	Overloaded Stop = "overloaded"
	// TooManyKeys means that the run exceeded Keyfall's key or memory limit.
	TooManyKeys Stop = "too-many-keys"
)

// Run is one execution of a scenario.
type Run struct {
	scenario scenario.Scenario
	now, end time.Duration
	stop     Stop

	shards  []shard
	sources []source
	groups  []keyGroup
	events  eventQueue
	sampler sampler
	// scanCursor is the cursor of SIM SCAN.
	scanCursor   string
	lastEviction Eviction
	// requestsUntilSizeCheck counts down to the next checkSize.
	requestsUntilSizeCheck int
	isObservation          bool
}

// New starts a scenario. Its variants are separate runs: see scenario.Runs.
func New(s scenario.Scenario) (*Run, error) {
	return startRun(s, time.Duration(s.WithDefaults().Duration), s.Epoch*1000)
}

// NewOpen starts a run that continues until Finish, as for a console or a replay. Unless the scenario sets an
// interval, its series is downsampled as it grows.
func NewOpen(s scenario.Scenario) (*Run, error) { return startRun(s, workload.Never, s.Epoch*1000) }

// startRun takes the epoch in Unix milliseconds.
func startRun(s scenario.Scenario, end time.Duration, epoch int64) (*Run, error) {
	if err := s.Validate(); err != nil {
		return nil, err
	}
	downsamples := end == workload.Never && s.Interval == 0
	if downsamples {
		s.Interval = scenario.Duration(initialOpenInterval)
	}
	r := &Run{scenario: s.WithDefaults(), end: end, scanCursor: "0"}
	r.addGroup("") // defaultGroup
	seed := detmath.Random(s.Seed)
	for i := range max(s.Shards, 1) {
		shard, err := newShard(&r.scenario, seed.Derive(uint64(i)), epoch)
		if err != nil {
			return nil, err
		}
		r.shards = append(r.shards, shard)
	}
	for i, w := range r.scenario.Workloads {
		group := r.addGroup(metrics.WorkloadScope(w.Name))
		for _, p := range r.strata() {
			r.addSource(w, group, p, p.seed(seed.Derive(scenario.MaxShards+uint64(i))))
		}
	}
	for i := range r.shards {
		r.shards[i].connectReplica()
	}
	for _, event := range r.scenario.Events {
		r.events.add(event, event.Action())
	}
	r.startSampling(downsamples)
	r.runEvents()
	return r, nil
}

// Scenario returns the scenario that the run began with, its defaults filled in.
func (r *Run) Scenario() scenario.Scenario { return r.scenario }

// Now returns the run's virtual time. Everything scheduled before it has been executed.
func (r *Run) Now() time.Duration { return r.now }

// Stop returns why the run ended.
func (r *Run) Stop() Stop { return r.stop }

// Done reports whether the run has ended.
func (r *Run) Done() bool { return r.stop != "" }

// Node returns the primary: in a cluster, that of the first shard.
func (r *Run) Node() *server.Node { return r.shards[0].primary.node }

// NextCycle returns the time of the primary's next slow cycle.
func (r *Run) NextCycle() time.Duration { return r.Node().NextCycleTime() }

// AdvanceTo advances the run to t, or to its end if that is earlier.
func (r *Run) AdvanceTo(t time.Duration) {
	for r.now < t && r.stop == "" {
		r.Step(t, 1<<30)
	}
}

// This much virtual time counts as one unit of work, which accounts for its serverCron calls.
const idleTimePerWorkUnit = 4 * time.Millisecond

// Step is AdvanceTo, but returns early after about work units. One request is one unit.
func (r *Run) Step(t time.Duration, work int) {
	for t = min(t, r.end); r.now < t && r.stop == "" && work > 0; {
		from := r.now
		until := min(t, r.sampler.nextTime, r.events.nextTime(), from+time.Duration(work)*idleTimePerWorkUnit)
		until, work = r.sendRequests(until, work)
		work -= int((until - from) / idleTimePerWorkUnit)
		r.now = until
		for i := range r.shards {
			r.shards[i].advanceTo(until)
		}
		if until == r.end && r.stop == "" {
			r.stop = Finished
		}
		if until == r.sampler.nextTime || r.stop != "" {
			r.sample()
		}
		r.runEvents()
	}
}

// Finish ends the run at its current time. The last sample includes every command executed at that time.
func (r *Run) Finish() {
	if r.stop == "" {
		r.stop = Finished
		r.sample()
	}
}

// Clone returns an independent run that continues exactly as this one would.
func (r *Run) Clone() *Run {
	c := *r
	c.shards, c.sources = slices.Clone(r.shards), slices.Clone(r.sources)
	for i := range c.shards {
		c.shards[i] = r.shards[i].clone()
	}
	c.events = r.events.clone()
	c.sampler.series = r.sampler.series.Clone()
	c.sampler.totals = metrics.Totals{}
	c.sampler.scopes = slices.Clone(r.sampler.scopes)
	return &c
}

// Footprint estimates the host memory of a clone, in bytes. Clones share their samples.
func (r *Run) Footprint() (bytes int64) {
	for node := range r.nodes {
		bytes += node.Footprint()
	}
	return bytes
}

// maxFootprint leaves enough of wasm's 4 GiB address space for a dict to double.
const maxFootprint = 2 << 30

func (r *Run) checkSize() {
	var keys int64
	for node := range r.nodes {
		keys += node.SimulatedKeyCount()
	}
	if keys > scenario.MaxResidentKeys || r.Footprint() > maxFootprint {
		r.stop = TooManyKeys
	}
}

// Notices lists the events that failed, any key sampling, and the reason for an early stop.
func (r *Run) Notices() []*message.Message {
	notices := slices.Clone(r.events.failures)
	if r.usesKeySampling() {
		notices = append(notices, r.samplingNotices()...)
	}
	switch at := scenario.Duration(r.now.Round(time.Millisecond)); r.stop {
	case Overloaded:
		notices = append(notices, message.New("run.overloaded",
			"the run stopped at {0}: requests arrive faster than one thread can serve them; lower the rate or add shards", at))
	case TooManyKeys:
		notices = append(notices, message.New("run.tooManyKeys",
			`the run stopped at {0}: it exceeded the limit of {1} million keys or 2 GiB; set a TTL, maxmemory or "sample"`, at, scenario.MaxResidentKeys/1_000_000))
	case Finished:
	}
	return notices
}
