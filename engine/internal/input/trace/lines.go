package trace

import (
	"encoding/binary"
	"math/bits"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// lineSplitter splits a stream into lines at LF, CRLF or CR, and numbers them.
type lineSplitter struct {
	onLine     func(line []byte, number int) error
	lineNumber int
	// partial is the start of a line whose end is in a later chunk.
	partial []byte
	afterCR bool
}

func (s *lineSplitter) Write(chunk []byte) (int, error) {
	for at := 0; at < len(chunk); {
		if s.afterCR {
			s.afterCR = false
			if chunk[at] == '\n' {
				at++
				continue
			}
		}
		end := indexEither(chunk, at, '\n', '\r')
		line := chunk[at:end]
		if len(s.partial)+len(line) > maxLineBytes {
			return at, message.New("trace.longLine", "the line is longer than the limit of {0} MiB", maxLineBytes>>20).AtLine(s.lineNumber + 1)
		}
		if end == len(chunk) {
			s.partial = append(s.partial, line...)
			break
		}
		if len(s.partial) > 0 {
			line = append(s.partial, line...)
			s.partial = line[:0]
		}
		s.lineNumber++
		if err := s.onLine(line, s.lineNumber); err != nil {
			return at, err
		}
		s.afterCR = chunk[end] == '\r'
		at = end + 1
	}
	return len(chunk), nil
}

// flush emits a last line that has no line ending.
func (s *lineSplitter) flush() error {
	if len(s.partial) == 0 {
		return nil
	}
	return s.onLine(s.partial, s.lineNumber+1)
}

// indexEither returns the index of the first a or b in text[from:], or len(text). It tests eight
// bytes at once, because on wasm bytes.IndexByte tests one at a time.
func indexEither(text []byte, from int, a, b byte) int {
	const ones, highs = 0x0101010101010101, 0x8080808080808080
	allA, allB := ones*uint64(a), ones*uint64(b)
	for ; from+8 <= len(text); from += 8 {
		word := binary.LittleEndian.Uint64(text[from:])
		x, y := word^allA, word^allB
		if zeros := ((x-ones)&^x | (y-ones)&^y) & highs; zeros != 0 {
			return from + bits.TrailingZeros64(zeros)>>3
		}
	}
	for from < len(text) && text[from] != a && text[from] != b {
		from++
	}
	return from
}

// trimSpace removes leading and trailing spaces and tabs.
func trimSpace(text []byte) []byte {
	for len(text) > 0 && isSpace(text[0]) {
		text = text[1:]
	}
	for len(text) > 0 && isSpace(text[len(text)-1]) {
		text = text[:len(text)-1]
	}
	return text
}

func isSpace(b byte) bool { return b == ' ' || b == '\t' }

func isDigit(b byte) bool { return b-'0' < 10 }

// isCodeFence reports whether line opens or closes a Markdown code block.
func isCodeFence(line []byte) bool { return len(line) >= 3 && string(line[:3]) == "```" }
