package server

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// NoExpire is the expire time of a key without a TTL.
const NoExpire int64 = 0

// SyntheticString is a string key that has sizes but no content.
type SyntheticString struct {
	KeySize, Size uint32
	// IsCounter makes the value a small integer instead.
	IsCounter bool
}

// SetSynthetic writes a SyntheticString to the selected database, and returns the key's ID. The id argument is
// the result of Lookup: the entry to overwrite, or 0.
func (n *Node) SetSynthetic(id EntryID, key Key, b SyntheticString, expireAt int64) EntryID {
	spec := objectSpec{keySize: b.KeySize, valueSize: b.Size, partition: n.partitionID}
	if b.IsCounter {
		spec.valueSize, spec.storage = 0, n.integerStorage(1)
	}
	return n.setKey(id, key, spec, nil, expireAt)
}

// SetValue is SetSynthetic for a key whose name and value can be read back.
func (n *Node) SetValue(id EntryID, key Key, name []byte, v Value, expireAt int64) EntryID {
	spec := objectSpec{keySize: uint32(len(name)), partition: n.partitionID, hasPayload: true}
	p := payload{text: v.Text, number: v.Number, spare: v.Spare, collection: v.Collection}
	switch {
	case key < hashedKey:
		spec.keySize = n.keyRanges[key>>keyRangeBits].keySize
	case id != 0 && n.layoutOf(n.entryAt(id)).hasPayload:
		p.name = n.payloadAt(id).name
	default:
		p.name = string(name)
	}
	switch {
	case v.Collection != nil:
		spec.storage, p.bytes, p.effort = storageCollection, v.Collection.Bytes(), v.Collection.FreeEffort()
	case v.Integer:
		spec.storage = n.integerStorage(v.Number)
	case v.Raw:
		spec.storage, spec.valueSize = storageRawString, uint32(v.Size+v.Spare)
	default:
		spec.valueSize = uint32(v.Size)
	}
	return n.setKey(id, key, spec, &p, expireAt)
}

// setKey is the only path that writes a value to the keyspace.
func (n *Node) setKey(id EntryID, key Key, spec objectSpec, p *payload, expireAt int64) EntryID {
	db := n.db
	var e *entry
	spec.hasExpireField = expireAt != NoExpire && db.expireEntryBytes == 0
	if id == 0 {
		if id = n.freeList; id == 0 {
			id = n.allocateUnused()
		}
		e = n.entryAt(id)
		n.freeList = e.next[0] // 0 in an unused entry
		e.key, e.expireAndLRU = key, neverExpires<<lruWidth|uint64(n.lru.initialBits)
		n.dictAdd(&db.keys, id, e)
		n.setBitmapReason(key, resident)
		n.lookupCache[key%lookupCacheSize] = id
	} else {
		e = n.entryAt(id)
		n.accountKey(id, e, -1)
		old := n.layoutOf(e)
		if old.hasPayload {
			n.freeReplacedValue(id, p)
		}
		if old.hasExpireField && !spec.hasExpireField {
			spec.hasExpireField = n.keepsExpireField(old.objectSpec, spec)
		}
		n.touchOnWrite(e)
	}
	if p != nil {
		*n.payloadAt(id) = *p
	}
	e.setLayout(n.findLayout(spec))
	e.writtenAtMs = uint32(n.now / time.Millisecond)
	if expireAt != NoExpire || e.hasExpire() {
		n.updateExpire(id, e, expireAt)
	}
	n.accountKey(id, e, +1)
	if n.hasWriteHooks {
		n.runWriteHooks(opSet, id)
	}
	return id
}

// freeReplacedValue frees the old value of an overwritten key.
func (n *Node) freeReplacedValue(id EntryID, next *payload) {
	old := n.payloadAt(id)
	if old.collection != nil && (next == nil || next.collection != old.collection) {
		n.freeValue(old, n.config.LazyServerDel)
	}
	*old = payload{}
}

