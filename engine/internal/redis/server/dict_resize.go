package server

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/alloc"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

const (
	minBuckets = 4
	// Near maxmemory, a dict defers expansion until its load factor exceeds 1.618.
	forcedLoadPerMille = 1618
	// Valkey's table waits for 500% fill instead, as it also does during a fork.
	valkeyForcedLoad = 5
	// A rehash step stops after this many empty buckets.
	emptyBucketsPerStep = 10
	stepsPerRound       = 100
	rehashTimeLimit     = time.Millisecond
	// Estimates that affect only how much one serverCron rehashes. Moving a key costs about two cache misses,
	// and skipping a bucket one sequential read.
	rehashKeyCost, rehashBucketCost = 100 * time.Nanosecond, 2 * time.Nanosecond
	// serverCron visits this many databases, for resizing and for active expiration (CRON_DBS_PER_CALL).
	databasesPerCron = 16
)

// capacity returns the key count at which the dict is full.
func (d *dict) capacity() int {
	if d.chainBits > 0 {
		return d.buckets() * valkeyBucketSlots
	}
	return d.buckets()
}

func (d *dict) bucketsFor(keys int) int {
	if d.chainBits > 0 {
		return int(alloc.PowerOfTwo(int64(keys*5+31) / 32))
	}
	return int(alloc.PowerOfTwo(int64(max(keys, minBuckets))))
}

func (d *dict) arrayBytes(buckets int) int64 {
	if d.chainBits > 0 {
		return int64(buckets) * valkeyBucketBytes << d.scale.shift
	}
	return int64(buckets) * bucketPointerBytes << d.scale.shift
}

// resizesEagerly reports whether tables shrink on delete and grow in serverCron.
func (n *Node) resizesEagerly() bool { return n.version.Has(version.EagerDictResize) }

func (n *Node) expandIfNeeded(d *dict) {
	if d.oldHeads != nil || n.scaledCount(d) < d.capacity() {
		return
	}
	buckets := d.bucketsFor(n.scaledCount(d) + 1)
	if !n.version.Has(version.DictGrowsToFit) {
		buckets = d.bucketsFor(2 * n.scaledCount(d))
	}
	if d.buckets() == 0 || n.isExpandAllowed(d, buckets) {
		n.resize(d, buckets)
	}
}

func (n *Node) isExpandAllowed(d *dict, buckets int) bool {
	hasChild, load := n.persistence.hasActiveChild(), n.scaledCount(d)/d.capacity()
	switch {
	case d.chainBits > 0:
		return load >= valkeyForcedLoad || !hasChild && n.fitsInMaxMemory(d.arrayBytes(buckets))
	case hasChild && n.resizesEagerly() && load < 4, hasChild && !n.resizesEagerly() && load <= 5:
		return false
	}
	overloaded := int64(n.scaledCount(d))*1000 > int64(d.buckets())*forcedLoadPerMille
	return overloaded || !n.version.Has(version.DictGrowthChecksMaxMemory) || n.fitsInMaxMemory(d.arrayBytes(buckets))
}

func (n *Node) fitsInMaxMemory(bytes int64) bool {
	return n.config.MaxMemory == 0 || n.usedMemory+bytes <= n.config.MaxMemory
}

func (n *Node) shrinkIfNeeded(d *dict) {
	buckets := d.bucketsFor(n.scaledCount(d))
	if d.oldHeads != nil || buckets >= d.buckets() {
		return
	}
	var needed bool
	switch hasChild := n.persistence.hasActiveChild(); {
	case d.chainBits > 0 && hasChild:
		needed = n.scaledCount(d)*100 <= d.capacity()*3
	case d.chainBits > 0:
		needed = n.scaledCount(d)*100 <= d.capacity()*13
	case n.resizesEagerly():
		// The new array needs memory too, so a server at maxmemory keeps the old one.
		needed = n.scaledCount(d)*8 <= d.buckets() && (!hasChild || n.scaledCount(d)*32 <= d.buckets()) && n.fitsInMaxMemory(d.arrayBytes(buckets))
	default:
		needed = !hasChild && n.scaledCount(d)*100/d.buckets() < 10
	}
	if needed {
		n.resize(d, buckets)
	}
}

