package command

import (
	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"get", 2, 1, flagSingleRead, version.Always, (*Client).get},
		{"getdel", 2, 1, flagWrite, version.GetDelGetEx, (*Client).getdel},
		{"getex", -2, 1, flagWrite, version.GetDelGetEx, (*Client).getex},
		{"mget", -2, 1, 0, version.Always, (*Client).mget},
		{"delex", -2, 1, flagWrite, version.DelEx, (*Client).delex},
		{"delifeq", 3, 1, flagWrite, version.DelIfEq, (*Client).delifeq},
		{"strlen", 2, 1, flagSingleRead, version.Always, (*Client).strlen},
	})
}

// newStringValue encodes an argument. A replay keeps only the text that INCRBYFLOAT could add to.
func (c *Client) newStringValue(arg []byte) server.Value {
	v := server.Value{Size: int64(len(arg))}
	if v.Number, v.Integer = datatype.ParseInt(arg); !v.Integer && (!c.replay || isDecimal(arg)) {
		v.Text = string(arg)
	}
	return v
}

// lookupString returns the zero Value, an empty string, for a missing key.
func (c *Client) lookupString(name []byte, flags server.LookupFlags) (e keyLookup, v server.Value) {
	if e = c.lookup(name, flags); e.exists() {
		v = c.node.Value(e.id)
	}
	if v.Collection != nil {
		c.fail(errWrongType)
		return keyLookup{}, server.Value{}
	}
	return e, v
}

func hasText(v server.Value) bool { return v.Integer || int64(len(v.Text)) == v.Size }

// equalsValue compares a value with an argument. If the text was not retained, it compares only the lengths.
func equalsValue(v server.Value, arg []byte) bool {
	return v.Size == int64(len(arg)) && (!hasText(v) || v.String() == string(arg))
}

// getText returns a string's content. A synthetic string reads as "xxx…".
func (c *Client) getText(v server.Value) string {
	switch {
	case c.replay:
		return ""
	case v.Size > maxEditedText && !hasText(v):
		c.fail("ERR Keyfall keeps only the length of this string, which is over 1 MiB")
		return ""
	}
	return v.String()
}

func (c *Client) stringReply(e keyLookup, v server.Value) Reply {
	if !e.exists() {
		return Nil()
	}
	return Bulk(c.getText(v))
}

func (c *Client) get(args [][]byte) Reply {
	return c.stringReply(c.lookupString(args[1], server.LookupRead))
}

func (c *Client) mget(args [][]byte) Reply {
	values := Array()
	for _, name := range args[1:] {
		if e := c.lookupValue(name, server.LookupRead); e.exists() && e.kind == datatype.KindString {
			c.appendReplies(&values, c.stringReply(e, c.node.Value(e.id)))
		} else {
			c.appendReplies(&values, Nil())
		}
	}
	return values
}

func (c *Client) strlen(args [][]byte) Reply {
	_, v := c.lookupString(args[1], server.LookupRead)
	return Int(v.Size)
}

func (c *Client) getdel(args [][]byte) Reply {
	e, v := c.lookupString(args[1], server.LookupRead)
	reply := c.stringReply(e, v)
	c.deleteImplicitly(e)
	return reply
}

func (c *Client) getex(args [][]byte) Reply {
	o := c.parseSetOptions(args[2:], expireOptions|persistOption)
	if c.version.Has(version.GetExValidatesFirst) {
		c.parseExpireOption(&o)
	}
	e, v := c.lookupString(args[1], server.LookupRead)
	if !e.exists() {
		return Nil()
	}
	reply, expireAt := c.stringReply(e, v), c.parseExpireOption(&o)
	switch {
	case c.hasFailed():
	case o.unit != 0:
		c.setExpire(e, expireAt)
	case o.present&persistOption != 0:
		c.removeExpire(e)
	}
	return reply
}

func (c *Client) delifeq(args [][]byte) Reply {
	e, v := c.lookupString(args[1], server.LookupWrite)
	matches := e.exists() && equalsValue(v, args[2])
	if matches {
		c.deleteImplicitly(e)
	}
	return boolReply(matches)
}

func (c *Client) delex(args [][]byte) Reply {
	if len(args) == 2 {
		return c.del(args)
	}
	if len(args) != 4 {
		return c.failArity()
	}
	e := c.lookupValue(args[1], server.LookupRead)
	switch condition := args[2]; {
	case !e.exists():
		return Int(0)
	case e.kind != datatype.KindString:
		return c.fail("ERR Key should be of string type if conditions are specified")
	case equalsKeyword(condition, "ifdeq"), equalsKeyword(condition, "ifdne"):
		return c.skip("delex " + string(condition))
	case !equalsKeyword(condition, "ifeq") && !equalsKeyword(condition, "ifne"):
		return c.fail("ERR Invalid condition. Use IFEQ, IFNE, IFDEQ, or IFDNE")
	case equalsValue(c.node.Value(e.id), args[3]) != equalsKeyword(condition, "ifeq"):
		return Int(0)
	}
	c.deleteImplicitly(e)
	return Int(1)
}
