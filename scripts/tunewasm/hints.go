package main

import (
	"slices"
	"strings"
)

// A browser cannot distinguish Go's runtime checks from other branches, so its
// code layout and register allocation treat both directions as equally likely.
// A branch hint gives the likely direction. Hints are a standard custom section,
// which an engine that does not support them ignores.
const hintSectionName = "metadata.code.branch_hint"

// Hints increase the download size, so only the packages that run for every request get them.
// Each entry is the end of an import path.
var hotPackages = []string{"redis/server", "redis/command", "input/trace", "workload", "engine/sim", "xxhash/v2"}

// isHotFunction reports whether name is in package main or in hotPackages. The name section has "_" in place of "/".
func isHotFunction(name string) bool {
	return strings.HasPrefix(name, "main.") || slices.ContainsFunc(hotPackages, func(path string) bool {
		return strings.Contains(name, "_"+strings.ReplaceAll(path, "/", "_")+".")
	})
}

// hint describes the if or br_if at an offset in a function's body.
type hint struct {
	offset  int
	isTaken bool
}

type hintList struct {
	functionCount int
	entries       []byte
}

func (l *hintList) add(index int, name string, hints []hint) {
	if len(hints) == 0 || !isHotFunction(name) {
		return
	}
	l.functionCount++
	l.entries = appendUnsigned(appendUnsigned(l.entries, index), len(hints))
	for _, h := range hints {
		value := []byte{0}
		if h.isTaken {
			value[0] = 1
		}
		l.entries = appendSized(appendUnsigned(l.entries, h.offset), value)
	}
}

func (l *hintList) encodeSection() []byte {
	return append(appendUnsigned(appendSized(nil, []byte(hintSectionName)), l.functionCount), l.entries...)
}

// isUnlikelyBranch reports whether the branch at code[0] is taken only for a panic, stack growth or a goroutine switch.
func isUnlikelyBranch(code []blockInstruction, blocks []basicBlock) bool {
	switch branch := code[0]; branch.op {
	case opBrIf:
		return branch.operands[0] >= branch.nestingDepth
	case opIf:
		end := slices.IndexFunc(code, func(s blockInstruction) bool { return s.op == opEnd && s.nestingDepth == branch.nestingDepth+1 })
		last := code[end-1]
		return last.isUnwind || last.jumpTarget >= 0 && blocks[last.jumpTarget].alwaysUnwinds()
	}
	return false
}
