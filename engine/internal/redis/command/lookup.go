package command

import (
	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// keyLookup is the result of a key lookup, whether or not the key exists.
type keyLookup struct {
	name []byte
	key  server.Key
	id   server.EntryID
	// A collection that is being created has no id yet.
	kind       datatype.Kind
	collection datatype.Collection
}

func (e keyLookup) exists() bool { return e.id != 0 }

func (e keyLookup) len() int {
	if e.collection == nil {
		return 0
	}
	return e.collection.Len()
}

// lookup looks a key up without reading its type.
func (c *Client) lookup(name []byte, flags server.LookupFlags) keyLookup {
	if c.hasFailed() {
		return keyLookup{}
	}
	if c.noTouch && c.current.name != "touch" {
		flags &^= server.LookupRead &^ server.LookupNoTouch
	}
	key := c.node.Key(name)
	return keyLookup{name: name, key: key, id: c.node.Lookup(key, flags)}
}

// lookupValue looks up a key of any type.
func (c *Client) lookupValue(name []byte, flags server.LookupFlags) keyLookup {
	e := c.lookup(name, flags)
	if e.exists() {
		if e.collection = c.node.Value(e.id).Collection; e.collection != nil {
			e.kind, c.lastRead = e.collection.Kind(), e.id
		}
	}
	return e
}

// lookupKind looks up a key that must have the given kind, if it exists.
func (c *Client) lookupKind(name []byte, flags server.LookupFlags, kind datatype.Kind) keyLookup {
	e := c.lookupValue(name, flags)
	c.checkKind(&e, kind)
	return e
}

func (c *Client) checkKind(e *keyLookup, kind datatype.Kind) {
	c.require(!e.exists() || e.kind == kind, errWrongType)
	if _, isSynthetic := e.collection.(*server.SyntheticCollection); isSynthetic {
		c.fail("ERR Keyfall keeps only the length and size of a synthetic collection")
	}
	if c.hasFailed() {
		*e = keyLookup{}
	}
}

func (c *Client) lookupOrCreate(name []byte, kind datatype.Kind) keyLookup {
	e := c.lookupKind(name, server.LookupWrite, kind)
	c.createIfAbsent(&e, kind)
	return e
}

func (c *Client) createIfAbsent(e *keyLookup, kind datatype.Kind) {
	if e.collection == nil && !c.hasFailed() {
		e.kind, e.collection = kind, datatype.New(c.encodingRules(), kind)
	}
}

// sourceLookupFlags returns the flags with which a write looks up its source keys.
func (c *Client) sourceLookupFlags() server.LookupFlags {
	if !c.version.Has(version.StoreSourcesCountAsReads) {
		return server.LookupWrite
	}
	return server.LookupRead
}

// commit stores a collection that was changed in place. An empty one is deleted.
func (c *Client) commit(e keyLookup) {
	switch {
	case e.len() == 0:
		c.deleteImplicitly(e)
	case e.exists():
		c.node.SignalModified(e.id)
		c.signalModifiedKey(e.key)
	default:
		c.setKey(e, server.Value{Collection: e.collection}, server.NoExpire)
	}
}

// commitIf is commit for a write that may have changed only an encoding or a dict's size.
func (c *Client) commitIf(changed bool, e keyLookup) {
	if changed {
		c.commit(e)
	} else if e.exists() {
		c.node.UpdateValueSize(e.id)
	}
}

func (c *Client) setKey(e keyLookup, v server.Value, expireAt int64) {
	if c.hasFailed() {
		return
	}
	c.signalModifiedKey(e.key)
	if c.replay && v.Text == "" && v.Collection == nil && !v.Integer && !v.Raw {
		c.node.SetSynthetic(e.id, e.key, server.SyntheticString{KeySize: uint32(len(e.name)), Size: uint32(v.Size)}, expireAt)
	} else {
		c.node.SetValue(e.id, e.key, e.name, v, expireAt)
	}
}

func (c *Client) getExpire(e keyLookup) int64 {
	if !e.exists() {
		return server.NoExpire
	}
	return c.node.ExpireTime(e.id)
}

// deleteImplicitly deletes a key as a side effect of another command.
func (c *Client) deleteImplicitly(e keyLookup) { c.deleteKey(e, c.node.Config().LazyServerDel) }

func (c *Client) deleteKey(e keyLookup, lazy bool) {
	if e.exists() && !c.hasFailed() {
		c.node.Delete(e.id, lazy)
		c.signalModifiedKey(e.key)
	}
}
