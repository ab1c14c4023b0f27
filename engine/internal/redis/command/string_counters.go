package command

import (
	"math"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"incr", 2, 1, flagWriteDenyOOM, version.Always, newIncrHandler(1)},
		{"decr", 2, 1, flagWriteDenyOOM, version.Always, newIncrHandler(-1)},
		{"incrby", 3, 1, flagWriteDenyOOM, version.Always, newIncrHandler(1)},
		{"decrby", 3, 1, flagWriteDenyOOM, version.Always, newIncrHandler(-1)},
		{"incrbyfloat", 3, 1, flagWriteDenyOOM, version.Always, (*Client).incrbyfloat},
	})
}

// newIncrHandler implements INCR and DECR, and their BY forms.
//
//go:noinline
func newIncrHandler(sign int64) handler {
	return func(c *Client, args [][]byte) Reply {
		increment := int64(1)
		if len(args) == 3 {
			increment = c.parseInt(args[2])
			c.require(sign > 0 || increment != math.MinInt64 || !c.version.Has(version.DecrByOverflowCheck), "ERR decrement would overflow")
		}
		e, v := c.lookupString(args[1], server.LookupWrite)
		if e.exists() && !v.Integer { // APPEND and INCRBYFLOAT leave digits as text
			v.Number, v.Integer = datatype.ParseInt([]byte(v.Text))
			c.require(v.Integer, errNotInteger)
		}
		total := c.addChecked(v.Number, sign*increment)
		c.setKey(e, server.IntegerValue(total), c.getExpire(e))
		return Int(total)
	}
}

func (c *Client) addChecked(a, b int64) int64 {
	c.require((a+b > a) == (b > 0), "ERR increment or decrement would overflow")
	return a + b
}

func (c *Client) incrbyfloat(args [][]byte) Reply {
	e, v := c.lookupString(args[1], server.LookupWrite)
	text := v.Text
	if v.Integer || !e.exists() {
		text = server.IntegerValue(v.Number).String()
	}
	text = c.addDecimals(c.parseDecimal(text, errNotFloat), c.parseDecimal(string(args[2]), errNotFloat))
	c.setKey(e, server.Value{Size: int64(len(text)), Text: text}, c.getExpire(e))
	return Bulk(text)
}
