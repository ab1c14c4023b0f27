package inspect

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// ActiveExpireReport describes a node's most recent active expire cycles.
type ActiveExpireReport struct {
	// InactiveReason explains why no cycle has run, or why none will.
	InactiveReason *message.Message `json:"idle,omitempty"`
	// StepTotal accounts for every active expiration from the previous slow cycle to the last one. It is nil if
	// they were all in the last slow cycle, whose summary then has the total.
	StepTotal *message.Message `json:"stepTotal,omitempty"`
	// LaterTotal describes the fast cycles that belong to the next step, if there are any yet.
	LaterTotal *message.Message `json:"laterTotal,omitempty"`
	// Cycles has the last slow cycle, and the last fast one if that came after it.
	Cycles []Cycle `json:"cycles"`
	// NextCycleTime is a time just after the next slow cycle, or 0 if there will be none.
	NextCycleTime float64 `json:"next"`
}

// Cycle describes one active expire cycle.
type Cycle struct {
	At         float64          `json:"at"`
	Summary    *message.Message `json:"summary"`
	StopReason *message.Message `json:"ending"`
	// Batches are the first ones and the last, so their numbers can have a gap.
	Batches []Batch `json:"batches"`
}

// Batch is one iteration of a cycle, with the decision to repeat or stop.
type Batch struct {
	Number   int `json:"number"`
	Examined int `json:"examined"`
	Deleted  int `json:"deleted"`
	// DB is nil if the cycle stayed in database 0.
	DB   *int             `json:"db,omitempty"`
	Text *message.Message `json:"text"`
}

// DescribeActiveExpire describes the last cycles of the target's node, which cover all of its databases.
func DescribeActiveExpire(run *sim.Run, target Target) ActiveExpireReport {
	_, node := target.resolve(run)
	switch strategy := run.Scenario().Strategy; {
	case node.IsReplica():
		return ActiveExpireReport{InactiveReason: message.New("inside.replicaSweep", "A replica runs no active expire cycle. It keeps each dead key until the primary's DEL arrives.")}
	case strategy != "" && strategy != string(server.Hybrid):
		return ActiveExpireReport{InactiveReason: message.New("inside.otherStrategy", "This run uses the {0} strategy instead of Redis's active expire cycle.", server.Strategy(strategy).Label())}
	}
	report := ActiveExpireReport{NextCycleTime: toMilliseconds(node.NextCycleTime().Truncate(time.Microsecond) + time.Microsecond)}
	slow, last := node.LastSlowCycle(), node.LastCycle()
	if slow.Kind != "" {
		report.Cycles = append(report.Cycles, describeCycle(slow, node.Version()))
	}
	if last.Kind == server.FastCycle {
		report.Cycles = append(report.Cycles, describeCycle(last, node.Version()))
	}
	report.StepTotal, report.LaterTotal = describeCycleTotals(node.CycleTotals())
	if node.ActiveExpirePaused() {
		report.InactiveReason, report.NextCycleTime = message.New("inside.sweepPaused", "The active expire cycle is paused. DEBUG SET-ACTIVE-EXPIRE 1 resumes it."), 0
	} else if last.Kind == "" {
		report.InactiveReason = message.New("inside.noCycleYet", "No cycle has run yet. serverCron runs one {0} {0|time|times} per second.", node.Config().Hz)
	}
	return report
}

func describeCycleTotals(step, later server.CycleTotals) (stepTotal, laterTotal *message.Message) {
	if step.OmittedDeleted > 0 {
		stepTotal = message.New("inside.sampledTotal", "This cycle deleted {0} simulated {0|key, which represents|keys, which represent} {1} {1|key|keys}.",
			formatCount(step.SlowDeleted), formatCount(int64(step.SlowDeleted)+step.OmittedDeleted))
	} else if step.FastCount > 0 {
		stepTotal = message.New("inside.stepTotal", "{0} {0|key was|keys were} deleted since the previous step: {1} by the slow cycle, and {2} by {3} fast {3|cycle|cycles}.",
			formatCount(step.SlowDeleted+step.FastDeleted), formatCount(step.SlowDeleted), formatCount(step.FastDeleted), formatCount(step.FastCount))
	}
	if later.FastCount > 0 {
		laterTotal = message.New("inside.laterFastCycles", "Since then, {0} fast {0|cycle has|cycles have} deleted {1} more, which the next step includes.",
			formatCount(later.FastCount), formatCount(later.FastDeleted))
	}
	return stepTotal, laterTotal
}

