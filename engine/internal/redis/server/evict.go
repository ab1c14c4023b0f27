package server

import (
	"errors"
	"math"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
)

// ErrOutOfMemory rejects a write while the node exceeds maxmemory and can evict nothing.
var ErrOutOfMemory = errors.New("OOM command not allowed when used memory > 'maxmemory'.") //nolint:staticcheck,revive // Redis's reply

// Redis checks the time limit and the lazyfree progress only after every 16th eviction.
const evictionsPerTimeCheck = 16

type evictionState struct {
	pool   evictionPool
	sample []EntryID // reused, so that sampling allocates nothing
	lastDB int       // the database of the random policies' last victim
	// inProgress means that the time limit was exceeded, so each event loop iteration continues evicting.
	inProgress            bool
	timeLimit, costPerKey time.Duration
	cpuTime               time.Duration
	report                *EvictionReport // set during StepEviction
}

func (ev *evictionState) configure(c *config.Config, costs Costs) {
	switch t := c.EvictionTenacity; {
	case t <= 10:
		ev.timeLimit = time.Duration(t) * 50 * time.Microsecond
	case t < 100:
		ev.timeLimit = time.Duration(500*detmath.Pow(1.15, float64(t-10))) * time.Microsecond
	default:
		ev.timeLimit = math.MaxInt64
	}
	// A random victim was measured at about two thirds of the cost of one from 5 samples.
	samples := min(c.MaxMemorySamples, 1<<20)
	if c.Policy.Order == config.OrderRandom {
		samples = 0
	}
	ev.costPerKey = max(1, costs.Evict*time.Duration(10+samples)/15)
}

func (n *Node) evictionDict(db *database) *dict {
	if n.config.Policy.Volatile {
		return &db.expires
	}
	return &db.keys
}

// performEvictions runs before a command when used_memory exceeds maxmemory. It frees exactly the excess, and
// returns false if no evictable key remains.
func (n *Node) performEvictions() bool {
	ev, start := &n.eviction, n.busyUntil
	n.peakMemory = max(n.peakMemory, n.usedMemory)
	succeeded, wasInProgress := true, ev.inProgress
	ev.inProgress = false
	for bytesToFree, victims := n.usedMemory-n.memoryLimit, 1; bytesToFree > 0; victims++ {
		db, id := n.selectVictim()
		if id == 0 {
			succeeded = n.waitForLazyFree()
			break
		}
		before := n.usedMemory
		n.evictKey(db, id)
		if bytesToFree -= before - n.usedMemory; victims%evictionsPerTimeCheck != 0 {
			continue
		}
		if n.advanceLazyFree(n.busyUntil); n.config.LazyEviction && n.usedMemory <= n.memoryLimit {
			break
		}
		if n.busyUntil-start > ev.timeLimit {
			ev.inProgress = true
			break
		}
	}
	if ev.inProgress != wasInProgress {
		n.updateFastPath()
	}
	ev.cpuTime += n.busyUntil - start
	n.maxStall = max(n.maxStall, n.busyUntil-start)
	return succeeded
}

func (n *Node) selectVictim() (*database, EntryID) {
	if n.exactLRU != nil {
		return n.selectExactLRUVictim()
	}
	switch n.config.Policy.Order {
	case config.OrderNone:
	case config.OrderRandom:
		return n.selectRandomVictim()
	default:
		for n.populatePool() {
			if db, id := n.popVictim(); id != 0 {
				return db, id
			}
		}
	}
	return nil, 0
}

// selectRandomVictim visits the databases round-robin, regardless of their sizes.
func (n *Node) selectRandomVictim() (*database, EntryID) {
	ev := &n.eviction
	for range n.dbsInUse {
		if ev.lastDB++; ev.lastDB >= n.dbsInUse {
			ev.lastDB = 0
		}
		if db := &n.dbs[ev.lastDB]; n.evictionDict(db).count > 0 {
			return db, n.getRandomKey(n.evictionDict(db))
		}
	}
	return nil, 0
}

// evictKey ignores the expire time: Redis counts a dead victim as evicted, not expired.
func (n *Node) evictKey(db *database, id EntryID) {
	e := n.entryAt(id)
	part, reason := &n.partitions[n.layoutOf(e).partition], missEvicted
	part.Evicted++
	if e.expireAt() <= n.now {
		part.EvictedDead++
		reason = missExpired // a later read would have missed anyway
	}
	part.evictionAge.Add(n.timeSinceWrite(e))
	n.busyUntil += n.eviction.costPerKey
	n.removeKey(db, id, Evicted, reason, n.config.LazyEviction)
}

// RejectWrite counts a write rejected for lack of memory, and returns ErrOutOfMemory.
func (n *Node) RejectWrite() error {
	n.partition.RejectedWrites++
	return ErrOutOfMemory
}
