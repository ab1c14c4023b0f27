package server

import (
	"github.com/keyfall-dev/keyfall/engine/internal/redis/alloc"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// storageKind is the representation of a value.
type storageKind uint8

const (
	storageString    storageKind = iota // embedded in its object if it is short enough
	storageRawString                    // never embedded
	storageInteger
	storageSharedInteger
	storageCollection
)

// objectSpec is everything that determines a key's size, and the partition that it counts towards.
type objectSpec struct {
	keySize, valueSize uint32
	objectFlags        // nested, because Go does not keep a struct of over four fields in registers
}

type objectFlags struct {
	partition partitionID
	storage   storageKind
	// hasExpireField marks an object with a field for the expire time, in layouts that embed it.
	hasExpireField bool
	hasPayload     bool
}

// objectLayout is an objectSpec with its computed size. Keys share layouts, so an entry stores only an index.
type objectLayout struct {
	objectSpec
	bytes int64 // includes the entry of the keys dict; excludes a collection's own allocations
}

type layoutTable struct {
	all         []objectLayout
	indexBySpec map[objectSpec]uint32
	cache       [1024]uint32 // direct-mapped; a map lookup on every write is too slow
}

func newLayoutTable() layoutTable {
	// Layout 0 marks a free entry, so it must match no spec.
	return layoutTable{all: []objectLayout{{storage: storageCollection + 1}}, indexBySpec: map[objectSpec]uint32{}}
}

func (n *Node) layoutOf(e *entry) *objectLayout { return &n.layouts.all[e.layout&layoutMask] }

func (n *Node) addLayout(spec objectSpec) uint32 {
	index, known := n.layouts.indexBySpec[spec]
	if !known {
		index = uint32(len(n.layouts.all))
		s := objectLayout{objectSpec: spec}
		for _, size := range n.allocationSizes(spec) {
			s.bytes += size
		}
		n.layouts.all = append(n.layouts.all, s)
		n.layouts.indexBySpec[spec] = index
	}
	return index
}

func (n *Node) findLayout(spec objectSpec) uint32 {
	hash := spec.valueSize + spec.keySize*331 + uint32(spec.partition)*97
	if spec.hasExpireField {
		hash += 512
	}
	cached := &n.layouts.cache[hash%uint32(len(n.layouts.cache))]
	// Compared field by field, because on wasm == on the struct calls a byte loop.
	if s := &n.layouts.all[*cached]; s.keySize != spec.keySize || s.valueSize != spec.valueSize ||
		s.storage != spec.storage || s.partition != spec.partition || s.hasExpireField != spec.hasExpireField || s.hasPayload != spec.hasPayload {
		*cached = n.addLayout(spec)
	}
	return *cached
}

// Sizes of Redis's own structures.
const (
	objectHeaderBytes  = 16
	dictEntryBytes     = 24
	clusterLinkBytes   = 16 // 7.0 and 7.2 link the dict entries of each hash slot
	expireFieldBytes   = 8
	maxEmbeddedLength  = 44
	sharedIntegerCount = 10_000
)

// allocationSizes returns the size class of each of a key's allocations: dict entry, name, object and value.
// An allocation that the layout does not have is 0.
func (n *Node) allocationSizes(spec objectSpec) [4]int64 {
	q, keySize, valueSize := n.quantum, int64(spec.keySize), int64(spec.valueSize)
	var entry, name, value int64
	object := int64(objectHeaderBytes)
	embedded := n.embeddedSize(spec)
	if n.version.Layout == version.LayoutEntries {
		entry, name = q.Round(dictEntryBytes), q.String(keySize)
		if n.cluster && n.version.Has(version.ClusterSlotLinks) {
			entry = q.Round(dictEntryBytes + clusterLinkBytes)
		}
	} else {
		object += 1 + alloc.StringSize(keySize)
		if spec.hasExpireField || keySize >= 128 {
			object += expireFieldBytes
		}
	}
	switch {
	case spec.storage == storageSharedInteger:
		return [4]int64{entry, name}
	case embedded > 0:
		object = embedded
	case spec.storage <= storageRawString:
		value = q.String(valueSize)
	}
	return [4]int64{entry, name, q.Round(object), value}
}

// embeddedSize returns the size of an object that holds its string, or 0 if it does not.
func (n *Node) embeddedSize(spec objectSpec) int64 {
	keySize, valueSize := int64(spec.keySize), int64(spec.valueSize)
	name := alloc.StringSize(keySize)
	if spec.hasExpireField {
		name += expireFieldBytes
	}
	switch layout := n.version.Layout; {
	case spec.storage != storageString:
	case layout == version.LayoutEntries && valueSize <= maxEmbeddedLength:
		return objectHeaderBytes + 4 + valueSize
	case layout == version.LayoutEmbedded && keySize+valueSize <= 41:
		return objectHeaderBytes + 5 + name + valueSize
	case layout == version.LayoutBuckets:
		// Valkey reuses the header's 8-byte pointer for the string.
		if size := 9 + name + max(8, valueSize+4); size <= 128 {
			return size
		}
	}
	return 0
}

// keepsExpireField reports whether an object keeps its expire field when a write without a TTL replaces its
// value. It does, unless the write allocates a new object.
func (n *Node) keepsExpireField(old, next objectSpec) bool {
	inObject := func(spec objectSpec) bool { return spec.storage == storageInteger || n.embeddedSize(spec) > 0 }
	if n.version.Has(version.OverwriteKeepsExpireField) {
		return next.storage != storageRawString || !inObject(old)
	}
	return n.embeddedSize(old) == 0 && !inObject(next) && (next.storage != storageString || next.valueSize > maxEmbeddedLength)
}

// integerStorage uses a shared integer, unless the eviction policy needs LRU bits for each key.
func (n *Node) integerStorage(number int64) storageKind {
	order := n.config.Policy.Order
	needsOwnLRU := n.config.MaxMemory > 0 && (order == config.OrderLRU || order == config.OrderLFU)
	if number < 0 || number >= sharedIntegerCount || needsOwnLRU || n.version.Layout != version.LayoutEntries {
		return storageInteger
	}
	return storageSharedInteger
}

// keyBytes returns the bytes that removing a key would free, excluding bucket arrays and chain nodes.
func (n *Node) keyBytes(id EntryID, e *entry) int64 {
	s := n.layoutOf(e)
	bytes := s.bytes
	if e.hasExpire() {
		bytes += n.db.expireEntryBytes
	}
	if s.storage == storageCollection {
		bytes += n.payloads[id>>chunkBits][id%chunkSize].bytes
	}
	return bytes
}

// MemoryUsage returns the bytes of a key's own allocations, excluding its entry in the expires dict.
func (n *Node) MemoryUsage(id EntryID) int64 {
	e := *n.entryAt(id)
	e.setExpireAtMs(neverExpires)
	return n.keyBytes(id, &e)
}
