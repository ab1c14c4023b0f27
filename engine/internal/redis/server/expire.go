package server

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// The active expire cycle (activeExpireCycle in expire.c) visits the databases round-robin. In each one it
// examines a batch of keys from the expires dict, and deletes the expired ones. It runs another batch while
// the expired percentage exceeds AcceptableStalePercent, and stops when it exceeds its time limit. A slow
// cycle runs in every serverCron. A fast cycle runs in beforeSleep, but only after a cycle has exceeded its
// time limit.

// Redis checks the time limit only after every 16th batch, so a cycle can exceed it.
const batchesPerTimeCheck = 16

type activeExpireState struct {
	paused        bool
	nextDB        int
	timeLimitExit bool // the last cycle exceeded its time limit
	lastFastCycle time.Duration
	// staleRatio is the moving average behind expired_stale_perc.
	staleRatio   float64
	timeCapCount int64
	cpuTime      time.Duration
	batch        []EntryID // reused, so that a cycle allocates nothing
	// last is the report in progress, or else the latest one.
	last, lastOfOtherKind CycleReport
	steps                 cycleSteps
}

// CycleKind distinguishes the slow cycle of serverCron from the fast cycle of beforeSleep.
type CycleKind string

// The two kinds of cycle.
const (
	SlowCycle CycleKind = "slow"
	FastCycle CycleKind = "fast"
)

// BatchOutcome is a cycle's decision after a batch. The last one is the reason why the cycle stopped.
type BatchOutcome string

// The outcomes of a batch.
const (
	OutcomeRepeat          BatchOutcome = "again"        // the expired ratio was above the threshold
	OutcomeAcceptableStale BatchOutcome = "clean"        // the expired ratio was at most the threshold
	OutcomeEndOfTable      BatchOutcome = "end-of-table" // the cursor wrapped around, which ends the visit from 7.4
	OutcomeSparse          BatchOutcome = "sparse"       // under 1% of the buckets are in use; wait for a shrink
	OutcomeTimeLimit       BatchOutcome = "time-cap"
	OutcomeNoVolatileKeys  BatchOutcome = "no-keys" // no key has a TTL
	OutcomeSampled         BatchOutcome = "paced"   // a sampled node ran its fraction of the batches
	OutcomeReplica         BatchOutcome = "replica" // a replica runs no cycle
)

// Batch is one iteration of a cycle's inner loop.
type Batch struct {
	DB       int          `json:"db"`
	Examined int          `json:"examined"`
	Deleted  int          `json:"deleted"`
	Outcome  BatchOutcome `json:"verdict"`
}

// A report lists at most this many batches: the first ones, and the last.
const maxReportedBatches = 64

// CycleReport describes what one cycle examined and deleted, and why it stopped.
type CycleReport struct {
	Kind     CycleKind     `json:"kind"`
	At       time.Duration `json:"atNs"`
	Took     time.Duration `json:"tookNs"`
	Budget   time.Duration `json:"budgetNs"`
	Examined int           `json:"examined"`
	Deleted  int           `json:"deleted"`
	// A batch examines about KeysPerLoop keys, and repeats if over AcceptableStalePercent of them were
	// expired.
	KeysPerLoop            int          `json:"wanted"`
	AcceptableStalePercent int          `json:"tolerated"`
	Stopped                BatchOutcome `json:"stopped"`
	BatchCount             int          `json:"batchCount"`
	Batches                []Batch      `json:"batches"`
}

func (r *CycleReport) add(b Batch) {
	r.Examined += b.Examined
	r.Deleted += b.Deleted
	r.BatchCount++
	r.Batches = append(r.Batches[:min(len(r.Batches), maxReportedBatches-1)], b)
	r.Stopped = b.Outcome
}

// SetActiveExpire pauses or resumes the active expire cycle, as DEBUG SET-ACTIVE-EXPIRE does.
func (n *Node) SetActiveExpire(enabled bool) {
	n.activeExpire.paused = !enabled
	n.updateFastPath()
}

// StepCycle runs one cycle now, even while active expiration is paused.
func (n *Node) StepCycle(kind CycleKind) CycleReport {
	if n.replication.isReplica {
		return CycleReport{Kind: kind, At: n.now, Stopped: OutcomeReplica}
	}
	// busyUntil may be ahead of a caller that has not advanced time. Keys must expire by the caller's time.
	now, ahead := n.now, n.busyUntil-n.now
	n.busyUntil = now
	n.activeExpireCycle(kind)
	n.activeExpire.steps.finishStep()
	n.now, n.busyUntil = now, n.busyUntil+ahead
	n.updateFastPath()
	return n.LastCycle()
}

// LastCycle describes the most recent cycle. Its Kind is empty before the first.
func (n *Node) LastCycle() CycleReport { return n.activeExpire.last.clone() }

// LastSlowCycle describes the most recent slow cycle, even if a fast cycle has run since.
func (n *Node) LastSlowCycle() CycleReport {
	if n.activeExpire.last.Kind == FastCycle {
		return n.activeExpire.lastOfOtherKind.clone()
	}
	return n.LastCycle()
}

