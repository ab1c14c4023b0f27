package main

import (
	"log"
	"slices"
)

// Basic blocks keep their order. The range that a backward jump spans becomes a loop.
// WebAssembly enters a loop only at its header, so a jump into its body stores
// the target PC in local 0, and a jump table in the header dispatches it.
// Otherwise local 0 is zero in the header, and the table is skipped.

type layout struct {
	out    []byte
	blocks []basicBlock
	// loopEnd is the last basic block of the loop that begins at each basic block, or -1.
	loopEnd []int
	// needsTable marks the basic blocks that some jump or resume reaches only through a jump table.
	needsTable []bool
	// openLabels has the wasm blocks and loops that enclose the output position, innermost last.
	openLabels []label
	hints      []hint
}

// label is the target of a br: the start of the basic blocks first to last.
type label struct{ first, last int }

func emitStructured(out []byte, blocks []basicBlock) ([]byte, []hint) {
	l := &layout{out: out, blocks: blocks, loopEnd: slices.Repeat([]int{-1}, len(blocks)), needsTable: make([]bool, len(blocks))}
	l.forEachJump(func(from, to int) {
		if to <= from {
			l.loopEnd[to] = max(l.loopEnd[to], from)
		}
	})
	for first := len(blocks) - 1; first >= 0; first-- { // a loop must fully contain every loop that begins inside it
		for i := first + 1; i <= l.loopEnd[first]; i++ {
			l.loopEnd[first] = max(l.loopEnd[first], l.loopEnd[i])
		}
	}
	l.forEachJump(func(from, to int) {
		for first := from + 1; first < to; first++ {
			l.needsTable[to] = l.needsTable[to] || l.loopEnd[first] >= to
		}
	})
	for i, p := range blocks {
		l.needsTable[i] = l.needsTable[i] || p.isResumePoint
	}
	l.emitRegion(label{0, len(blocks) - 1}, false)
	return l.out, l.hints
}

func (l *layout) forEachJump(visit func(from, to int)) {
	for from, p := range l.blocks {
		for _, s := range p.code {
			if s.jumpTarget >= 0 {
				visit(from, s.jumpTarget)
			}
		}
	}
}

func (l *layout) emit(op byte, operands ...int) {
	l.out = append(l.out, encode(op, operands...).encoded...)
}

func (l *layout) openLabel(op byte, target label) {
	l.emit(op, noResult)
	l.openLabels = append(l.openLabels, target)
}

func (l *layout) closeLabel() {
	l.emit(opEnd)
	l.openLabels = l.openLabels[:len(l.openLabels)-1]
}

func (l *layout) emitSetPC(pc int) {
	l.out = appendSigned(append(l.out, opI32Const), pc)
	l.emit(opLocalSet, pcLocal)
}

// emitRegion writes the whole function, or the body of a loop, as a sequence of basic blocks and inner loops.
func (l *layout) emitRegion(whole label, isLoop bool) {
	beginsLoop := func(i int) bool { return l.loopEnd[i] >= 0 && (i > whole.first || !isLoop) }
	var items []label
	for i := whole.first; i <= whole.last; i = items[len(items)-1].last + 1 {
		if items = append(items, label{i, i}); beginsLoop(i) {
			items[len(items)-1].last = l.loopEnd[i]
		}
	}
	for _, item := range slices.Backward(items) {
		l.openLabel(opBlock, item)
	}
	l.emitTable(items)
	for i, item := range items {
		if i > 0 && beginsLoop(item.first) {
			l.emitSetPC(0)
		}
		if l.closeLabel(); beginsLoop(item.first) {
			l.openLabel(opLoop, item)
			l.emitRegion(item, true)
			l.closeLabel()
		} else {
			l.emitBlock(item.first)
		}
	}
}

// emitTable dispatches a nonzero PC to the item that contains it. The items' wasm blocks must be the innermost.
func (l *layout) emitTable(items []label) {
	var entries []int
	for depth, item := range items {
		if slices.Contains(l.needsTable[item.first:item.last+1], true) {
			entries = append(entries, depth)
		}
	}
	if len(entries) == 0 || entries[len(entries)-1] == 0 {
		return
	}
	firstPC := 0
	if first := items[0].first; first > 0 {
		firstPC = l.blocks[first-1].lastPC + 1
	}
	var depths []int
	for _, depth := range entries {
		for firstPC+len(depths) <= l.blocks[items[depth].last].lastPC {
			depths = append(depths, depth)
		}
	}
	l.emit(opLocalGet, pcLocal)
	l.emit(opI32Eqz)
	l.hints = append(l.hints, hint{len(l.out), true})
	l.emit(opBrIf, 0)
	l.emit(opLocalGet, pcLocal)
	if firstPC > 0 {
		l.out = append(appendSigned(append(l.out, opI32Const), firstPC), opI32Sub)
	}
	l.emit(opBrTable, append([]int{len(depths) - 1}, depths...)...)
}

func (l *layout) emitBlock(i int) {
	for index, s := range l.blocks[i].code {
		if isUnlikelyBranch(l.blocks[i].code[index:], l.blocks) {
			l.hints = append(l.hints, hint{len(l.out), false})
		}
		switch {
		case s.jumpTarget >= 0:
			l.emitJump(s.jumpTarget, s.nestingDepth)
		case (s.op == opBr || s.op == opBrIf) && s.operands[0] >= s.nestingDepth:
			l.emit(s.op, s.operands[0]+len(l.openLabels))
		default:
			l.out = append(l.out, s.encoded...)
		}
	}
}

func (l *layout) emitJump(to, nestingDepth int) {
	for depth := range l.openLabels {
		target := l.openLabels[len(l.openLabels)-1-depth]
		if to < target.first || to > target.last {
			continue
		}
		if to > target.first {
			l.emitSetPC(l.blocks[to].lastPC)
		} else if l.loopEnd[to] >= 0 {
			l.emitSetPC(0)
		}
		l.emit(opBr, nestingDepth+depth)
		return
	}
	log.Panicf("tunewasm: no enclosing label contains basic block %d", to)
}
