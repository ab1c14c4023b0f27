package server

import "unsafe"

// Counts are the totals kept for each group. Reads and rejected writes count towards
// the selected group; everything else towards the group that last wrote the key.
// Every field must be an int64 or an array of them: Add treats the struct as one array.
type Counts struct {
	Keys, Bytes int64
	// DeadKeys and DeadBytes are those of the last CountDeadKeys.
	DeadKeys, DeadBytes int64

	Hits                           int64
	misses                         [4]int64 // indexed by missReason
	ExpiredLazily, ExpiredActively int64
	// EvictedDead is the part of Evicted that had already expired.
	Evicted, EvictedDead int64
	RejectedWrites       int64
}

// MissesNeverSet counts reads of keys that were never written, or were deleted by a command.
func (c *Counts) MissesNeverSet() int64 { return c.misses[missNeverSet] }

// MissesExpired counts reads of keys that had expired.
func (c *Counts) MissesExpired() int64 { return c.misses[missExpired] }

// MissesEvicted counts reads of keys that were evicted before they expired.
func (c *Counts) MissesEvicted() int64 { return c.misses[missEvicted] }

// Misses returns keyspace_misses.
func (c *Counts) Misses() int64 { return c.MissesNeverSet() + c.MissesExpired() + c.MissesEvicted() }

// Expired returns expired_keys.
func (c *Counts) Expired() int64 { return c.ExpiredLazily + c.ExpiredActively }

// Add adds factor times each field of other.
func (c *Counts) Add(other *Counts, factor int64) {
	type fields = [unsafe.Sizeof(Counts{}) / 8]int64
	sums := (*fields)(unsafe.Pointer(c))
	for i, value := range (*fields)(unsafe.Pointer(other)) {
		sums[i] += factor * value
	}
}
