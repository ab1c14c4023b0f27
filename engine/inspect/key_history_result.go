package inspect

import (
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// KeyHistoryResult is the history recorded so far.
type KeyHistoryResult struct {
	Name string `json:"name"`
	DB   int    `json:"db"`
	// RunTime is the time that the repeated run has reached.
	RunTime float64 `json:"reached"`
	Done    bool    `json:"done"`
	// DroppedCount counts the lifetimes that precede those listed.
	DroppedCount int64 `json:"earlier"`
	// Lifetimes holds the entries of each lifetime, newest first. A miss belongs to the lifetime that
	// follows it, or else to the newest.
	Lifetimes []HistoryEntries `json:"lives"`
}

// HistoryEntry is one event of a key, or several of one kind from At to Until.
type HistoryEntry struct {
	At    float64 `json:"at"`
	Until float64 `json:"until"`
	// Kind is missed, written, read, due or still, or the cause of removal: sweep, lazy, evicted or deleted.
	Kind string           `json:"kind"`
	Text *message.Message `json:"text"`
}

// HistoryEntries is sorted by time.
type HistoryEntries []HistoryEntry

// add keeps entries with equal times in insertion order.
func (e *HistoryEntries) add(kind string, at, until time.Duration, text *message.Message) {
	i := len(*e)
	for i > 0 && (*e)[i-1].At > toMilliseconds(at) {
		i--
	}
	*e = slices.Insert(*e, i, HistoryEntry{toMilliseconds(at), toMilliseconds(until), kind, text})
}

func (e *HistoryEntries) addCounted(kind string, t eventCounter, singular, plural *message.Message) {
	if t.count == 1 {
		e.add(kind, t.first, t.last, singular)
	} else if t.count > 1 {
		e.add(kind, t.first, t.last, plural)
	}
}

func (e *HistoryEntries) addMisses(t eventCounter) {
	e.addCounted("missed", t, message.New("story.missedOnce", "Read once: miss"),
		message.New("story.missed", "Read {0} {0|time|times}: all misses", formatCount(t.count)))
}

// Result formats the history as messages.
func (s *KeyHistory) Result() KeyHistoryResult {
	now := s.node.Now()
	t := KeyHistoryResult{Name: s.request.Name, DB: s.request.DB, RunTime: toMilliseconds(s.run.Now()), Done: s.Done(), DroppedCount: s.droppedCount}
	for i := range slices.Backward(s.lifetimes) {
		t.Lifetimes = append(t.Lifetimes, s.describeLifetime(&s.lifetimes[i], now))
	}
	if len(t.Lifetimes) == 0 && s.misses.count > 0 {
		t.Lifetimes = []HistoryEntries{nil}
	}
	if len(t.Lifetimes) > 0 {
		t.Lifetimes[0].addMisses(s.misses)
	}
	return t
}

func (s *KeyHistory) describeLifetime(l *lifetime, now time.Duration) (e HistoryEntries) {
	e.addMisses(l.misses)
	e.add("written", l.writeTime, l.writeTime, l.describeFirstWrite())
	e.addCounted("read", l.reads, message.New("story.readOnce", "Read once"),
		message.New("story.read", "Read {0} {0|time|times}", formatCount(l.reads.count)))
	e.addCounted("written", l.rewrites, message.New("story.rewrittenOnce", "Written again"),
		message.New("story.rewritten", "Written {0} more {0|time|times}", formatCount(l.rewrites.count)))
	e.addCounted("written", l.expireChanges, message.New("story.retimedOnce", "Expire time changed"),
		message.New("story.retimed", "Expire time changed {0} {0|time|times}", formatCount(l.expireChanges.count)))
	changed := max(l.writeTime, l.rewrites.last, l.expireChanges.last)
	if l.hadTTL && !l.hasTTL {
		e.add("written", changed, changed, message.New("story.lostTTL", "TTL removed"))
	}
	end := now
	if l.removalKind != server.Written {
		end = l.removalTime
	}
	if expireAt := max(l.expireAt, changed); l.hasTTL && expireAt <= end {
		e.add("due", expireAt, expireAt, message.New("story.due", "Expired: dead, but still in memory"))
	}
	switch {
	case l.removalKind != server.Written:
		kind, text := s.describeRemoval(l)
		e.add(kind, end, end, text)
	case s.hasFailedOver():
		e.add("still", end, end, message.New("story.failedOver", "Still in memory when the replica takes over"))
	case s.Done():
		e.add("still", end, end, message.New("story.still", "Still in memory"))
	}
	return e
}

func (l *lifetime) describeFirstWrite() *message.Message {
	switch {
	case l.isPreloaded && l.hadTTL:
		return message.New("story.preloadedTTL", "Preloaded, with a remaining TTL of {0}", formatDuration(max(l.firstTTL, 0)))
	case l.isPreloaded:
		return message.New("story.preloaded", "Preloaded, with no TTL")
	case l.hadTTL:
		return message.New("story.writtenTTL", "Written, with a TTL of {0}", formatDuration(max(l.firstTTL, 0)))
	}
	return message.New("story.written", "Written, with no TTL")
}

func (s *KeyHistory) describeRemoval(l *lifetime) (kind string, text *message.Message) {
	delay := l.removalTime - l.expireAt
	lag := formatDuration(max(delay, 0).Truncate(time.Millisecond))
	switch strategy := s.run.Scenario().Strategy; {
	case l.removalKind == server.ExpiredLazily:
		return "lazy", message.New("story.lazy", "Removed by lazy expiration, {0} after its expire time", lag)
	case l.removalKind == server.ExpiredActively && strategy != "" && strategy != string(server.Hybrid):
		return "sweep", message.New("story.strategy", "Removed by the {0} strategy, {1} after its expire time", server.Strategy(strategy).Label(), lag)
	case l.removalKind == server.ExpiredActively:
		return "sweep", message.New("story.sweep", "Removed by the active expire cycle, {0} after its expire time", lag)
	case l.removalKind == server.Evicted && l.hasTTL && delay >= 0:
		return "evicted", message.New("story.evictedDead", "Evicted when it had been dead for {0}, so not counted as expired", lag)
	case l.removalKind == server.Evicted:
		idle := l.removalTime - max(l.writeTime, l.reads.last, l.rewrites.last, l.expireChanges.last)
		return "evicted", message.New("story.evicted", "Evicted while live, after being idle for {0}", formatDuration(idle))
	case s.request.Replica:
		return "deleted", message.New("story.deletedOnReplica", "Removed by a DEL from the primary, a resync or a command")
	}
	return "deleted", message.New("story.deleted", "Removed by a command or a restart")
}
