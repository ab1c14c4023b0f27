package server

import "github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"

// SyntheticCollection is a generated collection: it has a type, a length and a size, but no members.
type SyntheticCollection struct {
	kind          datatype.Kind
	length        int
	bytes, effort int64
	encoding      string
}

// NewSyntheticCollection sizes a collection under the node's current settings.
func (n *Node) NewSyntheticCollection(kind datatype.Kind, elements, elementSize int64) *SyntheticCollection {
	o := &SyntheticCollection{kind: kind, length: int(elements)}
	o.bytes, o.effort, o.encoding = datatype.Estimate(n.EncodingRules(), kind, elements, elementSize)
	return o
}

// Kind is the collection's type.
func (o *SyntheticCollection) Kind() datatype.Kind { return o.kind }

// Len is the number of elements.
func (o *SyntheticCollection) Len() int { return o.length }

// Bytes returns the bytes that the value allocates, excluding the object header.
func (o *SyntheticCollection) Bytes() int64 { return o.bytes }

// FreeEffort is the count that lazy freeing compares with its threshold.
func (o *SyntheticCollection) FreeEffort() int64 { return o.effort }

// Encoding is the name that OBJECT ENCODING gives.
func (o *SyntheticCollection) Encoding() string { return o.encoding }

// Clone returns the receiver, which is immutable.
func (o *SyntheticCollection) Clone() datatype.Collection { return o }
