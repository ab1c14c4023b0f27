package datatype

import (
	"math"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
)

// Element is a member, field, value or item. Its text is optional: its
// identity and size are enough to predict memory.
type Element struct {
	text string
	// bits is the value of an integer, or else a hash of the text.
	bits    uint64
	size    uint32
	integer bool
}

// NewElement returns an element that retains its text.
func NewElement(text []byte) Element {
	e := NewElementDigest(text)
	if !e.integer {
		e.text = string(text)
	}
	return e
}

// NewElementDigest returns an element without its text, unless the text is an integer. It does not allocate.
func NewElementDigest(text []byte) Element {
	if n, ok := ParseInt(text); ok {
		return Element{bits: uint64(n), size: uint32(len(text)), integer: true}
	}
	return Element{bits: xxhash.Sum64(text), size: uint32(len(text))}
}

// NewSyntheticElement returns a synthetic element, which equals only elements with the same id.
func NewSyntheticElement(id uint64, size int64) Element {
	return Element{bits: id, size: uint32(size)}
}

// NewIntegerElement returns the element whose text is the decimal form of n.
func NewIntegerElement(n int64) Element {
	var digits [20]byte
	return Element{bits: uint64(n), size: uint32(len(strconv.AppendInt(digits[:0], n, 10))), integer: true}
}

// Int returns the element's value, if it is an integer.
func (e Element) Int() (int64, bool) { return int64(e.bits), e.integer }

// Len is the length of the element's text, whether or not that was kept.
func (e Element) Len() int64 { return int64(e.size) }

// String is the element's text, or empty if that was not kept.
func (e Element) String() string {
	if e.integer {
		return strconv.FormatInt(int64(e.bits), 10)
	}
	return e.text
}

// Equal reports whether two elements have the same text.
func (e Element) Equal(other Element) bool { return e.id() == other.id() }

// id is a well-mixed hash, so it also replaces a server's random numbers.
func (e Element) id() uint64 {
	if e.integer {
		return detmath.Mix(detmath.Mix(^e.bits))
	}
	return detmath.Mix(e.bits)
}

// ParseInt parses an integer as Redis does: only the canonical decimal
// form of a signed 64-bit number, so neither "+1", "01" nor "-0".
func ParseInt(text []byte) (int64, bool) {
	digits, limit := text, uint64(math.MaxInt64)
	if len(text) > 0 && text[0] == '-' {
		digits, limit = text[1:], limit+1
	}
	if len(digits) == 0 || len(digits) > 19 || digits[0] == '0' && len(text) > 1 {
		return 0, false
	}
	var n uint64
	for _, digit := range digits {
		if digit-'0' > 9 {
			return 0, false
		}
		n = n*10 + uint64(digit-'0')
	}
	if n > limit {
		return 0, false
	}
	if len(digits) < len(text) {
		n = -n
	}
	return int64(n), true
}
