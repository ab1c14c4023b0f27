package command

import (
	"math"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"hset", -4, 1, flagWriteDenyOOM, version.Always, (*Client).hset},
		{"hmset", -4, 1, flagWriteDenyOOM, version.Always, (*Client).hmset},
		{"hsetnx", 4, 1, flagWriteDenyOOM, version.Always, (*Client).hsetnx},
		{"hincrby", 4, 1, flagWriteDenyOOM, version.Always, (*Client).hincrby},
		{"hincrbyfloat", 4, 1, flagWriteDenyOOM, version.Always, (*Client).hincrbyfloat},
		{"hdel", -3, 1, flagWrite, version.Always, (*Client).hdel},
		{"hget", 3, 1, 0, version.Always, (*Client).hget},
		{"hmget", -3, 1, 0, version.Always, (*Client).hmget},
		{"hexists", 3, 1, 0, version.Always, (*Client).hexists},
		{"hstrlen", 3, 1, flagSingleRead, version.Always, (*Client).hstrlen},
		{"hlen", 2, 1, flagSingleRead, version.Always, newLengthHandler(datatype.KindHash)},
		{"hkeys", 2, 1, flagSingleRead, version.Always, newHashGetAllHandler(true, false)},
		{"hvals", 2, 1, flagSingleRead, version.Always, newHashGetAllHandler(false, true)},
		{"hgetall", 2, 1, flagSingleRead, version.Always, newHashGetAllHandler(true, true)},
		{"hrandfield", -2, 1, flagSingleRead, version.RandomFields, newRandomMemberHandler(datatype.KindHash, "withvalues")},
		{"hscan", -3, 1, flagSingleRead, version.Always, newCollectionScanHandler(datatype.KindHash)},
	})
}

func (c *Client) lookupHashForRead(name []byte) *datatype.Hash {
	hash, _ := c.lookupKind(name, server.LookupRead, datatype.KindHash).collection.(*datatype.Hash)
	return hash
}

// lookupHashForWrite finds or creates a hash. The hash is nil only if the command has failed.
func (c *Client) lookupHashForWrite(name []byte) (keyLookup, *datatype.Hash) {
	e := c.lookupOrCreate(name, datatype.KindHash)
	hash, _ := e.collection.(*datatype.Hash)
	return e, hash
}

func getField(hash *datatype.Hash, field []byte) (datatype.Element, bool) {
	if hash == nil {
		return datatype.Element{}, false
	}
	return hash.Get(datatype.NewElementDigest(field))
}

func (c *Client) fieldReply(hash *datatype.Hash, field []byte) Reply {
	if value, found := getField(hash, field); found {
		return c.elementReply(value)
	}
	return Nil()
}

// newFieldValue also keeps short decimals in a replay, since HINCRBYFLOAT may add to them.
func (c *Client) newFieldValue(arg []byte) datatype.Element {
	if isDecimal(arg) {
		return datatype.NewElement(arg)
	}
	return c.newElement(arg)
}

func (c *Client) hset(args [][]byte) Reply {
	if len(args)%2 == 1 {
		return c.failArity()
	}
	e, hash := c.lookupHashForWrite(args[1])
	if hash == nil {
		return Nil()
	}
	before := hash.Len()
	hash.Reserve(c.encodingRules(), len(args)/2-1)
	for i := 2; i < len(args); i += 2 {
		hash.Put(c.encodingRules(), c.newElement(args[i]), c.newFieldValue(args[i+1]))
	}
	c.commit(e)
	return Int(int64(hash.Len() - before))
}

func (c *Client) hmset(args [][]byte) Reply {
	c.hset(args)
	return OK()
}

func (c *Client) hsetnx(args [][]byte) Reply {
	e, hash := c.lookupHashForWrite(args[1])
	if _, found := getField(hash, args[2]); found || hash == nil {
		return Int(0)
	}
	hash.Put(c.encodingRules(), c.newElement(args[2]), c.newFieldValue(args[3]))
	c.commit(e)
	return Int(1)
}

// incrementRules returns the encoding rules for HINCRBY and HINCRBYFLOAT, which on some servers leave a long field
// in a ziplist.
func (c *Client) incrementRules(field []byte) datatype.Rules {
	rules := c.encodingRules()
	if !c.version.Has(version.HashIncrementChecksFieldLength) && int64(len(field)) > rules.Config.HashValue {
		rules.Config = new(*rules.Config)
		rules.Config.HashValue = math.MaxInt64
	}
	return rules
}

func (c *Client) hincrby(args [][]byte) Reply {
	increment := c.parseInt(args[3])
	e, hash := c.lookupHashForWrite(args[1])
	old, found := getField(hash, args[2])
	n, integer := old.Int()
	c.require(integer || !found, "ERR hash value is not an integer")
	if n = c.addChecked(n, increment); !c.hasFailed() {
		hash.Put(c.incrementRules(args[2]), c.newElement(args[2]), datatype.NewIntegerElement(n))
		c.commit(e)
	}
	return Int(n)
}

func (c *Client) hincrbyfloat(args [][]byte) Reply {
	increment := c.parseDecimal(string(args[3]), errNotFloat)
	c.require(!c.version.Has(version.HIncrByFloatRejectsInfinity) || !math.IsInf(increment.approximate, 0), "ERR value is NaN or Infinity")
	e, hash := c.lookupHashForWrite(args[1])
	text := "0"
	if old, found := getField(hash, args[2]); found {
		text = old.String()
	}
	if text = c.addDecimals(c.parseDecimal(text, "ERR hash value is not a float"), increment); !c.hasFailed() {
		hash.Put(c.incrementRules(args[2]), c.newElement(args[2]), datatype.NewElement([]byte(text)))
		c.commit(e)
	}
	return Bulk(text)
}

func (c *Client) hdel(args [][]byte) Reply {
	return c.removeMembers(args, datatype.KindHash)
}

func (c *Client) hget(args [][]byte) Reply {
	return c.fieldReply(c.lookupHashForRead(args[1]), args[2])
}

func (c *Client) hmget(args [][]byte) Reply {
	hash, values := c.lookupHashForRead(args[1]), Array()
	for _, field := range args[2:] {
		c.appendReplies(&values, c.fieldReply(hash, field))
	}
	return values
}

func (c *Client) hexists(args [][]byte) Reply {
	_, found := getField(c.lookupHashForRead(args[1]), args[2])
	return boolReply(found)
}

func (c *Client) hstrlen(args [][]byte) Reply {
	value, _ := getField(c.lookupHashForRead(args[1]), args[2])
	return Int(value.Len())
}

// newHashGetAllHandler implements HKEYS, HVALS and HGETALL.
//
//go:noinline
func newHashGetAllHandler(names, values bool) handler {
	return func(c *Client, args [][]byte) Reply {
		listed := Array()
		if hash := c.lookupHashForRead(args[1]); hash != nil {
			for _, pair := range hash.All() {
				if names {
					c.appendReplies(&listed, c.elementReply(pair.Name))
				}
				if values {
					c.appendReplies(&listed, c.elementReply(pair.Value))
				}
			}
		}
		return listed
	}
}
