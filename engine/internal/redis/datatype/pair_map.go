package datatype

import (
	"maps"
	"slices"
	"sort"
)

// Pair is a hash's field and value, or a set's member without a value.
type Pair struct {
	Name, Value Element
	sequence    int64
}

// maxUnindexed is the largest pairMap without an index. Most collections are this small, and a map for each would
// double a replay's memory.
const maxUnindexed = 16

// pairMap finds, adds and removes pairs in constant time.
type pairMap struct {
	pairs        []Pair
	index        map[uint64]int32
	lastSequence int64
}

func (d *pairMap) find(name Element) *Pair {
	if i := d.indexOf(name); i >= 0 {
		return &d.pairs[i]
	}
	return nil
}

func (d *pairMap) indexOf(name Element) int {
	if d.index != nil {
		return int(d.index[name.id()]) - 1
	}
	for i := range d.pairs {
		if stored := &d.pairs[i].Name; stored.bits == name.bits && stored.integer == name.integer {
			return i
		}
	}
	return -1
}

func (d *pairMap) add(name, value Element) {
	d.lastSequence++
	d.pairs = append(d.pairs, Pair{name, value, d.lastSequence})
	switch {
	case d.index != nil:
		d.index[name.id()] = int32(len(d.pairs))
	case len(d.pairs) > maxUnindexed:
		d.index = make(map[uint64]int32, len(d.pairs))
		for i, pair := range d.pairs {
			d.index[pair.Name.id()] = int32(i + 1)
		}
	}
}

func (d *pairMap) remove(name Element) (Pair, bool) {
	i, last := d.indexOf(name), len(d.pairs)-1
	if i < 0 {
		return Pair{}, false
	}
	removed := d.pairs[i]
	if d.index != nil {
		d.index[d.pairs[last].Name.id()] = int32(i + 1)
		delete(d.index, name.id())
	}
	d.pairs[i], d.pairs[last] = d.pairs[last], Pair{}
	d.pairs = d.pairs[:last]
	return removed, true
}

// inInsertionOrder lists the pairs as a compact encoding holds them.
func (d *pairMap) inInsertionOrder() []Pair {
	pairs := slices.Clone(d.pairs)
	sort.Slice(pairs, func(i, j int) bool { return pairs[i].sequence < pairs[j].sequence })
	return pairs
}

func (d *pairMap) clone() pairMap {
	return pairMap{slices.Clone(d.pairs), maps.Clone(d.index), d.lastSequence}
}
