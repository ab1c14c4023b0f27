package command

import (
	"math"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"lpush", -3, 1, flagWriteDenyOOM, version.Always, newPushHandler(datatype.Head, true)},
		{"rpush", -3, 1, flagWriteDenyOOM, version.Always, newPushHandler(datatype.Tail, true)},
		{"lpushx", -3, 1, flagWriteDenyOOM, version.Always, newPushHandler(datatype.Head, false)},
		{"rpushx", -3, 1, flagWriteDenyOOM, version.Always, newPushHandler(datatype.Tail, false)},
		{"lpop", -2, 1, flagWrite, version.Always, newPopHandler(datatype.Head)},
		{"rpop", -2, 1, flagWrite, version.Always, newPopHandler(datatype.Tail)},
		{"blpop", -3, 1, flagWrite, version.Always, newBlockingPopHandler(datatype.KindList, datatype.Head)},
		{"brpop", -3, 1, flagWrite, version.Always, newBlockingPopHandler(datatype.KindList, datatype.Tail)},
		{"lmpop", -4, 2, flagWrite, version.MultiKeyPop, newMultiPopHandler(datatype.KindList, false)},
		{"blmpop", -5, 3, flagWrite, version.MultiKeyPop, newMultiPopHandler(datatype.KindList, true)},
		{"lmove", 5, 1, flagWriteDenyOOM, version.ListMove, (*Client).lmove},
		{"blmove", 6, 1, flagWriteDenyOOM, version.ListMove, (*Client).lmove},
		{"rpoplpush", 3, 1, flagWriteDenyOOM, version.Always, (*Client).rpoplpush},
		{"brpoplpush", 4, 1, flagWriteDenyOOM, version.Always, (*Client).rpoplpush},
		{"lset", 4, 1, flagWriteDenyOOM, version.Always, (*Client).lset},
		{"linsert", 5, 1, flagWriteDenyOOM, version.Always, (*Client).linsert},
		{"ltrim", 4, 1, flagWrite, version.Always, (*Client).ltrim},
		{"lrem", 4, 1, flagWrite, version.Always, (*Client).lrem},
		{"llen", 2, 1, flagSingleRead, version.Always, newLengthHandler(datatype.KindList)},
		{"lindex", 3, 1, flagSingleRead, version.Always, (*Client).lindex},
		{"lrange", 4, 1, flagSingleRead, version.Always, (*Client).lrange},
		{"lpos", -3, 1, flagSingleRead, version.ListPosition, (*Client).lpos},
	})
}

func (c *Client) lookupList(name []byte, flags server.LookupFlags) (keyLookup, *datatype.List) {
	e := c.lookupKind(name, flags, datatype.KindList)
	list, _ := e.collection.(*datatype.List)
	return e, list
}

// newPushHandler implements LPUSH and RPUSH, and their X forms, which do not create a list.
//
//go:noinline
func newPushHandler(end datatype.End, creates bool) handler {
	return func(c *Client, args [][]byte) Reply {
		e := c.lookupKind(args[1], server.LookupWrite, datatype.KindList)
		if creates {
			c.createIfAbsent(&e, datatype.KindList)
		}
		if list, ok := e.collection.(*datatype.List); ok {
			for _, item := range args[2:] {
				list.Push(c.encodingRules(), end, c.newElement(item))
			}
			c.commit(e)
		}
		return Int(int64(e.len()))
	}
}

// newPopHandler implements LPOP and RPOP.
//
//go:noinline
func newPopHandler(end datatype.End) handler {
	return func(c *Client, args [][]byte) Reply {
		if len(args) > 3 || len(args) == 3 && !c.version.Has(version.ListPopCount) {
			return c.failArity()
		}
		count := int64(1)
		if len(args) == 3 {
			count = c.parseIntAtLeast(0, args[2], errNotPositive)
		}
		if count == 0 && !c.version.Has(version.PopZeroCountLooksUp) {
			return Nil()
		}
		e, list := c.lookupList(args[1], server.LookupWrite)
		switch {
		case list == nil:
			return Nil()
		case len(args) == 2:
			return c.popOne(e, list, end)
		}
		return c.popMany(e, list, end, count)
	}
}

func (c *Client) popOne(e keyLookup, list *datatype.List, end datatype.End) Reply {
	item := list.Pop(c.encodingRules(), end)
	c.commit(e)
	return c.elementReply(item)
}

func (c *Client) popMany(e keyLookup, list *datatype.List, end datatype.End, count int64) Reply {
	popped, before := Array(), list.Len()
	for range min(count, int64(before)) {
		c.appendReplies(&popped, c.elementReply(list.Pop(c.encodingRules(), end)))
	}
	c.commitRemovals(e, before)
	return popped
}

func (c *Client) parseListEnd(arg []byte) datatype.End {
	c.require(equalsKeyword(arg, "left") || equalsKeyword(arg, "right"), errSyntax)
	return datatype.End(equalsKeyword(arg, "left"))
}

// lmove is also BLMOVE, which ends with a timeout.
func (c *Client) lmove(args [][]byte) Reply {
	return c.moveItem(args[1], args[2], c.parseListEnd(args[3]), c.parseListEnd(args[4]), args[5:])
}

// rpoplpush is also BRPOPLPUSH.
func (c *Client) rpoplpush(args [][]byte) Reply {
	return c.moveItem(args[1], args[2], datatype.Tail, datatype.Head, args[3:])
}

