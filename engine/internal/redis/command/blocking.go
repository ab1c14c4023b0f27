package command

import (
	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// checkTimeout only validates the timeout. No other client can push during the wait, so a blocking command that
// finds no element times out immediately.
func (c *Client) checkTimeout(arg []byte) {
	seconds := c.parseFloat(arg, "ERR timeout is not a float or out of range")
	c.require(seconds >= 0, "ERR timeout is negative")
}

// lookupFirstExisting finds the first of several keys that exists.
func (c *Client) lookupFirstExisting(names [][]byte, kind datatype.Kind) keyLookup {
	for _, name := range names {
		if e := c.lookupKind(name, server.LookupWrite, kind); e.collection != nil {
			return e
		}
	}
	return keyLookup{}
}

// newBlockingPopHandler implements BLPOP, BRPOP, BZPOPMIN and BZPOPMAX. A sorted set's head is its lowest score.
//
//go:noinline
func newBlockingPopHandler(kind datatype.Kind, end datatype.End) handler {
	return func(c *Client, args [][]byte) Reply {
		c.checkTimeout(args[len(args)-1])
		e := c.lookupFirstExisting(args[1:len(args)-1], kind)
		switch members := e.collection.(type) {
		case *datatype.List:
			return Array(Bulk(string(e.name)), c.popOne(e, members, end))
		case *datatype.SortedSet:
			c.lookup(e.name, server.LookupWrite) // the pop looks the key up again
			return Array(append([]Reply{Bulk(string(e.name))}, c.popScoredMembers(e, members, end, 1).Items...)...)
		}
		return Nil()
	}
}

// newMultiPopHandler implements LMPOP and ZMPOP, and their blocking forms, which start with a timeout.
//
//go:noinline
func newMultiPopHandler(kind datatype.Kind, blocking bool) handler {
	head, tail := "left", "right"
	if kind == datatype.KindSortedSet {
		head, tail = "min", "max"
	}
	return func(c *Client, args [][]byte) Reply {
		rest := args[1:]
		if blocking {
			rest = args[2:]
		}
		keys := c.parseIntAtLeast(1, rest[0], "ERR numkeys should be greater than 0")
		if c.hasFailed() || keys >= int64(len(rest)-1) {
			return c.fail(errSyntax)
		}
		names, side, options := rest[1:1+keys], rest[1+keys], rest[2+keys:]
		c.require(equalsKeyword(side, head) || equalsKeyword(side, tail), errSyntax)
		count := int64(1)
		if len(options) > 1 && equalsKeyword(options[0], "count") {
			count, options = c.parseIntAtLeast(1, options[1], "ERR count should be greater than 0"), options[2:]
		}
		if c.require(len(options) == 0, errSyntax); blocking {
			c.checkTimeout(args[1])
		}
		e, end := c.lookupFirstExisting(names, kind), datatype.End(equalsKeyword(side, head))
		switch members := e.collection.(type) {
		case *datatype.List:
			return Array(Bulk(string(e.name)), c.popMany(e, members, end, count))
		case *datatype.SortedSet:
			pairs := Array()
			for flat := c.popScoredMembers(e, members, end, count).Items; len(flat) > 0; flat = flat[2:] {
				c.appendReplies(&pairs, Array(flat[:2]...))
			}
			return Array(Bulk(string(e.name)), pairs)
		}
		return Nil()
	}
}
