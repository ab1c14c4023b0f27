package server

import (
	"maps"
	"slices"
	"unsafe"
)

// Clone returns an independent node that will behave exactly as this one would.
func (n *Node) Clone() *Node {
	c := *n
	c.payloads = slices.Clone(n.payloads)
	for i := range c.payloads {
		c.entries[i] = new(*c.entries[i])
		if c.payloads[i] != nil {
			c.payloads[i] = new([chunkSize]payload)
			for j := range n.payloads[i] {
				c.payloads[i][j] = n.payloads[i][j].clone()
			}
		}
	}
	c.dbs = slices.Clone(n.dbs)
	for i := range c.dbs {
		c.dbs[i].keys.cloneArrays()
		c.dbs[i].expires.cloneArrays()
	}
	c.partitions = slices.Clone(n.partitions)
	for i := range c.partitions {
		if part := &c.partitions[i]; part.expiringByStep != nil {
			part.expiringByStep = new(*part.expiringByStep)
		}
	}
	c.keyRanges = slices.Clone(n.keyRanges)
	for i, words := range &c.missReasons {
		c.missReasons[i] = slices.Clone(words)
	}
	c.distantExpires, c.tombstones.cells = maps.Clone(n.distantExpires), slices.Clone(n.tombstones.cells)
	c.layouts.all, c.layouts.indexBySpec = slices.Clone(n.layouts.all), maps.Clone(n.layouts.indexBySpec)
	c.activeExpire.last, c.activeExpire.lastOfOtherKind = n.activeExpire.last.clone(), n.activeExpire.lastOfOtherKind.clone()
	c.activeExpire.batch, c.eviction.sample, c.scratchHeads, c.scratchKeys = nil, nil, nil, nil
	c.lazyFree.jobs, c.clients.buffers = slices.Clone(n.lazyFree.jobs), slices.Clone(n.clients.buffers)
	c.strategy.heap, c.replication.changes = slices.Clone(n.strategy.heap), slices.Clone(n.replication.changes)
	c.exactLRU = slices.Clone(n.exactLRU)
	if n.pages != nil {
		c.pages = n.pages.clone()
	}
	c.Select(n.db.index)
	c.selectPartition(n.partitionID)
	c.Watch(nil)
	return &c
}

func (d *dict) cloneArrays() {
	d.heads, d.oldHeads = slices.Clone(d.heads), slices.Clone(d.oldHeads)
	d.occupancy, d.oldOccupancy = slices.Clone(d.occupancy), slices.Clone(d.oldOccupancy)
}

func (p *payload) clone() payload {
	c := *p
	if c.collection != nil {
		c.collection = c.collection.Clone()
	}
	return c
}

// Footprint estimates the host memory of the node, which is also the cost of a clone.
func (n *Node) Footprint() int64 {
	const bytesPerLayout = 128 // with its map entry
	size := int(unsafe.Sizeof(*n)) + len(n.payloads)*chunkSize*int(unsafe.Sizeof(entry{})) +
		8*len(n.tombstones.cells) + len(n.strategy.heap)*int(unsafe.Sizeof(timer{})) +
		len(n.partitions)*int(unsafe.Sizeof(partition{})+deadKeyStepCount*unsafe.Sizeof(totals{}))
	size += len(n.layouts.all) * bytesPerLayout
	for _, chunk := range n.payloads {
		if chunk != nil {
			size += int(unsafe.Sizeof(*chunk))
		}
	}
	for i := range n.dbs[:n.dbsInUse] {
		db := &n.dbs[i]
		size += int(unsafe.Sizeof(EntryID(0))) * (len(db.keys.heads) + len(db.keys.oldHeads) + len(db.expires.heads) + len(db.expires.oldHeads))
	}
	for _, words := range &n.missReasons {
		size += 8 * len(words)
	}
	if n.pages != nil {
		size += len(n.pages.slabsByKey) * 4 * allocationsPerKey
	}
	if s := n.persistence.snapshot; s != nil {
		size += len(s.records) * int(unsafe.Sizeof(keyRecord{}))
	}
	return int64(size)
}