// accountKey adds a key to used_memory and its partition's counts (sign +1), or subtracts it (sign -1). Every
// change to a key happens between a subtraction and an addition.
func (n *Node) accountKey(id EntryID, e *entry, sign int64) {
	bytes, part := sign*n.keyBytes(id, e), &n.partitions[n.layoutOf(e).partition]
	n.usedMemory += bytes
	part.Keys += sign
	part.Bytes += bytes
	if e.expireAtMs() <= n.deadKeys.horizonMs {
		n.deadKeys.add(part, e.expireAtMs(), sign, bytes)
	}
	if n.hasSizeHooks {
		n.runSizeHooks(id, e, sign)
	}
}

// SignalModified records that a key's collection was modified in place.
func (n *Node) SignalModified(id EntryID) {
	n.UpdateValueSize(id)
	e := n.entryAt(id)
	e.writtenAtMs = uint32(n.now / time.Millisecond)
	n.touchOnWrite(e)
	if n.hasWriteHooks {
		n.runWriteHooks(opModify, id)
	}
}

// UpdateValueSize is SignalModified for a collection whose size changed but whose members did not, as when a
// read finishes its rehash.
func (n *Node) UpdateValueSize(id EntryID) {
	e, p := n.entryAt(id), n.payloadAt(id)
	n.accountKey(id, e, -1)
	p.bytes, p.effort = p.collection.Bytes(), p.collection.FreeEffort()
	n.accountKey(id, e, +1)
}

// WriteTime returns when a key's value was last written, to the millisecond.
func (n *Node) WriteTime(id EntryID) time.Duration {
	return n.now.Truncate(time.Millisecond) - n.timeSinceWrite(n.entryAt(id))
}

func (n *Node) timeSinceWrite(e *entry) time.Duration {
	return time.Duration(uint32(n.now/time.Millisecond)-e.writtenAtMs) * time.Millisecond
}

// ExpireTime returns the last Unix millisecond in which a key is live, or NoExpire.
func (n *Node) ExpireTime(id EntryID) int64 {
	switch expireAtMs := n.entryAt(id).expireAtMs(); expireAtMs {
	case neverExpires:
		return NoExpire
	case distantExpire:
		return n.distantExpires[id]
	default:
		return n.epoch + expireAtMs - 1
	}
}

// SetExpire stores an expire time, even one in the past, or removes it if it is NoExpire.
func (n *Node) SetExpire(id EntryID, expireAt int64) {
	e := n.entryAt(id)
	n.accountKey(id, e, -1)
	if spec := n.layoutOf(e).objectSpec; !spec.hasExpireField && expireAt != NoExpire && n.version.Layout != version.LayoutEntries {
		spec.hasExpireField = true
		e.setLayout(n.findLayout(spec))
	}
	n.updateExpire(id, e, expireAt)
	n.touchOnWrite(e)
	n.accountKey(id, e, +1)
	if n.hasWriteHooks {
		n.runWriteHooks(opSetExpire, id)
	}
}

// ExpireAt sets an expire time as PEXPIREAT does: a time that is not in the future deletes the key.
func (n *Node) ExpireAt(id EntryID, expireAt int64) {
	if expireAt > n.UnixMilli() {
		n.SetExpire(id, expireAt)
		return
	}
	if n.version.Has(version.PastExpireCountsAsExpired) {
		n.CountExpired()
	}
	n.removeKey(n.db, id, Deleted, missExpired, n.config.LazyExpire)
}

func (n *Node) updateExpire(id EntryID, e *entry, expireAt int64) {
	db, hadExpire := n.db, e.hasExpire()
	if e.expireAtMs() == distantExpire {
		delete(n.distantExpires, id)
	}
	if expireAt == NoExpire {
		if hadExpire {
			n.dictDelete(&db.expires, id, e)
		}
		e.setExpireAtMs(neverExpires)
		return
	}
	expireAtMs := min(max(expireAt-n.epoch, -1)+1, distantExpire)
	if expireAtMs == distantExpire {
		n.distantExpires[id] = expireAt
	}
	e.setExpireAtMs(expireAtMs)
	if db.keys.oldHeads != nil {
		n.stepRehash(&db.keys, n.hash(e.key))
	}
	if !hadExpire {
		n.dictAdd(&db.expires, id, e)
	} else if db.expires.oldHeads != nil {
		n.stepRehash(&db.expires, n.hash(e.key))
	}
}
