package server

import "time"

// deadKeyCounter counts dead keys without a scan. It totals keys by the time step in which they expire, and
// adds each step's totals to the dead totals as time passes it. It covers deadKeyStepCount steps; one scan
// rebuilds it when time passes the last.
type deadKeyCounter struct {
	stepMs int64 // 0 when the counter is disabled
	// Keys that expire by countedUntilMs are in the dead totals. Those that expire by horizonMs are in a
	// step's totals.
	countedUntilMs, horizonMs int64
}

const deadKeyStepCount = 4096

type totals struct{ keys, bytes int64 }

func newDeadKeyCounter(interval time.Duration) deadKeyCounter {
	if interval < time.Millisecond {
		return deadKeyCounter{horizonMs: -1}
	}
	return deadKeyCounter{stepMs: interval.Milliseconds(), horizonMs: interval.Milliseconds() * deadKeyStepCount}
}

func (c *deadKeyCounter) add(part *partition, expireAtMs, keys, bytes int64) {
	t := &part.dead
	if expireAtMs > c.countedUntilMs {
		if part.expiringByStep == nil {
			part.expiringByStep = new([deadKeyStepCount]totals)
		}
		t = &part.expiringByStep[uint64(expireAtMs-1)/uint64(c.stepMs)%deadKeyStepCount]
	}
	t.keys += keys
	t.bytes += bytes
}

// CountDeadKeys updates each group's DeadKeys and DeadBytes. At a multiple of Options.DeadKeyCountInterval it
// is incremental; at other times it scans every key. It has no effect on the simulated server.
func (n *Node) CountDeadKeys() {
	c, now := &n.deadKeys, n.now.Milliseconds()
	if c.stepMs == 0 || now%c.stepMs != 0 || now < c.countedUntilMs {
		n.countDeadByScan()
		return
	}
	if now > c.horizonMs {
		n.rebuildDeadKeyCounter(now)
	}
	for i := range n.partitions {
		part := &n.partitions[i]
		for from := c.countedUntilMs; from < now && part.expiringByStep != nil; from += c.stepMs {
			t := &part.expiringByStep[from/c.stepMs%deadKeyStepCount]
			part.dead = totals{part.dead.keys + t.keys, part.dead.bytes + t.bytes}
			*t = totals{}
		}
		part.DeadKeys, part.DeadBytes = part.dead.keys, part.dead.bytes
	}
	c.countedUntilMs = now
}

func (n *Node) rebuildDeadKeyCounter(now int64) {
	c := &n.deadKeys
	c.countedUntilMs, c.horizonMs = now, now+c.stepMs*deadKeyStepCount
	for i := range n.partitions {
		n.partitions[i].dead, n.partitions[i].expiringByStep = totals{}, nil
	}
	n.forEachEntry(func(id EntryID, e *entry) {
		if e.expireAtMs() <= c.horizonMs {
			c.add(&n.partitions[n.layoutOf(e).partition], e.expireAtMs(), 1, n.keyBytes(id, e))
		}
	})
}

func (n *Node) countDeadByScan() {
	for i := range n.partitions {
		n.partitions[i].DeadKeys, n.partitions[i].DeadBytes = 0, 0
	}
	n.forEachEntry(func(id EntryID, e *entry) {
		if e.expireAt() <= n.now {
			part := &n.partitions[n.layoutOf(e).partition]
			part.DeadKeys++
			part.DeadBytes += n.keyBytes(id, e)
		}
	})
}
