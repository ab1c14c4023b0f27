package command

import (
	"bytes"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// rangeType is the kind of bound of a sorted set range.
type rangeType uint8

const (
	byOption rangeType = iota
	byRank
	byScore
	byLex
)

// bound is one end of a range.
type bound struct {
	rank      int64
	score     float64
	text      string
	exclusive bool
	// infinity is '-' or '+' for the infinite bounds of a lexicographic range.
	infinity byte
}

func (c *Client) parseBound(by rangeType, arg []byte) (b bound) {
	value, exclusive := bytes.CutPrefix(arg, []byte("("))
	b.exclusive = exclusive
	switch {
	case by == byRank:
		b.rank = c.parseInt(arg)
	case by == byScore && len(value) > 0:
		b.score = c.parseFloat(value, "ERR min or max is not a float")
	case by == byScore: // Redis reads an empty bound as 0
	case equalsKeyword(arg, "-") || equalsKeyword(arg, "+"):
		b.infinity = arg[0]
	case exclusive || bytes.HasPrefix(arg, []byte("[")):
		b.text = string(arg[1:])
	default:
		c.fail("ERR min or max not valid string range item")
	}
	return b
}

// findRank returns the first rank above the bound or, if inclusive is set, at it.
func (b bound) findRank(by rangeType, zset *datatype.SortedSet, inclusive bool) int {
	return zset.Search(func(candidate datatype.ScoredMember) bool {
		if by == byScore {
			return candidate.Score > b.score || inclusive && candidate.Score == b.score
		}
		if b.infinity != 0 {
			return b.infinity == '-'
		}
		text := candidate.Member.String()
		return text > b.text || inclusive && text == b.text
	})
}

// interval is a parsed range.
type interval struct {
	by        rangeType
	low, high bound
}

func (c *Client) parseInterval(by rangeType, low, high []byte) interval {
	return interval{by, c.parseBound(by, low), c.parseBound(by, high)}
}

// ranks returns the half-open range of ranks in the interval.
func (i interval) ranks(zset *datatype.SortedSet) (from, to int) {
	switch {
	case zset == nil:
		return 0, 0
	case i.by == byRank:
		return normalizeRange(i.low.rank, i.high.rank, zset.Len())
	}
	from = i.low.findRank(i.by, zset, !i.low.exclusive)
	return from, max(from, i.high.findRank(i.by, zset, i.high.exclusive))
}

// newRangeCountHandler implements ZCOUNT and ZLEXCOUNT.
//
//go:noinline
func newRangeCountHandler(by rangeType) handler {
	return func(c *Client, args [][]byte) Reply {
		bounds := c.parseInterval(by, args[2], args[3])
		_, zset := c.lookupSortedSet(args[1], server.LookupRead)
		from, to := bounds.ranks(zset)
		return Int(int64(to - from))
	}
}

// newRangeRemoveHandler implements the ZREMRANGEBY family.
//
//go:noinline
func newRangeRemoveHandler(by rangeType) handler {
	return func(c *Client, args [][]byte) Reply {
		if by == byLex && c.replay {
			return c.skip(c.current.name) // a replay keeps no text to compare
		}
		bounds := c.parseInterval(by, args[2], args[3])
		e, zset := c.lookupSortedSet(args[1], server.LookupWrite)
		before := e.len()
		from, to := bounds.ranks(zset)
		for range to - from {
			zset.Remove(zset.At(from).Member)
		}
		return c.commitRemovals(e, before)
	}
}

// rangeQuery holds the options of ZRANGE and its older forms.
type rangeQuery struct {
	by                   rangeType
	reversed, withScores bool
	offset, limit        int64
}

// newRangeHandler implements ZRANGE, which takes its rangeType from an option, and its older forms.
//
//go:noinline
func newRangeHandler(by rangeType, reversed bool) handler {
	return func(c *Client, args [][]byte) Reply {
		q := c.parseRangeOptions(rangeQuery{by: by, reversed: reversed}, args[4:])
		return c.scoredMembersReply(c.selectRange(q, args[1:4], server.LookupRead), q.withScores)
	}
}

func (c *Client) zrangestore(args [][]byte) Reply {
	c.require(!slices.ContainsFunc(args[5:], func(arg []byte) bool { return equalsKeyword(arg, "withscores") }), errSyntax)
	q := c.parseRangeOptions(rangeQuery{}, args[5:])
	if q.by == byLex && c.replay {
		return c.skip("zrangestore bylex")
	}
	return c.storeResult(args[1], c.buildSortedSet(c.selectRange(q, args[2:5], c.sourceLookupFlags())))
}

func (c *Client) parseRangeOptions(q rangeQuery, options [][]byte) rangeQuery {
	q.limit = -1
	acceptsRangeType := q.by == byOption && c.version.Has(version.UnifiedZRange)
	for ; len(options) > 0; options = options[1:] {
		switch option := options[0]; {
		case equalsKeyword(option, "withscores"):
			q.withScores = true
		case equalsKeyword(option, "limit") && len(options) > 2:
			q.offset, q.limit = c.parseInt(options[1]), c.parseInt(options[2])
			options = options[2:]
		case acceptsRangeType && !q.reversed && equalsKeyword(option, "rev"):
			q.reversed = true
		case acceptsRangeType && q.by == byOption && equalsKeyword(option, "byscore"):
			q.by = byScore
		case acceptsRangeType && q.by == byOption && equalsKeyword(option, "bylex"):
			q.by = byLex
		default:
			c.fail(errSyntax)
		}
	}
	q.by = max(q.by, byRank)
	c.require(q.by != byRank || q.limit == -1, errSyntax+", LIMIT is only supported in combination with either BYSCORE or BYLEX")
	c.require(q.by != byLex || !q.withScores, errSyntax+", WITHSCORES not supported in combination with BYLEX")
	return q
}

// selectRange returns the members of a range. args holds the key name and the two bounds.
func (c *Client) selectRange(q rangeQuery, args [][]byte, flags server.LookupFlags) []datatype.ScoredMember {
	low, high := args[1], args[2]
	if q.reversed && q.by != byRank {
		low, high = high, low
	}
	bounds := c.parseInterval(q.by, low, high)
	e, zset := c.lookupSortedSet(args[0], flags)
	from, to := bounds.ranks(zset)
	if q.by != byRank {
		if q.reversed {
			from, to = e.len()-to, e.len()-from
		}
		if q.offset < 0 || q.offset >= int64(to-from) {
			return nil
		}
		if from += int(q.offset); q.limit >= 0 && q.limit < int64(to-from) {
			to = from + int(q.limit)
		}
	}
	if !q.reversed {
		return sliceByRank(zset, from, to)
	}
	members := sliceByRank(zset, e.len()-to, e.len()-from)
	slices.Reverse(members)
	return members
}
