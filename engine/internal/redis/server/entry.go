package server

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
)

// EntryID is the index of a resident key's entry. Zero means absent. An ID is valid until its key is removed,
// which the next BeginCommand or BeginQueuedCommand may do.
type EntryID uint32

// entry is the complete state of most keys: 32 bytes and no pointers.
type entry struct {
	key Key
	// next links the key's chain in the keys dict (index 0) and in the expires dict (index 1).
	next [2]EntryID
	// expireAndLRU holds Redis's 24 LRU bits, and above them expireAtMs.
	expireAndLRU uint64
	// layout holds an index into the layoutTable, and above it a tag for each dict. It is 0 in a free entry.
	layout      uint32
	writtenAtMs uint32 // milliseconds since node start, at the last write of the value
}

// expireAtMs is the first millisecond since node start at which the key is expired.
const (
	lruWidth     = 24
	lruMask      = 1<<lruWidth - 1
	neverExpires = 1<<40 - 1
	// distantExpire replaces an expire time over 34 years away; entryStore.distantExpires has the exact value.
	distantExpire = neverExpires - 1
)

// A key's tag in a dict is 1 if it has a chain node there (Redis 8), or its slot in the bucket (Valkey).
const (
	layoutWidth  = 24
	layoutMask   = 1<<layoutWidth - 1
	dictTagWidth = 4
	dictTagMask  = 1<<dictTagWidth - 1
)

func (e *entry) setLayout(index uint32) { e.layout = e.layout&^layoutMask | index }

func (e *entry) dictTag(chain uint8) uint32 {
	return e.layout >> (layoutWidth + chain&1*dictTagWidth) & dictTagMask
}

// toggleDictTag sets a tag that is 0, or clears one that equals tag.
func (e *entry) toggleDictTag(chain uint8, tag uint32) {
	e.layout ^= tag << (layoutWidth + chain&1*dictTagWidth)
}

func (e *entry) expireAtMs() int64 { return int64(e.expireAndLRU >> lruWidth) }
func (e *entry) hasExpire() bool   { return e.expireAndLRU < neverExpires<<lruWidth }
func (e *entry) lruBits() uint32   { return uint32(e.expireAndLRU & lruMask) }
func (e *entry) setLRUBits(lruBits uint32) {
	e.expireAndLRU = e.expireAndLRU&^lruMask | uint64(lruBits)
}
func (e *entry) setExpireAtMs(expireAtMs int64) {
	e.expireAndLRU = uint64(expireAtMs)<<lruWidth | e.expireAndLRU&lruMask
}

func (e *entry) expireAt() time.Duration { return time.Duration(e.expireAtMs()) * time.Millisecond }

// payload holds a key's name and value, for keys that a client can read back.
type payload struct {
	name, text    string
	number, spare int64
	collection    datatype.Collection
	// The collection's size and free effort, as last added to used_memory.
	bytes, effort int64
}

// Entries are allocated in chunks because wasm memory never shrinks: a doubling slice would leave every
// earlier copy allocated.
const (
	chunkBits = 13
	chunkSize = 1 << chunkBits
	// A fixed-size chunk table needs no bounds check on entry access.
	maxChunks = 1 << 13
)

const lookupCacheSize = 1 << 15

// MaxKeys is the most keys that one node can hold. Writing another panics.
const MaxKeys = maxChunks*chunkSize - 1

type entryStore struct {
	payloads []*[chunkSize]payload // nil where no key has needed one
	// freeList is linked through next[0]. nextUnused is the first ID never allocated.
	freeList, nextUnused EntryID
	distantExpires       map[EntryID]int64
	// lookupCache maps a key's low bits to the ID where it was last found. It only saves the host a dict
	// search: popular generated keys have low numbers, so they share few cache lines.
	lookupCache [lookupCacheSize]EntryID
	// Entry 0 is an empty sentinel that links to itself, so a chain can be read past its end.
	entries [maxChunks]*[chunkSize]entry
}

func (s *entryStore) initEntries() {
	s.nextUnused, s.distantExpires = 1, map[EntryID]int64{}
	s.addChunk()
}

// entryAt widens id first, because wasm masks after every 32-bit operation.
func (s *entryStore) entryAt(id EntryID) *entry {
	return &s.entries[uint64(id)>>chunkBits%maxChunks][uint64(id)%chunkSize]
}

func (s *entryStore) payloadAt(id EntryID) *payload {
	chunk := &s.payloads[id>>chunkBits]
	if *chunk == nil {
		*chunk = new([chunkSize]payload)
	}
	return &(*chunk)[id%chunkSize]
}

func (s *entryStore) addChunk() {
	s.entries[len(s.payloads)] = new([chunkSize]entry)
	s.payloads = append(s.payloads, nil)
}

func (s *entryStore) allocateUnused() EntryID {
	if s.nextUnused%chunkSize == 0 {
		s.addChunk()
	}
	s.nextUnused++
	return s.nextUnused - 1
}

// forEachEntry visits every resident key in ID order, which is sequential in memory.
func (s *entryStore) forEachEntry(visit func(EntryID, *entry)) {
	for id := EntryID(1); id < s.nextUnused; id++ {
		if e := s.entryAt(id); e.layout != 0 {
			visit(id, e)
		}
	}
}
