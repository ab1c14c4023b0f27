package main

import (
	"log"
	"slices"
	"strings"
)

// functionNames has the functions' names by index, from a module that was linked without -s.
type functionNames map[int]string

func readNames(sections []section) functionNames {
	const functionSubsection = 1
	for _, s := range sections {
		r := reader{s.content}
		if s.id != customSection || string(r.readSized()) != "name" {
			continue
		}
		for len(r.remaining) > 0 {
			kind, list := r.readBytes(1)[0], reader{r.readSized()}
			if kind != functionSubsection {
				continue
			}
			found := functionNames{}
			for range list.readInteger() {
				index := list.readInteger()
				found[index] = string(list.readSized())
			}
			return found
		}
	}
	log.Fatal("tunewasm: the module has no names; link it without -s")
	return nil
}

// noReturnFunctions exit only by unwinding the stack, and execution never resumes after a call to one.
var noReturnFunctions = []string{
	"runtime.sigpanic", "runtime.gopanic", "runtime.throw", "runtime.panicdivide", "runtime.panicshift",
	"runtime.morestack", "runtime.morestack_noctxt",
}

func (n functionNames) neverReturns(in instruction) bool {
	if in.op != opCall {
		return false
	}
	name := n[in.operands[0]]
	return slices.Contains(noReturnFunctions, name) || strings.HasPrefix(name, "runtime.goPanic")
}

// countImports returns the index of the first function that has a body.
func countImports(sections []section) int {
	r := reader{sections[slices.IndexFunc(sections, func(s section) bool { return s.id == importSection })].content}
	return r.readInteger() // Go imports only functions
}
