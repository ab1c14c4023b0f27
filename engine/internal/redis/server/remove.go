package server

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// Delete removes a key from the selected database. If lazy, a big value is freed in the background.
func (n *Node) Delete(id EntryID, lazy bool) { n.removeKey(n.db, id, Deleted, missNeverSet, lazy) }

// Rename moves a key of the selected database, with its value and expire time, to a
// name that is unused in database db. Its LRU field is preserved unless the server has RenameResetsLRU.
func (n *Node) Rename(id EntryID, db int, key Key, name []byte) {
	value, expireAt, lruBits := n.Value(id), n.ExpireTime(id), n.entryAt(id).lruBits()
	if value.Collection != nil {
		n.payloadAt(id).effort = 0 // the value is moved, not freed
	}
	n.Delete(id, false)
	defer n.Select(n.db.index)
	n.Select(db)
	if id = n.SetValue(0, key, name, value, expireAt); !n.version.Has(version.RenameResetsLRU) {
		n.entryAt(id).setLRUBits(lruBits)
	}
}

// CountExpired increments expired_keys, for a write whose expire time is in the past.
func (n *Node) CountExpired() { n.partition.ExpiredLazily++ }

func (n *Node) expireKey(db *database, id EntryID, cause EventKind) {
	e := n.entryAt(id)
	part := &n.partitions[n.layoutOf(e).partition]
	if cause == ExpiredLazily {
		part.ExpiredLazily++
	} else {
		part.ExpiredActively++
	}
	part.expirationLag.Add(max(n.now-e.expireAt(), 0).Truncate(time.Millisecond))
	n.removeKey(db, id, cause, missExpired, n.config.LazyExpire)
}

// removeKey is the only path that removes a single key from the keyspace.
func (n *Node) removeKey(db *database, id EntryID, cause EventKind, reason missReason, lazy bool) {
	e := n.entryAt(id)
	if n.hasWriteHooks {
		n.runRemoveHooks(db, id, cause)
	}
	if e.hasExpire() {
		n.dictDelete(&db.expires, id, e)
	}
	n.dictDelete(&db.keys, id, e)
	if n.layoutOf(e).storage == storageCollection {
		n.freeValue(n.payloadAt(id), lazy)
	}
	n.releaseEntry(id, e, reason)
}

// releaseEntry frees the memory and the entry of a key that is no longer in any dict.
func (n *Node) releaseEntry(id EntryID, e *entry, reason missReason) {
	n.accountKey(id, e, -1)
	n.recordMissReason(e.key, reason)
	if n.layoutOf(e).hasPayload {
		*n.payloadAt(id) = payload{}
	}
	if e.expireAtMs() == distantExpire {
		delete(n.distantExpires, id)
	}
	*e = entry{next: [2]EntryID{n.freeList}}
	n.freeList = id
}
