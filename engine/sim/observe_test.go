package sim

import (
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

const observedScenario = `{"duration": "3s", "interval": "1s", "backendLatency": "5ms", "fragmentation": true, "replica": {},
	"workloads": [{"rate": 2000, "keys": 3000, "ttl": "300ms"}]}`

func TestObservationEndsWithTheCurrentState(t *testing.T) {
	timeline := openTimeline(t, observedScenario)
	for _, at := range []time.Duration{0, 1500 * time.Millisecond, 2 * time.Second, 3 * time.Second} {
		timeline.seekFully(at)
		timeline.Do(scenario.Event{Command: "SETRANGE large:" + at.String() + " 100000 x"})
		series := timeline.Run().Observe().Series()
		info := timeline.Run().Node().Info()
		for metric, expected := range map[*metrics.Metric]int64{
			metrics.Time: at.Milliseconds(), metrics.UsedMemory: info.UsedMemory, metrics.Keys: info.Keys,
			metrics.DeadKeys: info.DeadKeys, metrics.ExpiredKeys: info.ExpiredKeys, metrics.KeyspaceHits: info.Hits,
		} {
			if actual := series.Last(metric); actual != float64(expected) {
				t.Errorf("at %v, %s is %v, expected %d", at, metric.ID(), actual, expected)
			}
		}
	}
}

func TestObservationHasNoSideEffects(t *testing.T) {
	timeline := openTimeline(t, observedScenario)
	for at := time.Duration(0); at <= 3*time.Second; at += 62500 * time.Microsecond {
		timeline.seekFully(at)
		timeline.Run().Observe()
	}
	assertMatchesNewRun(t, timeline)
	if run := timeline.Run(); run.Observe().Series().Len() != run.Series().Len() {
		t.Error("a finished run without a later command has a live row")
	}
}

func TestRateAtALiveRowCoversAWholeInterval(t *testing.T) {
	timeline := openTimeline(t, observedScenario)
	for _, at := range []time.Duration{2 * time.Second, 2*time.Second + 10*time.Microsecond} {
		timeline.seekFully(at)
		timeline.Do(scenario.Event{Command: "PING"})
		series := timeline.Run().Observe().Series()
		if rate := series.Window(series.Len()-2, series.Len()-1).Rate(metrics.Requests); rate < 1800 || rate > 2200 {
			t.Errorf("at %v the request rate is %v, expected about 2000", at, rate)
		}
	}
}
