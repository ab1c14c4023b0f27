package server

import "time"

// Redis's LAZYFREE_THRESHOLD: up to this effort, freeing inline costs less than queueing a background job.
const lazyFreeThreshold = 64

// lazyFreeQueue holds the jobs of the lazyfree thread. Their bytes stay in used_memory until they are freed.
type lazyFreeQueue struct {
	jobs           []lazyFreeJob
	bytes          int64
	pending, freed int64 // objects
}

type lazyFreeJob struct {
	start, end            time.Duration
	bytes, remainingBytes int64
	objects               int64
}

func (q *lazyFreeQueue) busy() bool { return len(q.jobs) > 0 }

func (n *Node) freeEffort(id EntryID, e *entry) int64 {
	if n.layoutOf(e).storage != storageCollection {
		return 0
	}
	return n.payloadAt(id).effort
}

func (n *Node) freeValue(p *payload, lazy bool) {
	n.freeBytes(p.bytes, p.effort, 1, lazy && p.effort > lazyFreeThreshold)
}

// freeBytes charges for freeing bytes that were already subtracted from used_memory. It blocks the main thread
// or, if lazy, adds the bytes back until the lazyfree thread has freed them.
func (n *Node) freeBytes(bytes, effort, objects int64, lazy bool) {
	work := time.Duration(effort) * n.costs.Free
	if !lazy {
		n.blockThread(work)
		return
	}
	q, from := &n.lazyFree, n.busyUntil
	if q.busy() {
		from = max(from, q.jobs[len(q.jobs)-1].end)
	}
	q.jobs = append(q.jobs, lazyFreeJob{start: from, end: from + work, bytes: bytes, remainingBytes: bytes, objects: objects})
	q.bytes += bytes
	q.pending += objects
	n.usedMemory += bytes
	n.updateFastPath()
}

// advanceLazyFree runs the lazyfree thread up to time t.
func (n *Node) advanceLazyFree(t time.Duration) {
	for q := &n.lazyFree; q.busy() && t > q.jobs[0].start; q.jobs = q.jobs[1:] {
		job, remainingBytes := &q.jobs[0], int64(0)
		if t < job.end {
			remainingBytes = min(job.remainingBytes, int64(float64(job.bytes)*float64(job.end-t)/float64(job.end-job.start)))
		}
		q.bytes -= job.remainingBytes - remainingBytes
		n.usedMemory -= job.remainingBytes - remainingBytes
		if job.remainingBytes = remainingBytes; t < job.end {
			return
		}
		q.pending -= job.objects
		q.freed += job.objects
	}
}

// waitForLazyFree waits for the lazyfree thread, up to the eviction time limit, when no evictable key remains.
// It reports whether used_memory is then within maxmemory.
func (n *Node) waitForLazyFree() bool {
	const pollInterval = time.Millisecond
	for start := n.busyUntil; n.lazyFree.busy() && n.usedMemory > n.memoryLimit && n.busyUntil-start < n.eviction.timeLimit; {
		n.busyUntil += min(pollInterval, n.eviction.timeLimit)
		n.advanceLazyFree(n.busyUntil)
	}
	return n.usedMemory <= n.memoryLimit
}
