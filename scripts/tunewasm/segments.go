package main

import "log"

// maxZeroGap limits the zero bytes added between two segments, so that the uncompressed file does not grow.
const maxZeroGap = 32

type segment struct {
	address int
	data    []byte
}

// mergeSegments merges data segments, which the linker splits at every run of eight
// zeros. Tens of thousands of segment headers compress far worse than the zeros.
func mergeSegments(section []byte) []byte {
	r := reader{section}
	var merged []segment
	for range r.readInteger() {
		memory, address, end := r.readInteger(), r.readInstruction(), r.readInstruction()
		if memory != 0 || address.op != opI32Const || end.op != opEnd {
			log.Fatalf("tunewasm: unsupported data segment (flags %d, opcode %#x); expected an i32.const offset in memory 0", memory, address.op)
		}
		next := segment{address.operands[0], r.readSized()}
		if len(merged) == 0 || !merged[len(merged)-1].tryMerge(next) {
			merged = append(merged, segment{next.address, append([]byte{}, next.data...)})
		}
	}
	out := appendUnsigned(nil, len(merged))
	for _, s := range merged {
		out = appendSigned(append(out, 0, opI32Const), s.address)
		out = appendSized(append(out, opEnd), s.data)
	}
	return out
}

func (s *segment) tryMerge(next segment) bool {
	gap := next.address - s.address - len(s.data)
	if gap < 0 || gap > maxZeroGap {
		return false
	}
	s.data = append(append(s.data, make([]byte, gap)...), next.data...)
	return true
}

// appendSigned appends n, which must not be negative, as a signed LEB128 integer.
func appendSigned(out []byte, n int) []byte {
	for ; n >= 0x40; n >>= 7 {
		out = append(out, byte(n)|0x80)
	}
	return append(out, byte(n))
}
