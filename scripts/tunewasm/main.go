// Command tunewasm optimizes a WebAssembly module built by Go for speed and download
// size, without changing its behavior: see jumps.go, hints.go, peephole.go and segments.go.
//
// Usage: tunewasm [-names] IN.wasm OUT.wasm
package main

import (
	"encoding/binary"
	"flag"
	"log"
	"os"
)

const (
	headerSize    = 8
	customSection = 0
	importSection = 2
	codeSection   = 10
	dataSection   = 11
)

type section struct {
	id      byte
	content []byte
}

func main() {
	keepNames := flag.Bool("names", false, "keep the functions' names, for a profiler")
	if flag.Parse(); flag.NArg() != 2 {
		log.Fatal("usage: tunewasm [-names] IN.wasm OUT.wasm")
	}
	module, err := os.ReadFile(flag.Arg(0))
	if err == nil {
		err = os.WriteFile(flag.Arg(1), rewriteModule(module, *keepNames), 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func rewriteModule(module []byte, keepNames bool) []byte {
	r := reader{module}
	out := append([]byte{}, r.readBytes(headerSize)...)
	var sections []section
	for len(r.remaining) > 0 {
		sections = append(sections, section{r.readBytes(1)[0], r.readSized()})
	}
	for _, s := range sections {
		switch {
		case s.id == codeSection:
			var hints []byte
			s.content, hints = rewriteCode(s.content, readNames(sections), countImports(sections))
			out = appendSized(append(out, customSection), hints) // hints must precede the code section
		case s.id == dataSection:
			s.content = mergeSegments(s.content)
		case s.id == customSection && !keepNames:
			continue
		}
		out = appendSized(append(out, s.id), s.content)
	}
	return out
}

func rewriteCode(section []byte, names functionNames, firstIndex int) (code, hintSection []byte) {
	r := reader{section}
	functionCount := r.readInteger()
	code = appendUnsigned(nil, functionCount)
	var allHints hintList
	for index := firstIndex; index < firstIndex+functionCount; index++ {
		body, hints := rewriteFunction(r.readSized(), names)
		code = appendSized(code, body)
		allHints.add(index, names[index], hints)
	}
	return code, allHints.encodeSection()
}

func appendUnsigned(out []byte, n int) []byte { return binary.AppendUvarint(out, uint64(n)) }

func appendSized(out, content []byte) []byte {
	return append(appendUnsigned(out, len(content)), content...)
}
