package command

import (
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// newLengthHandler implements HLEN, LLEN, SCARD and ZCARD.
//
//go:noinline
func newLengthHandler(kind datatype.Kind) handler {
	return func(c *Client, args [][]byte) Reply {
		e := c.lookupValue(args[1], server.LookupRead) // a synthetic collection also has a length
		c.require(!e.exists() || e.kind == kind, errWrongType)
		return Int(int64(e.len()))
	}
}

// removeMembers implements HDEL, SREM and ZREM.
func (c *Client) removeMembers(args [][]byte, kind datatype.Kind) Reply {
	e := c.lookupKind(args[1], server.LookupWrite, kind)
	before := e.len()
	if members, ok := e.collection.(interface{ Remove(datatype.Element) bool }); ok {
		for _, member := range args[2:] {
			members.Remove(c.newElement(member))
		}
	}
	return c.commitRemovals(e, before)
}

// commitRemovals commits a collection and replies with the number of removed members.
func (c *Client) commitRemovals(e keyLookup, lengthBefore int) Reply {
	removed := lengthBefore - e.len()
	c.commitIf(removed > 0, e)
	return Int(int64(removed))
}

// memberReplies returns the i-th member of a hash, set or sorted set, and its value or score.
func (c *Client) memberReplies(members datatype.Collection, i int) (name, value Reply) {
	switch members := members.(type) {
	case *datatype.Hash:
		return c.elementReply(members.At(i).Name), c.elementReply(members.At(i).Value)
	case *datatype.SortedSet:
		return c.elementReply(members.At(i).Member), c.scoreReply(members.At(i).Score)
	}
	return c.elementReply(members.(*datatype.Set).At(i)), Nil()
}

// maxRepeatedMembers bounds a negative count, which a real server would serve until it ran out of memory.
const maxRepeatedMembers = 1_000_000

// newRandomMemberHandler implements SRANDMEMBER, HRANDFIELD and ZRANDMEMBER. option names the argument that also returns values.
//
//go:noinline
func newRandomMemberHandler(kind datatype.Kind, option string) handler {
	return func(c *Client, args [][]byte) Reply {
		if len(args) == 2 {
			e := c.lookupKind(args[1], server.LookupRead, kind)
			if e.collection == nil {
				return Nil()
			}
			name, _ := c.memberReplies(e.collection, c.randomIndex(e.len()))
			return name
		}
		c.require(len(args) == 3 || option != "", errSyntax)
		count := c.parseInt(args[2])
		c.require(len(args) == 3 || len(args) == 4 && equalsKeyword(args[3], option), errSyntax)
		if count < -maxRepeatedMembers {
			c.fail("ERR Keyfall returns at most " + strconv.Itoa(maxRepeatedMembers) + " random members")
		}
		e, selected := c.lookupKind(args[1], server.LookupRead, kind), Array()
		for _, i := range c.randomIndexes(e.len(), count) {
			name, value := c.memberReplies(e.collection, i)
			if c.appendReplies(&selected, name); len(args) == 4 {
				c.appendReplies(&selected, value)
			}
		}
		return selected
	}
}

// randomIndexes returns distinct indexes below length, or possibly repeated ones if count is negative.
func (c *Client) randomIndexes(length int, count int64) (indexes []int) {
	for ; count < 0 && length > 0; count++ {
		indexes = append(indexes, c.randomIndex(length))
	}
	for i := 0; i < length && count > 0; i++ {
		if int64(c.randomIndex(length-i)) < count {
			indexes = append(indexes, i)
			count--
		}
	}
	return indexes
}

// newCollectionScanHandler implements HSCAN, SSCAN and ZSCAN. A compact encoding is returned in one call. A hash table
// is scanned from its last index down: a removal moves a member only to a lower index, so none is missed.
//
//go:noinline
func newCollectionScanHandler(kind datatype.Kind) handler {
	return func(c *Client, args [][]byte) Reply {
		cursor := c.parseCursor(args[2])
		e, found := c.lookupKind(args[1], server.LookupRead, kind), Array()
		if e.collection == nil {
			return Array(Bulk("0"), found)
		}
		options := c.parseScanOptions(args[3:], kind)
		from, to := 0, e.len()
		if e.collection.FreeEffort() > 1 {
			to = int(min(cursor-1, uint64(to-1)) + 1)
			from = int(max(0, int64(to)-options.count))
		}
		for i := from; i < to; i++ {
			if name, value := c.memberReplies(e.collection, i); options.matches(name.Text) {
				if c.appendReplies(&found, name); kind != datatype.KindSet && !options.namesOnly {
					c.appendReplies(&found, value)
				}
			}
		}
		return Array(Bulk(strconv.Itoa(from)), found)
	}
}
