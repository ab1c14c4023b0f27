// Package alloc computes the allocation sizes of jemalloc and of Redis's SDS strings.
package alloc

import "math/bits"

// Quantum is the spacing of the smallest size classes: 8 in upstream builds,
// 16 where Redis is linked with the system's jemalloc, as on Debian.
type Quantum int64

// Round returns the size class that serves a request of n bytes.
func (q Quantum) Round(n int64) int64 {
	var spacing int64
	switch {
	case n <= 8:
		return 8
	case n <= 64:
		spacing = int64(q)
	case n <= 128:
		spacing = 16
	default: // four classes for each doubling
		spacing = 1 << (bits.Len64(uint64(n-1)) - 3)
	}
	return (n + spacing - 1) &^ (spacing - 1)
}

// StringSize returns the requested size of an SDS string of n bytes, with its header and terminator.
func StringSize(n int64) int64 {
	switch {
	case n == 0: // an empty string is expected to grow, so its header has a capacity field
		return 4
	case n < 32:
		return n + 2
	case n < 256:
		return n + 4
	case n < 65536:
		return n + 6
	}
	return n + 10
}

// String returns the size class of an SDS string of n bytes.
func (q Quantum) String(n int64) int64 { return q.Round(StringSize(n)) }

// PowerOfTwo returns the smallest power of two that is at least n.
func PowerOfTwo(n int64) int64 {
	if n <= 1 {
		return 1
	}
	return 1 << bits.Len64(uint64(n-1))
}
