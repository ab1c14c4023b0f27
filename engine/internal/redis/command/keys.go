package command

import (
	"math"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"del", -2, 1, flagWrite, version.Always, (*Client).del},
		{"unlink", -2, 1, flagWrite, version.Always, (*Client).unlink},
		{"exists", -2, 1, 0, version.Always, (*Client).exists},
		{"touch", -2, 1, 0, version.Always, (*Client).touch},
		{"type", 2, 1, 0, version.Always, (*Client).typeOf},
		{"rename", 3, 1, flagWrite, version.Always, (*Client).rename},
		{"renamenx", 3, 1, flagWrite, version.Always, (*Client).renamenx},
		{"copy", -3, 1, flagWriteDenyOOM, version.Copy, (*Client).copyKey},
		{"move", 3, 1, flagWrite, version.Always, (*Client).move},
		{"randomkey", 1, 0, 0, version.Always, (*Client).randomkey},
	})
}

func (c *Client) del(args [][]byte) Reply { return c.deleteAll(args[1:], c.node.Config().LazyUserDel) }

func (c *Client) unlink(args [][]byte) Reply { return c.deleteAll(args[1:], true) }

func (c *Client) deleteAll(names [][]byte, lazy bool) Reply {
	var deleted int64
	for _, name := range names {
		if e := c.lookup(name, server.LookupNoTouchNoStats); e.exists() {
			c.deleteKey(e, lazy)
			deleted++
		}
	}
	return Int(deleted)
}

func (c *Client) exists(args [][]byte) Reply {
	if !c.version.Has(version.ExistsDoesNotTouch) {
		return c.touch(args)
	}
	return c.countExisting(args[1:], server.LookupNoTouch)
}

func (c *Client) touch(args [][]byte) Reply { return c.countExisting(args[1:], server.LookupRead) }

func (c *Client) countExisting(names [][]byte, flags server.LookupFlags) Reply {
	var present int64
	for _, name := range names {
		if c.lookup(name, flags).exists() {
			present++
		}
	}
	return Int(present)
}

func (c *Client) typeOf(args [][]byte) Reply {
	if e := c.lookupValue(args[1], server.LookupNoTouch); e.exists() {
		return Status(e.kind.String())
	}
	return Status("none")
}

func (c *Client) rename(args [][]byte) Reply {
	c.renameKey(args[1], args[2], true)
	return OK()
}

func (c *Client) renamenx(args [][]byte) Reply {
	return boolReply(c.renameKey(args[1], args[2], false))
}

func (c *Client) renameKey(from, to []byte, replace bool) bool {
	source := c.lookup(from, server.LookupWrite)
	c.require(source.exists(), errNoSuchKey)
	return string(from) != string(to) && c.moveKey(source, c.db, to, replace)
}

// prepareTarget deletes the destination key of a move or copy in database db, and reports whether the name is now
// free. It leaves an existing key unless replace is set.
func (c *Client) prepareTarget(db int, name []byte, replace bool) (target keyLookup, free bool) {
	defer c.node.Select(c.db)
	c.node.Select(db)
	if target = c.lookup(name, server.LookupWrite); target.exists() && !replace {
		return target, false
	}
	c.deleteImplicitly(target)
	target.id = 0
	return target, true
}

func (c *Client) moveKey(source keyLookup, db int, name []byte, replace bool) bool {
	if !source.exists() {
		return false
	}
	target, free := c.prepareTarget(db, name, replace)
	if free {
		c.node.Rename(source.id, db, target.key, name)
		c.signalModifiedKey(source.key)
		c.signalModifiedKey(target.key)
	}
	return free
}

const (
	errSameKey = "ERR source and destination objects are the same"
	errNoDB    = "ERR DB index is out of range"
)

func (c *Client) parseDBIndex(arg []byte) int {
	db := c.parseInt(arg)
	c.require(db >= math.MinInt32 && db <= math.MaxInt32, "ERR value is out of range, value must between -2147483648 and 2147483647")
	c.require(db >= 0 && db < c.node.Config().Databases, errNoDB)
	return int(db)
}

func (c *Client) copyKey(args [][]byte) Reply {
	db, replace := c.db, false
	for options := args[3:]; len(options) > 0; options = options[1:] {
		if equalsKeyword(options[0], "db") && len(options) > 1 {
			options = options[1:]
			db = c.parseDBIndex(options[0])
		} else {
			c.require(equalsKeyword(options[0], "replace"), errSyntax)
			replace = true
		}
	}
	c.require(db != c.db || string(args[1]) != string(args[2]), errSameKey)
	source := c.lookup(args[1], c.sourceLookupFlags())
	if !source.exists() {
		return Int(0)
	}
	target, free := c.prepareTarget(db, args[2], replace)
	if free {
		v, expireAt := c.node.Value(source.id), c.getExpire(source)
		v.Raw, v.Spare = c.node.Encoding(source.id) == "raw", 0
		if v.Collection != nil {
			v.Collection = v.Collection.Clone()
		}
		defer c.node.Select(c.db)
		c.node.Select(db)
		c.setKey(target, v, expireAt)
	}
	return boolReply(free)
}

func (c *Client) move(args [][]byte) Reply {
	db := c.parseDBIndex(args[2])
	c.require(db != c.db, errSameKey)
	return boolReply(c.moveKey(c.lookup(args[1], server.LookupWrite), db, args[1], false))
}

func (c *Client) randomkey([][]byte) Reply {
	if id := c.node.RandomKey(); id != 0 {
		return Bulk(c.node.Name(id))
	}
	return Nil()
}
