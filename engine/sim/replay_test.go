package sim

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func readTraceFixture(t testing.TB, name string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("..", "internal", "input", "trace", "testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

func tryReplay(s scenario.Scenario, options trace.Options, data []byte, chunkSize int) (*Replay, error) {
	s.Version = scenario.FormatVersion
	p, err := NewReplay(s, options)
	if err != nil {
		return nil, err
	}
	for chunk := range slices.Chunk(data, chunkSize) {
		if _, err := p.Write(chunk); err != nil {
			return nil, err
		}
	}
	return p, p.Close()
}

func mustReplay(t testing.TB, s scenario.Scenario, options trace.Options, data []byte) *Replay {
	t.Helper()
	p, err := tryReplay(s, options, data, 1<<16)
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func assertReads(t *testing.T, p *Replay, hits, misses float64) {
	t.Helper()
	if s := p.Run().Series(); s.Last(metrics.KeyspaceHits) != hits || s.Last(metrics.KeyspaceMisses) != misses {
		t.Errorf("%v hits and %v misses, expected %v and %v", s.Last(metrics.KeyspaceHits), s.Last(metrics.KeyspaceMisses), hits, misses)
	}
}

func assertReplies(t *testing.T, r *Run, linesAndReplies ...string) {
	t.Helper()
	for pair := range slices.Chunk(linesAndReplies, 2) {
		if actual := r.Do(pair[0]).String(); strings.TrimSpace(actual) != pair[1] {
			t.Errorf("%s gave %s, expected %s", pair[0], actual, pair[1])
		}
	}
}

// formatCapture makes MONITOR output of lines such as "1.5 SET a b".
func formatCapture(lines ...string) []byte {
	var text bytes.Buffer
	for _, line := range lines {
		words := strings.Fields(line)
		fmt.Fprintf(&text, "%s [0 lua] \"%s\"\n", words[0], strings.Join(words[1:], `" "`))
	}
	return text.Bytes()
}

func TestCaptureGivesTheRealServersCounts(t *testing.T) {
	for name, s := range map[string]scenario.Scenario{
		"standalone": {Server: "redis-7.0"},
		"cluster":    {Shards: 3},
		"failover":   {Replica: &scenario.Replica{}, Events: []scenario.Event{{At: scenario.Duration(10 * time.Second), Command: "SIM PROMOTE"}}},
	} {
		t.Run(name, func(t *testing.T) {
			p := mustReplay(t, s, trace.Options{}, readTraceFixture(t, "monitor-shop.txt"))
			assertReads(t, p, 333, 267)
			if requests := p.Run().Series().Last(metrics.Requests); requests != 1361 || len(p.Notices()) > 0 {
				t.Errorf("%v requests, with notices %v", requests, p.Notices())
			}
		})
	}
}

func TestCaptureLeavesTheRealServersKeys(t *testing.T) {
	p := mustReplay(t, scenario.Scenario{Server: "redis-7.0"}, trace.Options{}, readTraceFixture(t, "monitor-edge-cases.txt"))
	assertReads(t, p, 3, 2)
	if notices := fmt.Sprint(p.Notices()); !strings.Contains(notices, "line 25: skipped") || !strings.Contains(notices, "AUTH ×1") {
		t.Errorf("notices: %s", notices)
	}
	for _, key := range []struct {
		db, name  string
		size, ttl int
	}{
		{"0", "plain", 5, -1}, {"0", `"two words"`, 10, 89}, {"0", `"bin\x00\xff"`, 4, 119}, {"0", "bracket", 5, -1},
		{"0", "empty", 0, 299}, {"0", "rate:7", 1, 29}, {"0", "café", 4, 44}, {"5", "plain", 8, -1}, {"5", "gone", 0, -2},
	} {
		assertReplies(t, p.Run(), "SELECT "+key.db, "OK",
			"STRLEN "+key.name, fmt.Sprint("(integer) ", key.size), "TTL "+key.name, fmt.Sprint("(integer) ", key.ttl))
	}
	if s := p.Run().Series(); s.Last(metrics.Keys) != 8 || s.Last(metrics.ExpiredKeys) != 0 {
		t.Errorf("%v keys, %v expired", s.Last(metrics.Keys), s.Last(metrics.ExpiredKeys))
	}
}

func TestTwitterRowsFollowMemcached(t *testing.T) {
	p := mustReplay(t, scenario.Scenario{}, trace.Options{}, readTraceFixture(t, "twitter-format.csv"))
	assertReads(t, p, 3, 5)
	if notices := fmt.Sprint(p.Notices()); !strings.Contains(notices, "4 of these reads hit in production and 4 missed") {
		t.Errorf("notices: %s", notices)
	}
	assertReplies(t, p.Run(), "DBSIZE", "(integer) 1", "STRLEN tl-Dd04.x_y", "(integer) 140")
}

func TestRefillIsDefaultForTracesWithoutWrites(t *testing.T) {
	assertReads(t, mustReplay(t, scenario.Scenario{}, trace.Options{}, readTraceFixture(t, "libcachesim-print.csv")), 3, 5)
	assertReads(t, mustReplay(t, scenario.Scenario{}, trace.Options{Refill: new(false)}, readTraceFixture(t, "libcachesim-print.csv")), 0, 8)
	blocks := mustReplay(t, scenario.Scenario{}, trace.Options{}, readTraceFixture(t, "libcachesim-block.csv"))
	assertReads(t, blocks, 2, 1)
	if r := blocks.Run(); r.Now() != 9*time.Second || r.Series().Last(metrics.Keys) != 3 {
		t.Errorf("%v keys at %v", r.Series().Last(metrics.Keys), r.Now())
	}
}

func TestSlidingRenewsTheTTLOnEachHit(t *testing.T) {
	reads, options := []byte("time,key\n0,a\n8,a\n16,a\n"), trace.Options{TTL: scenario.Duration(10 * time.Second)}
	assertReads(t, mustReplay(t, scenario.Scenario{}, options, reads), 1, 2)
	options.Sliding = true
	assertReads(t, mustReplay(t, scenario.Scenario{}, options, reads), 2, 1)
}

func TestRefillInACaptureRepeatsTheKeysLastWrite(t *testing.T) {
	p := mustReplay(t, scenario.Scenario{}, trace.Options{Refill: new(true)}, formatCapture("0.0 SET a hello EX 5", "9.0 MGET a b", "10.0 GET a"))
	assertReads(t, p, 1, 2)
	assertReplies(t, p.Run(), "STRLEN a", "(integer) 5", "TTL a", "(integer) 4", "STRLEN b", "(integer) 100")
}

func TestSampleIncludesOnlyEarlierRequests(t *testing.T) {
	writes := formatCapture("7.0 SET a 1", "8.0 SET b 1", "9.0 SET c 1")
	for duration, expected := range map[time.Duration][]float64{0: {0, 1, 3}, time.Second: {0, 1}, 4 * time.Second: {0, 1, 2, 3, 3}} {
		s := scenario.Scenario{Duration: scenario.Duration(duration), Interval: scenario.Duration(time.Second)}
		if keys := mustReplay(t, s, trace.Options{}, writes).Run().Series().Values(metrics.Keys); !slices.Equal(keys, expected) {
			t.Errorf("for %v: keys %v, expected %v", duration, keys, expected)
		}
	}
}

func TestReplayRejectsInputPastItsLimits(t *testing.T) {
	for code, text := range map[string][]byte{
		"replay.database":       []byte("0.0 [0 lua] \"PING\"\n0.0 [16 lua] \"PING\"\n"),
		"replay.tooManySamples": formatCapture("0.0 PING", "86400.0 PING"),
	} {
		_, err := tryReplay(scenario.Scenario{Interval: scenario.Duration(10 * time.Millisecond)}, trace.Options{}, text, 9)
		if err == nil || message.FromError(err).Code != code || message.FromError(err).Line != 2 {
			t.Errorf("error %v, expected %s at line 2", err, code)
		}
	}
}

func FuzzReplay(f *testing.F) {
	for _, name := range []string{"monitor-edge-cases.txt", "twitter-format.csv", "libcachesim-block.csv"} {
		f.Add(readTraceFixture(f, name), true)
	}
	f.Fuzz(func(t *testing.T, data []byte, refill bool) {
		s := scenario.Scenario{
			Duration: scenario.Duration(10 * time.Second), Interval: scenario.Duration(5 * time.Second),
			Config: scenario.Config{"maxmemory": "1mb", "maxmemory-policy": "allkeys-lru"},
		}
		if p, err := tryReplay(s, trace.Options{Refill: &refill}, data, 100); err == nil {
			if err := p.Run().Node().Verify(); err != nil {
				t.Fatal(err)
			}
		}
	})
}
