package command

import (
	"math/bits"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"set", -3, 1, flagWriteDenyOOM, version.Always, (*Client).set},
		{"setnx", 3, 1, flagWriteDenyOOM, version.Always, (*Client).setnx},
		{"setex", 4, 1, flagWriteDenyOOM, version.Always, newSetExHandler(seconds)},
		{"psetex", 4, 1, flagWriteDenyOOM, version.Always, newSetExHandler(milliseconds)},
		{"getset", 3, 1, flagWriteDenyOOM, version.Always, (*Client).getset},
		{"mset", -3, 1, flagWriteDenyOOM, version.Always, (*Client).mset},
		{"msetnx", -3, 1, flagWriteDenyOOM, version.Always, (*Client).msetnx},
		{"msetex", -4, 2, flagWriteDenyOOM, version.MSetEx, (*Client).msetex},
	})
}

// option is a set of the options of SET, GETEX and MSETEX.
type option uint16

const (
	exOption option = 1 << iota // the first four are in the order of timeUnit
	pxOption
	exatOption
	pxatOption
	keepTTLOption
	persistOption
	nxOption
	xxOption
	ifEqualOption
	ifUnequalOption
	ifDigestOption
	getOption

	expireOptions     = exOption | pxOption | exatOption | pxatOption
	ttlOptions        = expireOptions | keepTTLOption | persistOption
	comparisonOptions = ifEqualOption | ifUnequalOption | ifDigestOption
	conditionOptions  = nxOption | xxOption | comparisonOptions
)

func parseOptionName(arg []byte) option {
	for i, name := range &optionNames {
		if equalsKeyword(arg, name) {
			return 1 << i
		}
	}
	if equalsKeyword(arg, "ifdne") {
		return ifDigestOption
	}
	return 0
}

var optionNames = [...]string{"ex", "px", "exat", "pxat", "keepttl", "persist", "nx", "xx", "ifeq", "ifne", "ifdeq", "get"}

type setOptions struct {
	present               option
	unit                  timeUnit
	expireArg, comparison []byte
}

// parseSetOptions accepts at most one option of each group. That option may be repeated.
func (c *Client) parseSetOptions(args [][]byte, allowed option) (o setOptions) {
	for i := 0; i < len(args); i++ {
		named := parseOptionName(args[i]) & allowed
		o.present |= named
		switch {
		case named == 0, named&(expireOptions|comparisonOptions) != 0 && i+1 == len(args):
			c.fail(errSyntax)
		case named&expireOptions != 0:
			i++
			o.unit, o.expireArg = timeUnit(bits.Len16(uint16(named))), args[i]
		case named&comparisonOptions != 0:
			i++
			o.comparison = args[i]
		}
	}
	lifetime, condition := o.present&ttlOptions, o.present&conditionOptions
	c.require(lifetime&(lifetime-1) == 0 && condition&(condition-1) == 0, errSyntax)
	return o
}

func (c *Client) parseExpireOption(o *setOptions) int64 {
	if o.unit == 0 {
		return server.NoExpire
	}
	return c.parseExpireTime(o.expireArg, o.unit, true)
}

func (c *Client) set(args [][]byte) Reply {
	allowed := exOption | pxOption | nxOption | xxOption
	if c.version.Has(version.SetExtendedOptions) {
		allowed |= exatOption | pxatOption | keepTTLOption | getOption
	}
	if c.version.Has(version.SetIfEqual) {
		allowed |= ifEqualOption
	}
	if c.version.Has(version.SetComparisons) {
		allowed |= ifUnequalOption | ifDigestOption
	}
	o := c.parseSetOptions(args[3:], allowed)
	c.require(o.present&(nxOption|getOption) != nxOption|getOption || c.version.Has(version.SetNXWithGet), errSyntax)
	if o.present&ifDigestOption != 0 {
		return c.skip("set ifdeq/ifdne")
	}
	return c.setString(args[1], args[2], &o)
}

