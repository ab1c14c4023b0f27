package server

import "github.com/keyfall-dev/keyfall/engine/internal/redis/version"

// database is Redis's redisDb: a dict of all keys, and an expires dict of the keys with a TTL.
type database struct {
	keys, expires dict
	index         int
	// expireEntryBytes is the size of an entry of the expires dict, or 0 if the layout allocates none.
	expireEntryBytes int64
	expiresCursor    uint64 // where the next active expire cycle resumes
	averageTTL       int64  // INFO's avg_ttl
	sampledExpire    sampledExpireState
}

func (n *Node) newDatabase(index int) database {
	db := database{index: index, keys: n.newDict(0), expires: n.newDict(1)}
	if n.version.Layout == version.LayoutEntries {
		db.expireEntryBytes = n.quantum.Round(dictEntryBytes)
	}
	return db
}

// Select chooses the database that later calls act on, and reports whether it exists.
func (n *Node) Select(db int) bool {
	if uint(db) >= uint(len(n.dbs)) {
		return false
	}
	n.db = &n.dbs[db]
	return true
}

// SelectedDB returns the index of the selected database.
func (n *Node) SelectedDB() int { return n.db.index }

// Keyspace is one line of INFO keyspace. The counts include dead keys.
type Keyspace struct {
	DB      int   `json:"db"`
	Keys    int64 `json:"keys"`
	Expires int64 `json:"expires"`
	// AverageTTL is the active expire cycle's moving average, in milliseconds.
	AverageTTL int64 `json:"avg_ttl"`
}

// Keyspace describes one database.
func (n *Node) Keyspace(db int) Keyspace {
	d := &n.dbs[db]
	return Keyspace{DB: db, Keys: int64(d.keys.count), Expires: int64(d.expires.count), AverageTTL: d.averageTTL}
}

// Flush empties the selected database. A lazy flush frees it in the background.
func (n *Node) Flush(lazy bool) {
	db, before, effort := n.db, n.usedMemory, int64(0)
	n.forEachInDict(&db.keys, func(id EntryID) {
		e := n.entryAt(id)
		effort += max(1, n.freeEffort(id, e))
		if n.watcher != nil {
			n.notify(Deleted, id)
		}
		n.releaseEntry(id, e, missNeverSet)
	})
	objects := int64(db.keys.count)
	n.usedMemory -= db.keys.bytes + db.expires.bytes
	*db = n.newDatabase(db.index)
	n.freeBytes(before-n.usedMemory, effort, objects, lazy)
	if n.hasWriteHooks {
		n.propagate(opFlush, 0)
	}
}

// FlushAll empties every database.
func (n *Node) FlushAll(lazy bool) {
	defer n.Select(n.db.index)
	for db := range n.dbs {
		n.Select(db)
		n.Flush(lazy)
	}
}
