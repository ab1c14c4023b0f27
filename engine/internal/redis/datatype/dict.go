package datatype

import (
	"github.com/keyfall-dev/keyfall/engine/internal/redis/alloc"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

const (
	minChainedBuckets = 4
	chainNodeSize     = 16
	entrySize         = 24
	// A rehash step stops after visiting this many empty buckets.
	emptyBucketsPerStep = 10

	// Valkey's bucket, and the slots that each child adds to a full one.
	bucketSize, bucketSlots, childSlots = 64, 7, 6
)

// dictModel tracks the bucket array of a large collection's dict. serverCron does not rehash it, so an old array
// stays allocated until enough commands have accessed the key.
type dictModel struct {
	buckets, oldBuckets int64
	steps, stepsLeft    int64 // of the running rehash
}

func (l layout) usesBuckets() bool { return l.version.Layout == version.LayoutBuckets }

func (l layout) bucketCountFor(count int64) int64 {
	if l.usesBuckets() {
		return alloc.PowerOfTwo((5*count + 31) / 32)
	}
	return alloc.PowerOfTwo(max(count, minChainedBuckets))
}

func (t *dictModel) stepRehash() {
	if t.stepsLeft--; t.stepsLeft <= 0 {
		t.oldBuckets, t.stepsLeft = 0, 0
	}
}

// expandIfNeeded runs before an insert into a table of count elements.
func (t *dictModel) expandIfNeeded(l layout, count int64) {
	capacity := t.buckets
	if l.usesBuckets() {
		capacity *= bucketSlots
	}
	if count >= capacity {
		t.resize(count, l.bucketCountFor(count+1))
	}
}

// shrinkIfNeeded runs after a delete that left count elements.
func (t *dictModel) shrinkIfNeeded(l layout, count int64) {
	var sparse bool
	switch {
	case l.usesBuckets():
		sparse = 100*count <= 13*bucketSlots*t.buckets
	case l.version.Has(version.EagerDictResize):
		sparse = 8*count <= t.buckets
	default:
		sparse = 10*count < t.buckets
	}
	if sparse {
		t.resize(count, l.bucketCountFor(count))
	}
}

func (t *dictModel) resize(count, buckets int64) {
	if t.oldBuckets > 0 || buckets == t.buckets {
		return
	}
	if count > 0 {
		t.oldBuckets = t.buckets
		t.steps = max(expectedOccupiedBuckets(count, t.buckets), t.buckets/emptyBucketsPerStep)
		t.stepsLeft = t.steps
	}
	t.buckets = buckets
}

func (t dictModel) bytes(l layout, kind Kind, count int64) int64 {
	if l.usesBuckets() {
		return bucketSize * (t.buckets + t.oldBuckets + t.collisionCount(count, expectedChildBuckets))
	}
	arrays := pointerSize * (t.buckets + t.oldBuckets)
	if l.hasEntries(kind) {
		return arrays + count*l.Round(entrySize)
	}
	return arrays + chainNodeSize*t.collisionCount(count, expectedChainNodes)
}

// collisionCount returns the number of allocations that collisions cause. The part that is not yet rehashed has
// the old array's load factor.
func (t dictModel) collisionCount(count int64, expected func(count, buckets int64) int64) int64 {
	afterRehash := expected(count, t.buckets)
	if t.oldBuckets == 0 {
		return afterRehash
	}
	return afterRehash + (expected(count, t.oldBuckets)-afterRehash)*t.stepsLeft/t.steps
}

func expectedChainNodes(count, buckets int64) int64 {
	return count - expectedOccupiedBuckets(count, buckets)
}

// emptyProbability returns the probability that none of count elements is in a given bucket.
func emptyProbability(count, buckets int64) float64 {
	probability := 1.0
	for miss := 1 - 1/float64(buckets); count > 0; count, miss = count/2, miss*miss {
		if count%2 == 1 {
			probability *= miss
		}
	}
	return probability
}

func expectedOccupiedBuckets(count, buckets int64) int64 {
	return buckets - int64(float64(float64(buckets)*emptyProbability(count, buckets))+0.5)
}

// expectedChildBuckets is the expected number of overflow buckets, from the binomial
// distribution of a bucket's load.
func expectedChildBuckets(count, buckets int64) int64 {
	if buckets == 1 {
		return max(0, count-2) / childSlots
	}
	const negligibleLoad = 26
	probability, children := emptyProbability(count, buckets), 0.0
	for load := int64(1); load <= min(count, negligibleLoad); load++ {
		probability = probability * float64(count-load+1) / float64(load*(buckets-1))
		children += float64(probability * float64(max(0, load-2)/childSlots))
	}
	return int64(float64(children*float64(buckets)) + 0.5)
}
