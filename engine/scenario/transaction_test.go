package scenario

import (
	"fmt"
	"strings"
	"testing"
)

func TestResolveTransactions(t *testing.T) {
	// The lines are console events, one each second. "!" marks an expected failure, and "event " another connection.
	for lines, expected := range map[string]string{
		"CONFIG SET hz 5":                         "0s",
		"!CONFIG SET hz 5":                        "",
		"MULTI; CONFIG SET hz 5":                  "",
		"MULTI; CONFIG SET hz 5; PING; EXEC":      "3s",
		"MULTI; CONFIG SET hz 5; !EXEC; EXEC":     "",
		"MULTI; CONFIG SET hz 5; DISCARD; EXEC":   "",
		"MULTI; DISCARD; CONFIG SET hz 5":         "2s",
		"MULTI; event CONFIG SET hz 5; DISCARD":   "1s",
		"MULTI; SIM RESTART RDB; CONFIG SET hz 5": "2s",
	} {
		var events []Event
		for i, line := range strings.Split(lines, "; ") {
			line, fails := strings.CutPrefix(line, "!")
			line, isOtherConnection := strings.CutPrefix(line, "event ")
			events = append(events, Event{At: Duration(i) * second, Command: line, Console: !isOtherConnection, Fails: fails})
		}
		actual := ""
		for _, event := range ResolveTransactions(events) {
			if _, ok := event.Action().(ConfigSet); ok {
				actual += fmt.Sprint(event.At)
			}
		}
		if actual != expected {
			t.Errorf("%s: CONFIG SET takes effect at %q, expected %q", lines, actual, expected)
		}
	}
}
