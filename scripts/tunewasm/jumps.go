package main

import "slices"

// So that a goroutine can resume anywhere, Go compiles each function as one loop
// around a jump table, and sends every jump through that table:
//
//	loop
//	  block block block
//	    local.get 0; br_table    local 0 is the target PC
//	  end  ...block 0...
//	  end  ...block 1...          a jump is i32.const PC; local.set 0; br LOOP
//	  end  ...block 2...
//	end
//
// That hides the control flow from the browser's compiler, which then keeps few
// values in registers. This file splits such a function into basic blocks, and
// layout.go reassembles them with direct branches and loops. Other functions are unchanged.
const pcLocal = 0

// basicBlock is straight-line code that is entered only at its start.
type basicBlock struct {
	// lastPC is the highest PC that the jump table maps to this block.
	lastPC int
	code   []blockInstruction
	// isResumePoint is true if a goroutine can re-enter the function here.
	isResumePoint bool
}

// blockInstruction is an instruction, with the data needed to retarget it if it leaves its basic block.
type blockInstruction struct {
	instruction
	// nestingDepth counts the enclosing wasm blocks within the basic block.
	nestingDepth int
	// jumpTarget is the index of the basic block that it jumps to, or -1.
	jumpTarget int
	// isUnwind marks the return after a call that always unwinds the stack.
	isUnwind bool
}

func (p *basicBlock) alwaysUnwinds() bool {
	return slices.ContainsFunc(p.code, func(s blockInstruction) bool { return s.isUnwind && s.nestingDepth == 0 })
}

func rewriteFunction(body []byte, names functionNames) ([]byte, []hint) {
	r := reader{body}
	for range r.readInteger() { // the locals: a count and a type each
		r.readInteger()
		r.readBytes(1)
	}
	out := slices.Clone(body[:len(body)-len(r.remaining)])
	var code []instruction
	for len(r.remaining) > 0 {
		code = append(code, r.readInstruction())
	}
	code = removeRedundantConversions(code)
	loop, table := findTable(code)
	if loop < 0 {
		return body, nil
	}
	blocks, end := splitBlocks(code, table, table-loop-2, names)
	out = appendCode(out, code[:loop])
	out, hints := emitStructured(out, blocks)
	return appendCode(out, code[end:]), hints
}

func appendCode(out []byte, code []instruction) []byte {
	for _, in := range code {
		out = append(out, in.encoded...)
	}
	return out
}

// findTable returns the indexes of the loop and of its jump table, or -1.
func findTable(code []instruction) (loop, table int) {
	table = slices.IndexFunc(code, func(in instruction) bool { return in.op == opBrTable })
	if table < 3 || !code[table-1].is(opLocalGet, pcLocal) || code[table-2].op != opBlock {
		return -1, -1
	}
	for loop = table - 2; loop > 0 && code[loop].op == opBlock; {
		loop--
	}
	if code[loop].op != opLoop {
		return -1, -1
	}
	return loop, table
}

// restoreSPLength is the number of instructions that restore SP between a call and the test of whether the stack is unwinding.
const restoreSPLength = 2

// splitBlocks returns the basic blocks, and the index of the instruction after the loop.
func splitBlocks(code []instruction, table, count int, names functionNames) (blocks []basicBlock, end int) {
	blockIndexByPC := code[table].operands[1:]
	blocks = make([]basicBlock, count)
	for pc, i := range blockIndexByPC {
		blocks[i].lastPC = pc
	}
	end = table + 2
	for i := range blocks {
		p, loopDepth := &blocks[i], count-1-i
		p.isResumePoint = i > 0 && !blocks[i-1].alwaysUnwinds() && endsWithCall(code[:end-1]) || beginsWithCall(code[end:], names)
		for nestingDepth := 0; code[end].op != opEnd || nestingDepth > 0; end++ {
			s := blockInstruction{instruction: code[end], nestingDepth: nestingDepth, jumpTarget: -1}
			switch op := s.op; {
			case op == opBlock || op == opLoop || op == opIf:
				nestingDepth++
			case op == opEnd:
				nestingDepth--
			case op == opBrIf && names.neverReturns(code[end-restoreSPLength-1]):
				// Without the explicit return, a browser spills all live values around every check.
				s.instruction, s.isUnwind, p.code = encode(opReturn), true, p.code[:len(p.code)-restoreSPLength]
			case s.is(opBr, nestingDepth+loopDepth):
				s.jumpTarget, p.code = blockIndexByPC[code[end-2].operands[0]], p.code[:len(p.code)-2]
			case (op == opBr || op == opBrIf) && s.operands[0] >= nestingDepth:
				// The branch leaves the loop, as when the goroutine is suspended. Keep its depth relative to the loop.
				s.instruction = encode(op, s.operands[0]-loopDepth-1)
			}
			p.code = append(p.code, s)
		}
		end++
	}
	return blocks, end
}

func isCall(in instruction) bool { return in.op == opCall || in.op == opCallIndirect }

// endsWithCall detects a resume point: one follows each call and its epilogue.
func endsWithCall(code []instruction) bool {
	const epilogueLength = 6
	return slices.ContainsFunc(code[max(len(code)-epilogueLength, 0):], isCall)
}

// beginsWithCall detects the calls to deferred functions, which the runtime jumps to after a recover.
func beginsWithCall(code []instruction, names functionNames) bool {
	const prologueLength = 12
	return slices.ContainsFunc(code[:min(len(code), prologueLength)], func(in instruction) bool {
		return isCall(in) && !names.neverReturns(in)
	})
}
