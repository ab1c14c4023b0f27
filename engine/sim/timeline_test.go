package sim

import (
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func startTimeline(t *testing.T, budget int64) *Timeline {
	t.Helper()
	s, err := scenario.Parse([]byte(`{"seed": 3, "duration": "60s", "replica": {"lag": "20ms"},
		"config": {"maxmemory": "2mb", "maxmemory-policy": "allkeys-lru"},
		"workloads": [{"name": "page", "rate": 32000, "keys": 50000, "zipf": 0.9, "ttl": "3s"}],
		"events": [{"at": "30s", "command": "CONFIG SET hz 50"}, {"at": "1s", "every": "1s", "command": "SIM SCAN"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	timeline, err := NewTimeline(s, budget)
	if err != nil {
		t.Fatal(err)
	}
	return timeline
}

func (t *Timeline) seekFully(target time.Duration) {
	for arrived := false; !arrived; {
		arrived = t.Seek(target, 7001)
	}
}

func assertMatchesNewRun(t *testing.T, timeline *Timeline) {
	t.Helper()
	timeline.seekFully(time.Hour)
	fresh := timeline.newRun()
	fresh.AdvanceTo(time.Hour)
	actual, expected := timeline.Series(), fresh.Series()
	if actual.Len() != expected.Len() {
		t.Fatalf("%d samples, expected %d", actual.Len(), expected.Len())
	}
	for i := range expected.Len() {
		if !slices.Equal(actual.Row(i), expected.Row(i)) {
			t.Fatalf("after events %v, sample %d is\n%v, expected\n%v", timeline.Scenario().Events, i, actual.Row(i), expected.Row(i))
		}
	}
}

func TestTimelineMatchesNewRunAfterSeeksAndEdits(t *testing.T) {
	lines := []string{
		"CONFIG SET maxmemory 1500kb", "CONFIG SET maxmemory 3mb", "GET page:1", "DEL page:2", "INCR page:1", "LPUSH page:1 x",
		"SIM WORKLOAD page rate 20000", "SIM CYCLE", "SIM EVICT", "SIM ADVANCE 1s", "BGSAVE",
	}
	for seed, budget := range []int64{0, 3 << 20, 1 << 30} {
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		timeline := startTimeline(t, budget)
		for _, line := range lines {
			target := time.Duration(random.Int64N(int64(time.Minute)))
			if random.IntN(3) == 0 {
				s := timeline.Scenario()
				s.Events = append(slices.Clone(s.Events), scenario.Event{At: scenario.Duration(target), Command: line})
				timeline.Revise(s)
				continue
			}
			timeline.seekFully(target)
			timeline.Do(scenario.Event{Command: line, Console: seed > 0})
			if timeline.footprint() > budget {
				t.Fatalf("checkpoints take %d bytes of a budget of %d", timeline.footprint(), budget)
			}
		}
		assertMatchesNewRun(t, timeline)
	}
}

func TestTimelineKeepsLaterSamplesUntilAnEdit(t *testing.T) {
	timeline := startTimeline(t, 1<<30)
	timeline.seekFully(50 * time.Second)
	if !timeline.Seek(40*time.Second, 2*initialCheckpointSpacing) {
		t.Error("a backward seek took more work than the checkpoint spacing")
	}
	lastSample := func() float64 { return timeline.Series().Last(metrics.Time) }
	if timeline.Run().Now() != 40*time.Second || lastSample() != 50_000 {
		t.Errorf("at %v with samples to %v ms, expected 40s and 50000", timeline.Run().Now(), lastSample())
	}

	if reply, _ := timeline.Do(scenario.Event{Command: "RENAME absent other"}); !reply.Failed() || lastSample() != 50_000 || len(timeline.Scenario().Events) != 2 {
		t.Errorf("a rejected command replied %v, and left samples to %v ms and events %v", reply, lastSample(), timeline.Scenario().Events)
	}
	timeline.seekFully(40 * time.Second)
	if timeline.Do(scenario.Event{Command: "FLUSHALL"}); lastSample() != 40_000 {
		t.Errorf("after an edit at 40s the samples go to %v ms", lastSample())
	}
	assertMatchesNewRun(t, timeline)
}

func openTimeline(t *testing.T, document string) *Timeline {
	t.Helper()
	s, err := scenario.Parse([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	timeline, err := NewTimeline(s, 1<<30)
	if err != nil {
		t.Fatal(err)
	}
	return timeline
}

func TestEventKeepsARunWithKeySampling(t *testing.T) {
	timeline := openTimeline(t, `{"duration": "20s", "sample": 10, "workloads": [{"rate": 1000, "keys": 10000}]}`)
	timeline.seekFully(10 * time.Second)
	if timeline.Do(scenario.Event{Command: "DBSIZE"}); timeline.Run().Now() != 10*time.Second {
		t.Errorf("DBSIZE rewound the run to %v", timeline.Run().Now())
	}
	assertMatchesNewRun(t, timeline)
}

func TestExtendedTimelineMatchesNewRun(t *testing.T) {
	timeline := openTimeline(t, `{"duration": "12345ms", "workloads": [{"rate": 12000, "keys": 5000, "ttl": "1s"}]}`)
	for _, end := range []time.Duration{25 * time.Second, 30 * time.Second, 61 * time.Second} { // the last changes the interval
		timeline.seekFully(time.Hour)
		timeline.Do(scenario.Event{Command: "FLUSHALL", Console: true})
		extended, err := timeline.Scenario().ExtendTo(scenario.Duration(end))
		if err != nil {
			t.Fatal(err)
		}
		if timeline.Revise(extended); end == 30*time.Second && timeline.Run().Now() == 0 {
			t.Error("the run restarted although it had a checkpoint")
		}
		if assertMatchesNewRun(t, timeline); timeline.Run().Now() != end {
			t.Errorf("the run ended at %v, expected %v", timeline.Run().Now(), end)
		}
	}
}
