package server

import "github.com/keyfall-dev/keyfall/engine/internal/redis/version"

// RandomIndex returns a number below count from the server's random stream, for commands such as SPOP.
func (n *Node) RandomIndex(count int) int { return int(n.random.Uint32N(uint32(count))) }

// getRandomKey is dictGetRandomKey: it draws a non-empty bucket, and then one of its keys, which favours keys
// in short chains. The dict must not be empty.
func (n *Node) getRandomKey(d *dict) EntryID {
	n.rehash(d, 1)
	unmoved := 0
	if d.oldHeads != nil {
		unmoved = d.oldBuckets() - d.rehashIndex
	}
	keys := n.eviction.sample[:0]
	for len(keys) == 0 {
		if i := int(n.random.Uint32N(uint32(unmoved + d.buckets()))); i < unmoved {
			keys = n.appendBucket(keys, d, d.oldHeads, d.rehashIndex+i)
		} else {
			keys = n.appendBucket(keys, d, d.heads, i-unmoved)
		}
	}
	n.eviction.sample = keys
	return keys[n.random.Uint32N(uint32(len(keys)))]
}

// getSomeKeys is dictGetSomeKeys: it returns up to count keys from adjacent buckets. The sample is not
// uniform; it may have fewer keys, or duplicates.
func (n *Node) getSomeKeys(d *dict, count int) []EntryID {
	count = min(count, d.count)
	keys := n.eviction.sample[:0]
	if d.chainBits > 0 {
		keys = n.sampleValkeyBuckets(keys, d, count)
	} else {
		keys = n.sampleAdjacentChains(keys, d, count)
	}
	n.eviction.sample = keys
	if n.version.Has(version.ReservoirSampling) { // otherwise the last chain is truncated
		for seen := count; seen < len(keys); seen++ {
			keys[n.random.Uint32N(uint32(seen+1))] = keys[seen]
		}
	}
	return keys[:min(count, len(keys))]
}

// sampleAdjacentChains scans a limited number of buckets from a random index, and jumps to a new random index
// after maxEmptyBuckets empty ones.
func (n *Node) sampleAdjacentChains(keys []EntryID, d *dict, count int) []EntryID {
	const bucketsPerKey, minEmptyBuckets = 10, 5
	for i := 0; i < count && d.oldHeads != nil; i++ {
		n.rehash(d, 1)
	}
	buckets, maxEmptyBuckets := max(len(d.heads), len(d.oldHeads)), max(minEmptyBuckets, count+1)
	index := int(n.random.Next()>>33) & (buckets - 1)
	for stepsLeft := count * bucketsPerKey; ; {
		var visited, windowSize int
		if d.oldHeads == nil {
			windowSize = min(stepsLeft, buckets-index)
			keys, visited = n.collectChains(keys, d.heads[index:index+windowSize], d.chain, count, maxEmptyBuckets)
		} else {
			if index < d.rehashIndex && index >= len(d.heads) {
				index = d.rehashIndex
			}
			windowSize = min(stepsLeft, buckets-index, 3*maxEmptyBuckets)
			keys, visited = n.collectChains(keys, n.interleaveArrays(d, index, windowSize), d.chain, count, 2*maxEmptyBuckets)
			visited = (visited + 1) / 2
		}
		if stepsLeft -= visited; len(keys) >= count || stepsLeft == 0 {
			return keys
		}
		if index += visited; visited < windowSize {
			index = int(n.random.Next() >> 33)
		}
		index &= buckets - 1
	}
}

// interleaveArrays returns the chain heads of a dict in rehash, old before new for each index. An index past
// the end of an array gives an empty chain.
func (n *Node) interleaveArrays(d *dict, from, buckets int) []EntryID {
	n.scratchHeads = n.scratchHeads[:0]
	for i := from; i < from+buckets; i++ {
		for _, array := range [...][]EntryID{d.oldHeads, d.heads} {
			var head EntryID
			if i < len(array) {
				head = array[i]
			}
			n.scratchHeads = append(n.scratchHeads, head)
		}
	}
	return n.scratchHeads
}

// sampleValkeyBuckets scans whole buckets from a random cursor until it has count keys, as Valkey does.
func (n *Node) sampleValkeyBuckets(keys []EntryID, d *dict, count int) []EntryID {
	for cursor := n.random.Next(); len(keys) < count; {
		keys, cursor = n.scanStep(keys, d, cursor)
	}
	n.rehash(d, 1)
	return keys
}
