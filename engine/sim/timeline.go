package sim

import (
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Checkpoints are at least initialCheckpointSpacing work units apart, and at least one unit
// for every cloneBytesPerWorkUnit bytes of the run, so that cloning costs a few percent of the run.
const (
	initialCheckpointSpacing = 250_000
	cloneBytesPerWorkUnit    = 6
	maxCheckpoints           = 64
)

// Timeline is a seekable run. It keeps clones of the run as checkpoints, within a memory
// budget, and reaches an earlier time by running forward from one of them.
// After any sequence of seeks and edits, its run equals the one that New gives for Scenario.
type Timeline struct {
	scenario    scenario.Scenario
	run         *Run
	checkpoints []*Run // in order of time
	budget      int64
	spacing     int64

	// The samples kept from before a backward seek, and their end time.
	retainedSeries metrics.Series
	retainedEnd    time.Duration
	editCount      int
}

// NewTimeline starts a scenario. budget is the memory limit for checkpoints, in bytes.
func NewTimeline(s scenario.Scenario, budget int64) (*Timeline, error) {
	run, err := New(s)
	return &Timeline{scenario: s, run: run, budget: budget, spacing: initialCheckpointSpacing}, err
}

// Run returns the run at the current time. Treat it as read-only: change it with Do and Revise.
func (t *Timeline) Run() *Run { return t.run }

// Scenario returns the scenario, with the events added since the start.
func (t *Timeline) Scenario() scenario.Scenario { return t.scenario }

// SeriesEnd returns the latest time that has been simulated.
func (t *Timeline) SeriesEnd() time.Duration { return max(t.retainedEnd, t.run.now) }

// EditCount returns the number of changes that have invalidated earlier samples.
func (t *Timeline) EditCount() int { return t.editCount }

// Series returns the samples up to SeriesEnd.
func (t *Timeline) Series() *metrics.Series {
	if t.run.now < t.retainedEnd {
		return &t.retainedSeries
	}
	return t.run.Series()
}

// Seek moves backward or forward towards target, within a work budget measured in requests.
// It reports whether the run has reached target, or has ended before it.
func (t *Timeline) Seek(target time.Duration, work int) (arrived bool) {
	nearest := t.findCheckpoint(target)
	if target < t.run.now || nearest != nil && nearest.now > t.run.now {
		previous := t.run
		t.restore(nearest)
		t.addCheckpoint(previous)
	}
	t.run.Step(target, work)
	if footprint := t.run.Footprint(); footprint <= t.budget && t.workSinceCheckpoint() >= max(t.spacing, footprint/cloneBytesPerWorkUnit) {
		t.addCheckpoint(t.run.Clone())
	}
	return t.run.now >= target || t.run.Done()
}

// Do executes an event now and appends it to the scenario, which must stay valid. It returns the event as recorded,
// or nil if the command failed and has no effect. In both cases the timeline may rewind to an earlier time.
//
// A node's error has side effects, such as the evictions before an OOM error or the abort of a transaction. A console
// event keeps them, and is recorded as expected to fail. For any other event they are reverted.
func (t *Timeline) Do(event scenario.Event) (Reply, *scenario.Event) {
	event.At = scenario.Duration(t.run.now)
	action := event.Action()
	reply := t.run.execute(selectClient(event), action)
	if reply.Failed() && reply.Segments != nil {
		return reply, nil
	}
	if reply.Failed() && !event.Console {
		t.restore(t.findCheckpoint(t.run.now))
		return reply, nil
	}
	redisCommand, _ := action.(scenario.RedisCommand)
	isAbortedByWatch := redisCommand.HasPrefix("EXEC") && reply.Kind == command.KindNil
	event.Fails = event.Fails || reply.Failed() || isAbortedByWatch
	s := t.scenario
	s.Events = append(slices.Clip(s.Events), event)
	t.recordEvent(s, event, action)
	return reply, &event
}

// Revise replaces the scenario with s, a valid scenario that differs only in its events or its duration. After one
// appended event or a longer duration, the state before the change is kept. The timeline may rewind to an earlier time.
func (t *Timeline) Revise(s scenario.Scenario) {
	previous, revised, previousCount := t.run.scenario, s.WithDefaults(), len(t.scenario.Events)
	hasSameDuration, addedCount := revised.Duration == previous.Duration, len(s.Events)-previousCount
	canContinue := addedCount >= 0 && slices.Equal(s.Events[:previousCount], t.scenario.Events) &&
		revised.Interval == previous.Interval && max(revised.SamplingFactor, 1) == max(previous.SamplingFactor, 1)
	switch {
	case canContinue && hasSameDuration && addedCount == 0:
	case canContinue && hasSameDuration && addedCount == 1:
		t.appendEvent(s)
	case canContinue && revised.Duration > previous.Duration && addedCount == 0:
		t.extendRun(s, revised.Duration)
	default:
		t.resetScenario(s)
	}
}

// extendRun moves the end of the run to a later time. The state at the previous end is discarded, because it has a
// final sample that a longer run may lack.
func (t *Timeline) extendRun(s scenario.Scenario, duration scenario.Duration) {
	t.scenario, t.checkpoints = s, slices.DeleteFunc(t.checkpoints, (*Run).Done)
	if t.run.Done() {
		t.restore(t.findCheckpoint(t.run.now))
	}
	for _, r := range append(slices.Clip(t.checkpoints), t.run) {
		r.scenario.Duration, r.end = duration, time.Duration(duration)
	}
	t.discardRetainedSamples()
}

// appendEvent schedules the last event of s.
func (t *Timeline) appendEvent(s scenario.Scenario) {
	event := s.Events[len(s.Events)-1]
	if at := time.Duration(event.At); at < t.run.now {
		t.restore(t.findCheckpoint(at))
	}
	action := event.Action()
	t.run.scheduleAction(event, action)
	t.recordEvent(s, event, action)
}

// recordEvent applies an event that t.run already has to the scenario and the checkpoints.
func (t *Timeline) recordEvent(s scenario.Scenario, event scenario.Event, action scenario.Action) {
	t.run.scenario.Events = s.Events
	t.run.events.features.detect(action)
	// An event such as BGSAVE enables columns, which can be added only at the start of a run.
	if slices.ContainsFunc(metrics.All(), func(m *metrics.Metric) bool { return t.run.records(m, metrics.RunScope) && !t.run.Series().Has(m) }) {
		t.resetScenario(s)
		return
	}
	t.checkpoints = slices.DeleteFunc(t.checkpoints, func(c *Run) bool { return c.now > time.Duration(event.At) })
	for _, c := range t.checkpoints {
		c.scenario.Events = s.Events
		c.scheduleAction(event, action)
	}
	t.scenario = s
	t.discardRetainedSamples()
}

func (t *Timeline) discardRetainedSamples() {
	t.retainedSeries, t.retainedEnd = metrics.Series{}, 0
	t.editCount++
}

func (t *Timeline) resetScenario(s scenario.Scenario) {
	*t = Timeline{scenario: s, budget: t.budget, spacing: initialCheckpointSpacing, editCount: t.editCount + 1}
	t.run = t.newRun()
}

func (t *Timeline) newRun() *Run {
	run, err := New(t.scenario)
	if err != nil {
		panic(err) // the scenario was valid
	}
	return run
}

// findCheckpoint returns the last checkpoint that is not after target, or nil.
func (t *Timeline) findCheckpoint(target time.Duration) *Run {
	for _, c := range slices.Backward(t.checkpoints) {
		if c.now <= target {
			return c
		}
	}
	return nil
}

func (t *Timeline) retainSamples() {
	if t.run.now > t.retainedEnd {
		t.retainedSeries, t.retainedEnd = t.run.Series().Clone(), t.run.now
	}
}

func (t *Timeline) restore(checkpoint *Run) {
	t.retainSamples()
	if t.run = nil; checkpoint == nil { // lets the garbage collector free the old run before the new one is allocated
		t.run = t.newRun()
	} else {
		t.run = checkpoint.Clone()
	}
}

func (t *Timeline) workSinceCheckpoint() int64 {
	if len(t.checkpoints) == 0 {
		return t.run.estimateWork()
	}
	return t.run.estimateWork() - t.checkpoints[len(t.checkpoints)-1].estimateWork()
}

// addCheckpoint appends a checkpoint, then drops every second one until they are within the budget and maxCheckpoints.
func (t *Timeline) addCheckpoint(r *Run) {
	if last := len(t.checkpoints) - 1; last >= 0 && r.now <= t.checkpoints[last].now {
		return
	}
	t.checkpoints = append(t.checkpoints, r)
	for t.footprint() > t.budget || len(t.checkpoints) > maxCheckpoints {
		var kept []*Run
		for i := 1; i < len(t.checkpoints); i += 2 {
			kept = append(kept, t.checkpoints[i])
		}
		t.checkpoints, t.spacing = kept, min(2*t.spacing, max(r.estimateWork(), initialCheckpointSpacing))
	}
}

func (t *Timeline) footprint() (bytes int64) {
	for _, c := range t.checkpoints {
		bytes += c.Footprint()
	}
	return bytes
}

// estimateWork estimates the work done so far, in the units of Step.
func (r *Run) estimateWork() int64 {
	work := int64(r.now / idleTimePerWorkUnit)
	for i := range r.sources {
		work += int64(r.sources[i].stream.SentCount())
	}
	return work
}
