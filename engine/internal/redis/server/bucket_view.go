package server

import (
	"math/bits"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// BucketView reads one database's buckets in the order in which the active expire cycle scans them. A position
// is a bucket's index in that order. A view has no side effects, and is valid until the node changes.
//
// The cycle scans the expires dict, but a key's hash gives it the same relative position in any dict, so the
// view also shows keys without a TTL.
type BucketView struct {
	node *Node
	db   *database
	// Of the hash bits that select a bucket, the cursor increments the lowest linearBits in order, and the
	// others reversed.
	bits, linearBits int
}

// NewBucketView returns a view of a database, which must exist.
func (n *Node) NewBucketView(db int) BucketView {
	v := BucketView{node: n, db: &n.dbs[db]}
	buckets := max(v.db.keys.buckets(), v.db.keys.oldBuckets(), minBuckets)
	if n.version.ExpireScan == version.ExpireScanLinear {
		v.linearBits = bits.TrailingZeros(uint(max(v.db.expires.buckets(), 1)))
	}
	v.bits = max(bits.TrailingZeros(uint(buckets)), v.linearBits)
	return v
}

// BucketCount returns the number of positions, a power of two. During a rehash it is that of the larger array.
func (v *BucketView) BucketCount() int { return 1 << v.bits }

// BucketSize returns a bucket's approximate key capacity, as a power of two.
func (v *BucketView) BucketSize() int { return 1 << v.db.keys.chainBits }

// PositionOf returns the position of key, whether or not it exists.
func (v *BucketView) PositionOf(key Key) int {
	return v.positionOfHash(v.node.hash(key) >> v.db.keys.chainBits)
}

// Cursor returns the position that the cycle examines next, or false if nothing scans this database in order.
func (v *BucketView) Cursor() (int, bool) {
	n, cursor := v.node, uint32(v.db.expiresCursor)
	if n.version.ExpireScan == version.ExpireScanLinear {
		cursor &= 1<<v.linearBits - 1
	}
	hasCursor := n.strategy.kind == Hybrid && n.version.ExpireScan != version.ExpireScanRandom && !n.replication.isReplica
	return v.positionOfHash(cursor), hasCursor && v.db.expires.count > 0
}

func (v *BucketView) positionOfHash(hash uint32) int {
	reversed := v.bits - v.linearBits
	return int(hash&(1<<v.linearBits-1)<<reversed | reverseLowBits(hash>>v.linearBits, reversed))
}

// reverseLowBits returns the lowest count bits of x in reverse order.
func reverseLowBits(x uint32, count int) uint32 { return bits.Reverse32(x) >> (32 - count) }

// AppendKeys appends the keys at position.
func (v *BucketView) AppendKeys(keys []EntryID, position int) []EntryID {
	reversed, d := v.bits-v.linearBits, &v.db.keys
	hash := position>>reversed | int(reverseLowBits(uint32(position), reversed))<<v.linearBits
	for _, heads := range [...][]EntryID{d.oldHeads, d.heads} {
		buckets, first := len(heads)>>d.chainBits, len(keys)
		if buckets < 1 {
			continue
		}
		if keys = v.node.appendBucket(keys, d, heads, hash&(buckets-1)); buckets == v.BucketCount() {
			continue
		}
		// A bucket of a smaller array spans several positions.
		found := keys[first:]
		keys = keys[:first]
		for _, id := range found {
			if v.PositionOf(v.node.entryAt(id).key) == position {
				keys = append(keys, id)
			}
		}
	}
	return keys
}

// ActiveExpirePaused reports whether SetActiveExpire has paused the active expire cycle.
func (n *Node) ActiveExpirePaused() bool { return n.activeExpire.paused }
