package datatype

import (
	"maps"
	"sort"

	"github.com/tidwall/btree"
)

// KindSortedSet identifies a SortedSet.
const KindSortedSet Kind = 4

func init() {
	registerKind(KindSortedSet, descriptor{
		name:     "zset",
		create:   func(r Rules) Collection { return newSortedSet(r) },
		estimate: estimateSortedSet,
	})
}

// ScoredMember is a member of a sorted set.
type ScoredMember struct {
	Member Element
	Score  float64
}

// isRankedBefore orders members of equal score by text, and members without text by ID.
func isRankedBefore(a, b ScoredMember) bool {
	if a.Score != b.Score {
		return a.Score < b.Score
	}
	if first, second := a.Member.String(), b.Member.String(); first != second {
		return first < second
	}
	return a.Member.id() < b.Member.id()
}

// SortedSet is a sorted set. Text affects its order, so a member that was inserted with its text must be passed
// with its text to Put, Rank and Remove.
type SortedSet struct {
	sizeTracker
	scores map[uint64]float64
	order  *btree.BTreeG[ScoredMember]
}

func newSortedSet(r Rules) *SortedSet {
	order := btree.NewBTreeGOptions(isRankedBefore, btree.Options{NoLocks: true})
	return &SortedSet{newSizeTracker(r, KindSortedSet), map[uint64]float64{}, order}
}

// Score returns a member's score.
func (z *SortedSet) Score(member Element) (float64, bool) {
	z.dict.stepRehash()
	score, found := z.scores[member.id()]
	return score, found
}

// Put sets a member's score, and reports whether the member is new.
func (z *SortedSet) Put(r Rules, member Element, score float64) bool {
	z.dict.stepRehash()
	old, found := z.scores[member.id()]
	if found {
		z.order.Delete(ScoredMember{member, old})
		z.trackReplace(z.scoredMemberSize(member, old), z.scoredMemberSize(member, score))
	} else {
		z.trackInsert(r, z.scoredMemberSize(member, score), member.Len())
	}
	z.scores[member.id()] = score
	z.order.Set(ScoredMember{member, score})
	return !found
}

// Remove deletes a member, and reports whether it existed.
func (z *SortedSet) Remove(member Element) bool {
	score, found := z.Score(member)
	if found {
		delete(z.scores, member.id())
		z.order.Delete(ScoredMember{member, score})
		z.trackRemove(z.scoredMemberSize(member, score))
	}
	return found
}

// At returns the member of the given rank, counted from 0.
func (z *SortedSet) At(rank int) ScoredMember {
	member, _ := z.order.GetAt(rank)
	return member
}

// Search returns the first rank whose member satisfies a monotonic predicate, or Len if none does.
func (z *SortedSet) Search(predicate func(ScoredMember) bool) int {
	return sort.Search(z.Len(), func(rank int) bool { return predicate(z.At(rank)) })
}

// Rank returns the rank of a member with the given score, counted from 0.
func (z *SortedSet) Rank(target ScoredMember) int {
	return z.Search(func(candidate ScoredMember) bool { return !isRankedBefore(candidate, target) })
}

// Clone returns an independent copy.
func (z *SortedSet) Clone() Collection {
	return &SortedSet{z.sizeTracker, maps.Clone(z.scores), z.order.Copy()}
}

func estimateSortedSet(r Rules, count int64, member Element) (bytes, effort int64, encoding string) {
	t := newSizeTracker(r, KindSortedSet)
	total := encodedSize{listpack: count * t.scoredMemberSize(member, 1).listpack, hashtable: t.expectedSkiplistBytes(member, count)}
	return t.estimate(r, count, member.Len(), total)
}