func (r CycleReport) clone() CycleReport {
	r.Batches = append([]Batch{}, r.Batches...)
	return r
}

func (n *Node) isActiveExpireEnabled() bool {
	return !n.activeExpire.paused && !n.replication.isReplica
}

func (n *Node) fastCycleTimeLimit() time.Duration {
	return time.Duration(1000+250*(n.config.ActiveExpireEffort-1)) * time.Microsecond
}

// runFastCycleIfNeeded does not test the stale estimate. The modelled servers do, but they compare a fraction
// with a percentage, so that condition is never true.
func (n *Node) runFastCycleIfNeeded() {
	if n.activeExpire.timeLimitExit && n.isActiveExpireEnabled() && n.busyUntil >= n.activeExpire.lastFastCycle+2*n.fastCycleTimeLimit() {
		n.activeExpire.lastFastCycle = n.busyUntil
		n.activeExpireCycle(FastCycle)
	}
}

func (n *Node) activeExpireCycle(kind CycleKind) {
	s, effort := &n.activeExpire, int(n.config.ActiveExpireEffort-1)
	if kind != s.last.Kind {
		s.last, s.lastOfOtherKind = s.lastOfOtherKind, s.last
	}
	s.last = CycleReport{
		Kind: kind, At: n.busyUntil, Budget: n.fastCycleTimeLimit(), KeysPerLoop: 20 + 5*effort, AcceptableStalePercent: 10 - effort,
		Stopped: OutcomeNoVolatileKeys, Batches: s.last.Batches[:0],
	}
	report := &s.last
	if kind == SlowCycle {
		report.Budget = time.Duration(int64(25+2*effort)*1e6/n.hz/100) * time.Microsecond
	}
	if n.version.ExpireScan == version.ExpireScanRandom {
		report.AcceptableStalePercent = 25
	}
	databasesLeft := min(databasesPerCron, len(n.dbs))
	if s.timeLimitExit {
		databasesLeft = len(n.dbs)
	}
	s.timeLimitExit = false
	for visits, batches := 0, 0; databasesLeft > 0 && visits < len(n.dbs) && !s.timeLimitExit; visits++ {
		// nextDB advances first, so a cycle that exceeds its time limit resumes at the next database.
		db := &n.dbs[s.nextDB]
		if s.nextDB++; s.nextDB == len(n.dbs) {
			s.nextDB = 0
		}
		if db.expires.count > 0 || !n.version.Has(version.ExpireSkipsEmptyDatabases) {
			databasesLeft--
		}
		if db.expires.count == 0 {
			batches++
			db.averageTTL = 0
			continue
		}
		if n.sampling.factor > 1 {
			n.expireSampledDatabase(db)
			continue
		}
		batches = n.expireDatabase(db, batches)
	}
	report.Took = n.busyUntil - report.At
	s.cpuTime += report.Took
	s.steps.addCycle(report)
	n.maxStall = max(n.maxStall, report.Took)
	s.staleRatio = float64(s.staleRatio*0.95) + float64(float64(report.Deleted)/float64(max(report.Examined, 1))*0.05)
}

// expireDatabase runs batches until an outcome is not OutcomeRepeat. It takes and returns the cycle's batch
// count.
func (n *Node) expireDatabase(db *database, batches int) int {
	report := &n.activeExpire.last
	var liveTTLs ttlSample
	for outcome := OutcomeRepeat; outcome == OutcomeRepeat; {
		if batches++; db.expires.count == 0 {
			db.averageTTL, report.Stopped = 0, OutcomeNoVolatileKeys
			return batches
		}
		batch := n.runBatch(db, report.KeysPerLoop, &liveTTLs)
		if batch.Outcome == "" {
			batch.Outcome = n.decideOutcome(db, batch)
		}
		isTimeCheck := batches%batchesPerTimeCheck == 0
		if isTimeCheck || batch.Outcome != OutcomeRepeat || !n.version.Has(version.DeferredAverageTTL) {
			liveTTLs.updateAverageTTL(db, n.version.Has(version.DeferredAverageTTL))
		}
		if isTimeCheck && batch.Outcome != OutcomeSparse && n.busyUntil-report.At > report.Budget {
			batch.Outcome, n.activeExpire.timeLimitExit = OutcomeTimeLimit, true
			n.activeExpire.timeCapCount++
		}
		report.add(batch)
		outcome = batch.Outcome
	}
	return batches
}

func (n *Node) decideOutcome(db *database, b Batch) BatchOutcome {
	report := &n.activeExpire.last
	tooManyExpired := b.Examined == 0 || b.Deleted*100/b.Examined > report.AcceptableStalePercent
	if n.version.ExpireScan == version.ExpireScanRandom {
		tooManyExpired = b.Deleted > report.KeysPerLoop/4
	}
	switch {
	case !tooManyExpired:
		return OutcomeAcceptableStale
	case db.expiresCursor == 0 && n.version.Has(version.ExpireStopsAtCursorEnd):
		return OutcomeEndOfTable
	}
	return OutcomeRepeat
}
