package main

import "runtime/debug"

// The heap is mostly large slices without pointers, so a collection costs
// about the same at any heap size, while wasm memory is limited to 4 GiB and
// never shrinks. Therefore collect early.
const (
	gcPercent   = 25
	memoryLimit = 3500 << 20
)

// ballast makes collections infrequent while the heap is small. Its pages are
// never touched, so they use no physical memory.
var ballast = make([]byte, 32<<20)

func init() {
	debug.SetGCPercent(gcPercent)
	debug.SetMemoryLimit(memoryLimit)
}
