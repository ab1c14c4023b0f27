package command

import (
	"math"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"zadd", -4, 1, flagWriteDenyOOM, version.Always, (*Client).zadd},
		{"zincrby", 4, 1, flagWriteDenyOOM, version.Always, (*Client).zincrby},
		{"zrem", -3, 1, flagWrite, version.Always, (*Client).zrem},
		{"zpopmin", -2, 1, flagWrite, version.Always, newSortedSetPopHandler(datatype.Head)},
		{"zpopmax", -2, 1, flagWrite, version.Always, newSortedSetPopHandler(datatype.Tail)},
		{"bzpopmin", -3, 1, flagWrite, version.Always, newBlockingPopHandler(datatype.KindSortedSet, datatype.Head)},
		{"bzpopmax", -3, 1, flagWrite, version.Always, newBlockingPopHandler(datatype.KindSortedSet, datatype.Tail)},
		{"zmpop", -4, 2, flagWrite, version.MultiKeyPop, newMultiPopHandler(datatype.KindSortedSet, false)},
		{"bzmpop", -5, 3, flagWrite, version.MultiKeyPop, newMultiPopHandler(datatype.KindSortedSet, true)},
		{"zremrangebyrank", 4, 1, flagWrite, version.Always, newRangeRemoveHandler(byRank)},
		{"zremrangebyscore", 4, 1, flagWrite, version.Always, newRangeRemoveHandler(byScore)},
		{"zremrangebylex", 4, 1, flagWrite, version.Always, newRangeRemoveHandler(byLex)},
		{"zscore", 3, 1, 0, version.Always, (*Client).zscore},
		{"zmscore", -3, 1, 0, version.MultiMemberQueries, (*Client).zmscore},
		{"zcard", 2, 1, flagSingleRead, version.Always, newLengthHandler(datatype.KindSortedSet)},
		{"zrank", -3, 1, flagSingleRead, version.Always, newRankHandler(false)},
		{"zrevrank", -3, 1, flagSingleRead, version.Always, newRankHandler(true)},
		{"zcount", 4, 1, flagSingleRead, version.Always, newRangeCountHandler(byScore)},
		{"zlexcount", 4, 1, flagSingleRead, version.Always, newRangeCountHandler(byLex)},
		{"zrange", -4, 1, flagSingleRead, version.Always, newRangeHandler(byOption, false)},
		{"zrevrange", -4, 1, flagSingleRead, version.Always, newRangeHandler(byRank, true)},
		{"zrangebyscore", -4, 1, flagSingleRead, version.Always, newRangeHandler(byScore, false)},
		{"zrevrangebyscore", -4, 1, flagSingleRead, version.Always, newRangeHandler(byScore, true)},
		{"zrangebylex", -4, 1, flagSingleRead, version.Always, newRangeHandler(byLex, false)},
		{"zrevrangebylex", -4, 1, flagSingleRead, version.Always, newRangeHandler(byLex, true)},
		{"zrangestore", -5, 1, flagWriteDenyOOM, version.UnifiedZRange, (*Client).zrangestore},
		{"zrandmember", -2, 1, flagSingleRead, version.RandomFields, newRandomMemberHandler(datatype.KindSortedSet, "withscores")},
		{"zscan", -3, 1, flagSingleRead, version.Always, newCollectionScanHandler(datatype.KindSortedSet)},
		{"zunion", -3, 2, 0, version.SortedSetAlgebra, newSortedSetOperationHandler(union, false)},
		{"zinter", -3, 2, 0, version.SortedSetAlgebra, newSortedSetOperationHandler(intersection, false)},
		{"zdiff", -3, 2, 0, version.SortedSetAlgebra, newSortedSetOperationHandler(difference, false)},
		{"zunionstore", -4, 1, flagWriteDenyOOM, version.Always, newSortedSetOperationHandler(union, true)},
		{"zinterstore", -4, 1, flagWriteDenyOOM, version.Always, newSortedSetOperationHandler(intersection, true)},
		{"zdiffstore", -4, 1, flagWriteDenyOOM, version.SortedSetAlgebra, newSortedSetOperationHandler(difference, true)},
	})
}

func (c *Client) lookupSortedSet(name []byte, flags server.LookupFlags) (keyLookup, *datatype.SortedSet) {
	e := c.lookupKind(name, flags, datatype.KindSortedSet)
	zset, _ := e.collection.(*datatype.SortedSet)
	return e, zset
}

func (c *Client) scoreReply(score float64) Reply {
	if c.replay {
		return Nil()
	}
	return Bulk(datatype.FormatScore(c.version, score))
}

type addOptions struct {
	conditions
	countChanged, increment bool
}

func (c *Client) zadd(args [][]byte) Reply {
	var o addOptions
	pairs := args[2:]
	for len(pairs) > 0 && o.parseOption(pairs[0]) {
		pairs = pairs[1:]
	}
	c.require(len(pairs) > 0 && len(pairs)%2 == 0, errSyntax)
	c.require(c.version.Has(version.ZAddComparisons) || !o.gt && !o.lt, errSyntax)
	c.require(!o.nx || !o.xx, "ERR XX and NX options at the same time are not compatible")
	if o.gt && o.lt || o.nx && (o.gt || o.lt) {
		c.fail("ERR GT, LT, and/or NX options at the same time are not compatible")
	}
	c.require(!o.increment || len(pairs) == 2, "ERR INCR option supports a single increment-element pair")
	return c.addScores(args[1], pairs, o)
}

func (o *addOptions) parseOption(arg []byte) bool {
	switch {
	case equalsKeyword(arg, "ch"):
		o.countChanged = true
	case equalsKeyword(arg, "incr"):
		o.increment = true
	default:
		return o.conditions.parseOption(arg)
	}
	return true
}

