package app

import (
	"fmt"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/view/chart"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

func runMethods() []Method {
	return []Method{
		newMethod("run.open", (*Session).openRun),
		newMethod("run.close", (*Session).closeRun),
		newMethod("run.advance", (*Session).advanceRun),
		newMethod("run.getStatus", (*Session).getRunStatus),
		newMethod("run.getNextCycleTime", (*Session).getNextCycleTime),
	}
}

// maxCheckpointBytes is divided among all runs of a scenario, whichever sessions they are in.
const maxCheckpointBytes = 512 << 20

// requestsPerStep is the number of simulated requests between reads of the wall clock.
// A hot loop must also return periodically for the browser to optimise it.
const requestsPerStep = 4096

// runID identifies a run within one session.
type runID int

// sessionRun is a run that the page has opened. Exactly one of timeline and replay is set.
type sessionRun struct {
	timeline *sim.Timeline
	replay   *Replay
	// index is 0 for the base run, and counts the variants from 1.
	index int
	plots []*chart.Plot
	// plotGeneration is the generation of the samples in plots.
	plotGeneration string

	// isMoving means that the run is playing, or has not reached the target of a seek.
	isMoving bool
	// observation is the result of observeRun until the run changes.
	observation *sim.Run
}

func (s *Session) addRun(run *sessionRun) runID {
	s.lastRunID++
	s.runs[s.lastRunID] = run
	return s.lastRunID
}

// getRun returns nil for a replay that has not read its first request.
func (r *sessionRun) getRun() *sim.Run {
	if r.timeline != nil {
		return r.timeline.Run()
	}
	return r.replay.simulation.Run()
}

// isObserved reports whether the views end with the state at the playhead. That takes a scan of the keys, so a moving
// run ends with its last sample instead, unless a command is more recent. A replay accepts no commands.
func (r *sessionRun) isObserved() bool {
	if r.timeline == nil {
		return false
	}
	run := r.timeline.Run()
	return !r.isMoving || run.Done() || run.HasUnsampledEvent()
}

// observeRun returns the run as charts, summaries and findings show it. Like getRun, it may return nil.
func (r *sessionRun) observeRun() *sim.Run {
	if !r.isObserved() {
		return r.getRun()
	}
	if r.observation == nil {
		r.observation = r.timeline.Run().Observe()
	}
	return r.observation
}

// getSeries returns all samples so far. After a backward seek they extend past the current time.
func (r *sessionRun) getSeries() *metrics.Series {
	if r.timeline != nil {
		return r.timeline.Series()
	}
	if run := r.getRun(); run != nil {
		return run.Series()
	}
	return &metrics.Series{}
}

// getGeneration returns a value that is constant while samples are only appended.
// It changes when a timeline is edited or a replay is downsampled.
func (r *sessionRun) getGeneration() string {
	if r.timeline != nil {
		return fmt.Sprint(r.timeline.EditCount())
	}
	if series := r.getSeries(); series.Len() > 1 {
		return fmt.Sprint(series.Row(1)[0])
	}
	return ""
}

type openRunRequest struct {
	Scenario scenario.Scenario `json:"scenario"`
	// Index is 0 for the base run, and counts the variants from 1.
	Index int `json:"index"`
}

func (s *Session) openRun(request openRunRequest) (runID, error) {
	runs := request.Scenario.Runs()
	timeline, err := sim.NewTimeline(runs[request.Index], maxCheckpointBytes/int64(len(runs)))
	if err != nil {
		return 0, err
	}
	return s.addRun(&sessionRun{timeline: timeline, index: request.Index}), nil
}

// runRequest is the request of a method whose only parameter is the run.
type runRequest struct {
	Run runID `json:"run"`
}

func (s *Session) closeRun(request runRequest) (empty, error) {
	delete(s.runs, request.Run)
	return empty{}, nil
}

// runStatus is the progress of one run. Times are since its start.
type runStatus struct {
	Now milliseconds `json:"now"`
	// Reached is the time up to which samples exist. It exceeds Now after a backward seek.
	Reached milliseconds `json:"reached"`
	// Arrived means that the run is at the requested time, or ended before it.
	Arrived bool `json:"arrived"`
	Done    bool `json:"done"`
	// Notices has the reason for an early stop, and the events that failed.
	Notices []*message.Message `json:"notices,omitempty"`
	// Revision changes whenever a chart of the run would.
	Revision    string `json:"revision"`
	ColumnCount int    `json:"columnCount"`
	// SampleInterval is part of some chart titles. It grows during a replay.
	SampleInterval milliseconds `json:"sampleInterval"`
	// ConsoleState is the suffix of the console's prompt, such as "[1](TX)".
	ConsoleState string `json:"consoleState,omitzero"`
	// Footprint is the host memory that the run's keys use, in bytes.
	Footprint int64 `json:"footprint"`
}

func (r *sessionRun) getStatus() runStatus {
	run, series := r.getRun(), r.getSeries()
	if run == nil {
		return runStatus{}
	}
	status := runStatus{
		Now: toMilliseconds(run.Now()), Reached: toMilliseconds(run.Now()), Done: run.Done(), Notices: run.Notices(),
		Revision: fmt.Sprint(r.getGeneration(), series.Len(), run.Series().Len(), run.Done()), ColumnCount: len(series.Columns),
		Footprint: run.Footprint(), SampleInterval: toMilliseconds(series.Interval()),
	}
	if r.timeline != nil {
		status.Reached, status.ConsoleState = toMilliseconds(r.timeline.SeriesEnd()), run.FormatConsoleState()
	}
	if r.isObserved() {
		status.Revision += " " + run.Now().String()
	}
	return status
}

func (s *Session) getRunStatus(request runRequest) (runStatus, error) {
	return s.runs[request.Run].getStatus(), nil
}

type advanceRunRequest struct {
	Run runID `json:"run"`
	// To is the target in virtual time. It may be before the current time.
	To milliseconds `json:"to"`
	// Budget limits the wall time of the call. At least one step is made.
	Budget milliseconds `json:"budget"`
	// IsPlaying means that another call follows in the next frame.
	IsPlaying bool `json:"isPlaying,omitzero"`
}

func (s *Session) advanceRun(request advanceRunRequest) (runStatus, error) {
	run, start, arrived := s.runs[request.Run], s.now(), false
	run.observation = nil
	for !arrived {
		if arrived = run.timeline.Seek(request.To.toDuration(), requestsPerStep); s.measureSince(start) >= request.Budget {
			break
		}
	}
	run.isMoving = request.IsPlaying || !arrived
	status := run.getStatus()
	status.Arrived = arrived
	return status, nil
}

// getNextCycleTime returns the first whole microsecond at which the next slow expire cycle has run.
func (s *Session) getNextCycleTime(request runRequest) (milliseconds, error) {
	return toMilliseconds(s.runs[request.Run].getRun().NextCycle().Truncate(time.Microsecond) + time.Microsecond), nil
}
