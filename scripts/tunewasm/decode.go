package main

import (
	"encoding/binary"
	"log"
)

const (
	opBlock        = 0x02
	opLoop         = 0x03
	opIf           = 0x04
	opEnd          = 0x0b
	opBr           = 0x0c
	opBrIf         = 0x0d
	opBrTable      = 0x0e
	opReturn       = 0x0f
	opCall         = 0x10
	opCallIndirect = 0x11
	opLocalGet     = 0x20
	opLocalSet     = 0x21
	opI32Const     = 0x41
	opI32Eqz       = 0x45
	opI32Sub       = 0x6b
	opPrefixed     = 0xfc
	noResult       = 0x40 // the empty block type
)

type reader struct{ remaining []byte }

func (r *reader) readBytes(count int) []byte {
	data := r.remaining[:count]
	r.remaining = r.remaining[count:]
	return data
}

// readInteger reads a LEB128 integer. A negative one is skipped correctly, but the returned value is undefined.
func (r *reader) readInteger() int {
	size := 1
	for r.remaining[size-1] >= 0x80 {
		size++
	}
	n, _ := binary.Uvarint(r.readBytes(size))
	return int(n)
}

func (r *reader) readSized() []byte { return r.readBytes(r.readInteger()) }

type instruction struct {
	op       byte
	operands []int
	encoded  []byte
}

func (in instruction) is(op byte, operand int) bool { return in.op == op && in.operands[0] == operand }

func encode(op byte, operands ...int) instruction {
	encoded := []byte{op}
	for _, operand := range operands {
		encoded = appendUnsigned(encoded, operand)
	}
	return instruction{op, operands, encoded}
}

// readInstruction reads one of the instructions that Go emits.
func (r *reader) readInstruction() instruction {
	start := r.remaining
	in, operandCount := instruction{op: r.readBytes(1)[0]}, 0
	switch op := in.op; {
	case op == opBrTable:
		in.operands = []int{r.readInteger()}
		operandCount = in.operands[0] + 1
	case op == opPrefixed:
		const memoryCopy, memoryFill = 10, 11
		operandCount = map[int]int{memoryCopy: 2, memoryFill: 1}[r.readInteger()]
	case op == 0x43 || op == 0x44: // f32.const, f64.const
		r.readBytes(4 << (op - 0x43))
	case op == opCallIndirect, op >= 0x28 && op <= 0x3e: // loads and stores
		operandCount = 2
	case op >= opBlock && op <= opIf, op == opBr, op == opBrIf, op == opCall,
		op >= opLocalGet && op <= 0x24, op >= 0x3f && op <= 0x42: // variables, memory size, integer constants
		operandCount = 1
	case op <= 0x01, op == 0x05, op == opEnd, op == opReturn, op == 0x1a, op == 0x1b, op >= 0x45 && op <= 0xc4:
	default:
		log.Fatalf("tunewasm: unknown opcode %#x", op)
	}
	for range operandCount {
		in.operands = append(in.operands, r.readInteger())
	}
	in.encoded = start[:len(start)-len(r.remaining)]
	return in
}
