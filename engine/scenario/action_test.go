package scenario

import (
	"maps"
	"reflect"
	"strconv"
	"strings"
	"testing"
)

func splitWords(line string) (c RedisCommand) {
	for word := range strings.FieldsSeq(line) {
		c = append(c, []byte(word))
	}
	return c
}

var actionsByLine = map[string]Action{
	"  ":                             RedisCommand(nil),
	"SET saved 1":                    splitWords("SET saved 1"),
	`SET "a b" '' "\xff" 键`:          RedisCommand{[]byte("SET"), []byte("a b"), {}, {0xff}, []byte("键")},
	"CONFIG GET appendonly":          splitWords("CONFIG GET appendonly"),
	`config "set" hz 5 maxmemory 1m`: ConfigSet{splitWords("config set hz 5 maxmemory 1m")},
	"debug set-active-expire 0":      SetActiveExpire{splitWords("debug set-active-expire 0")},
	"save":                           Save{splitWords("save")},
	"BGSAVE SCHEDULE":                Save{splitWords("BGSAVE SCHEDULE")},
	"BGREWRITEAOF":                   RewriteAOF{splitWords("BGREWRITEAOF")},
	`SIM ADVANCE "90 sec"`:           Advance{90 * second},
	"SIM CYCLE":                      RunExpireCycle{},
	"sim cycle fast":                 RunExpireCycle{Fast: true},
	"SIM EVICT":                      EvictKey{Shard: 1},
	"SIM EVICT first":                EvictKey{Shard: 0},
	"SIM SCAN COUNT 5":               ContinueScan{splitWords("COUNT 5")},
	"SIM CLIENTS 300":                SetClients{300},
	"SIM REPLIES 8mb 1s":             HoldReplies{8 << 20, second},
	`SIM WORKLOAD "my cart" ttl 5s`:  SetWorkloadField{"my cart", "ttl", "5s"},
	"SIM RESTART aof":                Restart{FromAOF: true},
	"SIM LINK DOWN":                  SetReplicationLink{},
	"SIM RESYNC":                     Resync{},
	"SIM PROMOTE":                    Promote{},
	"SIM REPLICA SIM HELP":           OnReplica{splitWords("SIM HELP")},
	"SIM SHARD 2 BGSAVE":             OnShard{2, Save{splitWords("BGSAVE")}},
	"SIM":                            ShowHelp{},
}

func TestParseAction(t *testing.T) {
	for line, expected := range actionsByLine {
		if actual := ParseAction(line); !reflect.DeepEqual(actual, expected) {
			t.Errorf("%s: got %#v, expected %#v", line, actual, expected)
		}
	}
}

func TestConfigSetSeparatesNamesFromValues(t *testing.T) {
	action := ParseAction("CONFIG SET HZ 5 maxmemory-policy appendonly").(ConfigSet)
	if actual := maps.Collect(action.Settings()); !maps.Equal(actual, Config{"HZ": "5", "maxmemory-policy": "appendonly"}) {
		t.Errorf("settings: %v", actual)
	}
	if !action.HasSetting("hz") || action.HasSetting("appendonly") || action.HasSetting("maxmemory") {
		t.Error("HasSetting must match whole names only, in any letter case")
	}
}

func TestInvalidSimEventLoadsAndKeepsItsText(t *testing.T) {
	for line, expected := range map[string]string{
		"sim  promtoe":          `did you mean "PROMOTE"?`,
		"SIM PROMOTE now":       "usage: SIM PROMOTE",
		"SIM LINK sideways":     "usage: SIM LINK DOWN|UP",
		"SIM CLIENTS 1000001":   "usage: SIM CLIENTS count",
		"SIM WORKLOAD absent":   "usage: SIM WORKLOAD name field value",
		"SIM ADVANCE 5":         `"5"`,
		"SIM REPLIES 2000gb 1s": "at most 1024gb",
	} {
		event := mustParse(t, `{"events": [{"command": `+strconv.Quote(line)+`}]}`).Events[0]
		if invalid, ok := event.Action().(InvalidSim); !ok || !strings.Contains(invalid.Err.Error(), expected) || event.Command != line {
			t.Errorf("%s: got %q, %#v; expected an error with %q", line, event.Command, event.Action(), expected)
		}
	}
}

func FuzzActionRoundTrip(f *testing.F) {
	for line := range actionsByLine {
		f.Add(line)
	}
	f.Add(`GET "unclosed`)
	f.Add(`SIM link "a b"`)
	f.Fuzz(func(t *testing.T, line string) {
		expected := ParseAction(line)
		if actual := ParseAction(expected.String()); !reflect.DeepEqual(actual, expected) {
			t.Errorf("%q formats as %q, which parses to %#v; expected %#v", line, expected, actual, expected)
		}
	})
}
