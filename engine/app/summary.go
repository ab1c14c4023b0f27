package app

import (
	"github.com/keyfall-dev/keyfall/engine/internal/view/report"
)

func summaryMethods() []Method {
	return []Method{
		newMethod("run.summarize", (*Session).summarizeRun),
		newMethod("report.compareSummaries", (*Session).compareSummaries),
	}
}

// summarizeRun returns nil for a replay that has not read its first request.
func (s *Session) summarizeRun(request runRequest) (*report.Summary, error) {
	run := s.runs[request.Run].observeRun()
	if run == nil {
		return nil, nil
	}
	return new(report.Summarize(run)), nil
}

type compareSummariesRequest struct {
	// Summaries has the base run's first.
	Summaries []report.Summary `json:"summaries"`
}

func (*Session) compareSummaries(request compareSummariesRequest) (report.Table, error) {
	return report.Compare(request.Summaries), nil
}
