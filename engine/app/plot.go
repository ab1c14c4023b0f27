package app

import (
	"github.com/keyfall-dev/keyfall/engine/internal/view/chart"
)

func plotMethods() []Method {
	return []Method{
		newMethod("run.selectCharts", (*Session).selectCharts),
		newBinaryMethod("run.plotCharts", (*Session).plotCharts),
	}
}

type selectChartsRequest struct {
	Run runID `json:"run"`
	chart.Selection
}

type selectChartsResponse struct {
	Charts []chart.Chart `json:"charts"`
	Scopes []chart.Scope `json:"scopes"`
}

// selectCharts sets the charts that plotCharts returns for a run.
func (s *Session) selectCharts(request selectChartsRequest) (selectChartsResponse, error) {
	run := s.runs[request.Run]
	series := run.getSeries()
	response := selectChartsResponse{chart.Select(series, request.Selection), chart.ListScopes(series)}
	run.plots = nil
	for _, c := range response.Charts {
		run.plots = append(run.plots, chart.NewPlot(c))
	}
	return response, nil
}

type plotChartsRequest struct {
	Run runID `json:"run"`
	chart.Window
}

// plotCharts returns a body of float64 values. Each chart has its point count and the points' times,
// and then each line's current value, values, minima and maxima.
func (s *Session) plotCharts(request plotChartsRequest, _ []byte) (empty, []byte, error) {
	run := s.runs[request.Run]
	series, generation, values := run.getSeries(), run.getGeneration(), s.plotBuffer[:0]
	// After a backward seek the lines continue past the playhead, and only the legend has the state at the playhead.
	playheadSeries := series
	if observed := run.observeRun(); observed != nil {
		if playheadSeries = observed.Series(); series == run.getRun().Series() {
			series = playheadSeries
		}
	}
	for i, plot := range run.plots {
		if run.plotGeneration != generation {
			plot = chart.NewPlot(plot.Chart)
			run.plots[i] = plot
		}
		plot.Update(series, request.Window)
		values = append(append(values, float64(len(plot.Times))), plot.Times...)
		for j, current := range plot.Chart.ValuesAt(playheadSeries, float64(toMilliseconds(run.getRun().Now()))) {
			values = append(append(append(append(values, current), plot.Lines[j]...), plot.Lows[j]...), plot.Highs[j]...)
		}
	}
	run.plotGeneration, s.plotBuffer = generation, values
	return empty{}, viewAsBytes(values), nil
}
