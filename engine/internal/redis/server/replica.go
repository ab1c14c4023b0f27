package server

// StartReplication makes the node a primary whose changes can be collected with TakeChanges.
func (n *Node) StartReplication() {
	n.replication.hasReplica = true
	n.updateBacklogBytes()
	n.updateHooks()
}

// TakeChanges appends the changes since the last call to those given.
func (n *Node) TakeChanges(changes []Change) []Change {
	changes = append(changes, n.replication.changes...)
	n.replication.changes = n.replication.changes[:0]
	return changes
}

// BecomeReplica makes the node a read-only replica, which neither expires nor evicts. It hides dead keys until
// their DEL arrives or, with servesExpired, returns them as before Redis 3.2.
func (n *Node) BecomeReplica(servesExpired bool) {
	n.replication.isReplica, n.replication.servesExpired = true, servesExpired
	n.applyConfig()
	n.updateFastPath()
}

// Promote makes a replica a primary. Its dead keys stay until they expire lazily or actively.
func (n *Node) Promote() {
	n.replication.isReplica, n.replication.servesExpired = false, false
	n.applyConfig()
	n.updateFastPath()
}

// IsReplica reports whether the node is a replica, and so rejects writes.
func (n *Node) IsReplica() bool { return n.replication.isReplica }

// ApplyChange applies a primary's change. A deletion counts as neither an expiration nor an eviction.
func (n *Node) ApplyChange(c *Change) {
	defer n.Select(n.db.index)
	n.Select(int(c.db))
	n.commands++
	if c.op == opFlush {
		n.Flush(n.config.LazyUserFlush)
		return
	}
	switch id := n.Lookup(c.key, LookupNoEffects); {
	case c.op == opSet || c.op == opModify:
		n.restoreRecord(id, &c.keyRecord)
	case id == 0:
	case c.op == opSetExpire:
		n.SetExpire(id, c.expireAt)
	case n.IsDead(id):
		n.removeKey(n.db, id, Deleted, missExpired, n.config.LazyExpire)
	default:
		n.Delete(id, n.config.LazyUserDel)
	}
}

// SyncFrom replaces a replica's keys with the primary's, dead ones included. The primary forks to send them.
func (n *Node) SyncFrom(primary *Node) {
	records := primary.copyAllRecords()
	primary.fork(len(records), nil)
	n.FlushAll(false)
	n.loadRecords(records, false)
}
