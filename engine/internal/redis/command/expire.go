package command

import (
	"math"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"expire", -3, 1, flagWrite, version.Always, newExpireHandler(seconds)},
		{"pexpire", -3, 1, flagWrite, version.Always, newExpireHandler(milliseconds)},
		{"expireat", -3, 1, flagWrite, version.Always, newExpireHandler(unixSeconds)},
		{"pexpireat", -3, 1, flagWrite, version.Always, newExpireHandler(unixMilliseconds)},
		{"ttl", 2, 1, 0, version.Always, newTTLHandler(seconds)},
		{"pttl", 2, 1, 0, version.Always, newTTLHandler(milliseconds)},
		{"expiretime", 2, 1, 0, version.ExpireTime, newTTLHandler(unixSeconds)},
		{"pexpiretime", 2, 1, 0, version.ExpireTime, newTTLHandler(unixMilliseconds)},
		{"persist", 2, 1, flagWrite, version.Always, (*Client).persist},
	})
}

// timeUnit is one of the four formats of an expire time argument.
type timeUnit uint8

const (
	seconds timeUnit = iota + 1
	milliseconds
	unixSeconds
	unixMilliseconds
)

func (u timeUnit) milliseconds() int64 {
	if u == seconds || u == unixSeconds {
		return 1000
	}
	return 1
}

func (c *Client) timeOrigin(u timeUnit) int64 {
	if u < unixSeconds {
		return c.node.UnixMilli()
	}
	return 0
}

// parseExpireTime converts an argument to Unix milliseconds. If positive is set, as for SET, the argument must be
// above 0.
func (c *Client) parseExpireTime(arg []byte, u timeUnit, positive bool) int64 {
	n, origin := c.parseInt(arg), c.timeOrigin(u)
	overflows := u.milliseconds() > 1 && (n > math.MaxInt64/1000 || n < math.MinInt64/1000) || n*u.milliseconds() > math.MaxInt64-origin
	if overflows || positive && n <= 0 {
		c.fail("ERR invalid expire time in " + c.formatCommandName())
	}
	return origin + n*u.milliseconds()
}

// conditions are the options of EXPIRE, which ZADD has too.
type conditions struct{ nx, xx, gt, lt bool }

func (o *conditions) parseOption(arg []byte) bool {
	switch {
	case equalsKeyword(arg, "nx"):
		o.nx = true
	case equalsKeyword(arg, "xx"):
		o.xx = true
	case equalsKeyword(arg, "gt"):
		o.gt = true
	case equalsKeyword(arg, "lt"):
		o.lt = true
	default:
		return false
	}
	return true
}

// allowsUpdate treats a missing expire time as infinite.
func (o conditions) allowsUpdate(old, next int64) bool {
	if old == server.NoExpire {
		return !o.xx && !o.gt
	}
	return !o.nx && (!o.gt || next > old) && (!o.lt || next < old)
}

// newExpireHandler implements the EXPIRE family.
//
//go:noinline
func newExpireHandler(u timeUnit) handler {
	return func(c *Client, args [][]byte) Reply {
		var required conditions
		for _, option := range args[3:] {
			if !required.parseOption(option) {
				c.fail("ERR Unsupported option " + formatArgument(option, maxEchoLength))
			}
		}
		c.require(!required.nx || required == conditions{nx: true}, "ERR NX and XX, GT or LT options at the same time are not compatible")
		c.require(!required.gt || !required.lt, "ERR GT and LT options at the same time are not compatible")
		expireAt := c.parseExpireTime(args[2], u, false)
		e := c.lookup(args[1], server.LookupWrite)
		if !e.exists() || !required.allowsUpdate(c.getExpire(e), expireAt) {
			return Int(0)
		}
		c.setExpire(e, expireAt)
		return Int(1)
	}
}

func (c *Client) setExpire(e keyLookup, expireAt int64) {
	c.node.ExpireAt(e.id, expireAt)
	c.signalModifiedKey(e.key)
}

func (c *Client) persist(args [][]byte) Reply {
	return boolReply(c.removeExpire(c.lookup(args[1], server.LookupWrite)))
}

func (c *Client) removeExpire(e keyLookup) bool {
	if c.getExpire(e) == server.NoExpire {
		return false
	}
	c.node.SetExpire(e.id, server.NoExpire)
	c.signalModifiedKey(e.key)
	return true
}

// newTTLHandler implements TTL, PTTL, EXPIRETIME and PEXPIRETIME. Seconds are rounded to the nearest.
//
//go:noinline
func newTTLHandler(u timeUnit) handler {
	return func(c *Client, args [][]byte) Reply {
		e := c.lookup(args[1], server.LookupNoTouch)
		switch {
		case !e.exists():
			return Int(-2)
		case c.getExpire(e) == server.NoExpire:
			return Int(-1)
		}
		return Int((max(0, c.getExpire(e)-c.timeOrigin(u)) + u.milliseconds()/2) / u.milliseconds())
	}
}