// setString replies OK, or nil if a condition failed, or with GET the old value.
func (c *Client) setString(name, text []byte, o *setOptions) Reply {
	expireAt, successReply, failureReply := c.parseExpireOption(o), OK(), Nil()
	// These servers test XX with a separate lookup, before GET counts a miss.
	if o.present&xxOption != 0 && !c.version.Has(version.SetGetBeforeCondition) && !c.lookup(name, server.LookupWrite).exists() {
		return Nil()
	}
	if o.present&getOption != 0 {
		successReply = c.stringReply(c.lookupString(name, server.LookupRead))
		failureReply = successReply
	}
	e := c.lookup(name, server.LookupWrite)
	if o.present&conditionOptions != 0 && !c.checkCondition(e, o) {
		return failureReply
	}
	c.storeString(e, text, o, expireAt)
	return successReply
}

func (c *Client) checkCondition(e keyLookup, o *setOptions) bool {
	if !e.exists() {
		return o.present&(nxOption|ifUnequalOption) != 0
	}
	if o.present&comparisonOptions == 0 {
		return o.present&xxOption != 0
	}
	if c.version.Has(version.SetComparisonLookup) {
		c.lookup(e.name, server.LookupRead) // Redis looks the key up again to compare it
	}
	v := c.node.Value(e.id)
	c.require(v.Collection == nil, errWrongType)
	return equalsValue(v, o.comparison) == (o.present&ifEqualOption != 0)
}

func (c *Client) storeString(e keyLookup, text []byte, o *setOptions, expireAt int64) {
	if o.present&keepTTLOption != 0 {
		expireAt = c.getExpire(e)
	}
	// Other servers store the key, although it has already expired.
	if o.unit >= unixSeconds && c.version.Has(version.SetDiscardsExpiredValue) && expireAt <= c.node.UnixMilli() && !c.hasFailed() {
		if e.exists() {
			c.setExpire(e, expireAt)
		}
		if c.version.Has(version.DiscardedSetCountsAsExpired) {
			c.node.CountExpired()
		}
		return
	}
	c.setKey(e, c.newStringValue(text), expireAt)
}

func (c *Client) setnx(args [][]byte) Reply {
	return boolReply(c.setString(args[1], args[2], &setOptions{present: nxOption}).Kind != KindNil)
}

func (c *Client) getset(args [][]byte) Reply {
	return c.setString(args[1], args[2], &setOptions{present: getOption})
}

// newSetExHandler implements SETEX and PSETEX.
//
//go:noinline
func newSetExHandler(u timeUnit) handler {
	return func(c *Client, args [][]byte) Reply {
		return c.setString(args[1], args[3], &setOptions{unit: u, expireArg: args[2]})
	}
}

func (c *Client) mset(args [][]byte) Reply {
	c.setPairs(args[1:], &setOptions{})
	return OK()
}

func (c *Client) msetnx(args [][]byte) Reply {
	return boolReply(c.setPairs(args[1:], &setOptions{present: nxOption}))
}

func (c *Client) msetex(args [][]byte) Reply {
	badCount, tooFew := "ERR invalid numkeys value", "ERR wrong number of key-value pairs"
	if c.version.Has(version.MSetExSyntaxErrors) {
		badCount, tooFew = badCount+" or out of range", errSyntax
	}
	keys := c.parseIntAtLeast(1, args[1], badCount)
	if c.require(keys < 1<<31, badCount); c.hasFailed() || 2*keys > int64(len(args)-2) {
		return c.fail(tooFew)
	}
	o := c.parseSetOptions(args[2+2*keys:], expireOptions|keepTTLOption|nxOption|xxOption)
	return boolReply(c.setPairs(args[2:2+2*keys], &o))
}

// setPairs writes all of the keys, or none if one fails the condition.
func (c *Client) setPairs(pairs [][]byte, o *setOptions) bool {
	if len(pairs)%2 == 1 {
		c.require(c.version.Has(version.QuotedCommandErrors), "ERR wrong number of arguments for MSET")
		c.failArity()
		return false
	}
	expireAt := c.parseExpireOption(o)
	for i := 0; i < len(pairs) && o.present&conditionOptions != 0; i += 2 {
		if !c.checkCondition(c.lookup(pairs[i], server.LookupWrite), o) {
			return false
		}
	}
	for i := 0; i < len(pairs); i += 2 {
		c.storeString(c.lookup(pairs[i], server.LookupWrite), pairs[i+1], o, expireAt)
	}
	return true
}
