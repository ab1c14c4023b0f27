package server

import (
	"maps"
	"math/bits"
	"slices"
	"time"
)

// pageModel estimates resident memory. The allocator keeps each size class in slabs of whole pages, and one
// live allocation pins its slab. An empty slab is dirty: it stays resident until it is reused, purged or
// decayed.
type pageModel struct {
	classes      []sizeClass
	classByBytes map[int64]int
	// slabsByKey has the slab of each of a key's allocations.
	slabsByKey [][allocationsPerKey]int32
	// slabBytes is the size of the slabs in use, which hold allocatedInSlabs bytes of used_memory.
	slabBytes, allocatedInSlabs int64
	// active is the bytes of pages in use at the last update. dirty is the bytes of freed pages that are still
	// resident.
	active, dirty int64
	decayedAt     time.Duration
	// decayRate is the bytes per second of dirty pages returned to the operating system.
	decayRate int64
}

type sizeClass struct {
	slabBytes    int64
	capacity     int32
	used         []int32  // allocations in each slab
	nonFull      []uint64 // one bit per slab; the allocator prefers the oldest
	firstNonFull int      // no earlier word of nonFull has a bit set
}

const (
	pageSize          = 4096
	maxSmallClass     = 14336
	allocationsPerKey = 5
	// jemalloc returns a dirty page within this time.
	dirtyDecay = 10 * time.Second
	// processBytes is code, stacks and allocator metadata, as on an idle server.
	processBytes = 10 << 20
)

func newPageModel() *pageModel { return &pageModel{classByBytes: map[int64]int{}} }

func (p *pageModel) getSizeClass(bytes int64) *sizeClass {
	i, known := p.classByBytes[bytes]
	if !known {
		// A slab is the fewest pages that the class divides evenly.
		slab := pageSize * (bytes >> min(bits.TrailingZeros64(uint64(bytes)), 12))
		i = len(p.classes)
		p.classes = append(p.classes, sizeClass{slabBytes: slab, capacity: int32(slab / bytes)})
		p.classByBytes[bytes] = i
	}
	return &p.classes[i]
}

func (c *sizeClass) findNonFullSlab() int32 {
	for ; c.firstNonFull < len(c.nonFull); c.firstNonFull++ {
		if word := c.nonFull[c.firstNonFull]; word != 0 {
			return int32(c.firstNonFull*64 + bits.TrailingZeros64(word))
		}
	}
	c.used = append(c.used, make([]int32, 64)...)
	c.nonFull = append(c.nonFull, 1<<64-1)
	return int32(c.firstNonFull * 64)
}

// trackPages allocates (sign +1) or frees (sign -1) a key's small allocations. All other memory counts as
// whole pages.
func (n *Node) trackPages(id EntryID, e *entry, sign int64) {
	p, allocations := n.pages, n.allocationSizes(n.layoutOf(e).objectSpec)
	for int(id) >= len(p.slabsByKey) {
		p.slabsByKey = append(p.slabsByKey, [allocationsPerKey]int32{})
	}
	sizes := [allocationsPerKey]int64{allocations[0], allocations[1], allocations[2], allocations[3]}
	if e.hasExpire() {
		sizes[4] = n.db.expireEntryBytes
	}
	for i, bytes := range sizes {
		if bytes == 0 || bytes > maxSmallClass {
			continue
		}
		c, slab := p.getSizeClass(bytes), &p.slabsByKey[id][i]
		if sign > 0 {
			*slab = c.findNonFullSlab()
		}
		before := c.used[*slab]
		c.used[*slab] += int32(sign)
		p.allocatedInSlabs += sign * bytes
		if before == 0 || c.used[*slab] == 0 {
			p.slabBytes += sign * c.slabBytes
		}
		word, bit := int(*slab/64), uint64(1)<<(*slab%64)
		if c.used[*slab] == c.capacity {
			c.nonFull[word] &^= bit
		} else {
			c.nonFull[word] |= bit
			c.firstNonFull = min(c.firstNonFull, word)
		}
	}
}

// countPages returns the pages in use now, and the dirty ones. Growth reuses dirty pages first.
func (p *pageModel) countPages(used int64) (active, dirty int64) {
	active = used - p.allocatedInSlabs + p.slabBytes
	return active, max(p.dirty+p.active-active, 0)
}

func (n *Node) decayPages() {
	p := n.pages
	p.active, p.dirty = p.countPages(n.usedMemory)
	p.decayRate = max(p.decayRate, p.dirty/int64(dirtyDecay/time.Second))
	if p.dirty -= p.decayRate * (n.now - p.decayedAt).Milliseconds() / 1000; p.dirty <= 0 {
		p.dirty, p.decayRate = 0, 0
	}
	p.decayedAt = n.now
}

// PurgeDirtyPages releases the dirty pages now, as MEMORY PURGE does. It moves no data, so pinned slabs stay
// resident.
func (n *Node) PurgeDirtyPages() {
	if p := n.pages; p != nil {
		p.active, _ = p.countPages(n.usedMemory)
		p.dirty, p.decayRate = 0, 0
	}
}

// ResidentMemory estimates used_memory_rss. It is 0 without Options.Fragmentation.
func (n *Node) ResidentMemory() int64 {
	if n.pages == nil {
		return 0
	}
	active, dirty := n.pages.countPages(n.usedMemory)
	return processBytes + active + dirty
}

func (p *pageModel) clone() *pageModel {
	c := *p
	c.classes, c.slabsByKey, c.classByBytes = slices.Clone(p.classes), slices.Clone(p.slabsByKey), maps.Clone(p.classByBytes)
	for i := range c.classes {
		class := &c.classes[i]
		class.used, class.nonFull = slices.Clone(class.used), slices.Clone(class.nonFull)
	}
	return &c
}
