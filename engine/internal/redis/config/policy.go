package config

import "github.com/keyfall-dev/keyfall/engine/internal/redis/version"

// EvictionOrder is the criterion by which an eviction policy orders its candidates.
type EvictionOrder uint8

// The eviction orders. OrderNone belongs to noeviction.
const (
	OrderNone EvictionOrder = iota
	OrderRandom
	OrderLRU
	OrderLFU
	OrderTTL
	OrderLRM
)

// Policy is a value of maxmemory-policy.
type Policy struct {
	Name  string
	Order EvictionOrder
	// Volatile policies evict only keys that have an expire time.
	Volatile bool
}

// Policies returns a server's policies, in the order in which it lists them.
func Policies(v *version.Version) []Policy {
	var policies []Policy
	for _, p := range []Policy{
		{"volatile-lru", OrderLRU, true},
		{"volatile-lfu", OrderLFU, true},
		{"volatile-random", OrderRandom, true},
		{"volatile-ttl", OrderTTL, true},
		{"volatile-lrm", OrderLRM, true},
		{"allkeys-lru", OrderLRU, false},
		{"allkeys-lfu", OrderLFU, false},
		{"allkeys-random", OrderRandom, false},
		{"allkeys-lrm", OrderLRM, false},
		{"noeviction", OrderNone, false},
	} {
		if p.Order != OrderLRM || v.Has(version.LRMPolicies) {
			policies = append(policies, p)
		}
	}
	return policies
}
