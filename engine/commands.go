package engine

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// TTL returns these in place of a duration, as PTTL returns -1 and -2.
const (
	TTLNone    = -1 * time.Millisecond
	TTLMissing = -2 * time.Millisecond
)

// ErrOutOfMemory is returned for a write while the node exceeds maxmemory and can evict nothing.
var ErrOutOfMemory = server.ErrOutOfMemory

// Select chooses the database that later calls use, and reports whether it exists.
func (n *Node) Select(db int) bool { return n.server.Select(db) }

// Set stores a string. A ttl of zero means that the key never expires.
func (n *Node) Set(name, value string, ttl time.Duration) error {
	s := n.server
	if !s.BeginCommand() {
		return s.RejectWrite()
	}
	expireAt := server.NoExpire
	if ttl != 0 {
		expireAt = s.UnixMilli() + ttl.Milliseconds()
	}
	key := s.Key([]byte(name))
	s.SetValue(s.Lookup(key, server.LookupWrite), key, []byte(name), server.StringValue(value), expireAt)
	return nil
}

// Get returns a string, or false for a miss. Like GET, it deletes an expired key.
func (n *Node) Get(name string) (string, bool) {
	id := n.lookupKey(name, server.LookupRead)
	if id == 0 {
		return "", false
	}
	return n.server.Value(id).String(), true
}

// Expire sets a key's TTL, and reports whether the key exists. A ttl that is not positive deletes the key.
func (n *Node) Expire(name string, ttl time.Duration) bool {
	id := n.lookupKey(name, server.LookupWrite)
	if id != 0 {
		n.server.ExpireAt(id, n.server.UnixMilli()+ttl.Milliseconds())
	}
	return id != 0
}

// TTL returns a key's remaining time to live, [TTLNone] or [TTLMissing].
func (n *Node) TTL(name string) time.Duration {
	id := n.lookupKey(name, server.LookupNoTouch)
	switch {
	case id == 0:
		return TTLMissing
	case n.server.ExpireTime(id) == server.NoExpire:
		return TTLNone
	}
	return time.UnixMilli(n.server.ExpireTime(id)).Sub(time.UnixMilli(n.server.UnixMilli()))
}

// Persist removes a key's TTL, and reports whether it had one.
func (n *Node) Persist(name string) bool {
	id := n.lookupKey(name, server.LookupWrite)
	if id == 0 || n.server.ExpireTime(id) == server.NoExpire {
		return false
	}
	n.server.SetExpire(id, server.NoExpire)
	return true
}

// Del deletes a key, and reports whether it existed and had not expired.
func (n *Node) Del(name string) bool {
	id := n.lookupKey(name, server.LookupNoTouchNoStats)
	if id != 0 {
		n.server.Delete(id, n.server.Config().LazyUserDel)
	}
	return id != 0
}

// lookupKey runs the eviction that precedes every command, and then looks up name.
func (n *Node) lookupKey(name string, flags server.LookupFlags) server.EntryID {
	n.server.BeginCommand()
	return n.server.Lookup(n.server.Key([]byte(name)), flags)
}
