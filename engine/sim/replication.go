package sim

import (
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// replicationLink carries a primary's stream to its replica.
type replicationLink struct {
	lag time.Duration
	// inFlight[next:] was sent by the primary and has not arrived. Its total size is bytes.
	inFlight []server.Change
	next     int
	bytes    int64
	// Nothing arrives before notBefore, which keeps the stream in order.
	notBefore time.Duration
	down      bool
	// needsFullSync means that the replica has missed more than the backlog holds.
	needsFullSync bool
}

func (l replicationLink) clone() replicationLink {
	l.inFlight, l.next = slices.Clone(l.inFlight[l.next:]), 0
	return l
}

func (l *replicationLink) discard() { l.inFlight, l.next, l.bytes = nil, 0, 0 }

// connectReplica synchronizes the replica with any preloaded keys, and starts replication.
func (s *shard) connectReplica() {
	if s.replica.node == nil {
		return
	}
	if s.primary.node.Stats().Keys > 0 {
		s.replica.node.SyncFrom(s.primary.node)
	}
	s.primary.node.StartReplication()
}

// replicate applies the changes that reach the replica before t. The primary must have reached t.
func (s *shard) replicate(t time.Duration) {
	l := &s.link
	if l.next > len(l.inFlight)/2 {
		l.inFlight, l.next = slices.Delete(l.inFlight, 0, l.next), 0
	}
	known := len(l.inFlight)
	l.inFlight = s.primary.node.TakeChanges(l.inFlight)
	for i := known; i < len(l.inFlight); i++ {
		l.bytes += l.inFlight[i].Bytes
	}
	if l.down {
		if l.needsFullSync = l.needsFullSync || l.bytes > s.primary.node.Config().BacklogSize; l.needsFullSync {
			l.discard()
		}
		return
	}
	for ; l.next < len(l.inFlight); l.next++ {
		change := &l.inFlight[l.next]
		arrival := max(change.At+l.lag, l.notBefore)
		if arrival >= t {
			return
		}
		l.notBefore, l.bytes = arrival, l.bytes-change.Bytes
		s.replica.node.AdvanceTo(arrival)
		s.replica.node.ApplyChange(change)
	}
}

// reconnect performs a partial resynchronization from the backlog if possible, and otherwise a full one.
func (s *shard) reconnect(now time.Duration) {
	if s.replicate(now); s.link.needsFullSync {
		s.resync(now)
	}
	s.link.down, s.link.notBefore = false, now
}

func (s *shard) resync(now time.Duration) {
	s.primary.node.TakeChanges(nil)
	s.link = replicationLink{lag: s.link.lag, notBefore: now}
	s.replica.node.SyncFrom(s.primary.node)
}

// promote fails over to the replica. Changes still in flight are lost.
func (s *shard) promote() {
	s.failedPrimary, s.primary, s.replica, s.link = s.primary.node, s.replica, instance{}, replicationLink{}
	s.primary.node.Promote()
}
