package server

import (
	"math"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
)

// eventLoop is the simulated main thread. Each iteration serves the requests that were queued when it woke,
// runs the timers that have fired, and may run a fast cycle before it sleeps.
type eventLoop struct {
	// now is the time that commands see. busyUntil is when the thread finishes its current work.
	now, busyUntil time.Duration
	// iterationStart is when the current iteration woke. A later arrival waits for the next iteration.
	iterationStart time.Duration
	inIteration    bool
	// Before fastPathUntil, an iteration only serves requests.
	fastPathUntil time.Duration
	nextCron      time.Duration
	hz            int64 // after dynamic-hz

	commands, wakeups int64
	// latency and maxStall cover the time since the last ResetLatency.
	latency  Histogram
	maxStall time.Duration
}

const (
	never = time.Duration(math.MaxInt64)
	// dynamic-hz doubles hz until serverCron has at most this many clients to process per call.
	maxClientsPerCron = 200
)

// startEventLoop gives serverCron a random phase, since no workload is synchronized with the server's start.
func (n *Node) startEventLoop(phase uint64) {
	n.iterationStart, n.activeExpire.lastFastCycle = -1, -time.Hour
	n.hz = n.config.Hz
	n.nextCron = time.Duration(phase%uint64(n.cronPeriod()/time.Microsecond)) * time.Microsecond
	n.strategy.nextScan = n.strategy.scanEvery
	n.updateFastPath()
}

func (n *Node) cronPeriod() time.Duration { return time.Duration(1000/n.hz) * time.Millisecond }

// Now returns the time since the node started.
func (n *Node) Now() time.Duration { return n.now }

// UnixMilli returns the time that expire times are compared with.
func (n *Node) UnixMilli() int64 { return n.epoch + int64(n.now/time.Millisecond) }

// QueueDelay returns how long a request that arrives now would wait for the thread.
func (n *Node) QueueDelay() time.Duration { return max(n.busyUntil-n.now, 0) }

// BeginQueuedCommand starts a command that arrived at the given time and waited for the thread. Arrival times
// must not decrease. Like BeginCommand, it reports whether a write is allowed.
func (n *Node) BeginQueuedCommand(arrival time.Duration) bool {
	if arrival > n.iterationStart {
		if max(n.busyUntil, arrival) >= n.fastPathUntil {
			n.runUntil(arrival)
			n.advanceLazyFree(max(n.busyUntil, arrival))
		}
		n.iterationStart, n.inIteration = max(n.busyUntil, arrival), true
		n.busyUntil = n.iterationStart + n.costs.Wake
		n.wakeups++
	}
	n.now = n.busyUntil
	admitted := n.usedMemory <= n.memoryLimit || n.performEvictions()
	n.busyUntil += n.costs.Command
	n.commands++
	n.latency.Add(n.busyUntil - arrival)
	return admitted
}

// BeginCommand starts a command now, without queueing, as for a capture or a console. Redis evicts before
// every command, including reads. It returns false if the node still exceeds maxmemory; the caller must then
// reject a write with RejectWrite.
func (n *Node) BeginCommand() bool {
	n.iterationStart, n.inIteration = max(n.iterationStart, n.now), true
	n.commands++
	return n.usedMemory <= n.memoryLimit || n.performEvictions()
}

// AdvanceTo runs all work scheduled before t. The result does not depend on how an interval is split into
// calls.
func (n *Node) AdvanceTo(t time.Duration) {
	if t > n.iterationStart {
		if max(n.busyUntil, t) >= n.fastPathUntil {
			n.runUntil(t)
			n.advanceLazyFree(t)
		}
		n.inIteration = false
	}
	n.now, n.busyUntil = t, max(n.busyUntil, t)
}

// Advance is AdvanceTo for a time relative to Now.
func (n *Node) Advance(d time.Duration) { n.AdvanceTo(n.now + d) }

// runUntil finishes the current iteration, and runs the timer-only iterations before t.
func (n *Node) runUntil(t time.Duration) {
	if n.inIteration {
		n.inIteration = false
		n.finishIteration()
	}
	for wake := n.nextWakeup(); wake < t; wake = n.nextWakeup() {
		n.busyUntil = wake
		n.finishIteration()
	}
}

func (n *Node) nextWakeup() time.Duration {
	if n.eviction.inProgress {
		return n.busyUntil
	}
	return max(n.busyUntil, min(n.nextCron, n.nextTimer()))
}

func (n *Node) finishIteration() {
	n.now = n.busyUntil
	n.advanceLazyFree(n.busyUntil)
	if n.eviction.inProgress {
		n.performEvictions()
	}
	if n.nextTimer() <= n.busyUntil {
		n.fireTimers()
	}
	if n.nextCron <= n.busyUntil {
		n.serverCron()
	}
	n.runFastCycleIfNeeded()
	n.activeExpire.steps.finishStep()
	n.updateFastPath()
}

// updateFastPath computes until when iterations can skip everything except their requests.
func (n *Node) updateFastPath() {
	n.fastPathUntil = min(n.nextCron, n.nextTimer())
	if n.eviction.inProgress || n.activeExpire.timeLimitExit && n.isActiveExpireEnabled() || n.lazyFree.busy() {
		n.fastPathUntil = 0
	}
}

// serverCron is Redis's periodic job. The next call is scheduled one period after this one ends, so its work
// lengthens the period.
func (n *Node) serverCron() {
	n.now = n.busyUntil
	n.peakMemory = max(n.peakMemory, n.usedMemory)
	for n.hz = n.config.Hz; n.config.DynamicHz && n.hz < config.MaxHz && n.clients.connectedCount()/n.hz > maxClientsPerCron; {
		n.hz = min(2*n.hz, config.MaxHz)
	}
	n.reapChild()
	n.updateLRUClock()
	n.releaseClientBuffers()
	if n.isActiveExpireEnabled() {
		n.runExpireStrategy()
	}
	if !n.persistence.hasActiveChild() {
		n.resizeTables()
	}
	if n.pages != nil {
		n.decayPages()
	}
	n.nextCron = n.busyUntil + n.cronPeriod()
}

// Latency estimates the queueing and execution time of the requests given to BeginQueuedCommand.
type Latency struct {
	Histogram
	// MaxStall is the longest time that one expire cycle, eviction round or free blocked the thread.
	MaxStall time.Duration
}

// ReadLatency adds to l what has been recorded since the last ResetLatency.
func (n *Node) ReadLatency(l *Latency) {
	l.MaxStall = max(l.MaxStall, n.maxStall)
	if n.latency.Max > 0 {
		l.Merge(&n.latency)
	}
}

// ResetLatency starts a new measurement interval.
func (n *Node) ResetLatency() {
	n.maxStall = 0
	if n.latency.Max > 0 {
		n.latency = Histogram{}
	}
}

// blockThread blocks the main thread for duration d.
func (n *Node) blockThread(d time.Duration) {
	n.busyUntil += d
	n.maxStall = max(n.maxStall, d)
}
