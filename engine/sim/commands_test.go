package sim

import (
	"slices"
	"strings"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func startWithEvents(t *testing.T, events ...scenario.Event) *Run {
	t.Helper()
	run, err := New(scenario.Scenario{Workloads: []scenario.Workload{{Name: "save"}}, Events: events})
	if err != nil {
		t.Fatal(err)
	}
	return run
}

func TestEventsEnableOnlyTheColumnsThatTheyAffect(t *testing.T) {
	for line, expected := range map[string]string{
		"SAVE":                                "rdb_size",
		`"bg\x73ave"`:                         "rdb_size",
		"BgRewriteAof":                        "rdb_size",
		"SIM SHARD 1 BGSAVE":                  "rdb_size",
		"sim replica save":                    "rdb_size",
		`SIM  "restart" rdb`:                  "rdb_size",
		"config set hz 20 'APPENDONLY' yes":   "rdb_size",
		`SIM WORKLOAD save "changesEvery" 1s`: "stale_hits",

		"SET saved 1":                           "",
		"SET k 'sim restart'":                   "",
		"GET changesEvery":                      "",
		"SIM SHARD 1 GET bgsave":                "",
		"CONFIG GET appendonly":                 "",
		"SIM SCAN MATCH rewriteaof":             "",
		"SIM WORKLOAD save prefix changesEvery": "",
	} {
		run := startWithEvents(t, scenario.Event{At: 1e9, Command: line})
		for _, name := range []string{"rdb_size", "stale_hits"} {
			actual := slices.ContainsFunc(run.Series().Columns, func(c metrics.Column) bool { return c.Name == name })
			if actual != (name == expected) {
				t.Errorf("%s: has column %s: %v", line, name, actual)
			}
		}
	}
}

func TestFailingEventReportsTheConsoleReplyOnce(t *testing.T) {
	for line, expected := range map[string]string{
		"SIM FLUSH":         "ERR SIM: unknown name",
		"SIM CYCLE QUICK":   "ERR usage: SIM CYCLE [SLOW|FAST]",
		"SIM LINK":          "ERR usage: SIM LINK DOWN|UP",
		"SIM LINK sideways": "ERR there is no replica",
		"SIM REPLICA GET k": "ERR there is no replica",
		"SIM SHARD x GET k": "ERR the shards are numbered 1 to 1",
		"SIM EVICT 2":       "ERR the shards are numbered 1 to 1",
		"SIM RESTART AOF":   "ERR there is no append-only file",
	} {
		run := startWithEvents(t, scenario.Event{Every: 1e6, Command: line})
		run.AdvanceTo(5e6)
		reply, notices := run.Do(line), run.Notices()
		if !strings.HasPrefix(reply.Text, expected) || len(notices) != 1 || !strings.HasSuffix(notices[0].Text, reply.Text) {
			t.Errorf("%s: got reply %q and notices %v, expected %q", line, reply.Text, notices, expected)
		}
	}
}

func TestOnlyTheConsoleAdvancesTime(t *testing.T) {
	run := startWithEvents(t, scenario.Event{Command: "SIM ADVANCE 1s"})
	if run.Now() != 0 || len(run.Notices()) != 1 {
		t.Errorf("after the event: time %v, notices %v", run.Now(), run.Notices())
	}
	if reply := run.Do(`sim "advance" 1s`); reply.Failed() || run.Now() != 1e9 {
		t.Errorf("after the command: time %v, reply %v", run.Now(), reply)
	}
}

func TestDoArgsDoesNotAllocate(t *testing.T) {
	run := startWithEvents(t)
	args, _ := command.Split("EXISTS k")
	if allocations := testing.AllocsPerRun(100, func() { run.DoArgs(args) }); allocations != 0 {
		t.Errorf("%v allocations for each command", allocations)
	}
}
