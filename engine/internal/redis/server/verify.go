package server

import (
	"fmt"
	"slices"
)

// Verify recomputes every running total of the node, and returns an error for the first mismatch. It is slow,
// and meant for tests.
func (n *Node) Verify() error {
	expectedMemory := n.baselineMemory + n.clients.bytes + n.lazyFree.bytes + n.strategy.bytes + n.replication.backlogBytes
	counted, dictEntries := make([]totals, len(n.partitions)), 0
	n.forEachEntry(func(id EntryID, e *entry) {
		t := &counted[n.layoutOf(e).partition]
		t.keys++
		t.bytes += n.keyBytes(id, e)
		dictEntries++
		if e.hasExpire() {
			dictEntries++
		}
	})
	for i, t := range counted {
		if part := &n.partitions[i]; t != (totals{part.Keys, part.Bytes}) {
			return fmt.Errorf("partition %d counts %d keys of %d bytes, but has %+v", i, part.Keys, part.Bytes, t)
		}
		expectedMemory += t.bytes
	}
	for i := range n.dbs {
		for _, t := range []*dict{&n.dbs[i].keys, &n.dbs[i].expires} {
			if err := n.verifyDict(t); err != nil {
				return fmt.Errorf("db %d, dict %d: %w", i, t.chain, err)
			}
			expectedMemory += t.bytes
			dictEntries -= t.count
		}
	}
	if dictEntries != 0 {
		return fmt.Errorf("the dicts lack %d entries", dictEntries)
	}
	if n.usedMemory != expectedMemory {
		return fmt.Errorf("used_memory is %d, but its parts add up to %d", n.usedMemory, expectedMemory)
	}
	return n.Clone().verifyDeadKeyCounts()
}

func (n *Node) verifyDict(t *dict) error {
	bytes, keys := t.arrayBytes(t.buckets()+t.oldBuckets()), 0
	for _, heads := range [][]EntryID{t.oldHeads, t.heads} {
		for bucket := range len(heads) >> t.chainBits {
			for i, id := range n.appendBucket(nil, t, heads, bucket) {
				e := n.entryAt(id)
				if n.dictFind(t, e.key, n.hash(e.key)) != id || t.chain == 1 && !e.hasExpire() {
					return fmt.Errorf("%s is in the wrong dict or bucket", n.Name(id))
				}
				if word := n.missReasonWord(e.key); word != nil && extractMissReason(*word, e.key) != resident {
					return fmt.Errorf("%s is resident but has a miss reason", n.Name(id))
				}
				if keys++; t.chainBits > 0 {
					bytes += childBucketBytes(uint16(i + 1))
				} else {
					bytes += t.collisionBytes * int64(e.dictTag(t.chain))
				}
			}
		}
	}
	if keys != t.count || bytes != t.bytes {
		return fmt.Errorf("counts %d keys and %d bytes, but has %d and %d", t.count, t.bytes, keys, bytes)
	}
	return nil
}

func (n *Node) verifyDeadKeyCounts() error {
	n.CountDeadKeys()
	incremental := slices.Clone(n.partitions)
	n.countDeadByScan()
	for i := range incremental {
		if incremental[i].Counts != n.partitions[i].Counts {
			return fmt.Errorf("partition %d: the incremental count gives %+v, a scan %+v", i, incremental[i].Counts, n.partitions[i].Counts)
		}
	}
	return nil
}
