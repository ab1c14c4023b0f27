package server

import "math/bits"

// scanStep appends the keys at cursor and returns the next cursor, which is 0 at the end. As in dictScan, the
// cursor increments with its bits reversed, so a resize between steps skips no key.
func (n *Node) scanStep(keys []EntryID, d *dict, cursor uint64) ([]EntryID, uint64) {
	if d.count == 0 {
		return keys, 0
	}
	if d.oldHeads == nil {
		mask := uint64(d.buckets() - 1)
		return n.appendBucket(keys, d, d.heads, int(cursor&mask)), nextCursor(cursor, mask)
	}
	small, large := d.oldHeads, d.heads
	if len(small) > len(large) {
		small, large = large, small
	}
	smallMask, largeMask := uint64(len(small)>>d.chainBits-1), uint64(len(large)>>d.chainBits-1)
	keys = n.appendBucket(keys, d, small, int(cursor&smallMask))
	for more := true; more; more = cursor&(largeMask^smallMask) != 0 {
		keys = n.appendBucket(keys, d, large, int(cursor&largeMask))
		cursor = nextCursor(cursor, largeMask)
	}
	return keys, cursor
}

// nextCursor adds one at the mask's top bit and carries downwards.
func nextCursor(cursor, mask uint64) uint64 {
	zeros := ^cursor & mask
	if zeros == 0 {
		return 0
	}
	top := uint64(1) << (bits.Len64(zeros) - 1)
	return cursor&(top-1) | top
}

func advanceCursor(cursor, mask uint64, steps int) uint64 {
	return bits.Reverse64(bits.Reverse64(cursor&mask) + uint64(steps)<<bits.LeadingZeros64(mask))
}

// prefetchScanHeads returns the next chain heads of a scan, up to the end of a dict that is not in rehash.
// They are far apart in memory, and loading them together overlaps the cache misses.
func (n *Node) prefetchScanHeads(d *dict, cursor uint64, buckets int) []EntryID {
	heads, mask := n.scratchHeads[:0], uint64(d.mask)
	for range buckets {
		heads = append(heads, d.heads[cursor&mask])
		if cursor = nextCursor(cursor, mask); cursor == 0 {
			break
		}
	}
	n.scratchHeads = heads
	return heads
}

// Scan returns about count keys of the selected database, including dead keys, and the next cursor, as SCAN
// does before it filters.
func (n *Node) Scan(cursor uint64, count int64) ([]EntryID, uint64) {
	const stepsPerKey = 10
	var keys []EntryID
	for steps := int64(0); ; steps++ {
		keys, cursor = n.scanStep(keys, &n.db.keys, cursor)
		if cursor == 0 || int64(len(keys)) >= count || steps/stepsPerKey >= count {
			return keys, cursor
		}
	}
}
