package server

import "time"

// EventKind is what happened to a key.
type EventKind uint8

// The events in a key's life.
const (
	Written       EventKind = iota
	ExpireChanged           // its TTL was set or removed
	Hit
	Missed
	ExpiredLazily
	ExpiredActively
	Evicted
	Deleted
)

// Event is one thing that happened to a key.
type Event struct {
	Kind EventKind
	At   time.Duration
	DB   int
	Key  Key
	// ID is valid during the call, even for a key being removed. It is 0 for a miss.
	ID EntryID
}

// Watch calls watcher with every event from now on, until it is called with
// nil. The watcher must not change the node, and a clone does not inherit it.
func (n *Node) Watch(watcher func(Event)) {
	n.watcher = watcher
	n.updateHooks()
}

func (n *Node) updateHooks() {
	n.hasWriteHooks = n.watcher != nil || n.replication.hasReplica || n.config.AppendOnly || n.strategy.usesTimers()
	n.hasSizeHooks = n.pages != nil || n.exactLRU != nil || n.strategy.kind == Timers || n.sampling.factor > 1
}

func (n *Node) notify(kind EventKind, id EntryID) {
	n.watcher(Event{Kind: kind, At: n.now, DB: n.db.index, Key: n.entryAt(id).key, ID: id})
}

// runWriteHooks passes a write to the watcher, the timers, the AOF and the replica.
func (n *Node) runWriteHooks(op operation, id EntryID) {
	if n.watcher != nil && op == opSetExpire {
		n.notify(ExpireChanged, id)
	} else if n.watcher != nil {
		n.notify(Written, id)
	}
	if n.strategy.usesTimers() && op != opModify && n.entryAt(id).hasExpire() {
		n.scheduleTimer(id)
	}
	n.propagate(op, id)
}

// runRemoveHooks passes a removal to the watcher, the AOF and the replica, while the entry is still valid.
func (n *Node) runRemoveHooks(db *database, id EntryID, cause EventKind) {
	selected := n.db
	n.db = db
	if n.watcher != nil {
		n.notify(cause, id)
	}
	n.propagate(opDelete, id)
	n.db = selected
}

// runSizeHooks is accountKey for the optional models that track each key's size.
func (n *Node) runSizeHooks(id EntryID, e *entry, sign int64) {
	n.trackTimer(e, sign)
	n.trackOmittedKeys(id, e, sign)
	if n.exactLRU != nil {
		n.updateExactLRU(id, sign)
	}
	if n.pages != nil {
		n.trackPages(id, e, sign)
	}
}
