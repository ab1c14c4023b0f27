package server

import (
	"strconv"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// A primary propagates every write to its replica and its AOF. It propagates each expiration and eviction as a
// DEL.

type operation uint8

const (
	opSet    operation = iota
	opModify           // a collection changed in place
	opSetExpire
	opDelete
	opFlush
)

type replicationState struct {
	// hasReplica is set on a primary with a replica. changes is buffered until TakeChanges.
	hasReplica bool
	changes    []Change
	// offset is the replication offset. The backlog holds the latest backlogBytes of the stream.
	offset, backlogBytes int64

	isReplica     bool
	servesExpired bool // as replicas did before 3.2
}

// keyRecord is a copy of one key.
type keyRecord struct {
	key      Key
	spec     objectSpec
	expireAt int64
	payload  *payload
	db       int32
	lruBits  uint32
}

// Change is one item of the replication stream.
type Change struct {
	At time.Duration
	// Bytes is its estimated size on the wire.
	Bytes int64
	op    operation
	keyRecord
}

func (n *Node) copyRecord(db *database, id EntryID) keyRecord {
	e := n.entryAt(id)
	r := keyRecord{key: e.key, spec: n.layoutOf(e).objectSpec, expireAt: n.ExpireTime(id), db: int32(db.index), lruBits: e.lruBits()}
	if r.spec.hasPayload {
		r.payload = new(*n.payloadAt(id))
	}
	return r
}

// restoreRecord writes a copy of a key to the selected database.
func (n *Node) restoreRecord(id EntryID, r *keyRecord) EntryID {
	defer n.selectPartition(n.partitionID)
	n.selectPartition(r.spec.partition)
	return n.setKey(id, r.key, r.spec, r.payload, r.expireAt)
}

// Copying a longer collection on each write would take quadratic time, so a replica shares its members with
// the primary, and only its size lags.
const maxCopiedCollectionLen = 512

func (n *Node) propagate(op operation, id EntryID) {
	if !n.replication.hasReplica && !n.config.AppendOnly {
		return
	}
	c := Change{At: n.now, op: op, db: int32(n.db.index)}
	if id != 0 {
		c.keyRecord = n.copyRecord(n.db, id)
	}
	c.Bytes = c.commandBytes()
	if n.config.AppendOnly {
		n.persistence.appendToAOF(&c)
	}
	if n.replication.hasReplica {
		if p := c.payload; p != nil && p.collection != nil && p.collection.Len() <= maxCopiedCollectionLen {
			*p = p.clone()
		}
		n.replication.changes = append(n.replication.changes, c)
		n.replication.offset += c.Bytes
		n.updateBacklogBytes()
	}
}

// updateBacklogBytes charges for the backlog, which is allocated as it fills with IncrementalBacklog, and otherwise in advance.
func (n *Node) updateBacklogBytes() {
	bytes := n.config.BacklogSize
	if n.version.Has(version.IncrementalBacklog) {
		bytes = min(bytes, n.replication.offset)
	}
	n.usedMemory += bytes - n.replication.backlogBytes
	n.replication.backlogBytes = bytes
}

// commandBytes estimates the size of the command that would make the change.
func (c *Change) commandBytes() int64 {
	const unixMilliDigits, typicalElement = 13, 16
	key := int64(c.spec.keySize)
	switch c.op {
	case opSet:
		if c.expireAt == NoExpire {
			return respBytes(3, key, c.valueBytes()) // SET
		}
		return respBytes(3, key, c.valueBytes(), 4, unixMilliDigits) // SET … PXAT
	case opModify:
		return respBytes(4, key, typicalElement, typicalElement) // HSET
	case opSetExpire:
		return respBytes(9, key, unixMilliDigits) // PEXPIREAT
	case opDelete:
		return respBytes(3, key) // DEL
	default:
		return respBytes(7) // FLUSHDB
	}
}

func (r *keyRecord) valueBytes() int64 {
	switch {
	case r.payload == nil:
		return max(int64(r.spec.valueSize), 1)
	case r.spec.storage == storageCollection:
		return r.payload.bytes / 2 // in memory, about half of a collection is structure
	case r.spec.storage >= storageInteger:
		return IntegerValue(r.payload.number).Size
	}
	return int64(r.spec.valueSize) - r.payload.spare
}

// respBytes is the size in RESP of a command whose arguments have these lengths.
func respBytes(lengths ...int64) int64 {
	var digits [20]byte
	bytes := int64(len("*3\r\n"))
	for _, length := range lengths {
		bytes += int64(len("$\r\n\r\n")+len(strconv.AppendInt(digits[:0], length, 10))) + length
	}
	return bytes
}
