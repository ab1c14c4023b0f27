package engine_test

import (
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine"
)

func TestExpirePersistAndDel(t *testing.T) {
	node, err := engine.New(engine.Options{})
	if err != nil {
		t.Fatal(err)
	}
	if err := node.Set("cart", "socks", 0); err != nil {
		t.Fatal(err)
	}
	assertStep := func(label string, actual, expected bool, expectedTTL time.Duration) {
		t.Helper()
		if ttl := node.TTL("cart"); actual != expected || ttl != expectedTTL {
			t.Errorf("%s returned %v with TTL %v, expected %v with TTL %v", label, actual, ttl, expected, expectedTTL)
		}
	}
	assertStep("Persist without a TTL", node.Persist("cart"), false, engine.TTLNone)
	assertStep("Expire", node.Expire("cart", time.Minute), true, time.Minute)
	assertStep("Persist", node.Persist("cart"), true, engine.TTLNone)
	assertStep("Del", node.Del("cart"), true, engine.TTLMissing)
	assertStep("Del of an absent key", node.Del("cart"), false, engine.TTLMissing)
	assertStep("Expire of an absent key", node.Expire("cart", time.Minute), false, engine.TTLMissing)
}
