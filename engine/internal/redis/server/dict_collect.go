package server

import (
	"math/bits"
	"slices"
)

// nonZero returns 1 if id is not 0, and otherwise 0, without a branch.
func nonZero(id EntryID) int { return int(-uint64(id) >> 63) }

// collectChains appends the keys of each chain in heads, until keys has targetCount entries or maxEmptyBuckets
// consecutive chains were empty. It returns the number of chains visited.
//
// Eviction and the active expire cycle spend most of their time here. Whether a chain is empty or has a second
// key is unpredictable, so neither is a branch condition. The loop makes no calls, so its variables stay in
// registers.
func (s *entryStore) collectChains(keys, heads []EntryID, chain uint8, targetCount, maxEmptyBuckets int) (_ []EntryID, visited int) {
	const chainsPerBlock = 8
	before, count := len(keys), len(keys)
	keys = keys[:cap(keys)]
	for from := 0; from < len(heads) && from-visited < maxEmptyBuckets; from += chainsPerBlock {
		var occupied uint64 // a bit for each chain that is not empty
		if h := heads[from:]; len(h) >= chainsPerBlock {
			occupied = uint64(nonZero(h[0]) | nonZero(h[1])<<1 | nonZero(h[2])<<2 | nonZero(h[3])<<3 |
				nonZero(h[4])<<4 | nonZero(h[5])<<5 | nonZero(h[6])<<6 | nonZero(h[7])<<7)
		} else {
			for i, head := range h {
				occupied |= uint64(nonZero(head)) << i
			}
		}
		for ; occupied != 0; occupied &= occupied - 1 {
			i := from + bits.TrailingZeros64(occupied)
			if i-visited >= maxEmptyBuckets {
				return keys[:count], visited + maxEmptyBuckets
			}
			first := heads[i]
			second := s.entryAt(first).next[chain&1]
			rest := s.entryAt(second).next[chain&1]
			if count+1 >= len(keys) {
				goto grow
			}
			keys[count], keys[count+1] = first, second
			for count += 1 + nonZero(second); rest != 0; rest = s.entryAt(rest).next[chain&1] {
				if count >= len(keys) {
					goto grow
				}
				keys[count] = rest
				count++
			}
			if visited = i + 1; count >= targetCount {
				return keys[:count], visited
			}
		}
	}
	return keys[:count], min(visited+maxEmptyBuckets, len(heads))
grow:
	return s.collectChains(slices.Grow(keys[:before], 2*len(keys)+chainsPerBlock), heads, chain, targetCount, maxEmptyBuckets)
}
