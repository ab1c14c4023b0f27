package command_test

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

func TestSplitErrorNamesTheArgument(t *testing.T) {
	for line, expected := range map[string]string{
		`SET k "v`:    "argument 3 has no closing quote",
		`SET 'k v`:    "argument 2 has no closing quote",
		`SET k "v\"`:  "argument 3 has no closing quote",
		`SET "k"v v`:  "argument 2 needs a space after its closing quote",
		" \t\r\n":     "<nil>",
		"GET k\r\n":   "<nil>",
		`SET k "a\`:   "argument 3 has no closing quote",
		`SET k "\x4"`: "<nil>",
	} {
		if _, err := command.Split(line); fmt.Sprint(err) != expected {
			t.Errorf("%q returned %v", line, err)
		}
	}
}

func TestQuoteAndSplitRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := string(rapid.SliceOf(rapid.Byte()).Draw(t, "text"))
		if args, err := command.Split(command.Quote(text)); err != nil || len(args) != 1 || string(args[0]) != text {
			t.Fatalf("got %q, %v", args, err)
		}
	})
}

func TestParsingAndFormattingMatchRedisCLI(t *testing.T) {
	lines := []string{
		`RPUSH l plain "two words" 'it\'s' "\x41\xzz\q\n\t\a\b\\\"" '\n' ab"c d" "" café 9 10 11`,
		"  lrange\tl 0 -1 ", "GET none", "GET l", "LRANGE none 0 -1", "TYPE l",
		"MULTI", "LRANGE l 0 9", "SCAN 0", "LLEN l", "SMEMBERS none", "EXEC",
	}
	server := realserver.StartForTest(t, "redis-server")
	cli := exec.Command("redis-cli", "--no-raw", "-h", "127.0.0.1", "-p", strconv.Itoa(server.Port))
	cli.Stdin = strings.NewReader(strings.Join(lines, "\n") + "\n")
	expected, err := cli.Output()
	if err != nil {
		t.Fatal(err)
	}
	m := newMatchingModel(t, server)
	var actual strings.Builder
	for _, line := range lines {
		fmt.Fprintln(&actual, m.do(line))
	}
	if actual.String() != string(expected) {
		t.Errorf("printed\n%s\nredis-cli printed\n%s", &actual, expected)
	}
}
