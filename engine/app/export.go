package app

import (
	"bytes"

	"github.com/keyfall-dev/keyfall/engine/internal/view/report"
)

// ExportMethods returns the methods that write runs as a text, CSV, JSON or SVG file, and a scenario as an HTML file.
func ExportMethods() []Method {
	return []Method{
		newBinaryMethod("export.buildHtmlFile", (*Session).buildHTMLFile),
		newMethod("export.listRuns", (*Session).listReportRuns),
		newBinaryMethod("export.encodeResult", (*Session).encodeResult),
		newBinaryMethod("export.writeReport", (*Session).writeReport),
	}
}

// writeReportRequest identifies a report.
type writeReportRequest struct {
	viewedScenario
	Format       string              `json:"format"`
	Localization report.Localization `json:"localization,omitzero"`
}

func (r writeReportRequest) toReport() report.Report {
	return report.Report{Format: r.Format, Scenario: r.toDocument(), FiltersCSV: true, Localization: r.Localization}
}

// listReportRuns returns the indexes of the runs whose results writeReport requires.
func (*Session) listReportRuns(request writeReportRequest) ([]int, error) {
	return request.toReport().ListRunIndexes(), nil
}

type encodeResultRequest struct {
	Run runID `json:"run"`
	writeReportRequest
}

// resultHeader is the first line of an encoded result, as JSON.
// The rows follow as raw float64 values, which are many times faster to write and read.
type resultHeader struct {
	report.Result
	RowCount int `json:"rowCount"`
}

// encodeResult returns a run's part of a report as an opaque body for writeReport, which may run in another session.
func (s *Session) encodeResult(request encodeResultRequest, _ []byte) (empty, []byte, error) {
	run := s.runs[request.Run].getRun()
	if run == nil {
		return empty{}, nil, nil
	}
	result := request.toReport().ExtractResult(run)
	header := resultHeader{result, len(result.Rows)}
	header.Rows = nil
	line, err := encodeJSON(header)
	parts := [][]byte{line, []byte("\n")}
	for _, row := range result.Rows {
		parts = append(parts, viewAsBytes(row))
	}
	return empty{}, bytes.Join(parts, nil), err
}

// writeReport takes the concatenated bodies of encodeResult, and returns the file as its body.
func (*Session) writeReport(request writeReportRequest, body []byte) (empty, []byte, error) {
	var results []report.Result
	for len(body) > 0 {
		var header resultHeader
		line, rest, _ := bytes.Cut(body, []byte("\n"))
		if err := decodeJSON(line, &header); err != nil {
			return empty{}, nil, err
		}
		for range header.RowCount {
			row := make([]float64, len(header.Columns))
			header.Rows, rest = append(header.Rows, row), rest[copy(viewAsBytes(row), rest):]
		}
		results, body = append(results, header.Result), rest
	}
	var file bytes.Buffer
	err := request.toReport().Write(&file, results...)
	return empty{}, file.Bytes(), err
}
