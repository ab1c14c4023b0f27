package command

import (
	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"sadd", -3, 1, flagWriteDenyOOM, version.Always, (*Client).sadd},
		{"srem", -3, 1, flagWrite, version.Always, (*Client).srem},
		{"smove", 4, 1, flagWrite, version.Always, (*Client).smove},
		{"spop", -2, 1, flagWrite, version.Always, (*Client).spop},
		{"sismember", 3, 1, 0, version.Always, (*Client).sismember},
		{"smismember", -3, 1, 0, version.MultiMemberQueries, (*Client).smismember},
		{"scard", 2, 1, flagSingleRead, version.Always, newLengthHandler(datatype.KindSet)},
		{"smembers", 2, 1, flagSingleRead, version.Always, (*Client).smembers},
		{"srandmember", -2, 1, flagSingleRead, version.Always, newRandomMemberHandler(datatype.KindSet, "")},
		{"sscan", -3, 1, flagSingleRead, version.Always, newCollectionScanHandler(datatype.KindSet)},
		{"sunion", -2, 1, 0, version.Always, newSetOperationHandler(union, false)},
		{"sinter", -2, 1, 0, version.Always, newSetOperationHandler(intersection, false)},
		{"sdiff", -2, 1, 0, version.Always, newSetOperationHandler(difference, false)},
		{"sunionstore", -3, 1, flagWriteDenyOOM, version.Always, newSetOperationHandler(union, true)},
		{"sinterstore", -3, 1, flagWriteDenyOOM, version.Always, newSetOperationHandler(intersection, true)},
		{"sdiffstore", -3, 1, flagWriteDenyOOM, version.Always, newSetOperationHandler(difference, true)},
	})
}

func (c *Client) lookupSet(name []byte, flags server.LookupFlags) (keyLookup, *datatype.Set) {
	e := c.lookupKind(name, flags, datatype.KindSet)
	set, _ := e.collection.(*datatype.Set)
	return e, set
}

func (c *Client) sadd(args [][]byte) Reply {
	e := c.lookupOrCreate(args[1], datatype.KindSet)
	before := e.len()
	if set, ok := e.collection.(*datatype.Set); ok {
		set.Reserve(c.encodingRules(), len(args)-2)
		for _, member := range args[2:] {
			set.Add(c.encodingRules(), c.newElement(member))
		}
	}
	c.commitIf(e.len() > before, e)
	return Int(int64(e.len() - before))
}

func (c *Client) srem(args [][]byte) Reply { return c.removeMembers(args, datatype.KindSet) }

func (c *Client) smove(args [][]byte) Reply {
	source, target := c.lookupValue(args[1], server.LookupWrite), c.lookupValue(args[2], server.LookupWrite)
	if !source.exists() {
		return Int(0)
	}
	c.checkKind(&source, datatype.KindSet)
	c.checkKind(&target, datatype.KindSet)
	if c.hasFailed() {
		return Nil()
	}
	set, member := source.collection.(*datatype.Set), c.newElement(args[3])
	if source.key == target.key {
		return boolReply(set.Has(member))
	}
	if !set.Remove(member) {
		return Int(0)
	}
	c.commit(source)
	c.createIfAbsent(&target, datatype.KindSet)
	target.collection.(*datatype.Set).Add(c.encodingRules(), member)
	c.commit(target)
	return Int(1)
}

func (c *Client) spop(args [][]byte) Reply {
	c.require(len(args) <= 3, errSyntax)
	count := int64(1)
	if len(args) == 3 {
		count = c.parseIntAtLeast(0, args[2], errNotPositive)
	}
	e, set := c.lookupSet(args[1], server.LookupWrite)
	popped, last, before := Array(), Nil(), e.len()
	if set != nil && len(args) == 3 && count >= int64(before) {
		c.lookup(args[1], server.LookupRead) // Redis then reads the whole set as SMEMBERS would
	}
	for range min(count, int64(before)) {
		member := set.At(c.randomIndex(set.Len()))
		set.Remove(member)
		if last = c.elementReply(member); len(args) == 3 {
			c.appendReplies(&popped, last)
		}
	}
	if c.commitRemovals(e, before); len(args) == 2 {
		return last
	}
	return popped
}

func isMemberReply(set *datatype.Set, member []byte) Reply {
	return boolReply(set != nil && set.Has(datatype.NewElementDigest(member)))
}

func (c *Client) sismember(args [][]byte) Reply {
	_, set := c.lookupSet(args[1], server.LookupRead)
	return isMemberReply(set, args[2])
}

func (c *Client) smismember(args [][]byte) Reply {
	_, set := c.lookupSet(args[1], server.LookupRead)
	replies := Array()
	for _, member := range args[2:] {
		c.appendReplies(&replies, isMemberReply(set, member))
	}
	return replies
}

func (c *Client) smembers(args [][]byte) Reply {
	if _, set := c.lookupSet(args[1], server.LookupRead); set != nil {
		return c.elementsReply(set.All())
	}
	return Array()
}
