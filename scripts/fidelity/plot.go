package main

import (
	"cmp"
	"fmt"
	"html"
	"math"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/metrics"
)

// Lengths are in pixels.
const (
	imageWidth, headerHeight = 880, 84
	cellWidth, cellHeight    = 420, 200
	plotWidth, plotHeight    = 340, 140
	margin, axisWidth        = 20, 56

	realStroke  = `stroke="#e6a000" stroke-width="2"`
	modelStroke = `stroke="#1b1e23" stroke-width="1.2" stroke-dasharray="5 3"`
)

// panel is one chart. computeValue returns NaN if sample i has no value.
type panel struct {
	title        string
	computeValue func(c curves, i int) float64
}

func (c curves) computeDelta(metric *metrics.Metric, i int) float64 {
	return c[metric][i] - c[metric][max(i-1, 0)]
}

func newRatePanel(metric *metrics.Metric) panel {
	return panel{metric.ID() + " per second", func(c curves, i int) float64 {
		return 1000 * c.computeDelta(metric, i) / c.computeDelta(metrics.Time, i)
	}}
}

var panels = []panel{
	{"used_memory, MB", func(c curves, i int) float64 { return c[metrics.UsedMemory][i] / (1 << 20) }},
	{"keys", func(c curves, i int) float64 { return c[metrics.Keys][i] }},
	newRatePanel(metrics.ExpiredKeys),
	newRatePanel(metrics.EvictedKeys),
	{"Hit rate, %", func(c curves, i int) float64 {
		hits := c.computeDelta(metrics.KeyspaceHits, i)
		return 100 * hits / (hits + c.computeDelta(metrics.KeyspaceMisses, i))
	}},
}

type point struct{ seconds, value float64 }

func (p panel) listPoints(c curves) (points []point) {
	for i, timeMs := range c[metrics.Time] {
		if value := p.computeValue(c, i); !math.IsNaN(value) {
			points = append(points, point{timeMs / 1000, value})
		}
	}
	return points
}

// renderSVG plots the real and simulated curves of every panel that has data, in two columns.
func (c comparison) renderSVG() string {
	var body strings.Builder
	panelCount := 0
	for _, p := range panels {
		if realPoints := p.listPoints(c.real); len(realPoints) > 0 {
			fmt.Fprintf(&body, "<g transform=\"translate(%d %d)\">\n%s</g>\n",
				margin+axisWidth+panelCount%2*cellWidth, headerHeight+30+panelCount/2*cellHeight,
				renderPanel(p.title, realPoints, p.listPoints(c.model)))
			panelCount++
		}
	}
	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%[2]d" viewBox="0 0 %[1]d %[2]d" role="img" font-family="system-ui, sans-serif" font-size="11">
<title>%[3]s</title>
<rect width="100%%" height="100%%" rx="8" fill="#fff"/>
<text x="20" y="32" font-size="17" font-weight="600">%[3]s</text>
<text x="20" y="51" font-size="12">%[4]s</text>
<path d="M20 69h24" %[5]s/><text x="50" y="73">real server</text>
<path d="M130 69h24" %[6]s/><text x="160" y="73">Keyfall</text>
%[7]s</svg>
`, imageWidth, headerHeight+(panelCount+1)/2*cellHeight, html.EscapeString(cmp.Or(c.scenario.Title, "Keyfall")+": real and simulated"),
		html.EscapeString(c.formatCaption()), realStroke, modelStroke, body.String())
}

// renderPanel draws one chart, with the origin at the top left of its plot area.
func renderPanel(title string, realPoints, modelPoints []point) string {
	var maxSeconds, maxValue float64
	for _, p := range slices.Concat(realPoints, modelPoints) {
		maxSeconds, maxValue = max(maxSeconds, p.seconds), max(maxValue, p.value)
	}
	maxSeconds, maxValue = cmp.Or(maxSeconds, 1), cmp.Or(maxValue, 1)
	toX := func(seconds float64) float64 { return plotWidth * seconds / maxSeconds }
	toY := func(value float64) float64 { return plotHeight * (1 - value/maxValue) }

	var svg strings.Builder
	fmt.Fprintf(&svg, `<text x="%d" y="-12" font-size="13" font-weight="600">%s</text>`+"\n", -axisWidth, title)
	for _, value := range listTicks(maxValue) {
		fmt.Fprintf(&svg, `<path d="M0 %.1[1]fh%[2]d" stroke="#e2e0d9"/><text x="-6" y="%.1[1]f" dy="4" text-anchor="end">%.9[3]g</text>`+"\n",
			toY(value), plotWidth, value)
	}
	for _, seconds := range listTicks(maxSeconds) {
		fmt.Fprintf(&svg, `<text x="%.1f" y="%d" text-anchor="middle">%.9g s</text>`+"\n", toX(seconds), plotHeight+16, seconds)
	}
	writeLine := func(points []point, stroke string) {
		fmt.Fprintf(&svg, `<polyline fill="none" %s points="`, stroke)
		for _, p := range points {
			fmt.Fprintf(&svg, "%.1f,%.1f ", toX(p.seconds), toY(p.value))
		}
		svg.WriteString("\"/>\n")
	}
	writeLine(realPoints, realStroke)
	writeLine(modelPoints, modelStroke)
	return svg.String()
}

// listTicks returns the multiples of a power of ten, or of half or a fifth of it, from 0 to maxValue.
func listTicks(maxValue float64) (ticks []float64) {
	step := math.Pow(10, math.Floor(math.Log10(maxValue)))
	if maxValue < 1.5*step {
		step /= 5
	} else if maxValue < 3*step {
		step /= 2
	}
	for i := range int(maxValue/step) + 1 {
		ticks = append(ticks, float64(i)*step)
	}
	return ticks
}
