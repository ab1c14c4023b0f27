package app

import (
	"github.com/keyfall-dev/keyfall/engine/inspect"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

func keyHistoryMethods() []Method {
	return []Method{
		newMethod("keyHistory.open", (*Session).openKeyHistory),
		newMethod("keyHistory.follow", (*Session).followKeyHistory),
		newMethod("keyHistory.advance", (*Session).advanceKeyHistory),
	}
}

// keyQuery selects a key, and the time up to which its history is recorded.
type keyQuery struct {
	Name string `json:"name"`
	inspect.Target
	Time milliseconds `json:"time"`
}

func (q keyQuery) convert() inspect.KeyHistoryRequest {
	return inspect.KeyHistoryRequest{Name: q.Name, Target: q.Target, Time: q.Time.toDuration()}
}

type openKeyHistoryRequest struct {
	openRunRequest
	keyQuery
}

// openKeyHistory prepares a second run of a scenario, which records one key's events.
func (s *Session) openKeyHistory(request openKeyHistoryRequest) (_ empty, err error) {
	s.keyHistory, err = inspect.NewKeyHistory(request.Scenario.Runs()[request.Index], request.convert())
	return empty{}, err
}

type followKeyHistoryRequest struct {
	// Run is a replay that has not read its first request.
	Run runID `json:"run"`
	keyQuery
}

// followKeyHistory records one key's events while the page feeds a replay.
func (s *Session) followKeyHistory(request followKeyHistoryRequest) (empty, error) {
	s.runs[request.Run].replay.simulation.OnBegin(func(run *sim.Run) { s.keyHistory = inspect.WatchKey(run, request.convert()) })
	return empty{}, nil
}

type advanceKeyHistoryRequest struct {
	// Budget limits the wall time of the call. It must be 0 for a replay, which advances only when it is fed.
	Budget milliseconds `json:"budget"`
}

// advanceKeyHistory returns the history so far, or nil for a replay that has not read its first request.
func (s *Session) advanceKeyHistory(request advanceKeyHistoryRequest) (*inspect.KeyHistoryResult, error) {
	if s.keyHistory == nil {
		return nil, nil
	}
	for start := s.now(); !s.keyHistory.Done() && s.measureSince(start) < request.Budget; {
		s.keyHistory.Advance(requestsPerStep)
	}
	return new(s.keyHistory.Result()), nil
}
