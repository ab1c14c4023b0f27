package server

import (
	"math"
	"math/bits"
)

// Valkey's hash table has buckets of 7 slots. A full bucket uses one slot as a pointer to a child bucket.
const (
	valkeyBucketBytes = 64 // bytes
	valkeyBucketSlots = 7
	valkeyChainBits   = 3
)

// bucketOccupancy records which slots of a Valkey bucket are in use. Slot order matters: of two keys with the
// same idle time, eviction selects the one that it sampled first.
type bucketOccupancy struct{ keyCount, usedSlots uint16 }

// add assigns the first free slot to a key, and returns that slot and the bytes allocated. All keys past slot
// dictTagMask share that slot number.
func (b *bucketOccupancy) add() (slot uint32, bytes int64) {
	slot = uint32(min(bits.TrailingZeros16(^b.usedSlots), dictTagMask))
	b.usedSlots |= 1 << slot
	b.keyCount++
	return slot, childBucketBytes(b.keyCount)
}

func (b *bucketOccupancy) remove(slot uint32) (bytes int64) {
	b.usedSlots &^= 1 << slot
	b.keyCount--
	return childBucketBytes(b.keyCount + 1)
}

// childBucketBytes returns the bytes allocated by the insert that brings a bucket to this key count.
func childBucketBytes(keys uint16) int64 {
	if keys > valkeyBucketSlots && (keys-valkeyBucketSlots)%(valkeyBucketSlots-1) == 1 {
		return valkeyBucketBytes
	}
	return 0
}

// appendValkeyBucket appends the keys in the chains of one bucket, in the order of their slots.
func (n *Node) appendValkeyBucket(keys, chains []EntryID, chain uint8) []EntryID {
	before := len(keys)
	keys, _ = n.collectChains(keys, chains, chain, math.MaxInt, len(chains))
	var bySlot [dictTagMask]EntryID
	var usedSlots uint16
	var overflow []EntryID
	for _, key := range keys[before:] {
		if slot := n.entryAt(key).dictTag(chain); slot < dictTagMask {
			bySlot[slot], usedSlots = key, usedSlots|1<<slot
		} else {
			overflow = append(overflow, key)
		}
	}
	for keys = keys[:before]; usedSlots != 0; usedSlots &= usedSlots - 1 {
		keys = append(keys, bySlot[bits.TrailingZeros16(usedSlots)])
	}
	return append(keys, overflow...)
}
