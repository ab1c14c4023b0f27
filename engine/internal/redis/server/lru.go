package server

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
)

// Each key has 24 LRU bits. Under an LFU policy they hold a 16-bit minute and an 8-bit counter; otherwise the
// LRU clock in seconds. A change of policy does not convert them, so old timestamps are then read as counters.
const (
	lfuInitialCounter = 5
	lfuMaxCounter     = 255
	minuteMask        = 1<<16 - 1
)

// lruState caches the clocks that serverCron updates, and how the policy uses them.
type lruState struct {
	clock, minute   uint32
	initialBits     uint32 // the LRU bits of a new key
	usesLFU         bool   // LFU
	updatesOnAccess bool
	updatesOnWrite  bool // LRM
	// Under every policy except LFU, an entry's score is (scoreBase - expireAndLRU) & scoreMask.
	scoreBase, scoreMask uint64
}

// updateLRUClock runs in serverCron. The clock's resolution is one second, so keys accessed within a second
// tie.
func (n *Node) updateLRUClock() {
	seconds, order := n.UnixMilli()/1000, n.config.Policy.Order
	r := lruState{
		clock: uint32(seconds & lruMask), minute: uint32(seconds / 60 & minuteMask),
		usesLFU: order == config.OrderLFU, updatesOnWrite: order == config.OrderLRM,
	}
	r.updatesOnAccess = !r.usesLFU && !r.updatesOnWrite && !n.persistence.hasActiveChild() && n.exactLRU == nil
	r.scoreBase, r.scoreMask = uint64(r.clock), lruMask
	if order == config.OrderTTL {
		r.scoreBase, r.scoreMask = 1<<64-1, neverExpires<<lruWidth
	}
	if r.initialBits = r.clock; r.usesLFU {
		r.initialBits = r.minute<<8 | lfuInitialCounter
	}
	n.lru = r
}

// idleOrTTLScore returns a key's idle seconds or, under volatile-ttl, a score that is higher for an earlier
// expire time.
func (r *lruState) idleOrTTLScore(e *entry) uint64 {
	return (r.scoreBase - e.expireAndLRU) & r.scoreMask
}

// touch records an access for exact LRU and for LFU. Redis skips the update while a child exists, to avoid
// copy-on-write.
func (n *Node) touch(id EntryID, e *entry) {
	if n.exactLRU != nil {
		n.exactLRU.remove(id)
		n.exactLRU.addNewest(id)
	}
	if !n.lru.usesLFU || n.persistence.hasActiveChild() {
		return
	}
	counter := n.lfuCounter(e)
	inverseProbability := uint64(max(int64(counter)-lfuInitialCounter, 0)*n.config.LFULogFactor + 1)
	if counter < lfuMaxCounter && (n.random.Next()>>40)*inverseProbability < 1<<24 {
		counter++
	}
	e.setLRUBits(n.lru.minute<<8 | counter)
}

func (n *Node) touchOnWrite(e *entry) {
	if n.lru.updatesOnWrite {
		e.setLRUBits(n.lru.clock)
	}
}

// lfuCounter returns the LFU counter, minus one for each lfu-decay-time since the last access.
func (n *Node) lfuCounter(e *entry) uint32 {
	counter, idle := e.lruBits()&lfuMaxCounter, (n.lru.minute-e.lruBits()>>8)&minuteMask
	if idle == 0 || n.config.LFUDecayTime == 0 {
		return counter
	}
	return counter - min(counter, idle/uint32(n.config.LFUDecayTime))
}

func (n *Node) idleSeconds(e *entry) uint32 { return (n.lru.clock - e.lruBits()) & lruMask }

// IdleSeconds returns what OBJECT IDLETIME does.
func (n *Node) IdleSeconds(id EntryID) int64 { return int64(n.idleSeconds(n.entryAt(id))) }

// Frequency returns what OBJECT FREQ does.
func (n *Node) Frequency(id EntryID) int64 { return int64(n.lfuCounter(n.entryAt(id))) }

// InitAccessMetadata sets a new key's write time and LRU/LFU bits from age, idle and usesPerSecond.
func (n *Node) InitAccessMetadata(id EntryID, age, idle time.Duration, usesPerSecond float64) {
	e := n.entryAt(id)
	e.writtenAtMs -= uint32(age / time.Millisecond)
	if !n.lru.usesLFU {
		e.setLRUBits((n.lru.clock - uint32(idle/time.Second)) & lruMask)
		return
	}
	// Increment the counter until the accesses are used up, or one increment takes longer than lfu-decay-time.
	counter, uses := uint32(lfuInitialCounter), float64(usesPerSecond*age.Seconds())
	usesPerDecay := usesPerSecond * 60 * float64(n.config.LFUDecayTime)
	for step := 1.0; counter < lfuMaxCounter && uses >= step && (usesPerDecay == 0 || step <= usesPerDecay); counter++ {
		uses -= step
		step += float64(n.config.LFULogFactor)
	}
	e.setLRUBits((n.lru.minute-uint32(idle/time.Minute))&minuteMask<<8 | counter)
}
