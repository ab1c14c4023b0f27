package server

import "testing"

func TestResidentKeyIsFoundAfterItsBitmapGrows(t *testing.T) {
	n, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	key := n.AddKeyRange("item", 20, 10) + 5000
	n.SetSynthetic(0, key, SyntheticString{KeySize: 20, Size: 1}, NoExpire)
	n.AddKeyRange("item", 20, 10_000)
	id := n.Lookup(key, LookupRead)
	if id == 0 || n.Lookup(key+1, LookupRead) != 0 {
		t.Fatal("expected a hit for the written key and a miss for the next key")
	}
	n.ExpireAt(id, n.UnixMilli())
	n.Lookup(key, LookupRead)
	if c := n.GroupCounts(0); c.Hits != 1 || c.MissesNeverSet() != 1 || c.MissesExpired() != 1 {
		t.Errorf("counted %+v", c)
	}
}
