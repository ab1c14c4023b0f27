package datatype

import (
	"sort"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/alloc"
)

// KindSet identifies a Set.
const KindSet Kind = 3

func init() {
	registerKind(KindSet, descriptor{
		name:     "set",
		create:   func(r Rules) Collection { return &Set{sizeTracker: newSizeTracker(r, KindSet)} },
		estimate: estimateSet,
	})
}

// Set is a set.
type Set struct {
	sizeTracker
	members pairMap
}

// Has reports whether member is in the set.
func (s *Set) Has(member Element) bool {
	s.dict.stepRehash()
	return s.members.find(member) != nil
}

// Add inserts a member, and reports whether it is new.
func (s *Set) Add(r Rules, member Element) bool {
	if s.Has(member) {
		return false
	}
	if s.encoding == intsetEncoding {
		s.prepareIntsetInsert(r, member)
	}
	s.trackInsert(r, s.memberSize(member), member.Len())
	s.members.add(member, Element{})
	return true
}

func (s *Set) prepareIntsetInsert(r Rules, member Element) {
	n, integer := member.Int()
	switch {
	case !integer:
		sorted := s.All()
		s.members = pairMap{}
		for _, existing := range sorted {
			s.members.add(existing, Element{})
		}
		s.encoding = listpackEncoding
	case s.count >= r.Config.IntsetEntries:
		s.convertToHashtable(s.count + 1)
	default:
		s.intWidth = max(s.intWidth, int8(alloc.PowerOfTwo(int64(signedBits(n)+7)/8)))
	}
}

// Remove deletes a member, and reports whether it existed.
func (s *Set) Remove(member Element) bool {
	s.dict.stepRehash()
	_, found := s.members.remove(member)
	if found {
		s.trackRemove(s.memberSize(member))
	}
	return found
}

// At returns the i-th member in no particular order, for random selection.
func (s *Set) At(i int) Element { return s.members.pairs[i].Name }

// All lists an intset's members by value, and any other set's in insertion order.
func (s *Set) All() []Element {
	pairs := s.members.inInsertionOrder()
	if s.encoding == intsetEncoding {
		sort.Slice(pairs, func(i, j int) bool { return int64(pairs[i].Name.bits) < int64(pairs[j].Name.bits) })
	}
	members := make([]Element, len(pairs))
	for i, pair := range pairs {
		members[i] = pair.Name
	}
	return members
}

// Clone returns an independent copy.
func (s *Set) Clone() Collection { return &Set{s.sizeTracker, s.members.clone()} }

func estimateSet(r Rules, count int64, member Element) (bytes, effort int64, encoding string) {
	t := newSizeTracker(r, KindSet)
	return t.estimate(r, count, member.Len(), t.memberSize(member).multiply(count))
}
