package server

import (
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
)

// Value is what a key holds: an integer, a collection, or else a string.
type Value struct {
	// Size is a string's length. Text is its content, which may be omitted if no client reads it back.
	Size int64
	Text string
	// Raw marks a string that was modified in place, and so is never embedded. Spare is the capacity reserved
	// beyond Size.
	Raw   bool
	Spare int64

	Integer bool
	Number  int64

	// After modifying a Collection in place, call SignalModified.
	Collection datatype.Collection
}

// StringValue encodes text as SET does.
func StringValue(text string) Value {
	if number, ok := datatype.ParseInt([]byte(text)); ok {
		return IntegerValue(number)
	}
	return Value{Size: int64(len(text)), Text: text}
}

// IntegerValue encodes a number as INCR does.
func IntegerValue(number int64) Value {
	var digits [20]byte
	return Value{Integer: true, Number: number, Size: int64(len(strconv.AppendInt(digits[:0], number, 10)))}
}

// String returns a string's content, or "xxx…" if the content was omitted.
func (v Value) String() string {
	switch {
	case v.Integer:
		return strconv.FormatInt(v.Number, 10)
	case int64(len(v.Text)) != v.Size:
		return strings.Repeat("x", int(v.Size))
	}
	return v.Text
}

// Value returns what a resident key holds.
func (n *Node) Value(id EntryID) Value {
	s := n.layoutOf(n.entryAt(id))
	p := &payload{}
	if s.hasPayload {
		p = n.payloadAt(id)
	}
	if s.storage == storageInteger || s.storage == storageSharedInteger {
		return IntegerValue(p.number)
	}
	return Value{
		Size: int64(s.valueSize) - p.spare, Text: p.text, Raw: s.storage == storageRawString, Spare: p.spare,
		Collection: p.collection,
	}
}

// Encoding returns what OBJECT ENCODING does.
func (n *Node) Encoding(id EntryID) string {
	switch s := n.layoutOf(n.entryAt(id)); {
	case s.storage == storageCollection:
		return n.payloadAt(id).collection.Encoding()
	case s.storage >= storageInteger:
		return "int"
	case n.embeddedSize(s.objectSpec) > 0:
		return "embstr"
	}
	return "raw"
}

// IsSharedInteger reports whether a key holds one of the small integers that all keys share.
func (n *Node) IsSharedInteger(id EntryID) bool {
	return n.layoutOf(n.entryAt(id)).storage == storageSharedInteger
}
