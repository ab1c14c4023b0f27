package server

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// Checking a live key costs one cache miss, estimated at an eighth of a deletion.
const checksPerDeletion = 8

// runBatch examines one batch of an expires dict. It sets Outcome only if the dict is too sparse.
func (n *Node) runBatch(db *database, targetCount int, liveTTLs *ttlSample) Batch {
	d, batch := &db.expires, Batch{DB: db.index}
	if buckets := d.buckets() + d.oldBuckets(); buckets > minBuckets && d.count*100 < buckets {
		if n.version.Has(version.ExpireResetsSparseCursor) {
			db.expiresCursor = 0
		}
		batch.Outcome = OutcomeSparse
		return batch
	}
	n.now = n.busyUntil
	targetCount, live := min(targetCount, d.count), liveTTLs.keys
	steps := 20 * targetCount
	if n.version.Has(version.ExpireHalvedBucketLimit) {
		steps = 10 * targetCount
	}
	for batch.Examined < targetCount && steps > 0 && d.count > 0 {
		keys, taken := n.advanceExpiresCursor(db, targetCount-batch.Examined, steps)
		steps -= taken
		batch.Examined += len(keys)
		batch.Deleted += n.deleteExpired(db, keys, liveTTLs)
		if db.expiresCursor == 0 && n.version.Has(version.ExpireStopsAtCursorEnd) {
			break
		}
	}
	if liveTTLs.keys > live {
		liveTTLs.batches++
	}
	return batch
}

// advanceExpiresCursor moves the cursor over about targetCount keys, and returns them and the number of steps
// used.
func (n *Node) advanceExpiresCursor(db *database, targetCount, maxSteps int) (keys []EntryID, steps int) {
	d := &db.expires
	keys, steps = n.activeExpire.batch[:0], 1
	switch {
	case n.version.ExpireScan == version.ExpireScanRandom:
		keys = append(keys, n.getRandomKey(d))
	case n.version.ExpireScan == version.ExpireScanLinear && d.oldHeads != nil:
		keys = n.appendBucket(keys, d, d.oldHeads, int(db.expiresCursor)&(d.oldBuckets()-1))
		keys, steps = n.appendBucket(keys, d, d.heads, int(db.expiresCursor)&(d.buckets()-1)), 2
		db.expiresCursor++
	case n.version.ExpireScan == version.ExpireScanLinear:
		index := int(db.expiresCursor) & (d.buckets() - 1)
		keys, steps = n.collectChains(keys, d.heads[index:min(index+maxSteps, len(d.heads))], d.chain, targetCount, maxSteps)
		db.expiresCursor += uint64(steps)
	case d.oldHeads != nil || d.chainBits > 0:
		keys, db.expiresCursor = n.scanStep(keys, d, db.expiresCursor)
	default:
		keys, steps = n.collectChains(keys, n.prefetchScanHeads(d, db.expiresCursor, min(maxSteps, targetCount+targetCount/2+1)), d.chain, targetCount, maxSteps)
		db.expiresCursor = advanceCursor(db.expiresCursor, uint64(d.buckets()-1), steps)
	}
	n.activeExpire.batch = keys
	return keys, steps
}

// deleteExpired deletes the expired keys among keys, and returns their count.
func (n *Node) deleteExpired(db *database, keys []EntryID, liveTTLs *ttlSample) (deleted int) {
	// Redis 8's cycle deletes a key at its expire time, one millisecond before a lookup would.
	expiredUntilMs := n.now.Milliseconds()
	if n.version.Has(version.ActiveExpireAtExactTime) {
		expiredUntilMs++
	}
	for _, id := range keys {
		expireAtMs := n.entryAt(id).expireAtMs()
		if expireAtMs > expiredUntilMs {
			n.busyUntil += n.costs.Expire / checksPerDeletion
			liveTTLs.add(expireAtMs - 1 - n.now.Milliseconds())
			continue
		}
		// dictScan pauses rehashing, so its deletions do not advance the rehash of the expires dict.
		db.expires.rehashPaused = n.version.ExpireScan == version.ExpireScanReverseBinary
		n.busyUntil += n.costs.Expire
		n.expireKey(db, id, ExpiredActively)
		db.expires.rehashPaused = false
		deleted++
	}
	return deleted
}

// ttlSample sums the TTLs of the live keys that batches examined, for avg_ttl.
type ttlSample struct {
	sum, keys int64
	batches   int
}

func (s *ttlSample) add(milliseconds int64) {
	if milliseconds > 0 {
		s.sum += milliseconds
		s.keys++
	}
}

// updateAverageTTL moves avg_ttl 2% of the way to the sample's mean for each batch.
func (s *ttlSample) updateAverageTTL(db *database, exactly bool) {
	if s.keys == 0 {
		return
	}
	mean := s.sum / s.keys
	if db.averageTTL == 0 {
		db.averageTTL = mean
	}
	if exactly {
		gap := float64(db.averageTTL - mean)
		for range s.batches {
			gap *= 0.98
		}
		db.averageTTL = mean + int64(gap)
	} else {
		db.averageTTL = db.averageTTL/50*49 + mean/50
	}
	*s = ttlSample{}
}

// NextCycleTime returns a time by which the next serverCron, and so the next slow cycle, will have started.
func (n *Node) NextCycleTime() time.Duration {
	start := max(n.nextCron, n.busyUntil)
	if n.activeExpire.timeLimitExit {
		// A fast cycle can delay serverCron by its time limit and up to batchesPerTimeCheck batches.
		start += min(2*n.fastCycleTimeLimit(), n.cronPeriod())
	}
	return start
}
