package server

import (
	"math/bits"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// Strategy is a method of deleting expired keys that no client reads. Redis implements only Hybrid; the others
// exist for comparison. All of them also expire lazily.
type Strategy string

// The strategies.
const (
	Hybrid     Strategy = "hybrid"      // the active expire cycle
	Timers     Strategy = "timers"      // one timer per key, which fires at its expire time
	DelayQueue Strategy = "delay-queue" // one queued message per TTL written, consumed by serverCron
	FullScan   Strategy = "full-scan"   // a periodic scan of all keys with a TTL
	LazyOnly   Strategy = "lazy-only"
)

// Strategies returns every strategy, Redis's own first.
func Strategies() []Strategy { return []Strategy{Hybrid, Timers, DelayQueue, FullScan, LazyOnly} }

// StrategyNames returns Strategies as text.
func StrategyNames() []string {
	var names []string
	for _, s := range Strategies() {
		names = append(names, string(s))
	}
	return names
}

// Label returns the translatable name of the strategy. Its English text is the value in a scenario.
func (s Strategy) Label() *message.Message {
	switch s {
	case Timers:
		return message.New("strategy.timers", "timers")
	case DelayQueue:
		return message.New("strategy.delayQueue", "delay-queue")
	case FullScan:
		return message.New("strategy.fullScan", "full-scan")
	case LazyOnly:
		return message.New("strategy.lazyOnly", "lazy-only")
	default:
		return message.New("strategy.hybrid", "hybrid")
	}
}

// Costs of the other strategies. No server implements them, so these are estimates.
const (
	timerBytes = 72 // a 64-byte time event as in Redis's event loop, and its heap pointer
	// A message cannot point to a key that may have been deleted, so it also holds the name.
	messageBytes  = 16
	heapLevelCost = 15 * time.Nanosecond
)

type strategyState struct {
	kind                Strategy
	scanEvery, nextScan time.Duration
	// A cancelled timer stays in heap, and is skipped when it is popped.
	heap timerHeap
	// activeTimers counts the timers that are not cancelled.
	activeTimers int
	bytes        int64
}

func (t *strategyState) usesTimers() bool { return t.kind == Timers || t.kind == DelayQueue }

func (n *Node) addTimerCost(bytes int64, size int) {
	cost := time.Duration(bits.Len(uint(size))) * heapLevelCost
	bytes *= n.sampling.factor
	n.strategy.bytes += bytes
	n.usedMemory += bytes
	n.busyUntil += cost
	n.activeExpire.cpuTime += cost
}

// trackTimer starts (sign +1) or cancels (sign -1) a key's timer. A delay queue cannot cancel: a renewed key
// leaves its old message in the queue.
func (n *Node) trackTimer(e *entry, sign int64) {
	if t := &n.strategy; t.kind == Timers && e.hasExpire() {
		t.activeTimers += int(sign)
		n.addTimerCost(sign*timerBytes, t.activeTimers)
	}
}

func (n *Node) scheduleTimer(id EntryID) {
	t, e := &n.strategy, n.entryAt(id)
	a := timer{expireAtMs: e.expireAtMs(), id: id, db: uint16(n.db.index)}
	if t.kind == DelayQueue {
		a.bytes = uint16(min(messageBytes+n.quantum.String(int64(n.layoutOf(e).keySize)), 1<<15))
		n.addTimerCost(int64(a.bytes), len(t.heap))
	} else if len(t.heap) > 2*t.activeTimers+chunkSize {
		n.rebuildTimerHeap()
	}
	t.heap.push(a)
	n.fastPathUntil = min(n.fastPathUntil, n.nextTimer())
}

// rebuildTimerHeap removes the cancelled timers, which bounds their host memory by that of the active ones.
func (n *Node) rebuildTimerHeap() {
	n.strategy.heap = n.strategy.heap[:0]
	for i := range n.dbs {
		n.forEachInDict(&n.dbs[i].expires, func(id EntryID) {
			n.strategy.heap.push(timer{expireAtMs: n.entryAt(id).expireAtMs(), id: id, db: uint16(i)})
		})
	}
}

func (n *Node) nextTimer() time.Duration {
	if t := &n.strategy; len(t.heap) > 0 && t.kind == Timers && n.isActiveExpireEnabled() {
		return time.Duration(t.heap[0].expireAtMs) * time.Millisecond
	}
	return never
}

// runExpireStrategy does serverCron's active expiration.
func (n *Node) runExpireStrategy() {
	switch t := &n.strategy; t.kind {
	case Hybrid:
		n.activeExpireCycle(SlowCycle)
	case DelayQueue:
		n.fireTimers()
	case FullScan:
		if n.now >= t.nextScan {
			n.runFullScan()
			t.nextScan = n.busyUntil + t.scanEvery
		}
	case Timers, LazyOnly:
	}
}

// fireTimers deletes every key whose timer has fired, without a time limit.
func (n *Node) fireTimers() {
	t, start, cpuTime := &n.strategy, n.busyUntil, n.activeExpire.cpuTime
	for n.now = n.busyUntil; len(t.heap) > 0 && t.heap[0].expireAtMs <= n.now.Milliseconds(); {
		a := t.heap.pop()
		if t.kind == DelayQueue {
			n.addTimerCost(-int64(a.bytes), len(t.heap))
		}
		// The ID may have been reused by another key since, even in another database.
		e, db := n.entryAt(a.id), &n.dbs[a.db]
		if e.layout != 0 && e.expireAtMs() == a.expireAtMs && n.dictFind(&db.expires, e.key, n.hash(e.key)) != 0 {
			n.busyUntil += n.costs.Expire
			n.expireKey(db, a.id, ExpiredActively)
		}
	}
	n.activeExpire.cpuTime = cpuTime + n.busyUntil - start
	n.maxStall = max(n.maxStall, n.busyUntil-start)
}

func (n *Node) runFullScan() {
	start := n.busyUntil
	for i := range n.dbs {
		db, dead := &n.dbs[i], n.activeExpire.batch[:0]
		n.forEachInDict(&db.expires, func(id EntryID) {
			if n.IsDead(id) {
				dead = append(dead, id)
			}
		})
		n.busyUntil += time.Duration(db.expires.count-len(dead)) * (n.costs.Expire / checksPerDeletion)
		n.deleteExpired(db, dead, &ttlSample{})
		n.activeExpire.batch = dead
	}
	n.activeExpire.cpuTime += n.busyUntil - start
	n.maxStall = max(n.maxStall, n.busyUntil-start)
}
