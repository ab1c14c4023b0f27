package command

import (
	"math"
	"sort"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

type operation uint8

const (
	union operation = iota
	intersection
	difference
)

// operand is a set or sorted set in a union, intersection or difference. An absent key is empty.
type operand struct {
	keyLookup
	weight float64
}

func (o operand) at(i int) datatype.ScoredMember {
	if zset, ok := o.collection.(*datatype.SortedSet); ok {
		return zset.At(i)
	}
	return datatype.ScoredMember{Member: o.collection.(*datatype.Set).At(i), Score: 1}
}

func (o operand) score(member datatype.Element) (float64, bool) {
	switch members := o.collection.(type) {
	case *datatype.SortedSet:
		return members.Score(member)
	case *datatype.Set:
		return 1, members.Has(member)
	}
	return 0, false
}

func (c *Client) lookupOperands(names [][]byte, isStore, sorted bool) []operand {
	flags := server.LookupRead
	if isStore {
		flags = c.sourceLookupFlags()
	}
	operands := make([]operand, len(names))
	for i, name := range names {
		e, kind := c.lookupValue(name, flags), datatype.KindSet
		if sorted && e.kind == datatype.KindSortedSet {
			kind = e.kind
		}
		c.checkKind(&e, kind)
		operands[i] = operand{e, 1}
	}
	return operands
}

// combineOperands returns the members of the result, with their scores merged.
func combineOperands(op operation, operands []operand, merge func(a, b float64) float64) (result []datatype.ScoredMember) {
	if op != difference { // as in Redis; the order determines how sums are rounded
		sort.SliceStable(operands, func(i, j int) bool { return operands[i].len() < operands[j].len() })
	}
	if op == union {
		return computeUnion(operands, merge)
	}
	for i := range operands[0].len() {
		scored, kept := operands[0].at(i), true
		scored.Score = zeroIfNaN(scored.Score * operands[0].weight)
		for _, other := range operands[1:] {
			score, found := other.score(scored.Member)
			if kept = found == (op == intersection); !kept {
				break
			}
			if found {
				scored.Score = merge(scored.Score, float64(score*other.weight))
			}
		}
		if kept {
			result = append(result, scored)
		}
	}
	return result
}

func computeUnion(operands []operand, merge func(a, b float64) float64) (result []datatype.ScoredMember) {
	indexes := map[datatype.Element]int{}
	for _, o := range operands {
		for i := range o.len() {
			scored := o.at(i)
			scored.Score = zeroIfNaN(scored.Score * o.weight)
			if index, seen := indexes[scored.Member]; seen {
				result[index].Score = merge(result[index].Score, scored.Score)
			} else {
				indexes[scored.Member] = len(result)
				result = append(result, scored)
			}
		}
	}
	return result
}

func zeroIfNaN(score float64) float64 {
	if math.IsNaN(score) {
		return 0
	}
	return score
}

func sum(a, b float64) float64 { return zeroIfNaN(a + b) }

// newSetOperationHandler implements SUNION, SINTER and SDIFF, and their STORE forms.
//
//go:noinline
func newSetOperationHandler(op operation, isStore bool) handler {
	return func(c *Client, args [][]byte) Reply {
		names := args[1:]
		if isStore {
			names = args[2:]
		}
		operands := c.lookupOperands(names, isStore, false)
		if c.replay && !isStore {
			return Nil()
		}
		set := datatype.New(c.encodingRules(), datatype.KindSet).(*datatype.Set)
		for _, scored := range combineOperands(op, operands, sum) {
			set.Add(c.encodingRules(), scored.Member)
		}
		if isStore {
			return c.storeResult(args[1], set)
		}
		return c.elementsReply(set.All())
	}
}

// newSortedSetOperationHandler implements ZUNION, ZINTER and ZDIFF, and their STORE forms.
//
//go:noinline
func newSortedSetOperationHandler(op operation, isStore bool) handler {
	return func(c *Client, args [][]byte) Reply {
		rest := args[1:]
		if isStore {
			rest = args[2:]
		}
		keys := c.parseInt(rest[0])
		c.require(keys > 0, "ERR at least 1 input key is needed for "+c.formatCommandName())
		if c.hasFailed() || keys >= int64(len(rest)) {
			return c.fail(errSyntax)
		}
		operands := c.lookupOperands(rest[1:1+keys], isStore, true)
		merge, withScores := c.parseCombineOptions(op, operands, rest[1+keys:])
		if c.require(!withScores || !isStore, errSyntax); c.replay && !isStore {
			return Nil()
		}
		zset := c.buildSortedSet(combineOperands(op, operands, merge))
		if isStore {
			return c.storeResult(args[1], zset)
		}
		return c.scoredMembersReply(sliceByRank(zset, 0, zset.Len()), withScores)
	}
}

func (c *Client) parseCombineOptions(op operation, operands []operand, options [][]byte) (merge func(a, b float64) float64, withScores bool) {
	merge = sum
	for ; len(options) > 0; options = options[1:] {
		switch {
		case op != difference && equalsKeyword(options[0], "weights") && len(options) > len(operands):
			for i := range operands {
				options = options[1:]
				operands[i].weight = c.parseFloat(options[0], "ERR weight value is not a float")
			}
		case op != difference && equalsKeyword(options[0], "aggregate") && len(options) > 1:
			options = options[1:]
			merge = c.parseAggregate(options[0])
		case equalsKeyword(options[0], "withscores"):
			withScores = true
		default:
			c.fail(errSyntax)
		}
	}
	return merge, withScores
}

func (c *Client) parseAggregate(name []byte) func(a, b float64) float64 {
	switch {
	case equalsKeyword(name, "min"):
		return func(a, b float64) float64 { return selectIf(b < a, b, a) }
	case equalsKeyword(name, "max"):
		return func(a, b float64) float64 { return selectIf(b > a, b, a) }
	case equalsKeyword(name, "count") && c.version.Has(version.AggregateCount):
		c.skip(c.current.name + " aggregate count")
	}
	c.require(equalsKeyword(name, "sum"), errSyntax)
	return sum
}

// selectIf replaces min and max, which would propagate a NaN.
func selectIf(first bool, a, b float64) float64 {
	if first {
		return a
	}
	return b
}

// storeResult replaces a key with a computed collection, or deletes it if that is empty.
func (c *Client) storeResult(name []byte, result datatype.Collection) Reply {
	if result.Len() > 0 {
		c.setKey(c.lookup(name, server.LookupWrite), server.Value{Collection: result}, server.NoExpire)
	} else {
		c.deleteImplicitly(c.lookup(name, server.LookupNoEffects)) // a dead key does not count as expired here
	}
	return Int(int64(result.Len()))
}
