package app

import (
	"bytes"

	"github.com/keyfall-dev/keyfall/engine/internal/analysis/sizing"
	"github.com/keyfall-dev/keyfall/engine/internal/view/report"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// SizingMethods returns the methods of a sizing search, whose trials the page distributes over several sessions.
func SizingMethods() []Method {
	return []Method{
		newMethod("sizing.schedule", (*Session).scheduleTrials),
		newMethod("sizing.openReplay", (*Session).openTrialReplay),
		newMethod("sizing.measure", (*Session).measureTrial),
		newMethod("sizing.applySettings", (*Session).applySizingSettings),
		newBinaryMethod("sizing.writeReport", (*Session).writeSizingReport),
	}
}

// searchSpec defines a search. It is part of every request, so that any session can serve any call.
type searchSpec struct {
	Scenario scenario.Scenario `json:"scenario"`
	// Trace is set if the requests come from a trace.
	Trace   *TraceOptions `json:"trace,omitzero"`
	Request SizingRequest `json:"request"`
}

func (spec searchSpec) newSearch() (*sizing.Search, error) {
	return sizing.New(spec.Scenario, spec.Trace, spec.Request)
}

type scheduleTrialsRequest struct {
	searchSpec
	Results   []sizing.Result `json:"results"`
	Running   []sizing.Trial  `json:"running"`
	CoreCount int             `json:"coreCount"`
}

func (*Session) scheduleTrials(request scheduleTrialsRequest) (sizing.Schedule, error) {
	search, err := request.newSearch()
	if err != nil {
		return sizing.Schedule{}, err
	}
	return search.ScheduleTrials(request.Results, request.Running, sizing.LimitWorkers(request.CoreCount, request.Results))
}

type openTrialReplayRequest struct {
	searchSpec
	Trial sizing.Trial `json:"trial"`
}

// openTrialReplay opens one trial of a trace. The page feeds it, and then passes it to measureTrial.
func (s *Session) openTrialReplay(request openTrialReplayRequest) (runID, error) {
	search, err := request.newSearch()
	if err != nil {
		return 0, err
	}
	simulation, err := search.NewReplay(request.Trial)
	if err != nil {
		return 0, err
	}
	return s.addRun(&sessionRun{replay: &Replay{simulation: simulation, isSampleFixed: true}}), nil
}

type measureTrialRequest struct {
	searchSpec
	Trial sizing.Trial `json:"trial"`
	// Run is the trial's finished replay, if the requests come from a trace. Otherwise the call runs the trial.
	Run runID `json:"run,omitzero"`
}

func (s *Session) measureTrial(request measureTrialRequest) (sizing.Result, error) {
	search, err := request.newSearch()
	if err != nil {
		return sizing.Result{}, err
	}
	if request.Trace != nil {
		return search.Measure(request.Trial, s.runs[request.Run].getRun()), nil
	}
	return search.RunWorkloads(request.Trial)
}

type applySizingSettingsRequest struct {
	Scenario scenario.Scenario `json:"scenario"`
	// Settings are those of a recommendation.
	Settings scenario.Config `json:"settings"`
}

type applySizingSettingsResponse struct {
	Scenario scenario.Scenario `json:"scenario"`
	// RemovedSettings names the settings whose events were removed.
	RemovedSettings []string `json:"removedSettings"`
}

func (*Session) applySizingSettings(request applySizingSettingsRequest) (applySizingSettingsResponse, error) {
	s, removedSettings := sizing.ApplySettings(request.Scenario, request.Settings)
	return applySizingSettingsResponse{s, removedSettings}, nil
}

type writeSizingReportRequest struct {
	searchSpec
	Results      []sizing.Result     `json:"results"`
	Format       string              `json:"format"`
	Localization report.Localization `json:"localization,omitzero"`
}

// writeSizingReport returns the file as its body.
func (*Session) writeSizingReport(request writeSizingReportRequest, _ []byte) (empty, []byte, error) {
	search, err := request.newSearch()
	if err != nil {
		return empty{}, nil, err
	}
	r, _, err := search.Plan(request.Results)
	var file bytes.Buffer
	if err == nil {
		err = search.WriteReport(&file, request.Format, r, request.Localization)
	}
	return empty{}, file.Bytes(), err
}