// resize allocates the new array. Both count until the rehash ends, so even a shrink first raises memory.
func (n *Node) resize(d *dict, buckets int) {
	isFirstArray := d.buckets() == 0
	d.oldHeads, d.oldOccupancy, d.oldCount, d.rehashIndex = d.heads, d.occupancy, d.count, 0
	d.heads, d.mask = make([]EntryID, buckets<<d.chainBits), uint32(buckets<<d.chainBits-1)
	if d.chainBits > 0 {
		d.occupancy = make([]bucketOccupancy, buckets)
	}
	d.expandAt, d.shrinkAt = d.minCountFor(d.capacity()), -1
	if n.resizesEagerly() {
		d.shrinkAt = d.minCountFor(d.capacity() * 13 / 100)
	}
	n.addArrayBytes(d, buckets, +1)
	switch {
	case isFirstArray:
		d.oldHeads = nil
		n.dbsInUse = max(n.dbsInUse, n.db.index+1)
	case d.count == 0 && n.resizesEagerly():
		n.finishRehash(d)
	}
}

func (n *Node) finishRehash(d *dict) {
	n.addArrayBytes(d, d.oldBuckets(), -1)
	d.oldHeads, d.oldOccupancy = nil, nil
}

func (n *Node) addArrayBytes(d *dict, buckets int, sign int64) {
	d.bytes += sign * d.arrayBytes(buckets)
	n.usedMemory += sign * d.arrayBytes(buckets)
}

// stepRehash is the step that an operation on one key pays for. With RehashAccessedBucket it
// moves that key's own bucket, if the old array still has it.
func (n *Node) stepRehash(d *dict, hash uint32) {
	keyBucket := int(hash) & (len(d.oldHeads) - 1)
	if d.chainBits > 0 || !n.version.Has(version.RehashAccessedBucket) || d.oldHeads[keyBucket] == 0 {
		n.rehash(d, 1)
	} else if !n.isRehashPaused(d) {
		n.moveBucket(d, keyBucket)
		n.rehash(d, 0)
	}
}

// isRehashPaused avoids copy-on-write while a child exists, unless the two arrays differ greatly in size.
func (n *Node) isRehashPaused(d *dict) bool {
	if d.rehashPaused || !n.persistence.hasActiveChild() || !n.version.Has(version.RehashPausesDuringFork) || d.chainBits > 0 {
		return d.rehashPaused
	}
	growth, shrinkage := 5, 5
	if n.resizesEagerly() {
		growth, shrinkage = 4, 32
	}
	return len(d.heads) < growth*len(d.oldHeads) && len(d.oldHeads) < shrinkage*len(d.heads)
}

// rehash moves up to steps buckets that hold keys.
func (n *Node) rehash(d *dict, steps int) {
	if d.oldHeads == nil || n.isRehashPaused(d) {
		return
	}
	for emptyVisitsLeft := steps * emptyBucketsPerStep; steps > 0 && emptyVisitsLeft > 0 && d.oldCount > 0; d.rehashIndex++ {
		if n.moveBucket(d, d.rehashIndex) {
			steps--
		} else {
			emptyVisitsLeft--
		}
	}
	if d.oldCount == 0 {
		n.finishRehash(d)
	}
}

func (n *Node) moveBucket(d *dict, bucket int) (moved bool) {
	n.scratchKeys = n.appendBucket(n.scratchKeys[:0], d, d.oldHeads, bucket)
	for _, id := range n.scratchKeys {
		e := n.entryAt(id)
		hash := n.hash(e.key)
		n.removeFromChain(d, d.oldHeads, d.oldOccupancy, hash&uint32(len(d.oldHeads)-1), id)
		n.pushToChain(d, id, e, hash)
	}
	d.oldCount -= len(n.scratchKeys)
	return len(n.scratchKeys) > 0
}

// resizeTables does serverCron's resizing and incremental rehashing.
func (n *Node) resizeTables() {
	dbs := n.dbs[:n.dbsInUse]
	for range min(databasesPerCron, len(dbs)) {
		n.resizeIfNeeded(&dbs[n.nextResizeDB].keys)
		n.resizeIfNeeded(&dbs[n.nextResizeDB].expires)
		if n.nextResizeDB++; n.nextResizeDB == len(dbs) {
			n.nextResizeDB = 0
		}
	}
	if !n.config.ActiveRehashing {
		return
	}
	stop := n.busyUntil + rehashTimeLimit
	for i := range dbs {
		for _, d := range [...]*dict{&dbs[i].keys, &dbs[i].expires} {
			if d.oldHeads == nil {
				continue
			}
			for d.oldHeads != nil && n.busyUntil < stop {
				keys, passed := d.oldCount, d.rehashIndex
				n.rehash(d, stepsPerRound)
				n.busyUntil += time.Duration(keys-d.oldCount)*rehashKeyCost + time.Duration(max(d.rehashIndex-passed, 1))*rehashBucketCost
			}
			if !n.resizesEagerly() {
				return
			}
		}
	}
}

func (n *Node) resizeIfNeeded(d *dict) {
	n.shrinkIfNeeded(d)
	if d.count > 0 && n.resizesEagerly() {
		n.expandIfNeeded(d)
	}
}
