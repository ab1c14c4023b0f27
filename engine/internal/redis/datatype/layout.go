package datatype

import (
	"math/bits"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/alloc"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// layout computes the structure sizes of one server build. They were measured as the decrease in used_memory on
// DEL; those of 5.0 are from its source.
type layout struct {
	version *version.Version
	alloc.Quantum
}

// encodedSize is the size in bytes of some elements under each of the two encodings.
type encodedSize struct {
	listpack  int64 // inside one listpack or ziplist
	hashtable int64 // as separate allocations
}

func (c encodedSize) multiply(count int64) encodedSize {
	return encodedSize{c.listpack * count, c.hashtable * count}
}

func (l layout) usesZiplist() bool { return !l.version.Has(version.Listpack) }

// embedsMembers reports whether members are stored inside their dict entries and skiplist nodes.
func (l layout) embedsMembers() bool { return l.version.Layout != version.LayoutEntries }

func (l layout) listpackName() string {
	if l.usesZiplist() {
		return "ziplist"
	}
	return "listpack"
}

func (l layout) listpackHeaderSize() int64 {
	if l.usesZiplist() {
		return 11
	}
	return 7
}

// unreportedRounding returns the allocator padding of a compact encoding, on servers whose MEMORY USAGE reports
// only its length.
func (l layout) unreportedRounding(size int64) int64 {
	if l.usesZiplist() || l.version.Layout == version.LayoutEmbedded {
		return l.Round(size) - size
	}
	return 0
}

func (l layout) listpackEntrySize(e Element) int64 {
	if n, ok := e.Int(); ok {
		return l.listpackIntSize(n)
	}
	if l.usesZiplist() {
		return ziplistStringSize(e.Len())
	}
	return listpackStringSize(e.Len())
}

func (l layout) listpackIntSize(n int64) int64 {
	maxImmediate, shortBits := int64(127), 13
	if l.usesZiplist() {
		maxImmediate, shortBits = 12, 8
	}
	switch width := signedBits(n); {
	case n >= 0 && n <= maxImmediate:
		return 2
	case width <= shortBits:
		return 3
	case width <= 32:
		return 2 + int64(width+7)/8
	}
	return 10
}

func signedBits(n int64) int { return bits.Len64(uint64(max(n, ^n))) + 1 }

// A listpack element ends with its own length, at seven bits a byte.
func listpackStringSize(n int64) int64 {
	switch {
	case n < 64:
		n++
	case n < 4096:
		n += 2
	default:
		n += 5
	}
	return n + int64(bits.Len64(uint64(n))+6)/7
}

// A ziplist element's length is stored by its successor, but counted here.
func ziplistStringSize(n int64) int64 {
	switch {
	case n < 64:
		n++
	case n < 16384:
		n += 2
	default:
		n += 5
	}
	if n < 253 {
		return n + 1
	}
	return n + 5
}

// hasEntries reports whether each element of a dict has a 24-byte entry. Otherwise only collisions allocate.
func (l layout) hasEntries(kind Kind) bool {
	return !l.embedsMembers() && (kind != KindSet || !l.version.Has(version.SetWithoutEntries))
}

func (l layout) dictHeaderSize(kind Kind) int64 {
	switch {
	case l.version.Layout == version.LayoutBuckets && kind == KindHash:
		return 96
	case l.version.Layout == version.LayoutBuckets:
		return 80
	case l.version.Layout == version.LayoutEmbedded:
		return 64
	case l.usesZiplist():
		return 96
	}
	return l.Round(56)
}

func (l layout) memberSize(member Element) encodedSize {
	return encodedSize{listpack: l.listpackEntrySize(member), hashtable: l.String(member.Len())}
}

// maxEmbeddedFieldSize is the largest allocation that holds a field together with its value.
const maxEmbeddedFieldSize = 128

func (l layout) fieldSize(field, value Element) encodedSize {
	c := encodedSize{listpack: l.listpackEntrySize(field) + l.listpackEntrySize(value)}
	// A string that needs flags or a capacity cannot use the shortest header.
	extendedStringSize := func(e Element) int64 { return max(alloc.StringSize(e.Len()), e.Len()+4) }
	switch combinedSize := alloc.StringSize(field.Len()) + extendedStringSize(value); {
	case !l.embedsMembers():
		c.hashtable = l.String(field.Len()) + l.String(value.Len())
	case combinedSize <= maxEmbeddedFieldSize:
		c.hashtable = l.Round(combinedSize)
	default:
		c.hashtable = l.Round(pointerSize+extendedStringSize(field)) + l.String(value.Len())
	}
	return c
}

const (
	pointerSize       = 8
	skiplistLevelSize = 16
)

// skiplistHeaderSize returns the size of the sorted set's own structures and of the header node, which has every
// level.
func (l layout) skiplistHeaderSize() int64 {
	switch {
	case l.version.Has(version.SkiplistEmbeddedHeader):
		return 16 + 640
	case !l.version.Has(version.Skiplist32Levels):
		return 16 + 32 + 1280
	}
	return 16 + 32 + 640
}

func (l layout) skiplistNodeSize(member Element, levels int64) int64 {
	links := skiplistLevelSize * levels
	switch {
	case l.version.Has(version.SkiplistNodeExtraByte):
		return l.Round(17 + links + alloc.StringSize(member.Len()))
	case l.embedsMembers():
		return l.Round(16 + links + alloc.StringSize(member.Len()))
	}
	return l.Round(24+links) + l.String(member.Len())
}

// scoredMemberSize returns the size of a member whose skiplist node gets each additional level with probability
// 1/4.
func (l layout) scoredMemberSize(member Element, score float64) encodedSize {
	levels := int64(1 + bits.TrailingZeros64(member.id())/2)
	return encodedSize{listpack: l.listpackEntrySize(member) + l.listpackScoreSize(score), hashtable: l.skiplistNodeSize(member, levels)}
}

func (l layout) expectedSkiplistBytes(member Element, count int64) (bytes int64) {
	for levels := int64(1); count > 0; levels++ {
		higherLevelCount := count / 4
		bytes += (count - higherLevelCount) * l.skiplistNodeSize(member, levels)
		count = higherLevelCount
	}
	return bytes
}

func (l layout) listpackScoreSize(score float64) int64 {
	var buffer [32]byte
	return l.listpackEntrySize(NewElementDigest(appendScore(buffer[:0], l.version, score)))
}

// quicklistStructSize is the size of a quicklist's header and, with listpacks, of each node.
const quicklistStructSize = 40

func (l layout) quicklistHeaderSize() int64 {
	if l.version.Layout == version.LayoutEmbedded {
		return 48
	}
	return l.Round(quicklistStructSize)
}

func (l layout) quicklistNodeSize(entryBytes int64) int64 {
	header := l.Round(quicklistStructSize)
	if l.usesZiplist() {
		header = 32
	}
	return header + l.Round(l.listpackHeaderSize()+entryBytes)
}
