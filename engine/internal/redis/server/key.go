package server

import (
	"bytes"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
)

// Key identifies a name in one database. A generated key is the base of its key range plus its number. Any
// other key is the hash of its name, with the top bit set.
type Key uint64

const (
	hashedKey    Key = 1 << 63
	keyRangeBits     = 40
)

// MaxKeyRangeSize is the number of keys in a key range.
const MaxKeyRangeSize = 1 << keyRangeBits

// keyRange is the generated keys "prefix:0", "prefix:1" and so on. Their names are never stored, which keeps
// an entry at 32 bytes.
type keyRange struct {
	db      int
	prefix  string
	keySize uint32
	// trackedKeys is the number of keys that may be read after their removal, and so need a missReason.
	trackedKeys uint64
}

// AddKeyRange declares the generated keys "prefix:n" in the selected database, and returns the Key for n = 0.
// Each name counts as keySize bytes. The first trackedKeys keys record why a read missed.
func (n *Node) AddKeyRange(prefix string, keySize int, trackedKeys int64) Key {
	rangeIndex := n.findKeyRange([]byte(prefix))
	if rangeIndex == 0 {
		rangeIndex = len(n.keyRanges)
		n.keyRanges = append(n.keyRanges, keyRange{db: n.db.index, prefix: prefix, keySize: uint32(keySize)})
	}
	n.trackMissReasons(rangeIndex, uint64(trackedKeys))
	return Key(rangeIndex) << keyRangeBits
}

func (n *Node) findKeyRange(prefix []byte) int {
	for rangeIndex := 1; rangeIndex < len(n.keyRanges); rangeIndex++ {
		if s := &n.keyRanges[rangeIndex]; s.db == n.db.index && s.prefix == string(prefix) {
			return rangeIndex
		}
	}
	return 0
}

// Key returns the identity of a name in the selected database.
func (n *Node) Key(name []byte) Key {
	if len(n.keyRanges) > 1 {
		if key, ok := n.parseGeneratedKey(name); ok {
			return key
		}
	}
	return Key(xxhash.Sum64(name)+uint64(n.db.index)) | hashedKey
}

func (n *Node) parseGeneratedKey(name []byte) (Key, bool) {
	prefix, suffix, found := bytes.CutLast(name, []byte(":"))
	if !found {
		return 0, false
	}
	rangeIndex := n.findKeyRange(prefix)
	if rangeIndex == 0 {
		return 0, false
	}
	number, ok := datatype.ParseInt(suffix)
	return Key(rangeIndex)<<keyRangeBits + Key(number), ok && number >= 0 && number < MaxKeyRangeSize
}

// Name returns a resident key's name.
func (n *Node) Name(id EntryID) string {
	if e := n.entryAt(id); e.key >= hashedKey && n.layoutOf(e).hasPayload {
		return n.payloadAt(id).name
	}
	return n.KeyName(n.entryAt(id).key)
}

// KeyName returns a generated key's name, or "#" and the hash of any other.
func (n *Node) KeyName(key Key) string {
	if key >= hashedKey {
		return "#" + strconv.FormatUint(uint64(key), 16)
	}
	return n.keyRanges[key>>keyRangeBits].prefix + ":" + strconv.FormatUint(uint64(key%MaxKeyRangeSize), 10)
}

// KeyOf returns a resident key's identity.
func (n *Node) KeyOf(id EntryID) Key { return n.entryAt(id).key }

// hash replaces Redis's seeded SipHash. Only its uniformity affects the model.
func (n *Node) hash(key Key) uint32 {
	h := (uint64(key) ^ n.hashSeed) * 0xbf58476d1ce4e5b9
	return uint32((h ^ h>>32) * 0x94d049bb133111eb >> 32)
}
