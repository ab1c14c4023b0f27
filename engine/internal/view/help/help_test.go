package help

import (
	"strings"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func executeLine(t *testing.T, serverName, line string) command.Reply {
	t.Helper()
	server, err := version.Lookup(serverName)
	if err != nil {
		t.Fatal(err)
	}
	args, _ := command.Split(line)
	reply, isHelp := Execute(server, args)
	if !isHelp {
		t.Fatalf("%s is not recognized as HELP", line)
	}
	return reply.Reply
}

func TestEveryTopicHasHelp(t *testing.T) {
	for _, serverName := range []string{"redis-6.2", "redis-8.8", "valkey-9.1"} {
		server, _ := version.Lookup(serverName)
		for _, topic := range ListTopics(server) {
			if reply := executeLine(t, serverName, "HELP "+topic); reply.Failed() {
				t.Errorf("%s: HELP %s: %v", serverName, topic, reply)
			}
		}
	}
}

func TestHelpReplies(t *testing.T) {
	for line, expected := range map[string]string{
		"?":                "Simulated Redis 6.2.",
		"help set":         "SET key value [NX|XX]",
		"help @Expiration": "EXPIRE key seconds",
		"help sim link":    "SIM LINK DOWN|UP\n  Disconnects",
		"help expiretime":  "(error) ERR Redis 6.2 has no command EXPIRETIME",
		"help xadd":        "(error) ERR Keyfall does not model XADD",
		"help sim nosuch":  `(error) ERR there is no help for "sim nosuch"`,
		`help ""`:          `(error) ERR there is no help for ""`,
	} {
		if actual := executeLine(t, "redis-6.2", line).String(); !strings.HasPrefix(actual, expected) {
			t.Errorf("%s: reply %q, expected the prefix %q", line, actual, expected)
		}
	}
}
