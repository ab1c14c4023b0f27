package app

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/gomodule/redigo/redis"

	"github.com/keyfall-dev/keyfall/internal/realserver"
)

// formatRealReply prints a reply as redis-cli does, except for the escaping and indentation that these tests do not need.
func formatRealReply(reply any) string {
	switch reply := reply.(type) {
	case string:
		return reply
	case redis.Error:
		return "(error) " + string(reply)
	case int64:
		return fmt.Sprint("(integer) ", reply)
	case []byte:
		return fmt.Sprintf("%q", reply)
	case []any:
		if len(reply) == 0 {
			return "(empty array)"
		}
		lines := make([]string, len(reply))
		for i, item := range reply {
			lines[i] = fmt.Sprintf("%*d) %s", len(fmt.Sprint(len(reply))), i+1, formatRealReply(item))
		}
		return strings.Join(lines, "\n")
	}
	return "(nil)"
}

func TestConsoleAndControlsMatchTwoConnectionsToARealServer(t *testing.T) {
	lines := []string{
		"MULTI", "MULTI", "EXEC", "EXEC", "EXEC", "DISCARD", "WATCH a", "WATCH b", "UNWATCH", "SELECT 0", "SELECT 1", "SELECT 99",
		"SET a x", "INCR a", "INCR b", "GET a", "GET", "DEL a", "MOVE a 1", "LPUSH a x", "NOSUCH", "CONFIG SET maxmemory 1", "CONFIG SET maxmemory 0",
		"control SET a y", "control DEL b", "control CONFIG SET maxmemory 0", "control CONFIG SET maxmemory 0",
	}
	realserver.ForEach(t, func(t *testing.T, binary string) {
		server := realserver.StartForTest(t, binary)
		consoleConnection, err := server.Dial()
		if err != nil {
			t.Fatal(err)
		}
		defer consoleConnection.Close()
		page, random := openTestPage(t, fmt.Sprintf(`{"server": %q}`, server.Name)), rand.New(rand.NewPCG(1, 0))
		var history []string
		for step := range 400 {
			line, connection := lines[random.IntN(len(lines))], consoleConnection
			text, isControl := strings.CutPrefix(line, "control ")
			if isControl {
				connection = server.Conn
			}
			words := strings.Fields(text)
			reply, _ := connection.Do(words[0], redis.Args{}.AddFlat(words[1:])...) // an error is also the reply
			history = append(history, line)
			if actual, expected := page.execute(line), formatRealReply(reply); actual != expected {
				t.Fatalf("after %q:\n  actual: %s\nexpected: %s", history[max(step-20, 0):], actual, expected)
			}
			if step%25 == 0 {
				page.reload()
			}
		}
	})
}
