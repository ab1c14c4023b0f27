package sim

import (
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/metrics"
)

// keyGroup is a set of keys that has its own columns. Its index in Run.groups is its server.GroupID.
// The source of the requests assigns the group, and key sampling does not affect it.
type keyGroup struct {
	// scope is the prefix of the group's columns, such as "workload:product".
	scope metrics.Scope
}

// defaultGroup has the keys of events, console commands and replays. It has no columns.
const defaultGroup server.GroupID = 0

func (r *Run) addGroup(scope metrics.Scope) server.GroupID {
	r.groups = append(slices.Clip(r.groups), keyGroup{scope})
	return server.GroupID(len(r.groups) - 1)
}

// Histograms returns the expiration lag and the age at eviction of one workload's keys,
// or of all keys if workloadName is empty. With key sampling both are empty.
func (r *Run) Histograms(workloadName string) (expirationLag, evictionAge server.Histogram) {
	if r.usesKeySampling() {
		return expirationLag, evictionAge
	}
	for id, group := range r.groups {
		if workloadName == "" || group.scope == metrics.WorkloadScope(workloadName) {
			for node := range r.nodes {
				node.MergeHistograms(server.GroupID(id), &expirationLag, &evictionAge)
			}
		}
	}
	return expirationLag, evictionAge
}
