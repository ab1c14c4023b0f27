package server

// timer is a timer or a queued message for one key's expire time.
type timer struct {
	expireAtMs int64
	id         EntryID
	db, bytes  uint16
}

// timerHeap is a min-heap by expireAtMs. Each parent has four children, which fill one cache line. It does not
// use container/heap, which allocates on every push.
type timerHeap []timer

const heapArity = 4

func (h *timerHeap) push(added timer) {
	*h = append(*h, added)
	heap, i := *h, len(*h)-1
	for ; i > 0 && heap[(i-1)/heapArity].expireAtMs > added.expireAtMs; i = (i - 1) / heapArity {
		heap[i] = heap[(i-1)/heapArity]
	}
	heap[i] = added
}

func (h *timerHeap) pop() timer {
	heap, size := *h, len(*h)-1
	first, last, i := heap[0], heap[size], 0
	for child := 1; child < size; child = i*heapArity + 1 {
		earliest := child
		for sibling := child + 1; sibling < min(child+heapArity, size); sibling++ {
			if heap[sibling].expireAtMs < heap[earliest].expireAtMs {
				earliest = sibling
			}
		}
		if heap[earliest].expireAtMs >= last.expireAtMs {
			break
		}
		heap[i], i = heap[earliest], earliest
	}
	heap[i], *h = last, heap[:size]
	return first
}
