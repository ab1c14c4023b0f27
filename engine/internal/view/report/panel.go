package report

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/internal/view/chart"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Picture is the content of one SVG image.
type Picture struct {
	Title, Caption string
	// Subtitle names the run and the scope that the panels show.
	Subtitle string
	Panels   []Panel
	// Catalog translates the text that WriteSVG adds.
	Catalog message.Catalog
}

// Panel is one chart.
type Panel struct {
	Title    string     `json:"title"`
	Unit     units.Unit `json:"unit"`
	Estimate bool       `json:"estimate,omitzero"`
	Log      bool       `json:"log,omitzero"`
	// The horizontal axis spans From to To. If XUnit is empty, it is the time in milliseconds.
	XUnit units.Unit `json:"xUnit,omitempty"`
	LogX  bool       `json:"logX,omitzero"`
	From  float64    `json:"from"`
	To    float64    `json:"to"`
	// Marks are the times of events.
	Marks []float64 `json:"marks,omitempty"`
	Lines []Line    `json:"lines"`
}

// Line is one curve. An area's points are its top edge, stacked on the previous areas.
type Line struct {
	Label string `json:"label"`
	// Color is a palette token. If it is empty, the line's index selects the color.
	Color string      `json:"colour,omitempty"`
	Style chart.Style `json:"style"`
	// Segments are the contiguous parts of the line. It has no value between them.
	Segments [][]Point `json:"stretches"`
}

// Point is a position on a Panel, in the panel's units.
type Point struct {
	X, Y float64
	// Below and Above are the distances from Y to the minimum and maximum, where Y is the mean of several samples.
	Below, Above float64 `json:",omitzero"`
}

const (
	pointsPerPanel = 720
	// defaultMaxPanels applies unless the view selects the charts.
	defaultMaxPanels = 6
)

func (r Report) getView() scenario.View { return *cmp.Or(r.Scenario.View, &scenario.View{}) }

func toMilliseconds(d scenario.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// buildPanels plots what the scenario's view shows of one run.
func (r Report) buildPanels(series *metrics.Series) (panels []Panel) {
	view, catalog := r.getView(), r.Localization.Catalog
	selection := chart.Selection{Overlay: len(r.ListRunIndexes()) > 1}
	if r.Format == Text {
		selection = selectTextCharts()
	}
	if selection.Scope, selection.Totals = string(r.resolveScope(series)), view.Totals; len(view.Charts) > 0 {
		selection.Charts = view.Charts
	}
	end := series.Last(metrics.Time)
	window := chart.Window{From: toMilliseconds(view.From), To: min(cmp.Or(toMilliseconds(view.To), end), end), Points: pointsPerPanel}
	if window.From >= window.To {
		window.From = 0
	}
	var marks []float64
	for _, event := range r.getLeadScenario().Events {
		marks = append(marks, toMilliseconds(event.At))
	}
	for _, c := range chart.Select(series, selection) {
		plot := chart.NewPlot(c)
		plot.Update(series, window)
		panels = append(panels, Panel{
			Title: catalog.Format(c.Title), Unit: c.Unit, Estimate: c.Estimate, Log: c.Log,
			From: window.From, To: window.To, Marks: marks, Lines: buildLines(plot, catalog),
		})
	}
	return panels
}

func buildLines(plot *chart.Plot, catalog message.Catalog) (lines []Line) {
	stack := make([]float64, len(plot.Times))
	for i, l := range plot.Chart.Lines {
		values := plot.Lines[i]
		if l.Optional && !slices.ContainsFunc(values, func(v float64) bool { return v > 0 }) && len(plot.Chart.Lines) > 1 {
			continue
		}
		line, afterGap := Line{Label: catalog.Format(l.Label), Color: l.Color, Style: l.Style}, true
		for j, value := range values {
			if l.Style == chart.Area {
				if !math.IsNaN(value) {
					stack[j] += value
				}
				value = stack[j]
			}
			if math.IsNaN(value) {
				afterGap = true
				continue
			}
			if afterGap {
				line.Segments, afterGap = append(line.Segments, nil), false
			}
			last := &line.Segments[len(line.Segments)-1]
			point := Point{X: plot.Times[j], Y: value}
			if low, high := plot.Lows[i][j], plot.Highs[i][j]; low < high {
				point.Below, point.Above = value-low, high-value
			}
			*last = append(*last, point)
		}
		lines = append(lines, line)
	}
	return lines
}

// overlayPanels merges the runs' panels that have the same title, and omits panels whose values are all zero.
func (r Report) overlayPanels(results []Result) (panels []Panel) {
	for run, result := range results {
		for _, p := range result.Panels {
			if len(results) > 1 {
				i := slices.IndexFunc(panels, func(other Panel) bool { return other.Title == p.Title })
				if i < 0 {
					i, panels = len(panels), append(panels, p)
					panels[i].Lines = make([]Line, len(results))
					for j, other := range results {
						panels[i].Lines[j].Label = r.Localization.formatRunName(other.Summary.Name)
					}
				}
				panels[i].To, panels[i].Lines[run].Segments = max(panels[i].To, p.To), p.Lines[0].Segments
			} else {
				panels = append(panels, p)
			}
		}
	}
	return slices.DeleteFunc(panels, func(p Panel) bool { _, highest := p.getYRange(); return highest == 0 })
}

// getYRange returns the minimum positive value and the maximum value.
func (p *Panel) getYRange() (lowest, highest float64) {
	lowest = math.Inf(1)
	for _, l := range p.Lines {
		for _, segment := range l.Segments {
			for _, point := range segment {
				if highest = max(highest, point.Y+point.Above); point.Y > 0 {
					lowest = min(lowest, point.Y)
				}
			}
		}
	}
	return min(lowest, highest), highest
}

func (r Report) buildPicture(results []Result) Picture {
	panels := r.overlayPanels(results)
	if len(r.getView().Charts) == 0 {
		panels = panels[:min(len(panels), defaultMaxPanels)]
	}
	return Picture{
		Title: cmp.Or(r.Localization.Title, r.Scenario.Title, "Keyfall"), Subtitle: r.formatSelection(results[0]), Caption: r.formatCaption(results),
		Panels: panels, Catalog: r.Localization.Catalog,
	}
}