func describeCycle(report server.CycleReport, model *version.Version) Cycle {
	values := []any{formatCount(report.Examined), formatCount(report.Deleted), formatDuration(report.Took), formatDuration(report.Budget)}
	c := Cycle{At: toMilliseconds(report.At), StopReason: describeStopReason(report)}
	if report.Kind == server.FastCycle {
		c.Summary = message.New("inside.fastCycle", "The last fast cycle examined {0} and deleted {1}, in {2} of its {3} time limit.", values...)
	} else {
		c.Summary = message.New("inside.slowCycle", "The cycle examined {0} and deleted {1}, in {2} of its {3} time limit.", values...)
	}
	hasOtherDatabases := false
	for _, b := range report.Batches {
		hasOtherDatabases = hasOtherDatabases || b.DB != 0
	}
	for i, b := range report.Batches {
		batch := Batch{Number: i + 1, Examined: b.Examined, Deleted: b.Deleted, Text: describeBatch(b, report, model)}
		if i == len(report.Batches)-1 {
			batch.Number = report.BatchCount
		}
		if hasOtherDatabases {
			batch.DB = new(b.DB)
		}
		c.Batches = append(c.Batches, batch)
	}
	return c
}

func describeBatch(b server.Batch, report server.CycleReport, model *version.Version) *message.Message {
	// Redis uses integer division, so 3 of 28 is 10% and does not exceed 10%.
	values := []any{b.Examined, b.Deleted, 100 * b.Deleted / max(b.Examined, 1), report.AcceptableStalePercent}
	switch usesCountThreshold := model.ExpireScan == version.ExpireScanRandom; {
	case b.Outcome == server.OutcomeSparse:
		return message.New("inside.batchSparse", "under 1% of the buckets are in use: skip")
	case b.Outcome == server.OutcomeTimeLimit:
		return message.New("inside.batchCapped", "examined {0}, {1} dead, but the time limit is exceeded: stop", b.Examined, b.Deleted)
	case b.Outcome == server.OutcomeEndOfTable:
		return message.New("inside.batchLast", "examined {0}, {1} dead, but the cursor reached the end of the dict: stop", b.Examined, b.Deleted)
	case b.Examined == 0 && b.Outcome == server.OutcomeRepeat:
		return message.New("inside.batchEmpty", "found only empty buckets: again")
	case usesCountThreshold && b.Outcome == server.OutcomeRepeat:
		return message.New("inside.drawAgain", "sampled {0}, {1} dead, which is over {2}: again", b.Examined, b.Deleted, report.KeysPerLoop/4)
	case usesCountThreshold:
		return message.New("inside.drawClean", "sampled {0}, {1} dead, which is not over {2}: stop", b.Examined, b.Deleted, report.KeysPerLoop/4)
	case b.Outcome == server.OutcomeRepeat:
		return message.New("inside.batchAgain", "examined {0}, {1} dead, {2}% is over {3}%: again", values...)
	}
	return message.New("inside.batchClean", "examined {0}, {1} dead, {2}% is not over {3}%: stop", values...)
}

func describeStopReason(report server.CycleReport) *message.Message {
	switch {
	case report.Stopped == server.OutcomeAcceptableStale:
		return message.New("inside.endClean", "It ended because the ratio of dead keys in its last batch was acceptable.")
	case report.Stopped == server.OutcomeEndOfTable:
		return message.New("inside.endOfTable", "It ended because the cursor reached the end of the expires dict.")
	case report.Stopped == server.OutcomeSparse:
		return message.New("inside.endSparse", "It ended because the expires dict is too sparse to scan until it is resized.")
	case report.Stopped == server.OutcomeTimeLimit:
		return message.New("inside.endCapped", "It ended because it exceeded its time limit, which it checks every 16 batches.")
	case report.Stopped == server.OutcomeSampled:
		return message.New("run.paced", "This run is sampled, so it does only its share of the whole server's batches, which is often none.")
	case report.Deleted > 0:
		return message.New("inside.endEmptied", "It ended because no key with a TTL is left.")
	}
	return message.New("inside.endNoKeys", "It examined nothing: no key has a TTL.")
}
