package inspect

import (
	"time"
	"weak"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// A watcher is called for every read and write, which slows the node, so the number of events
// between two frames is limited. The limits cover all events at playback speeds that a viewer can
// follow. Active expirations have a separate limit, large enough for a cycle that reaches its time
// limit.
const (
	maxEventsPlaying     = 1 << 14
	maxEventsPaused      = 1 << 18
	maxActiveExpirations = 1 << 17
)

type removal struct {
	key   server.Key
	layer Layer
}

// removalTracker records the keys removed from one database between two frames.
type removalTracker struct {
	collected []removal
	// isPartial means that a limit was reached and some removals were not recorded.
	isPartial bool

	// The node is held weakly, so that a run which is closed can be freed.
	node            weak.Pointer[server.Node]
	db              int
	lastCollectTime time.Duration
	pending         []removal
	// eventsLeft and activeExpirationsLeft count down to the limits.
	eventsLeft, activeExpirationsLeft int
	// removedCountAtLimit is the node's count of expirations and evictions when a limit was reached.
	removedCountAtLimit int64
}

// collect moves the pending removals to collected, if the database is unchanged and the run has
// progressed since the last call. It then resets the limits and resumes watching.
func (r *removalTracker) collect(node *server.Node, db int, paused bool) {
	switch last := r.node.Value(); {
	case last != node || r.db != db:
		if last != nil {
			last.Watch(nil)
		}
		*r = removalTracker{node: weak.Make(node), db: db}
	case node.Now() != r.lastCollectTime || len(r.pending) > 0:
		r.collected, r.pending = r.pending, r.collected[:0]
		r.isPartial = r.isLimitReached() && countRemovedKeys(node) > r.removedCountAtLimit
	}
	r.lastCollectTime, r.eventsLeft, r.activeExpirationsLeft = node.Now(), maxEventsPlaying, maxActiveExpirations
	if paused {
		r.eventsLeft = maxEventsPaused
	}
	node.Watch(func(event server.Event) {
		if r.recordEvent(event); r.isLimitReached() {
			r.removedCountAtLimit = countRemovedKeys(node)
			node.Watch(nil)
		}
	})
}

func (r *removalTracker) isLimitReached() bool {
	return r.eventsLeft == 0 || r.activeExpirationsLeft == 0
}

func countRemovedKeys(node *server.Node) int64 {
	stats := node.Stats()
	return stats.Expired() + stats.Evicted
}

func (r *removalTracker) recordEvent(event server.Event) {
	layer, remaining := Deleted, &r.eventsLeft
	switch event.Kind {
	case server.ExpiredActively:
		layer, remaining = ExpiredActively, &r.activeExpirationsLeft
	case server.ExpiredLazily:
		layer = ExpiredLazily
	case server.Evicted:
		layer = Evicted
	case server.Deleted:
	default:
		r.eventsLeft--
		return
	}
	if *remaining--; event.DB == r.db {
		r.pending = append(r.pending, removal{event.Key, layer})
	}
}
