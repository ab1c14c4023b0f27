package app

import (
	"io"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/view/report"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// ListReportFormats returns the formats of a [Report] and of a [SizingReport], the default first.
func ListReportFormats() []string { return report.Formats() }

// Report is the results of finished runs, in one format. It retains none of their keys.
type Report struct {
	writer  report.Report
	results []report.Result
}

// Write writes the report to w.
func (r *Report) Write(w io.Writer) error { return r.writer.Write(w, r.results...) }

// Notices returns the notices of all runs. If there are several runs, each notice has its run's name as its path.
func (r *Report) Notices() (notices []*message.Message) {
	notices = r.writer.DescribeOverrides()
	for _, result := range r.results {
		for _, notice := range result.Summary.Notices {
			if len(r.results) > 1 {
				notice = message.FromError(notice).Under(result.Summary.Name)
			}
			notices = append(notices, notice)
		}
	}
	return notices
}

// requestsPerProgressUpdate is frequent enough for a progress bar, at no measurable cost.
const requestsPerProgressUpdate = 1 << 20

// RunScenario runs the base run and the variants of a valid scenario that the format covers, at most workerCount at a time.
// Each run calls onProgress, concurrently, with the fraction of the total work that it did since its previous call.
func RunScenario(s scenario.Scenario, format string, workerCount int, onProgress func(fraction float64)) (*Report, error) {
	writer := report.Report{Format: format, Scenario: s}
	runs, runIndexes := s.Runs(), writer.ListRunIndexes()
	r := &Report{writer, make([]report.Result, len(runIndexes))}
	end := time.Duration(runs[0].Duration)
	var group errgroup.Group
	group.SetLimit(workerCount)
	for i, runIndex := range runIndexes {
		group.Go(func() error {
			run, err := sim.New(runs[runIndex])
			if err != nil {
				return err
			}
			for !run.Done() {
				from := run.Now()
				run.Step(end, requestsPerProgressUpdate)
				onProgress(float64(run.Now()-from) / float64(end) / float64(len(runIndexes)))
			}
			r.results[i] = r.writer.ExtractResult(run)
			return nil
		})
	}
	return r, group.Wait()
}