func (c *Client) zincrby(args [][]byte) Reply {
	return c.addScores(args[1], args[2:], addOptions{increment: true})
}

func (c *Client) addScores(name []byte, pairs [][]byte, o addOptions) Reply {
	scores := make([]float64, 0, 8)
	for i := 0; i < len(pairs); i += 2 {
		scores = append(scores, c.parseFloat(pairs[i], errNotFloat))
	}
	e := c.lookupKind(name, server.LookupWrite, datatype.KindSortedSet)
	if !o.xx {
		c.createIfAbsent(&e, datatype.KindSortedSet)
	}
	counted, changed, last := int64(0), false, Nil()
	if zset, ok := e.collection.(*datatype.SortedSet); ok {
		zset.Reserve(c.encodingRules(), len(scores))
		for i, score := range scores {
			member := c.newElement(pairs[2*i+1])
			old, found := zset.Score(member)
			if o.increment && !o.nx {
				score += old
				c.require(!math.IsNaN(score), "ERR resulting score is not a number (NaN)")
			}
			if c.hasFailed() || !found && o.xx || found && (o.nx || o.gt && score <= old || o.lt && score >= old) {
				continue
			}
			if !found || score != old {
				zset.Put(c.encodingRules(), member, score)
				changed = true
			}
			if !found || o.countChanged && score != old {
				counted++
			}
			last = c.scoreReply(score)
		}
		c.commitIf(changed, e)
	}
	if o.increment {
		return last
	}
	return Int(counted)
}

func (c *Client) zrem(args [][]byte) Reply { return c.removeMembers(args, datatype.KindSortedSet) }

func (c *Client) memberScoreReply(zset *datatype.SortedSet, member []byte) Reply {
	if zset != nil {
		if score, found := zset.Score(datatype.NewElementDigest(member)); found {
			return c.scoreReply(score)
		}
	}
	return Nil()
}

func (c *Client) zscore(args [][]byte) Reply {
	_, zset := c.lookupSortedSet(args[1], server.LookupRead)
	return c.memberScoreReply(zset, args[2])
}

func (c *Client) zmscore(args [][]byte) Reply {
	_, zset := c.lookupSortedSet(args[1], server.LookupRead)
	scores := Array()
	for _, member := range args[2:] {
		c.appendReplies(&scores, c.memberScoreReply(zset, member))
	}
	return scores
}

// newRankHandler implements ZRANK and ZREVRANK.
//
//go:noinline
func newRankHandler(reversed bool) handler {
	return func(c *Client, args [][]byte) Reply {
		if len(args) > 4 {
			return c.failArity()
		}
		c.require(len(args) == 3 || equalsKeyword(args[3], "withscore"), errSyntax)
		_, zset := c.lookupSortedSet(args[1], server.LookupRead)
		if zset == nil {
			return Nil()
		}
		member := c.newElement(args[2])
		score, found := zset.Score(member)
		if !found {
			return Nil()
		}
		rank := zset.Rank(datatype.ScoredMember{Member: member, Score: score})
		if reversed {
			rank = zset.Len() - 1 - rank
		}
		if len(args) == 4 {
			return Array(Int(int64(rank)), c.scoreReply(score))
		}
		return Int(int64(rank))
	}
}

// newSortedSetPopHandler implements ZPOPMIN and ZPOPMAX.
//
//go:noinline
func newSortedSetPopHandler(end datatype.End) handler {
	return func(c *Client, args [][]byte) Reply {
		c.require(len(args) <= 3, errSyntax)
		count := int64(1)
		if len(args) == 3 && !c.version.Has(version.ZPopRejectsNegativeCount) {
			count = c.parseInt(args[2])
		} else if len(args) == 3 {
			count = c.parseIntAtLeast(0, args[2], errNotPositive)
		}
		if count <= 0 && !c.version.Has(version.PopZeroCountLooksUp) {
			return Array()
		}
		if e, zset := c.lookupSortedSet(args[1], server.LookupWrite); zset != nil {
			return c.popScoredMembers(e, zset, end, count)
		}
		return Array()
	}
}

func (c *Client) popScoredMembers(e keyLookup, zset *datatype.SortedSet, end datatype.End, count int64) Reply {
	popped, before := Array(), zset.Len()
	for range min(count, int64(before)) {
		rank := 0
		if end == datatype.Tail {
			rank = zset.Len() - 1
		}
		scored := zset.At(rank)
		zset.Remove(scored.Member)
		c.appendReplies(&popped, c.elementReply(scored.Member), c.scoreReply(scored.Score))
	}
	c.commitRemovals(e, before)
	return popped
}

// buildSortedSet builds a sorted set.
func (c *Client) buildSortedSet(members []datatype.ScoredMember) *datatype.SortedSet {
	zset := datatype.New(c.encodingRules(), datatype.KindSortedSet).(*datatype.SortedSet)
	for _, scored := range members {
		zset.Put(c.encodingRules(), scored.Member, scored.Score)
	}
	return zset
}

func sliceByRank(zset *datatype.SortedSet, from, to int) (members []datatype.ScoredMember) {
	for rank := from; rank < to; rank++ {
		members = append(members, zset.At(rank))
	}
	return members
}

func (c *Client) scoredMembersReply(members []datatype.ScoredMember, withScores bool) Reply {
	listed := Array()
	for _, scored := range members {
		if c.appendReplies(&listed, c.elementReply(scored.Member)); withScores {
			c.appendReplies(&listed, c.scoreReply(scored.Score))
		}
	}
	return listed
}
