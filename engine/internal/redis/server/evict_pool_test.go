package server

import (
	"slices"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
)

// The ring buffer must behave as a sorted slice.
func TestEvictionPoolMatchesSortedSlice(t *testing.T) {
	var p evictionPool
	var sorted []poolEntry
	random := detmath.Random(1)
	for i := range Key(20_000) {
		if random.Uint32N(5) == 0 {
			for pops := random.Uint32N(3); pops > 0 && len(sorted) > 0; pops-- {
				if actual, expected := *p.popBest(), sorted[len(sorted)-1]; actual != expected {
					t.Fatalf("step %d: popped %+v, expected %+v", i, actual, expected)
				}
				sorted = sorted[:len(sorted)-1]
			}
		}
		c := poolEntry{score: uint64(random.Uint32N(12)), key: i}
		if p.accepts(c.score) {
			p.add(c)
		}
		position, _ := slices.BinarySearchFunc(sorted, c, func(a, b poolEntry) int { return int(a.score) - int(b.score) })
		sorted = slices.Insert(sorted, position, c)
		sorted = sorted[max(len(sorted)-evictionPoolSize, 0):]
	}
}
