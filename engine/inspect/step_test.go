package inspect

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/sim"
)

func stepCycle(run *sim.Run, target Target) ActiveExpireReport {
	run.AdvanceTo(time.Duration(DescribeActiveExpire(run, target).NextCycleTime * float64(time.Millisecond)))
	return DescribeActiveExpire(run, target)
}

func TestStepsGoFromOneCycleToTheNext(t *testing.T) {
	run, target := runUntil(t, clusterScenario, 10*time.Second), Target{Shard: 1}
	node, _ := run.Nodes(1)
	last, repeats := stepCycle(run, target).Cycles[0], 0
	for range 30 {
		before, cycle := node.Stats().ExpiredActively, stepCycle(run, target).Cycles[0]
		deleted := 0
		for _, b := range cycle.Batches {
			deleted += b.Deleted
			percent := 100 * b.Deleted / max(b.Examined, 1)
			if b.Text.Code == "inside.batchAgain" {
				repeats++
				if expected := fmt.Sprintf("examined %d, %d dead, %d%% is over 10%%: again", b.Examined, b.Deleted, percent); b.Text.Text != expected || percent <= 10 {
					t.Errorf("actual %q, expected %q", b.Text.Text, expected)
				}
			}
		}
		if gap := cycle.At - last.At; gap < 100 || gap > 101 || int64(deleted) != node.Stats().ExpiredActively-before {
			t.Fatalf("a cycle %v ms after the last lists %d deletions", gap, deleted)
		}
		last = cycle
	}
	if repeats == 0 {
		t.Error("no batch repeated")
	}
}

func TestTimedOutCycleIsReportedWithFastCycle(t *testing.T) {
	run := runUntil(t, `"duration": "1m", "workloads": [{"name": "k", "pattern": "bulk", "keys": 200000, "deadline": "1s"}]`, time.Second+time.Millisecond)
	cycles := stepCycle(run, Target{}).Cycles
	if len(cycles) != 2 || cycles[0].Summary.Code != "inside.slowCycle" || cycles[1].Summary.Code != "inside.fastCycle" {
		t.Fatalf("actual %+v", cycles)
	}
	last := cycles[0].Batches[len(cycles[0].Batches)-1]
	if cycles[0].StopReason.Code != "inside.endCapped" || last.Text.Code != "inside.batchCapped" || last.Number < 1000 {
		t.Errorf("batch %d: %s. %s", last.Number, last.Text, cycles[0].StopReason)
	}
}

// parseStepDeletions returns the number of deleted keys that the report displays for its step.
func parseStepDeletions(t *testing.T, report ActiveExpireReport) int64 {
	t.Helper()
	text := report.Cycles[0].Summary.Args[1]
	if total := report.StepTotal; total != nil && total.Code == "inside.sampledTotal" {
		text = total.Args[1]
	} else if total != nil {
		text = total.Args[0]
	}
	count, err := strconv.ParseInt(strings.ReplaceAll(text, ",", ""), 10, 64)
	if err != nil {
		t.Fatal(err)
	}
	return count
}

func TestStepsAccountForEveryActiveExpiration(t *testing.T) {
	const massExpiration = `"duration": "1m", "workloads": [{"name": "k", "pattern": "bulk", "keys": 200000, "deadline": "1s"}`
	const traffic = `, {"name": "other", "rate": 20000, "keys": 100}]`
	for name, source := range map[string]string{
		"idle":         massExpiration + `]`,
		"traffic":      massExpiration + traffic,
		"hz 100":       massExpiration + traffic + `, "config": {"hz": 100, "active-expire-effort": 10}`,
		"hz 500":       massExpiration + traffic + `, "config": {"hz": 500}`,
		"key sampling": massExpiration + traffic + `, "sample": 10`,
	} {
		t.Run(name, func(t *testing.T) {
			run := runUntil(t, source, 900*time.Millisecond)
			previous, totalCount := stepCycle(run, Target{}), 0
			for run.Now() < 3*time.Second {
				before := run.Node().Stats().ExpiredActively
				report := stepCycle(run, Target{})
				expected := run.Node().Stats().ExpiredActively - before
				if actual := parseStepDeletions(t, report); actual != expected || report.LaterTotal != nil || report.Cycles[0].At == previous.Cycles[0].At {
					t.Fatalf("the step at %s shows %d deletions, expected %d; later: %v", run.Now(), actual, expected, report.LaterTotal)
				}
				if previous = report; report.StepTotal != nil {
					totalCount++
				}
			}
			if expired := run.Node().Stats().ExpiredActively; expired < 190000 || totalCount < 2 {
				t.Errorf("%d keys expired, and %d steps have a total", expired, totalCount)
			}
		})
	}
}

