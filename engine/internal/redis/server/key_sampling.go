package server

import (
	"math/bits"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// With key sampling, a node holds one key in Options.Sample and represents the whole server: its used_memory,
// maxmemory and Stats are at full scale. Three things are not proportional to the key count, and are scaled
// here: the unsampled keys, the dicts' power-of-two sizes, and the fixed batch size of the active expire
// cycle.

type keySampling struct {
	// factor is 1 without key sampling.
	factor int64
	// stratumBits is the width of the Stratum in a partitionID: 1 with key sampling, otherwise 0.
	stratumBits partitionID
	// Key counts of the keys dicts (index 0) and of the expires dicts (index 1).
	simulated, omitted [2]int64
}

func newKeySampling(factor int) keySampling {
	if factor <= 1 {
		return keySampling{factor: 1}
	}
	return keySampling{factor: int64(factor), stratumBits: 1}
}

// SimulatedKeyCount returns the number of stored keys. With key sampling it is less than Stats.Keys.
func (n *Node) SimulatedKeyCount() (keys int64) {
	for i := range n.partitions {
		keys += n.partitions[i].Keys
	}
	return keys
}

// trackOmittedKeys is accountKey for the omitted keys that a sampled key represents.
func (n *Node) trackOmittedKeys(id EntryID, e *entry, sign int64) {
	extra := sign * (n.partitions[n.layoutOf(e).partition].weight - 1)
	n.usedMemory += extra * n.keyBytes(id, e)
	s := &n.sampling
	s.simulated[0], s.omitted[0] = s.simulated[0]+sign, s.omitted[0]+extra
	if e.hasExpire() {
		s.simulated[1], s.omitted[1] = s.simulated[1]+sign, s.omitted[1]+extra
	}
}

// dictScale relates a sampled dict to the full-size one, which has factor times the keys and 1<<shift times
// the buckets, so that both expand at the same time.
type dictScale struct {
	factor int64
	shift  uint8
}

func newDictScale(factor int64) dictScale {
	const nearestPowerOfTwo = 1.414
	return dictScale{factor, uint8(bits.Len64(uint64(float64(factor)*nearestPowerOfTwo)) - 1)}
}

// scaledCount returns the key count that gives this dict the load factor of the full-size dict.
func (n *Node) scaledCount(d *dict) int {
	count, s := int64(d.count), &n.sampling
	return int((count + count*s.omitted[d.chain]/max(s.simulated[d.chain], 1)) >> d.scale.shift)
}

// minCountFor returns the minimum key count whose scaledCount can reach scaled.
func (d *dict) minCountFor(scaled int) int {
	return (scaled<<d.scale.shift + int(d.scale.factor) - 1) / int(d.scale.factor)
}

// The expired ratio ahead of the cursor is estimated from an eighth of the dict, within these key counts.
const minLookAhead, maxLookAhead = 48, 256

// sampledExpireState is the progress of active expiration in a sampled database.
type sampledExpireState struct {
	// pendingKeys is the number of keys still to examine. It is negative after a batch that examined too many.
	pendingKeys float64
	// overshoot is the number of keys by which the last batch exceeded its target, since it scans whole
	// buckets.
	overshoot int
}

// expireSampledDatabase does one cycle's work on a sampled database. With few expired keys, the cycle examines
// about 200 keys per second at any keyspace size. Full cycles would therefore reclaim a sample factor times
// too fast, and one cycle in factor would leave dead keys in between. Instead, the batches that the full-size
// server would run at this expired ratio are divided by factor and spread over the serverCron calls.
func (n *Node) expireSampledDatabase(db *database) {
	var liveTTLs ttlSample
	report, state := &n.activeExpire.last, &db.sampledExpire
	for cycles := 1.0; db.expires.count > 0; {
		// A full batch would be too large a fraction of a small sample.
		step, cost := min(max(db.expires.count/maxLookAhead, 1), report.KeysPerLoop), n.cyclesPerKey(db)
		needed := float64(max(float64(step)-state.pendingKeys, 0) * cost)
		if cycles < needed {
			state.pendingKeys += cycles / cost
			break
		}
		expiredBefore := n.countActiveExpirations()
		batch := n.runBatch(db, step, &liveTTLs)
		n.activeExpire.steps.current.OmittedDeleted += n.countActiveExpirations() - expiredBefore - int64(batch.Deleted)
		cycles, state.pendingKeys, state.overshoot = cycles-needed, float64(min(step-batch.Examined, 0)), max(batch.Examined-step, 0)
		if batch.Outcome == OutcomeSparse {
			break
		}
		report.Examined, report.Deleted = report.Examined+batch.Examined, report.Deleted+batch.Deleted
	}
	report.Stopped = OutcomeSampled
	liveTTLs.updateAverageTTL(db, n.version.Has(version.DeferredAverageTTL))
}

// lookAhead counts the stored keys ahead of the cursor, the keys that they represent, and the dead keys among
// the latter.
func (n *Node) lookAhead(db *database) (simulated int, weighted, weightedDead int64) {
	cursor, targetCount := db.expiresCursor, min(max(db.expires.count/8, minLookAhead), maxLookAhead, db.expires.count)
	n.now = n.busyUntil
	for steps := 20 * targetCount; simulated < targetCount && steps > 0; {
		keys, taken := n.advanceExpiresCursor(db, n.activeExpire.last.KeysPerLoop, steps)
		steps -= taken
		for _, id := range keys {
			weight := n.partitions[n.layoutOf(n.entryAt(id)).partition].weight
			if simulated, weighted = simulated+1, weighted+weight; n.IsDead(id) {
				weightedDead += weight
			}
		}
	}
	db.expiresCursor = cursor
	return simulated, weighted, weightedDead
}

// cyclesPerKey returns the fraction of a full-size server's cycle that examining one key here represents: the
// batches that the key represents, times the probability that a batch ends its cycle. The probability has a
// lower bound, since slow and fast cycles together get about half of the thread.
func (n *Node) cyclesPerKey(db *database) float64 {
	simulated, weighted, weightedDead := n.lookAhead(db)
	if simulated == 0 {
		return float64(n.sampling.factor) / float64(n.activeExpire.last.KeysPerLoop)
	}
	dead := int((weightedDead*int64(simulated) + weighted/2) / weighted)
	size := min(n.activeExpire.last.KeysPerLoop+db.sampledExpire.overshoot, simulated)
	stopProbability := 0.0
	for drawn := 0; drawn <= min(dead, size) && drawn*100/size <= n.activeExpire.last.AcceptableStalePercent; drawn++ {
		stopProbability += binomial(dead, drawn) * binomial(simulated-dead, size-drawn) / binomial(simulated, size)
	}
	minProbability := min(float64(2*time.Duration(size)*n.costs.Expire)/float64(n.cronPeriod()), 1)
	return max(stopProbability, minProbability) * float64(weighted) / float64(simulated*size)
}

// binomial returns the binomial coefficient of n and k.
func binomial(n, k int) float64 {
	ways := 1.0
	for i := range k {
		ways = ways * float64(max(n-i, 0)) / float64(i+1)
	}
	return ways
}
