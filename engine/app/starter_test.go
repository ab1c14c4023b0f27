package app

import (
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

func TestStarterScenarioHitsExpiresAndEvicts(t *testing.T) {
	s := call[scenario.Scenario](t, newTestSession(), "scenario.getStarter", empty{})
	run, err := sim.New(s)
	if err != nil {
		t.Fatal(err)
	}
	run.AdvanceTo(time.Duration(s.Duration))
	series := run.Series()
	hits, expired, evicted := series.Last(metrics.KeyspaceHits), series.Last(metrics.ExpiredKeys), series.Last(metrics.EvictedKeys)
	if min(hits, expired, evicted) < 1000 || len(run.Notices()) > 0 {
		t.Errorf("%v hits, %v expired and %v evicted, expected at least 1000 of each; notices: %v", hits, expired, evicted, run.Notices())
	}
}
