package server

import (
	"strconv"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// newFilledNode returns a node in which every third key has no TTL.
func newFilledNode(t *testing.T, server string, keys int, afterWrite func(*Node)) *Node {
	t.Helper()
	n, err := New(Options{Server: server, Seed: 7})
	if err != nil {
		t.Fatal(err)
	}
	for i := range keys {
		name, expireAt := []byte("key:"+strconv.Itoa(i)), NoExpire
		if i%3 != 0 {
			expireAt = n.UnixMilli() + int64(i%3)*time.Hour.Milliseconds()
		}
		n.BeginCommand()
		n.SetValue(n.Lookup(n.Key(name), LookupWrite), n.Key(name), name, StringValue("value"), expireAt)
		afterWrite(n)
	}
	return n
}

func TestViewListsEachKeyOnceDuringRehash(t *testing.T) {
	for _, server := range version.Names() {
		rehashes := 0
		check := func(n *Node) {
			if n.db.keys.oldHeads != nil {
				rehashes++
			}
			view, seen := n.NewBucketView(0), map[EntryID]bool{}
			for position := range view.BucketCount() {
				for _, id := range view.AppendKeys(nil, position) {
					if seen[id] || view.PositionOf(n.KeyOf(id)) != position {
						t.Fatalf("%s: %s is duplicated or misplaced at position %d", server, n.Name(id), position)
					}
					seen[id] = true
				}
			}
			if len(seen) != n.db.keys.count {
				t.Fatalf("%s: the view has %d keys of %d", server, len(seen), n.db.keys.count)
			}
		}
		n := newFilledNode(t, server, 300, check)
		for i := range 300 {
			n.Delete(n.Lookup(n.Key([]byte("key:"+strconv.Itoa(i))), LookupNoTouchNoStats), false)
			check(n)
			n.Advance(10 * time.Millisecond)
		}
		if rehashes == 0 {
			t.Errorf("%s: no view was taken during a rehash", server)
		}
	}
}

func TestExpireCycleScansInViewOrder(t *testing.T) {
	for _, server := range version.Names() {
		n := newFilledNode(t, server, 3000, func(*Node) {})
		n.SetActiveExpire(false)
		n.Advance(90 * time.Minute)
		view := n.NewBucketView(0)
		if _, hasCursor := view.Cursor(); hasCursor != (server != "redis-5.0") {
			t.Fatalf("%s: has a cursor: %v", server, hasCursor)
		} else if !hasCursor {
			continue
		}
		// The expires dict is smaller than the view, and a bucket's keys come in any order.
		bucket := view.BucketCount() / n.db.expires.buckets()
		last, deleted := 0, 0
		n.Watch(func(e Event) {
			position := view.PositionOf(e.Key) / bucket
			cursor, _ := view.Cursor()
			// The cursor may have moved past the whole batch.
			if ahead := (cursor/bucket - position) & (n.db.expires.buckets() - 1); position < last || ahead < 1 || ahead > 50 {
				t.Fatalf("%s: deleted bucket %d after %d, with the cursor %d ahead", server, position, last, ahead)
			}
			last = position
			deleted++
		})
		if n.StepCycle(SlowCycle); deleted != 1000 {
			t.Errorf("%s: deleted %d keys, expected 1000", server, deleted)
		}
	}
}
