package sim

import (
	"cmp"
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/workload"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// eventQueue holds the events that have yet to run.
type eventQueue struct {
	pending      []scheduledEvent // the next event is last
	lastSequence int
	features     eventFeatures
	// failures has the first failure of each event, up to maxEventFailures.
	failures []*message.Message
}

const maxEventFailures = 20

type scheduledEvent struct {
	scenario.Event
	action    scenario.Action
	sequence  int // events with the same time run in the order in which they were added
	hasFailed bool
}

func (q *eventQueue) add(event scenario.Event, action scenario.Action) {
	q.lastSequence++
	q.features.detect(action)
	q.insert(scheduledEvent{Event: event, action: action, sequence: q.lastSequence})
}

func (q *eventQueue) insert(event scheduledEvent) {
	i, _ := slices.BinarySearchFunc(q.pending, event, func(x, y scheduledEvent) int {
		return cmp.Or(cmp.Compare(y.At, x.At), y.sequence-x.sequence)
	})
	q.pending = slices.Insert(q.pending, i, event)
}

func (q *eventQueue) nextTime() time.Duration {
	if len(q.pending) == 0 {
		return workload.Never
	}
	return time.Duration(q.pending[len(q.pending)-1].At)
}

func (q eventQueue) clone() eventQueue {
	q.pending, q.failures = slices.Clone(q.pending), slices.Clone(q.failures)
	return q
}

// Schedule adds an event as if it were the last in the scenario. If event.At is not after Now, it runs immediately.
func (r *Run) Schedule(event scenario.Event) { r.scheduleAction(event, event.Action()) }

func (r *Run) scheduleAction(event scenario.Event, action scenario.Action) {
	event.At = max(event.At, scenario.Duration(r.now))
	r.events.add(event, action)
	r.runEvents()
}

// runEvents executes the events whose time is not after r.now, and requeues those that repeat.
func (r *Run) runEvents() {
	for q := &r.events; q.nextTime() <= r.now; {
		event := q.pending[len(q.pending)-1]
		q.pending = q.pending[:len(q.pending)-1]
		if reply := r.execute(selectClient(event.Event), event.action); reply.Failed() && !event.Fails && !event.hasFailed && len(q.failures) < maxEventFailures {
			event.hasFailed = true
			q.failures = append(q.failures,
				message.New("run.eventFailed", "the event {0} at {1} failed: {2}", command.Quote(event.Command), event.At, reply.describeError()))
		}
		if event.At += event.Every; event.Every > 0 && (event.Until == 0 || event.At < event.Until) {
			q.insert(event)
		}
	}
}

func selectClient(event scenario.Event) clientID {
	if event.Console {
		return consoleClient
	}
	return eventClient
}
