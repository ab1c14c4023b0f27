package app

import (
	"github.com/keyfall-dev/keyfall/engine/inspect"
)

// Each method returns nil for a replay that has not read its first request.
func inspectMethods() []Method {
	return []Method{
		newBinaryMethod("inspect.getMapFrame", (*Session).getMapFrame),
		newMethod("inspect.getExpireCycles", (*Session).getExpireCycles),
		newMethod("inspect.getEviction", (*Session).getEviction),
		newMethod("inspect.getBreakdown", (*Session).getBreakdown),
	}
}

type mapFrameRequest struct {
	Run runID `json:"run"`
	inspect.FrameRequest
}

type mapFrameResponse struct {
	inspect.Frame
	// Elapsed is the wall time of the call. The page uses it to limit the map's fraction of the worker's time.
	Elapsed milliseconds `json:"elapsed"`
}

// getMapFrame returns a frame of the keyspace map, with its cells as the body.
func (s *Session) getMapFrame(request mapFrameRequest, _ []byte) (*mapFrameResponse, []byte, error) {
	run, start := s.runs[request.Run].getRun(), s.now()
	if run == nil {
		return nil, nil, nil
	}
	frame := s.keyspaceMap.Frame(run, request.FrameRequest)
	return &mapFrameResponse{frame, s.measureSince(start)}, viewAsBytes(frame.Cells), nil
}

// targetRequest selects one database of one node of a run.
type targetRequest struct {
	Run runID `json:"run"`
	inspect.Target
}

func (s *Session) getExpireCycles(request targetRequest) (*inspect.ActiveExpireReport, error) {
	run := s.runs[request.Run].getRun()
	if run == nil {
		return nil, nil
	}
	return new(inspect.DescribeActiveExpire(run, request.Target)), nil
}

func (s *Session) getEviction(request targetRequest) (*inspect.Eviction, error) {
	run := s.runs[request.Run].getRun()
	if run == nil {
		return nil, nil
	}
	return new(inspect.DescribeEviction(run, request.Target)), nil
}

type breakdownRequest struct {
	Run runID `json:"run"`
	// Workload restricts the distributions to the named workload.
	Workload string `json:"workload,omitzero"`
}

func (s *Session) getBreakdown(request breakdownRequest) (*inspect.Breakdown, error) {
	run := s.runs[request.Run].observeRun()
	if run == nil {
		return nil, nil
	}
	return new(inspect.ComputeBreakdown(run, request.Workload)), nil
}
