package findings

import (
	"math"
	"strings"
	"testing"
)

// An unrecorded metric evaluates to NaN, so a rule that lacks requireMetrics has a strength of NaN.
func TestRulesHandleUnrecordedMetrics(t *testing.T) {
	const evicting = `"config": {"maxmemory": "2mb", "maxmemory-policy": "allkeys-lru"}, "strategy": "timers", "duration": "20s",
		"workloads": [{"rate": 3000, "keys": 20000, "ttl": "2s", "type": "set", "elements": 10}]`
	for _, source := range []string{evicting, `"sample": 10, ` + strings.Replace(evicting, `"strategy": "timers", `, "", 1)} {
		ev := newEvaluator(runScenario(t, loadScenario(t, source), maxRunDuration))
		for row := 0; row < ev.series.Len(); row += ev.stride {
			for _, r := range rules {
				if strength := r.strength(ev.buildWindow(row)); math.IsNaN(strength) {
					t.Fatalf("the strength of %s is NaN at row %d of %s", r.kind, row, source)
				}
			}
			if finding, _ := ev.evaluateRow(row); strings.Contains(finding.Message.Text, "NaN") {
				t.Fatalf("row %d of %s: %s", row, source, finding.Message.Text)
			}
		}
	}
}