func TestFastCyclesAfterStepAreReportedSeparately(t *testing.T) {
	run := runUntil(t, `"duration": "1m", "workloads": [{"name": "k", "pattern": "bulk", "keys": 200000, "deadline": "1s"}, {"name": "other", "rate": 20000, "keys": 100}]`, time.Second+time.Millisecond)
	stepTotal := stepCycle(run, Target{}).StepTotal.Text
	before := run.Node().Stats().ExpiredActively
	run.AdvanceTo(run.Now() + 60*time.Millisecond)
	report, expected := DescribeActiveExpire(run, Target{}), formatCount(run.Node().Stats().ExpiredActively-before)
	if report.StepTotal.Text != stepTotal || report.LaterTotal.Args[1] != expected {
		t.Errorf("actual %q and %q, expected %q and %s later deletions", report.StepTotal, report.LaterTotal, stepTotal, expected)
	}
}

func TestRedis5CountsDeadKeysRatherThanTheirRatio(t *testing.T) {
	run := runUntil(t, `"server": "redis-5.0", "duration": "1m", "workloads": [{"name": "k", "pattern": "bulk", "keys": 100, "deadline": "1s"}]`, time.Second+time.Millisecond)
	cycle := stepCycle(run, Target{}).Cycles[0]
	if actual := cycle.Batches[0].Text.Text; actual != "sampled 20, 20 dead, which is over 5: again" || cycle.StopReason.Code != "inside.endEmptied" {
		t.Errorf("%s. %s", actual, cycle.StopReason)
	}
}

func TestActiveExpireReportsInactiveReason(t *testing.T) {
	for code, more := range map[string]string{
		"inside.replicaSweep":  `"replica": {}`,
		"inside.otherStrategy": `"strategy": "lazy-only"`,
		"inside.sweepPaused":   `"events": [{"at": "0s", "command": "DEBUG SET-ACTIVE-EXPIRE 0"}]`,
	} {
		if report := DescribeActiveExpire(runUntil(t, shopScenario+","+more, time.Second), Target{Replica: true}); report.InactiveReason.Code != code || report.NextCycleTime != 0 {
			t.Errorf("%s gives %+v", more, report)
		}
	}
}

func TestEvictionIsComparedWithExactLRU(t *testing.T) {
	run := runUntil(t, `"duration": "1h", "config": {"maxmemory-policy": "allkeys-lru"}`, 0)
	const keys = 500
	for i := range keys {
		executeCommands(t, run, fmt.Sprintf("SET k%d 1", i), "SIM ADVANCE 2s")
	}
	executeCommands(t, run, "SIM EVICT")
	e := DescribeEviction(run, Target{})
	older := strings.TrimPrefix(e.Step.Victim.Name, "k")
	if e.Step.Ideal.Name != "k0" || e.Step.ExactPolicy.Text != "Exact LRU would evict" || !strings.HasPrefix(e.Step.Comparison.Text, older+" of the 500 ") {
		t.Errorf("victim %s; %s %s. %s", e.Step.Victim.Name, e.Step.ExactPolicy, e.Step.Ideal.Name, e.Step.Comparison)
	}
	if len(e.Step.Sampled) != 5 || len(e.Pool) != 5 || !e.Pool[0].IsVictim || e.Pool[1].IsVictim || !e.Pool[4].IsNewInPool || e.Pool[0].Weight != 1 {
		t.Errorf("sampled %+v, pool %+v", e.Step.Sampled, e.Pool)
	}
	if !slices.IsSortedFunc(e.Pool, func(a, b Candidate) int { return int(1e6 * (b.Weight - a.Weight)) }) {
		t.Errorf("the pool is out of order: %+v", e.Pool)
	}

	executeCommands(t, run, "DEL "+e.Pool[1].Name, "SIM ADVANCE 1ms")
	if e = DescribeEviction(run, Target{}); e.Step != nil || len(e.Pool) != 4 || !e.Pool[0].IsRemoved {
		t.Errorf("later, the step is %+v and the pool %+v", e.Step, e.Pool)
	}
}

func TestEachPolicyHasItsOwnScore(t *testing.T) {
	for policy, expected := range map[string]string{
		"allkeys-lru": "idle 3 s", "allkeys-random": "idle 3 s", "allkeys-lfu": "counter 5", "allkeys-lrm": "unmodified for 3 s", "volatile-ttl": "56.5 s left",
	} {
		run := runUntil(t, `"duration": "1m", "config": {"maxmemory-policy": "`+policy+`"}`, 0)
		executeCommands(t, run, "SET a 1 EX 60", "SIM ADVANCE 3500ms", "SIM EVICT")
		if e := DescribeEviction(run, Target{}); getPlainText(e.Step.Victim.Score) != expected || e.CanEvict {
			t.Errorf("%s scores %q, expected %q; %s", policy, e.Step.Victim.Score, expected, e.Method)
		}
	}
}
