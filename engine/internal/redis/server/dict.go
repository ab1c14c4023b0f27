package server

import "github.com/keyfall-dev/keyfall/engine/internal/redis/version"

// dict is Redis's chained hash table. Its chains are intrusive lists through the entries.
//
// A Valkey bucket of 7 slots is stored as 8 adjacent chains. Lookups then stay short, while scans, samples and
// rehash steps still process whole buckets.
type dict struct {
	heads []EntryID
	mask  uint32
	// oldHeads is the array that a rehash is emptying. Its buckets before rehashIndex are already moved.
	oldHeads              []EntryID
	rehashIndex, oldCount int
	rehashPaused          bool // set during a scan
	count                 int
	// The key counts at which the resize conditions must be checked.
	expandAt, shrinkAt int
	// bytes is the dict's part of used_memory: its arrays, and the nodes allocated for collisions.
	bytes          int64
	collisionBytes int64
	chain          uint8 // the index into entry.next that this dict uses
	chainBits      uint8 // a bucket is 1<<chainBits chains
	// occupancy and oldOccupancy describe each Valkey bucket.
	occupancy, oldOccupancy []bucketOccupancy
	scale                   dictScale
}

const (
	// Redis 8 allocates a node for a key that joins a non-empty chain. The key keeps it even if the others are
	// removed.
	chainNodeBytes     = 16
	bucketPointerBytes = 8
)

func (n *Node) newDict(chain uint8) dict {
	// One empty chain is a placeholder for the array that the first insert allocates.
	d := dict{chain: chain, heads: make([]EntryID, 1), shrinkAt: -1, scale: newDictScale(n.sampling.factor)}
	switch n.version.Layout {
	case version.LayoutEmbedded:
		d.collisionBytes = chainNodeBytes * d.scale.factor
	case version.LayoutBuckets:
		d.chainBits = valkeyChainBits
	case version.LayoutEntries:
	}
	return d
}

// buckets returns the size of the current array, which is 0 before the first insert.
func (d *dict) buckets() int {
	if len(d.heads) == 1 {
		return 0
	}
	return len(d.heads) >> d.chainBits
}

func (d *dict) oldBuckets() int { return len(d.oldHeads) >> d.chainBits }

// dictFind finds a key without a rehash step.
func (n *Node) dictFind(d *dict, key Key, hash uint32) EntryID {
	if d.oldHeads != nil {
		if id := n.searchChain(d, d.oldHeads[hash&uint32(len(d.oldHeads)-1)], key); id != 0 {
			return id
		}
	}
	return n.searchChain(d, d.heads[hash&d.mask], key)
}

func (n *Node) searchChain(d *dict, id EntryID, key Key) EntryID {
	for id != 0 && n.entryAt(id).key != key {
		id = n.entryAt(id).next[d.chain&1]
	}
	return id
}

// dictAdd inserts a key at the head of its chain, after expanding the dict if it is full.
func (n *Node) dictAdd(d *dict, id EntryID, e *entry) {
	hash := n.hash(e.key)
	if d.oldHeads != nil {
		n.stepRehash(d, hash)
	}
	if d.count >= d.expandAt {
		n.expandIfNeeded(d)
	}
	d.count++
	n.pushToChain(d, id, e, hash)
}

func (n *Node) pushToChain(d *dict, id EntryID, e *entry, hash uint32) {
	i := hash & d.mask
	neighbour := d.heads[i]
	e.next[d.chain&1], d.heads[i] = neighbour, id
	tag := uint32(nonZero(neighbour))
	bytes := d.collisionBytes * int64(tag)
	if d.occupancy != nil {
		tag, bytes = d.occupancy[i>>valkeyChainBits].add()
		bytes *= d.scale.factor
	}
	e.toggleDictTag(d.chain, tag)
	d.bytes += bytes
	n.usedMemory += bytes
}

// dictDelete removes a key from its chain, and shrinks the dict if needed.
func (n *Node) dictDelete(d *dict, id EntryID, e *entry) {
	hash := n.hash(e.key)
	if d.oldHeads != nil {
		n.stepRehash(d, hash)
	}
	heads, occupancy := d.heads, d.occupancy
	if d.oldHeads != nil && n.searchChain(d, d.oldHeads[hash&uint32(len(d.oldHeads)-1)], e.key) != 0 {
		heads, occupancy = d.oldHeads, d.oldOccupancy
		d.oldCount--
	}
	n.removeFromChain(d, heads, occupancy, hash&uint32(len(heads)-1), id)
	if d.count--; d.count <= d.shrinkAt {
		n.shrinkIfNeeded(d)
	}
}

func (n *Node) removeFromChain(d *dict, heads []EntryID, occupancy []bucketOccupancy, i uint32, id EntryID) {
	chain, link := d.chain&1, &heads[i]
	for *link != id {
		link = &n.entryAt(*link).next[chain]
	}
	e := n.entryAt(id)
	*link = e.next[chain]
	tag := e.dictTag(chain)
	e.toggleDictTag(chain, tag)
	bytes := d.collisionBytes * int64(tag)
	if occupancy != nil {
		bytes = d.scale.factor * occupancy[i>>valkeyChainBits].remove(tag)
	}
	d.bytes -= bytes
	n.usedMemory -= bytes
}

// appendBucket appends the keys of one bucket of either array, in the server's order.
func (n *Node) appendBucket(keys []EntryID, d *dict, heads []EntryID, bucket int) []EntryID {
	if d.chainBits > 0 {
		return n.appendValkeyBucket(keys, heads[bucket<<valkeyChainBits:][:1<<valkeyChainBits], d.chain)
	}
	for id := heads[bucket]; id != 0; id = n.entryAt(id).next[d.chain&1] {
		keys = append(keys, id)
	}
	return keys
}

// forEachInDict visits every key in bucket order. The callback may release the key that it is given.
func (n *Node) forEachInDict(d *dict, visit func(EntryID)) {
	for _, heads := range [...][]EntryID{d.oldHeads, d.heads} {
		for _, id := range heads {
			for id != 0 {
				next := n.entryAt(id).next[d.chain&1]
				visit(id)
				id = next
			}
		}
	}
}

// ForEachKey visits every key of the selected database, including dead keys, in the order of KEYS. The
// callback must not modify the keyspace.
func (n *Node) ForEachKey(visit func(EntryID)) { n.forEachInDict(&n.db.keys, visit) }
