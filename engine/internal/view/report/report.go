// Package report writes finished runs as text, CSV, JSON or SVG, and compares
// variants. The command line and the page both use it.
//
// User text, such as a title or a variant's name, is escaped in every format.
// Metrics that depend on assumed costs are marked as estimates.
package report

import (
	"bufio"
	"io"

	"github.com/keyfall-dev/keyfall/engine/internal/analysis/findings"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/view/chart"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// The formats.
const (
	Text = "text"
	CSV  = "csv"
	JSON = "json"
	SVG  = "svg"
)

// Formats lists the formats, the default first.
func Formats() []string { return []string{Text, CSV, JSON, SVG} }

// Report is one scenario's runs in one format.
type Report struct {
	Format   string
	Scenario scenario.Scenario
	// FiltersCSV limits the CSV format to the view's variant and scope, as the SVG format always is.
	FiltersCSV bool
	// Localization applies to the SVG format, and to the run names of the CSV format.
	Localization Localization
}

// Result is the data that a report needs from one run. It has no keyspace and can be
// serialized as JSON, so that one report can combine runs from different workers.
type Result struct {
	Summary  Summary            `json:"summary"`
	Columns  []metrics.Column   `json:"columns,omitempty"`
	Rows     [][]float64        `json:"rows,omitempty"`
	Panels   []Panel            `json:"panels,omitempty"`
	Episodes []findings.Episode `json:"story,omitempty"`
	// Scope is the scope of Panels. It is nil if the run has only one.
	Scope *chart.Scope `json:"scope,omitzero"`
}

// ExtractResult returns the data that the format needs from a run, up to the run's current time.
func (r Report) ExtractResult(run *sim.Run) Result {
	result, series := Result{Summary: Summarize(run)}, run.Series()
	if r.Format == Text {
		result.Episodes = findings.ListEpisodes(run)
	}
	switch r.Format {
	case CSV, JSON:
		result.Columns, result.Rows = r.extractSamples(series)
	default:
		result.Panels, result.Scope = r.buildPanels(series), r.findScope(series)
	}
	return result
}

// Write writes the results of the runs that ListRunIndexes returns.
func (r Report) Write(w io.Writer, results ...Result) error {
	if len(results) == 0 {
		return message.New("report.empty", "there is no run to report yet")
	}
	results = r.labelOverrides(results)
	out := bufio.NewWriterSize(w, 1<<16) // it keeps the first error for Flush
	var err error
	switch r.Format {
	case Text:
		r.writeText(out, results)
	case CSV:
		r.writeCSV(out, results)
	case JSON:
		err = r.writeJSON(out, results)
	case SVG:
		err = r.buildPicture(results).WriteSVG(out)
	default:
		err = message.NewUnknownName(r.Format, Formats())
	}
	if err != nil {
		return err
	}
	return out.Flush()
}