func (c *Client) moveItem(sourceName, targetName []byte, from, to datatype.End, timeout [][]byte) Reply {
	if len(timeout) > 0 {
		c.checkTimeout(timeout[0])
	}
	source, list := c.lookupList(sourceName, server.LookupWrite)
	if list == nil {
		return Nil()
	}
	if len(timeout) > 0 {
		c.lookup(sourceName, server.LookupWrite) // a blocking form looks the key up again to move the item
	}
	target := c.lookupOrCreate(targetName, datatype.KindList)
	if c.hasFailed() {
		return Nil()
	}
	item := list.Pop(c.encodingRules(), from)
	target.collection.(*datatype.List).Push(c.encodingRules(), to, item)
	c.commit(target)
	c.commit(source)
	return c.elementReply(item)
}

func (c *Client) lindex(args [][]byte) Reply {
	if _, list := c.lookupList(args[1], server.LookupRead); list != nil {
		if i, ok := c.parseListIndex(list, args[2]); ok {
			return c.elementReply(list.All()[i])
		}
	}
	return Nil()
}

func (c *Client) parseListIndex(list *datatype.List, arg []byte) (int, bool) {
	i := c.parseInt(arg)
	if i < 0 {
		i += int64(list.Len())
	}
	return int(i), i >= 0 && i < int64(list.Len()) && !c.hasFailed()
}

func (c *Client) lset(args [][]byte) Reply {
	e, list := c.lookupList(args[1], server.LookupWrite)
	if list == nil {
		return c.fail(errNoSuchKey)
	}
	i, ok := c.parseListIndex(list, args[2])
	if !ok {
		return c.fail("ERR index out of range")
	}
	list.Replace(c.encodingRules(), i, c.newElement(args[3]))
	c.commit(e)
	return OK()
}

func (c *Client) linsert(args [][]byte) Reply {
	c.require(equalsKeyword(args[2], "before") || equalsKeyword(args[2], "after"), errSyntax)
	e, list := c.lookupList(args[1], server.LookupWrite)
	if list == nil {
		return Int(0)
	}
	i := slices.IndexFunc(list.All(), datatype.NewElementDigest(args[3]).Equal)
	if i < 0 {
		return Int(-1)
	}
	if equalsKeyword(args[2], "after") {
		i++
	}
	list.Insert(c.encodingRules(), i, c.newElement(args[4]))
	c.commit(e)
	return Int(int64(list.Len()))
}

func (c *Client) lrange(args [][]byte) Reply {
	start, stop := c.parseInt(args[2]), c.parseInt(args[3])
	_, list := c.lookupList(args[1], server.LookupRead)
	if list == nil {
		return Array()
	}
	from, to := normalizeRange(start, stop, list.Len())
	return c.elementsReply(list.All()[from:to])
}

func (c *Client) ltrim(args [][]byte) Reply {
	start, stop := c.parseInt(args[2]), c.parseInt(args[3])
	if e, list := c.lookupList(args[1], server.LookupWrite); list != nil {
		from, to := normalizeRange(start, stop, list.Len())
		for list.Len() > to {
			list.Pop(c.encodingRules(), datatype.Tail)
		}
		for range from {
			list.Pop(c.encodingRules(), datatype.Head)
		}
		c.commit(e)
	}
	return OK()
}

func (c *Client) lrem(args [][]byte) Reply {
	count := c.parseInt(args[2])
	e, list := c.lookupList(args[1], server.LookupWrite)
	before := e.len()
	if list != nil {
		limit := max(count, -count)
		if limit <= 0 {
			limit = math.MaxInt64
		}
		list.Remove(c.encodingRules(), count >= 0, datatype.NewElementDigest(args[3]), int(min(limit, int64(before))))
	}
	return c.commitRemovals(e, before)
}

func (c *Client) lpos(args [][]byte) Reply {
	rank, count, maxLength := c.parseLPosOptions(args[3:])
	_, list := c.lookupList(args[1], server.LookupRead)
	var items []datatype.Element
	if list != nil {
		items = list.All()
	}
	iterator, skip := slices.All(items), rank-1
	if rank < 0 {
		iterator, skip = slices.Backward(items), -rank-1
	}
	target, found := datatype.NewElementDigest(args[2]), Array()
	for i, item := range iterator {
		if item.Equal(target) {
			if skip--; skip < 0 {
				found.Items = append(found.Items, Int(int64(i)))
			}
		}
		if maxLength--; maxLength == 0 || count != 0 && int64(len(found.Items)) == max(count, 1) {
			break
		}
	}
	if count < 0 {
		return append(found.Items, Nil())[0]
	}
	return found
}

// parseLPosOptions returns a count of -1 if COUNT is absent.
func (c *Client) parseLPosOptions(options [][]byte) (rank, count, maxLength int64) {
	rank, count = 1, -1
	for ; len(options) > 1; options = options[2:] {
		switch name, value := options[0], options[1]; {
		case equalsKeyword(name, "rank"):
			rank = c.parseInt(value)
			const zero = "ERR RANK can't be zero: use 1 to start from the first match, 2 from the second"
			c.require(rank != 0 || c.version.Has(version.LPosNegativeRankHint), zero+", ...")
			c.require(rank != 0, zero+" ... or use negative to start from the end of the list")
		case equalsKeyword(name, "count"):
			count = c.parseIntAtLeast(0, value, "ERR COUNT can't be negative")
		case equalsKeyword(name, "maxlen"):
			maxLength = c.parseIntAtLeast(0, value, "ERR MAXLEN can't be negative")
		default:
			c.fail(errSyntax)
		}
	}
	c.require(len(options) == 0, errSyntax)
	return rank, count, maxLength
}
