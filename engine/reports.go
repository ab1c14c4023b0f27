package engine

import (
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// Error is the type of every error about invalid input. It has a stable Code,
// the English Text, and the File, Line and Path of the value where those are known.
type Error = message.Message

// Info has the fields of INFO, such as UsedMemory, Keys, ExpiredKeys, EvictedKeys, Hits and Misses,
// and counts that a real server cannot report, such as DeadKeys: keys that are expired but not yet reclaimed.
type Info = server.Info

// CycleReport describes one active expire cycle: the keys Examined and Deleted,
// its Batches and their BatchCount, the time that it Took, and why it Stopped.
type CycleReport = server.CycleReport

// EvictionReport describes one eviction: the keys Sampled, the Pool, the Victim,
// and the Ideal key that the policy would select if it examined all of them.
type EvictionReport = server.EvictionReport

// CycleKind distinguishes the slow cycle of serverCron from the fast cycle of beforeSleep.
type CycleKind = server.CycleKind

// The kinds of cycle.
const (
	SlowCycle = server.SlowCycle
	FastCycle = server.FastCycle
)

// BatchOutcome is a cycle's decision after a batch. The last one is the reason why the cycle stopped.
type BatchOutcome = server.BatchOutcome

// The outcomes of a batch.
const (
	OutcomeRepeat          = server.OutcomeRepeat          // the expired ratio was above the threshold
	OutcomeAcceptableStale = server.OutcomeAcceptableStale // the expired ratio was at most the threshold
	OutcomeEndOfTable      = server.OutcomeEndOfTable      // the cursor wrapped around
	OutcomeSparse          = server.OutcomeSparse          // under 1% of the buckets are in use
	OutcomeTimeLimit       = server.OutcomeTimeLimit       // the cycle exceeded its time limit
	OutcomeNoVolatileKeys  = server.OutcomeNoVolatileKeys  // no key has a TTL
)
