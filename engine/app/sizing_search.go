package app

import (
	"io"

	"github.com/keyfall-dev/keyfall/engine/internal/analysis/sizing"
	"github.com/keyfall-dev/keyfall/engine/internal/view/report"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// DefaultSeedCount is the number of seeds on which a recommendation must hold, unless the request specifies it.
const DefaultSeedCount = sizing.DefaultSeedCount

// SizingRequest has the targets of a search, such as a hit rate, and the policies and sizes to try.
type SizingRequest = sizing.Request

// SizingReport has the hit rate curves, the recommendations and the notices of a search.
type SizingReport = sizing.Report

// SizingSearch runs one workload under many settings, to find those that meet a target.
type SizingSearch struct {
	search *sizing.Search
	// feed is nil if the requests come from the scenario's workloads.
	feed TraceFeeder
}

// NewSizingSearch validates a request about the workloads of a valid scenario.
func NewSizingSearch(s scenario.Scenario, request SizingRequest) (*SizingSearch, error) {
	search, err := sizing.New(s, nil, request)
	return &SizingSearch{search: search}, err
}

// NewTraceSizingSearch validates a request about a trace, which is replayed on the server of s.
// Each trial calls feed, concurrently.
func NewTraceSizingSearch(s scenario.Scenario, request SizingRequest, options TraceOptions, feed TraceFeeder) (*SizingSearch, error) {
	search, err := sizing.New(s, &options, request)
	return &SizingSearch{search, feed}, err
}

// Run runs all trials, at most workerCount at a time. If onTrialDone is not nil, each trial calls it, concurrently.
func (s *SizingSearch) Run(workerCount int, onTrialDone func()) (SizingReport, error) {
	return s.search.RunTrials(workerCount, func(trial sizing.Trial) (sizing.Result, error) {
		if onTrialDone != nil {
			defer onTrialDone()
		}
		return s.runTrial(trial)
	})
}

func (s *SizingSearch) runTrial(trial sizing.Trial) (sizing.Result, error) {
	if s.feed == nil {
		return s.search.RunWorkloads(trial)
	}
	replay, err := s.search.NewReplay(trial)
	if err == nil {
		err = s.feed(replay)
	}
	if err != nil {
		return sizing.Result{}, err
	}
	return s.search.Measure(trial, replay.Run()), nil
}

// WriteReport writes the result of Run to w, in one of [ListReportFormats]. Only JSON includes the notices.
func (s *SizingSearch) WriteReport(w io.Writer, format string, r SizingReport) error {
	return s.search.WriteReport(w, format, r, report.Localization{})
}
