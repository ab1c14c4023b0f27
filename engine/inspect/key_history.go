package inspect

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

const (
	// maxLifetimes is how many of a key's most recent lifetimes a history keeps.
	maxLifetimes = 3
	// maxLookaheadWork limits the search for the end of a lifetime after the requested time, in requests.
	maxLookaheadWork = 30_000_000
)

// KeyHistoryRequest identifies the key and the time of a history.
type KeyHistoryRequest struct {
	// Name has the format that the map uses: plain, or quoted as for redis-cli.
	Name string
	// Target is overridden by the key's own shard, and by the database of the workload that owns the
	// key. Replica means the node that starts as the replica, even after its promotion.
	Target
	// The history covers the key's lifetimes up to Time, including the end of the current one.
	Time time.Duration
}

// KeyHistory records the events of one key while its scenario runs again.
type KeyHistory struct {
	request KeyHistoryRequest
	run     *sim.Run
	node    *server.Node
	key     server.Key

	lifetimes []lifetime
	// droppedCount counts the lifetimes beyond maxLifetimes, and misses the reads since the last one ended.
	droppedCount int64
	misses       eventCounter
	// lookaheadWork is the work done after the requested time.
	lookaheadWork int
}

// lifetime lasts from the write of an absent key to its removal. Its size is independent of the
// number of accesses.
type lifetime struct {
	misses      eventCounter // before it began
	writeTime   time.Duration
	isPreloaded bool
	firstTTL    time.Duration
	// expireAt is the key's current expire time, valid if hasTTL is set.
	expireAt                       time.Duration
	hasTTL, hadTTL                 bool
	reads, rewrites, expireChanges eventCounter
	// removalKind is server.Written until the key is removed.
	removalKind server.EventKind
	removalTime time.Duration
}

type eventCounter struct {
	count       int64
	first, last time.Duration
}

func (t *eventCounter) add(at time.Duration) {
	if t.count++; t.count == 1 {
		t.first = at
	}
	t.last = at
}

// NewKeyHistory starts a new run of scenario s and watches the requested key.
func NewKeyHistory(s scenario.Scenario, request KeyHistoryRequest) (*KeyHistory, error) {
	// Events at time zero execute as soon as they are scheduled, so they are added after the watcher.
	events := s.Events
	s.Events = nil
	run, err := sim.New(s)
	if err != nil {
		return nil, err
	}
	history := WatchKey(run, request)
	for _, event := range events {
		run.Schedule(event)
	}
	return history, nil
}

// WatchKey records a key's history in a run that has just started. The caller may advance the run itself.
func WatchKey(run *sim.Run, request KeyHistoryRequest) *KeyHistory {
	name := parseName(request.Name)
	request.Name, request.DB = formatName(string(name)), resolveDatabase(run, name, request.DB)
	s := &KeyHistory{run: run}
	request.Shard, s.key = locateKey(run, request.Target, name)
	request.Target, s.node = request.resolve(run)
	s.request = request
	node, view := s.node, s.node.NewBucketView(request.DB)
	for _, id := range view.AppendKeys(nil, view.PositionOf(s.key)) {
		if node.KeyOf(id) == s.key {
			s.recordEvent(server.Event{Kind: server.Written, At: node.Now(), ID: id})
			s.lifetimes[0].isPreloaded = true
		}
	}
	node.Watch(func(event server.Event) {
		if event.Key == s.key && event.DB == request.DB && !s.isComplete() {
			s.recordEvent(event)
		}
	})
	return s
}

// Advance continues the run by about work requests.
func (s *KeyHistory) Advance(work int) {
	if s.run.Now() < s.request.Time {
		s.run.Step(s.request.Time, work)
	} else if s.lookaheadWork += work; !s.Done() {
		s.run.Step(1<<62, work)
	}
}

// Done reports whether the history is final.
func (s *KeyHistory) Done() bool {
	return s.run.Done() || s.isComplete() || s.hasFailedOver() || s.lookaheadWork > maxLookaheadWork
}

func (s *KeyHistory) hasFailedOver() bool {
	primary, replica := s.run.Nodes(s.request.Shard)
	return s.node != primary && s.node != replica
}

// isComplete reports whether the requested time has passed and the lifetime at that time, or else
// the first, has ended.
func (s *KeyHistory) isComplete() bool {
	return s.lookaheadWork > 0 && len(s.lifetimes) > 0 && s.currentLifetime() == nil
}

func (s *KeyHistory) currentLifetime() *lifetime {
	if last := len(s.lifetimes) - 1; last >= 0 && s.lifetimes[last].removalKind == server.Written {
		return &s.lifetimes[last]
	}
	return nil
}

func (s *KeyHistory) recordEvent(event server.Event) {
	l := s.currentLifetime()
	switch event.Kind {
	case server.Missed:
		s.misses.add(event.At)
	case server.Hit:
		l.reads.add(event.At)
	case server.ExpireChanged:
		l.expireChanges.add(event.At)
		l.expireAt, l.hasTTL = getExpireAt(s.node, event.ID)
	case server.Written:
		expireAt, hasTTL := getExpireAt(s.node, event.ID)
		if l == nil {
			l = s.beginLifetime(event.At)
			// A key is alive through the millisecond of its expire time.
			l.firstTTL, l.hadTTL = expireAt-time.Millisecond-event.At.Truncate(time.Millisecond), hasTTL
		} else {
			l.rewrites.add(event.At)
		}
		l.expireAt, l.hasTTL = expireAt, hasTTL
	default:
		l.removalKind, l.removalTime = event.Kind, event.At
	}
}

func (s *KeyHistory) beginLifetime(at time.Duration) *lifetime {
	if len(s.lifetimes) == maxLifetimes {
		s.lifetimes = append(s.lifetimes[:0], s.lifetimes[1:]...)
		s.droppedCount++
	}
	s.lifetimes, s.misses = append(s.lifetimes, lifetime{misses: s.misses, writeTime: at}), eventCounter{}
	return s.currentLifetime()
}
