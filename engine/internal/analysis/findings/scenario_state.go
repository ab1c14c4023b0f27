package findings

import (
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// scenarioState is the configuration and workloads of a scenario after one of its events.
type scenarioState struct {
	// event produced this state, and action is its parsed command. Both are zero in the initial state.
	event  scenario.Event
	action scenario.Action

	server     *version.Version
	config     config.Config
	strategy   string
	shardCount int
	workloads  []scenario.Workload

	isActiveExpireDisabled, hasReplica, isLinkDown, allowsStaleReads bool
	// The latest event of each kind, or nil.
	scanEvent, holdRepliesEvent, restartEvent, switchToLFUEvent *scenario.Event
}

func newInitialState(s scenario.Scenario) scenarioState {
	server, settings, _ := s.Settings()
	return scenarioState{
		server: server, config: settings, strategy: s.Strategy, shardCount: s.Shards, workloads: s.Workloads,
		hasReplica: s.Replica != nil, allowsStaleReads: s.Replica != nil && s.Replica.StaleReads,
	}
}

// applyEvent returns the state after event, whose parsed command is action. An event that fails in the run changes nothing.
func (s scenarioState) applyEvent(event scenario.Event, action scenario.Action) scenarioState {
	s.event, s.action = event, action
	switch a := s.action.(type) {
	case scenario.ConfigSet:
		wasLFU := s.config.Policy.Order == config.OrderLFU
		for name, value := range a.Settings() {
			_ = s.config.Set(name, value) // scenario validation has checked it
		}
		if !wasLFU && s.config.Policy.Order == config.OrderLFU {
			s.switchToLFUEvent = &event
		}
	case scenario.SetWorkloadField:
		s.workloads = slices.Clone(s.workloads)
		for i, w := range s.workloads {
			if w.Name == a.Workload {
				s.workloads[i], _ = w.WithField(a.Field, a.Value) // an error leaves it unchanged
			}
		}
	case scenario.SetActiveExpire:
		s.isActiveExpireDisabled = !a.Enabled()
	case scenario.SetReplicationLink:
		s.isLinkDown = s.hasReplica && !a.Up
	case scenario.Resync:
		s.isLinkDown = false
	case scenario.Promote:
		s.hasReplica, s.isLinkDown = false, false
	case scenario.ContinueScan:
		if event.Every > 0 {
			s.scanEvent = &event
		}
	case scenario.HoldReplies:
		s.holdRepliesEvent = &event
	case scenario.Restart:
		if !a.FromAOF || s.config.AppendOnly {
			s.restartEvent, s.isActiveExpireDisabled = &event, false
		}
	}
	return s
}

func (s *scenarioState) hasWorkload(predicate func(scenario.Workload) bool) bool {
	return slices.ContainsFunc(s.workloads, predicate)
}

func (s *scenarioState) hasSetting(name string) bool {
	_, found := config.Find(s.server, name)
	return found
}

func hasTTL(w scenario.Workload) bool { return w.TTL > 0 || w.ExpireAt > 0 || len(w.TTLs) > 0 }

func hasCollections(w scenario.Workload) bool { return w.Elements > 0 || w.Index != "" }
