package inspect

import (
	"fmt"
	"strings"
	"testing"
	"time"
)

func recordHistory(t *testing.T, fields string, request KeyHistoryRequest) *KeyHistory {
	t.Helper()
	history, err := NewKeyHistory(parseScenario(t, fields), request)
	if err != nil {
		t.Fatal(err)
	}
	for !history.Done() {
		history.Advance(1000)
	}
	return history
}

// formatEvents converts lines such as "2s GET a" to a scenario's events.
func formatEvents(lines ...string) string {
	for i, line := range lines {
		at, command, _ := strings.Cut(line, " ")
		lines[i] = fmt.Sprintf(`{"at": %q, "command": %q}`, at, command)
	}
	return `"duration": "1m", "events": [` + strings.Join(lines, ",") + `]`
}

func assertHistory(t *testing.T, history *KeyHistory, expected ...string) {
	t.Helper()
	var actual []string
	for _, lifetime := range history.Result().Lifetimes {
		for _, e := range lifetime {
			actual = append(actual, fmt.Sprint(e.At, " ", getPlainText(e.Text)))
		}
	}
	if strings.Join(actual, "\n") != strings.Join(expected, "\n") {
		t.Errorf("actual:\n%s\nwant:\n%s", strings.Join(actual, "\n"), strings.Join(expected, "\n"))
	}
}

func TestKeyHistoryOfALazyDeletion(t *testing.T) {
	events := formatEvents("0s DEBUG SET-ACTIVE-EXPIRE 0", "0s GET a", "0s SET a 1 EX 5", "1s GET a", "2s GET a", "3s EXPIRE a 7",
		"4s SET other 1", "12001ms GET a", "20s SET a 1")
	lifetime := []string{
		"0 Read once: miss",
		"0 Written, with a TTL of 5 s",
		"1000 Read 2 times",
		"3000 Expire time changed",
		"10001 Expired: dead, but still in memory",
		"12001 Removed by lazy expiration, 2 s after its expire time",
	}
	// For a time within a lifetime, the history continues to the end of that lifetime.
	assertHistory(t, recordHistory(t, events, KeyHistoryRequest{Name: "a", Time: time.Second}), lifetime...)
	assertHistory(t, recordHistory(t, events, KeyHistoryRequest{Name: " a ", Time: 30 * time.Second}),
		append([]string{"12001 Read once: miss", "20000 Written, with no TTL", "60000 Still in memory"}, lifetime...)...)
	assertHistory(t, recordHistory(t, events, KeyHistoryRequest{Name: "a", Time: 15 * time.Second}), append(lifetime, "12001 Read once: miss")...)
	assertHistory(t, recordHistory(t, events, KeyHistoryRequest{Name: "nobody"}))
}

func TestKeyHistoryOfALostTTLAndAnEviction(t *testing.T) {
	events := formatEvents("0s CONFIG SET maxmemory-policy allkeys-lru", `1s SET "a\xff" 1 EX 5`, `2s SET "a\xff" 2`, "9s SIM EVICT")
	assertHistory(t, recordHistory(t, events, KeyHistoryRequest{Name: `"a\xff"`}),
		"1000 Written, with a TTL of 5 s", "2000 Written again", "2000 TTL removed", "9000 Evicted while live, after being idle for 7 s")
}

func TestKeyHistoryOnReplicaContinuesAfterPromotion(t *testing.T) {
	events := `"shards": 4, "replica": {"lag": "1s"}, "strategy": "timers", ` + formatEvents("0s SET a 1 EX 5", "2s SIM PROMOTE")
	assertHistory(t, recordHistory(t, events, KeyHistoryRequest{Name: "a"}), "0 Written, with a TTL of 5 s", "2000 Still in memory when the replica takes over")
	entries := recordHistory(t, events, KeyHistoryRequest{Name: "a", Replica: true}).Result().Lifetimes[0]
	if last := entries[len(entries)-1]; entries[0].At != 1000 || last.Text.Code != "story.strategy" || last.At != 5001 {
		t.Errorf("actual %+v", entries)
	}
}

func TestKeyHistoryAgreesWithTheRun(t *testing.T) {
	// The name alone finds the workload's database.
	result := recordHistory(t, shopScenario, KeyHistoryRequest{Name: "code:17", Time: 10 * time.Second}).Result()
	lifetime := result.Lifetimes[0]
	removed := time.Duration(lifetime[len(lifetime)-1].At * float64(time.Millisecond))
	for at, expected := range map[time.Duration]bool{removed - time.Millisecond: true, removed + time.Millisecond: false} {
		node := runUntil(t, shopScenario, at).Node()
		if node.Select(2); (node.Find(node.Key([]byte("code:17"))) != 0) != expected || result.DB != 2 {
			t.Errorf("the history ends at %v in database %d, but at %v the key's presence is not %v", removed, result.DB, at, expected)
		}
	}
}

func TestHotKeyHistoryIsBoundedAndHasNoSideEffects(t *testing.T) {
	fields := strings.Replace(shopScenario, `"2s"`, `"100ms"`, 1) +
		`, "events": [{"at": "5s", "command": "SET a 1"}, {"at": "0s", "every": "1s", "command": "DEL a"}]`
	history := recordHistory(t, fields, KeyHistoryRequest{Name: "product:1", Time: 20 * time.Second})
	if result := history.Result(); result.DroppedCount < 100 || len(result.Lifetimes) > maxLifetimes+1 {
		t.Errorf("%d lifetimes listed and %d dropped", len(result.Lifetimes), result.DroppedCount)
	}
	assertSameSamples(t, history.run, runUntil(t, fields, time.Hour))
}

func TestKeyHistoryOfAPreloadedKey(t *testing.T) {
	history := recordHistory(t, `"duration": "1m", "workloads": [{"name": "k", "pattern": "read-through", "rate": 0, "keys": 10, "preload": 10, "ttl": "9s"}]`, KeyHistoryRequest{Name: "k:3"})
	if lifetime := history.Result().Lifetimes[0]; len(lifetime) != 3 || lifetime[0].Text.Code != "story.preloadedTTL" || lifetime[2].Text.Code != "story.sweep" {
		t.Errorf("actual %+v", lifetime)
	}
}
