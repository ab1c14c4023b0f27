package datatype

import (
	"github.com/keyfall-dev/keyfall/engine/internal/redis/alloc"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// encoding is the representation of a hash, set or sorted set. It only ever converts to a higher value.
type encoding uint8

const (
	intsetEncoding    encoding = iota
	listpackEncoding           // a ziplist on servers without version.Listpack
	hashtableEncoding          // with a skiplist, for a sorted set
)

const intsetHeaderSize = 8

// sizeTracker maintains the encoding and size of a hash, set or sorted set incrementally.
type sizeTracker struct {
	layout
	kind     Kind
	encoding encoding
	// intWidth is the size in bytes of each member of an intset. It never decreases.
	intWidth     int8
	count        int64
	elementBytes encodedSize
	dict         dictModel
}

func newSizeTracker(r Rules, kind Kind) sizeTracker {
	t := sizeTracker{layout: layout{r.Version, r.Quantum}, kind: kind, encoding: listpackEncoding}
	if kind == KindSet {
		t.encoding, t.intWidth = intsetEncoding, 2
	}
	return t
}

// Kind is the collection's type.
func (t *sizeTracker) Kind() Kind { return t.kind }

// Len is the number of fields or members.
func (t *sizeTracker) Len() int { return int(t.count) }

// Bytes returns the value's allocated bytes, excluding the object header.
func (t *sizeTracker) Bytes() int64 {
	if t.encoding != hashtableEncoding {
		return t.Round(t.compactSize())
	}
	bytes := t.dictHeaderSize(t.kind) + t.dict.bytes(t.layout, t.kind, t.count) + t.elementBytes.hashtable
	if t.kind == KindSortedSet {
		bytes += t.skiplistHeaderSize()
	}
	return bytes
}

var _ Underreported = (*sizeTracker)(nil)

// UnreportedBytes returns the part of Bytes that MEMORY USAGE omits. It is 0 for a hash table, which a real server
// estimates from a few members.
func (t *sizeTracker) UnreportedBytes() int64 {
	if t.encoding == hashtableEncoding {
		return 0
	}
	return t.unreportedRounding(t.compactSize())
}

func (t *sizeTracker) compactSize() int64 {
	if t.encoding == intsetEncoding {
		return intsetHeaderSize + t.count*int64(t.intWidth)
	}
	return t.listpackHeaderSize() + t.elementBytes.listpack
}

// FreeEffort is 1 for a compact encoding, which is a single allocation.
func (t *sizeTracker) FreeEffort() int64 {
	if t.encoding == hashtableEncoding {
		return t.count
	}
	return 1
}

// Encoding returns the reply of OBJECT ENCODING.
func (t *sizeTracker) Encoding() string {
	switch {
	case t.encoding == intsetEncoding:
		return "intset"
	case t.encoding == listpackEncoding:
		return t.listpackName()
	case t.kind == KindSortedSet:
		return "skiplist"
	}
	return "hashtable"
}

// Reserve is called before a command writes count members. With version.SizeHints the server chooses the encoding
// and the dict size from count, even if the members are duplicates.
func (t *sizeTracker) Reserve(r Rules, count int) {
	n := int64(count)
	switch {
	case !t.version.Has(version.SizeHints), t.encoding == hashtableEncoding, t.encoding == intsetEncoding && n <= r.Config.IntsetEntries:
	case t.encoding == intsetEncoding && t.count > 0, !t.fitsListpack(r, n, 0):
		t.convertToHashtable(max(n, t.count))
	default:
		t.encoding = listpackEncoding
	}
}

func (t *sizeTracker) fitsListpack(r Rules, count, maxLength int64) bool {
	switch t.kind {
	case KindHash:
		return count <= r.Config.HashEntries && maxLength <= r.Config.HashValue
	case KindSortedSet:
		return count <= r.Config.ZSetEntries && maxLength <= r.Config.ZSetValue
	}
	return t.version.Has(version.SetListpack) && count <= r.Config.SetEntries && maxLength <= r.Config.SetValue
}

func (t *sizeTracker) convertToHashtable(capacity int64) {
	t.encoding, t.dict = hashtableEncoding, dictModel{buckets: t.bucketCountFor(capacity)}
}

// trackInsert accounts for a new element, after the lookup that found it absent.
func (t *sizeTracker) trackInsert(r Rules, c encodedSize, maxLength int64) {
	if t.encoding == listpackEncoding && !t.fitsListpack(r, t.count+1, maxLength) {
		t.convertToHashtable(t.count + 1)
	}
	if t.encoding == hashtableEncoding {
		t.dict.expandIfNeeded(t.layout, t.count)
	}
	t.count++
	t.trackReplace(encodedSize{}, c)
}

func (t *sizeTracker) trackReplace(before, after encodedSize) {
	t.elementBytes.listpack += after.listpack - before.listpack
	t.elementBytes.hashtable += after.hashtable - before.hashtable
}

func (t *sizeTracker) trackRemove(c encodedSize) {
	t.count--
	t.trackReplace(c, encodedSize{})
	if t.encoding == hashtableEncoding {
		t.dict.shrinkIfNeeded(t.layout, t.count)
	}
}

// estimate sizes a new footprint as if it held count elements that cost total.
func (t *sizeTracker) estimate(r Rules, count, elementSize int64, total encodedSize) (bytes, effort int64, encoding string) {
	t.count, t.elementBytes, t.encoding = count, total, listpackEncoding
	if !t.fitsListpack(r, count, elementSize) {
		t.convertToHashtable(count)
		if t.usesBuckets() { // a table that grew incrementally is fuller than one sized in advance
			t.dict.buckets = alloc.PowerOfTwo((count + bucketSlots - 1) / bucketSlots)
		}
	}
	return t.Bytes(), t.FreeEffort(), t.Encoding()
}
