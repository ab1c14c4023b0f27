package datatype

import "github.com/keyfall-dev/keyfall/engine/internal/redis/version"

// KindHash identifies a Hash.
const KindHash Kind = 1

func init() {
	registerKind(KindHash, descriptor{
		name:     "hash",
		create:   func(r Rules) Collection { return &Hash{sizeTracker: newSizeTracker(r, KindHash)} },
		estimate: estimateHash,
	})
}

// Hash is a hash.
type Hash struct {
	sizeTracker
	fields pairMap
}

// Get returns a field's value.
func (h *Hash) Get(field Element) (Element, bool) {
	h.dict.stepRehash()
	if pair := h.fields.find(field); pair != nil {
		return pair.Value, true
	}
	return Element{}, false
}

// Put writes a field, and reports whether it is new.
func (h *Hash) Put(r Rules, field, value Element) bool {
	maxLength := max(field.Len(), value.Len())
	if h.encoding == listpackEncoding && !h.fitsListpack(r, h.count, maxLength) {
		h.convertToHashtable(h.count)
	}
	h.dict.stepRehash()
	if pair := h.fields.find(field); pair != nil {
		h.trackReplace(h.fieldSize(field, pair.Value), h.fieldSize(field, value))
		pair.Value = value
		return false
	}
	if !h.version.Has(version.HashSingleLookup) { // the lookup and the insert are separate operations
		h.dict.stepRehash()
	}
	h.trackInsert(r, h.fieldSize(field, value), maxLength)
	h.fields.add(field, value)
	return true
}

// Remove deletes a field, and reports whether it existed.
func (h *Hash) Remove(field Element) bool {
	h.dict.stepRehash()
	pair, found := h.fields.remove(field)
	if found {
		h.trackRemove(h.fieldSize(field, pair.Value))
	}
	return found
}

// At returns the i-th field in no particular order, for random selection.
func (h *Hash) At(i int) Pair { return h.fields.pairs[i] }

// All lists the fields in insertion order.
func (h *Hash) All() []Pair { return h.fields.inInsertionOrder() }

// Clone returns an independent copy.
func (h *Hash) Clone() Collection { return &Hash{h.sizeTracker, h.fields.clone()} }

// estimatedFieldSize is the length of a synthetic hash's field names.
const estimatedFieldSize = 8

func estimateHash(r Rules, count int64, value Element) (bytes, effort int64, encoding string) {
	t := newSizeTracker(r, KindHash)
	return t.estimate(r, count, value.Len(), t.fieldSize(NewSyntheticElement(0, estimatedFieldSize), value).multiply(count))
}
