package findings

import (
	"testing"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func TestFixIgnoresOverridingEvents(t *testing.T) {
	s := loadScenario(t, insertWorkload)
	s.Events = []scenario.Event{{Command: "CONFIG SET maxmemory 2mb"}}
	s.Variants = []scenario.Variant{{Name: "smaller", Events: []scenario.Event{{Command: "CONFIG SET maxmemory 1mb"}}}}
	for runIndex := range 2 {
		fixed := s
		fixed.Variants = []scenario.Variant{*adaptFixToScenario(s, runIndex, newSettingFix("maxmemory", "64mb"))}
		if run := fixed.Runs()[1]; len(run.Events) > 0 || run.Config["maxmemory"] != "64mb" {
			t.Errorf("the fix of run %d has events %v and config %v, expected no events and maxmemory 64mb", runIndex, run.Events, run.Config)
		}
	}
}
