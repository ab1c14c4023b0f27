package server

import "github.com/keyfall-dev/keyfall/engine/internal/detmath"

// tombstones stores the missReason of removed keys that have no bitmap. A replay reads it on every miss and
// writes it on every eviction, so it is an open-addressing table with linear probing. Each cell holds a key's
// hash, with the reason in its low bits.
type tombstones struct {
	cells []uint64
	count int
}

const (
	reasonMask = 3
	// A full table of this many cells (128 MiB) is cleared instead of grown, which bounds memory.
	maxTombstoneCells = 1 << 24
)

// tombstoneTag is never 0, which marks an empty cell.
func tombstoneTag(key Key) uint64 { return detmath.Mix(uint64(key))&^reasonMask | 1<<63 }

// findCell returns the cell that holds tag, or else the empty cell where it would be inserted.
func (d *tombstones) findCell(tag uint64) *uint64 {
	for i := tag >> 2; ; i++ {
		if c := &d.cells[i&uint64(len(d.cells)-1)]; *c == 0 || *c&^reasonMask == tag {
			return c
		}
	}
}

func (d *tombstones) lookup(key Key) missReason {
	if d.count == 0 {
		return missNeverSet
	}
	return missReason(*d.findCell(tombstoneTag(key)) & reasonMask)
}

func (d *tombstones) record(key Key, reason missReason) {
	if reason == missNeverSet && d.lookup(key) == missNeverSet {
		return
	}
	if 4*d.count >= 3*len(d.cells) {
		d.grow()
	}
	tag := tombstoneTag(key)
	c := d.findCell(tag)
	if *c == 0 {
		d.count++
	}
	*c = tag | uint64(reason)
}

func (d *tombstones) grow() {
	old := d.cells
	if len(old) == maxTombstoneCells {
		clear(old)
		d.count = 0
		return
	}
	d.cells = make([]uint64, max(2*len(old), 64))
	for _, c := range old {
		if c != 0 {
			*d.findCell(c &^ reasonMask) = c
		}
	}
}
