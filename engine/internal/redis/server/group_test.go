package server

import (
	"reflect"
	"testing"
	"time"
)

func TestCountsHasOnlyInt64Fields(t *testing.T) {
	for field := range reflect.TypeFor[Counts]().Fields() {
		fieldType := field.Type
		if fieldType.Kind() == reflect.Array {
			fieldType = fieldType.Elem()
		}
		if fieldType.Kind() != reflect.Int64 {
			t.Errorf("Counts.%s has type %v, which Add cannot sum", field.Name, field.Type)
		}
	}
}

func TestGroupsAreIndependentOfSampleWeights(t *testing.T) {
	const groupCount, unsampledKeys, sampledKeys = 300, 2, 3
	for _, factor := range []int64{1, 10} {
		n, err := New(Options{Sample: int(factor)})
		if err != nil {
			t.Fatal(err)
		}
		n.SetActiveExpire(false)
		key := n.AddKeyRange("item", 20, groupCount*(unsampledKeys+sampledKeys))
		for group := range GroupID(groupCount) {
			for i := range unsampledKeys + sampledKeys {
				stratum, expireAt := Unsampled, NoExpire
				if i >= unsampledKeys {
					stratum, expireAt = Sampled, n.UnixMilli()+1
				}
				n.SelectGroup(group, stratum)
				n.SetSynthetic(0, key, SyntheticString{KeySize: 20, Size: 100}, expireAt)
				n.Lookup(key, LookupRead)
				key++
			}
		}
		n.Advance(time.Second)
		n.CountDeadKeys()

		expectedKeys := unsampledKeys + sampledKeys*factor
		for group := range GroupID(groupCount) {
			if c := n.GroupCounts(group); c.Keys != expectedKeys || c.Hits != expectedKeys || c.DeadKeys != sampledKeys*factor {
				t.Fatalf("factor %d, group %d: %+v, expected %d keys and hits", factor, group, c, expectedKeys)
			}
		}
		if c := n.GroupCounts(groupCount); c != (Counts{}) {
			t.Errorf("factor %d: an unused group has %+v", factor, c)
		}
		if keys := n.Stats().Keys; keys != groupCount*expectedKeys {
			t.Errorf("factor %d: %d keys in total, expected %d", factor, keys, groupCount*expectedKeys)
		}
		if keys := n.StratumCounts(Sampled).Keys; factor > 1 && keys != groupCount*sampledKeys {
			t.Errorf("factor %d: %d sampled keys, expected %d", factor, keys, groupCount*sampledKeys)
		}
	}
}
