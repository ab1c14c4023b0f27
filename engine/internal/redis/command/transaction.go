package command

import (
	"bytes"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"multi", 1, 0, flagSkipInReplay | flagNotQueued, version.Always, (*Client).multi},
		{"exec", 1, 0, flagSkipInReplay | flagNotQueued | flagEndsMulti, version.Always, (*Client).exec},
		{"discard", 1, 0, flagSkipInReplay | flagNotQueued | flagEndsMulti, version.Always, (*Client).discard},
		{"watch", -2, 1, flagSkipInReplay | flagNotQueued, version.Always, (*Client).watch},
		{"unwatch", 1, 0, flagSkipInReplay, version.Always, (*Client).unwatch},
	})
}

type transaction struct {
	open bool
	// rejected is set by a command that could not be queued, and watchedKeyChanged by a write to a watched key.
	rejected, watchedKeyChanged bool
	queue                       []queuedCommand
	flags                       commandFlags // the union over the queued commands
	watched                     map[server.Key]keyState
}

type queuedCommand struct {
	spec *commandSpec
	args [][]byte
}

// keyState detects whether a workload, expiration or eviction has changed a watched key.
type keyState struct {
	db        int
	alive     bool
	writeTime time.Duration
	expireAt  int64
}

func (t transaction) clone() transaction {
	t.queue, t.watched = slices.Clone(t.queue), maps.Clone(t.watched)
	return t
}

// signalModifiedKey invalidates a WATCH of key by this client or by its peer.
func (c *Client) signalModifiedKey(key server.Key) {
	if c.tx.watched != nil {
		_, watched := c.tx.watched[key]
		c.tx.watchedKeyChanged = c.tx.watchedKeyChanged || watched
	}
	if c.peer != nil && c.peer.tx.watched != nil {
		state, watched := c.peer.tx.watched[key]
		c.peer.tx.watchedKeyChanged = c.peer.tx.watchedKeyChanged || watched && state.db == c.db
	}
}

// IsInTransaction reports whether the client is between MULTI and EXEC.
func (c *Client) IsInTransaction() bool { return c.tx.open }

// DiscardTransaction drops the queued commands and the watched keys, as a disconnection does.
func (c *Client) DiscardTransaction() { c.tx = transaction{} }

// PropagateAbort makes EXEC abort on all of clients if it would abort on one. They are one user's connections to the
// shards of a cluster.
func PropagateAbort(clients []*Client) {
	var isRejected, hasWatchedKeyChanged bool
	for _, c := range clients {
		isRejected, hasWatchedKeyChanged = isRejected || c.tx.rejected, hasWatchedKeyChanged || c.hasWatchedKeyChanged()
	}
	for _, c := range clients {
		c.tx.rejected, c.tx.watchedKeyChanged = isRejected && c.tx.open, hasWatchedKeyChanged
	}
}

func (c *Client) hasWatchedKeyChanged() bool {
	for key, watched := range c.tx.watched {
		if c.getKeyState(watched.db, key) != watched {
			return true
		}
	}
	return c.tx.watchedKeyChanged
}

func (t *transaction) enqueue(s *commandSpec, args [][]byte) Reply {
	copied := make([][]byte, len(args))
	for i, arg := range args {
		copied[i] = bytes.Clone(arg)
	}
	t.queue, t.flags = append(t.queue, queuedCommand{s, copied}), t.flags|s.flags
	return Status("QUEUED")
}

// reject returns the error reply for a command that is neither run nor queued. An open transaction will then
// abort.
func (t *transaction) reject(s *commandSpec, reason string) Reply {
	if s != nil && s.name == "exec" {
		*t = transaction{}
		return Error("EXECABORT Transaction discarded because of: " + strings.TrimPrefix(reason, "ERR "))
	}
	t.rejected = t.open
	return Error(reason)
}

func (c *Client) checkAllowedInMulti(s *commandSpec) (rejection string) {
	switch {
	case c.version.Has(version.MultiRejectsNesting) && (s.name == "save" || s.name == "multi" || s.name == "watch"):
		return "ERR Command '" + s.name + "' not allowed inside a transaction"
	case s.name == "save" && c.version.Has(version.MultiRejectsSave):
		return "ERR Command not allowed inside a transaction"
	}
	return ""
}

func (c *Client) multi([][]byte) Reply {
	c.require(!c.tx.open, "ERR MULTI calls can not be nested")
	c.tx.open = true
	return OK()
}

func (c *Client) discard([][]byte) Reply {
	if !c.tx.open {
		return Error("ERR DISCARD without MULTI")
	}
	c.tx = transaction{}
	return OK()
}

// exec runs the queued commands without eviction between them, and without advancing time.
func (c *Client) exec([][]byte) Reply {
	if !c.tx.open {
		return Error("ERR EXEC without MULTI")
	}
	defer func() { c.tx, c.errorText = transaction{}, "" }()
	if c.tx.rejected {
		return Error("EXECABORT Transaction discarded because of previous errors.")
	}
	if c.hasWatchedKeyChanged() {
		return Nil()
	}
	replies := Array()
	for _, q := range c.tx.queue {
		c.appendReplies(&replies, c.run(q.spec, q.args))
	}
	return replies
}

func (c *Client) watch(args [][]byte) Reply {
	if c.tx.open {
		return Error("ERR WATCH inside MULTI is not allowed")
	}
	if c.tx.watched == nil {
		c.tx.watched = map[server.Key]keyState{}
	}
	for _, name := range args[1:] {
		key := c.node.Key(name)
		if _, already := c.tx.watched[key]; !already {
			c.tx.watched[key] = c.getKeyState(c.db, key)
		}
		// On these servers a key that had already expired at WATCH also aborts the transaction.
		if id := c.node.Find(key); id != 0 && c.node.IsDead(id) && !c.version.Has(version.WatchIgnoresExpiredKey) {
			c.tx.watchedKeyChanged = true
		}
	}
	return OK()
}

func (c *Client) unwatch([][]byte) Reply {
	c.tx.watched, c.tx.watchedKeyChanged = nil, false
	return OK()
}

func (c *Client) getKeyState(db int, key server.Key) keyState {
	defer c.node.Select(c.db)
	c.node.Select(db)
	if id := c.node.Find(key); id != 0 && !c.node.IsDead(id) {
		return keyState{db, true, c.node.WriteTime(id), c.node.ExpireTime(id)}
	}
	return keyState{db: db}
}
