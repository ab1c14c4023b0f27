package sim

import (
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// eventFeatures records which optional groups of metrics a run's events require.
type eventFeatures struct{ freshness, persistence bool }

// detect adds the features that action requires, on whichever node it runs.
func (f *eventFeatures) detect(action scenario.Action) {
	switch a := scenario.UnwrapAction(action).(type) {
	case scenario.Save, scenario.RewriteAOF, scenario.Restart:
		f.persistence = true
	case scenario.ConfigSet:
		f.persistence = f.persistence || a.HasSetting("appendonly")
	case scenario.SetWorkloadField:
		f.freshness = f.freshness || strings.EqualFold(a.Field, "changesEvery")
	}
}

// uses reports whether the run's settings or events require the metrics of feature f.
func (r *Run) uses(f metrics.Feature) bool {
	switch f {
	case metrics.FeatureBackend:
		return r.scenario.BackendLatency > 0
	case metrics.FeatureFragmentation:
		return r.scenario.Fragmentation
	case metrics.FeatureFreshness:
		return r.events.features.freshness ||
			slices.ContainsFunc(r.scenario.Workloads, func(w scenario.Workload) bool { return w.ChangesEvery > 0 })
	case metrics.FeaturePersistence:
		return r.events.features.persistence || r.Node().Config().AppendOnly
	default:
		return true
	}
}
