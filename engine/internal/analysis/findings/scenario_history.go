package findings

import (
	"cmp"
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// scenarioHistory gives the state of a scenario at any time.
type scenarioHistory struct {
	// states has the initial state, and then the state after the first occurrence of each event.
	states []scenarioState
	// hasRepeatingChange means that a repetition of an event can override a later event.
	hasRepeatingChange bool
	// evictEvents are the SIM EVICT events.
	evictEvents []scenario.Event
}

// newScenarioHistory requires a valid scenario.
func newScenarioHistory(s scenario.Scenario) *scenarioHistory {
	h := &scenarioHistory{states: []scenarioState{newInitialState(s)}}
	events := slices.Clone(scenario.ResolveTransactions(s.Events))
	slices.SortStableFunc(events, func(a, b scenario.Event) int { return cmp.Compare(a.At, b.At) })
	for _, event := range events {
		action := event.Action()
		h.states = append(h.states, h.states[len(h.states)-1].applyEvent(event, action))
		switch action.(type) {
		case scenario.EvictKey:
			h.evictEvents = append(h.evictEvents, event)
		case scenario.ConfigSet, scenario.SetWorkloadField, scenario.SetActiveExpire, scenario.SetReplicationLink, scenario.Resync, scenario.Restart:
			h.hasRepeatingChange = h.hasRepeatingChange || event.Every > 0
		}
	}
	return h
}

// countStarted returns the number of events whose first occurrence is before t.
func (h *scenarioHistory) countStarted(t time.Duration) int {
	count, _ := slices.BinarySearchFunc(h.states[1:], t, func(s scenarioState, t time.Duration) int {
		return cmp.Compare(time.Duration(s.event.At), t)
	})
	return count
}

// getStateBefore returns the state after the events that occur before t.
func (h *scenarioHistory) getStateBefore(t time.Duration) *scenarioState {
	eventCount := h.countStarted(t)
	if !h.hasRepeatingChange {
		return &h.states[eventCount]
	}
	state, changes := h.states[0], slices.Clone(h.states[1:1+eventCount])
	slices.SortStableFunc(changes, func(a, b scenarioState) int {
		return cmp.Compare(findLastOccurrence(a.event, t), findLastOccurrence(b.event, t))
	})
	for i := range changes {
		state = state.applyEvent(changes[i].event, changes[i].action)
	}
	return &state
}

// countOccurrences returns how many times event runs before t.
func countOccurrences(event scenario.Event, t time.Duration) int64 {
	end := scenario.Duration(t)
	switch {
	case event.At >= end:
		return 0
	case event.Every == 0:
		return 1
	case event.Until > 0:
		end = max(min(end, event.Until), event.At+1)
	}
	return int64((end-1-event.At)/event.Every) + 1
}

// findLastOccurrence returns the last time before t at which event runs. event.At must be before t.
func findLastOccurrence(event scenario.Event, t time.Duration) time.Duration {
	return time.Duration(event.At) + time.Duration(countOccurrences(event, t)-1)*time.Duration(event.Every)
}
