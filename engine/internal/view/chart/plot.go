package chart

import (
	"math"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
)

// Window is the time range to plot, in milliseconds, and the approximate maximum number of points.
type Window struct {
	From   float64 `json:"from"`
	To     float64 `json:"to"`
	Points int     `json:"points"`
}

// Plot is one chart's points. Where samples outnumber points, each point aggregates a bucket of
// consecutive samples. Runs with the same interval have the same Times over their common duration.
type Plot struct {
	Chart Chart
	Times []float64
	// Lines has each line's mean at each time, or NaN. A line with isMaximum has its maximum instead.
	Lines [][]float64
	// Lows and Highs have each line's minimum and maximum in each bucket, so that no peak is lost.
	// For an area they are those of its top edge, stacked on the previous areas.
	Lows, Highs [][]float64

	// The firstRow settled points come from stretches that are complete, and end before the row next.
	firstRow, nextRow, finalPointCount int
	bucketWidth                        float64
}

// NewPlot returns an empty plot of a chart.
func NewPlot(c Chart) *Plot {
	newLines := func() [][]float64 { return make([][]float64, len(c.Lines)) }
	return &Plot{Chart: c, Lines: newLines(), Lows: newLines(), Highs: newLines()}
}

// Update plots a window. If the series has only grown and the window has the same start,
// it reads only the new samples. After any other change, use a new Plot. A live row may change between calls.
func (p *Plot) Update(series *metrics.Series, w Window) {
	// One more sample on either side extends the lines to the window's edges.
	firstRow := max(findRow(series, w.From), 0)
	endRow := min(findRow(series, w.To)+2, series.Len())
	hasLiveRow := series.IsLiveRow(endRow - 1)
	if hasLiveRow {
		endRow--
	}
	// The bucket width is a power of two, so that it rarely changes while a replay's window grows.
	_, exponent := math.Frexp(max(w.To-w.From, 1) / float64(w.Points))
	bucketWidth := math.Ldexp(1, exponent)
	if firstRow != p.firstRow || bucketWidth != p.bucketWidth || endRow <= p.nextRow {
		p.firstRow, p.nextRow, p.finalPointCount, p.bucketWidth = firstRow, firstRow, 0, bucketWidth
	}
	p.Times = p.Times[:p.finalPointCount]
	for i := range p.Lines {
		p.Lines[i], p.Lows[i], p.Highs[i] = p.Lines[i][:p.finalPointCount], p.Lows[i][:p.finalPointCount], p.Highs[i][:p.finalPointCount]
	}
	for from := p.nextRow; from < endRow; {
		to, bucketEnd := from+1, math.Ceil(series.Row(from)[0]/bucketWidth)*bucketWidth
		for to < endRow && series.Row(to)[0] <= bucketEnd {
			to++
		}
		p.nextRow, p.finalPointCount = from, len(p.Times)
		p.addBucket(series, from, to)
		from = to
	}
	if hasLiveRow { // a point of its own, so that it is not averaged with earlier samples
		p.addBucket(series, endRow, endRow+1)
	}
}

// ValuesAt returns each line's value at the last sample at or before timeMs.
func (c *Chart) ValuesAt(series *metrics.Series, timeMs float64) []float64 {
	row, values := max(findRow(series, timeMs), 0), make([]float64, len(c.Lines))
	for i := range c.Lines {
		values[i] = c.Lines[i].evaluate(series.Row(series.Window(row-1, row).From), series.Row(row))
	}
	return values
}

func findRow(series *metrics.Series, timeMs float64) int {
	return series.RowAt(time.Duration(math.Round(timeMs * float64(time.Millisecond))))
}

// lineStats accumulates one line over a bucket.
type lineStats struct{ sum, count, low, high float64 }

func (t *lineStats) add(value, top float64) {
	if t.count == 0 || top < t.low {
		t.low = top
	}
	if t.count == 0 || top > t.high {
		t.high = top
	}
	t.sum, t.count = t.sum+value, t.count+1
}

func (p *Plot) addBucket(series *metrics.Series, from, to int) {
	lines := p.Chart.Lines
	stats := make([]lineStats, len(lines))
	start := series.Row(series.Window(from-1, from).From)
	last := start
	for i := from; i < to; i++ {
		row, stack := series.Row(i), 0.0
		for j := range lines {
			switch value := lines[j].evaluate(last, row); {
			case math.IsNaN(value):
			case lines[j].Style == Area:
				stack += value
				stats[j].add(value, stack)
			default:
				stats[j].add(value, value)
			}
		}
		last = row
	}

	p.Times = append(p.Times, last[0])
	for j, t := range stats {
		value := t.sum / t.count
		switch {
		case t.count == 0:
			t.low, t.high = value, value
		case lines[j].isMaximum:
			value = t.high
		case lines[j].isDelta:
			value = lines[j].evaluate(start, last) // this weights each sample of a hit rate by its reads
		}
		p.Lines[j], p.Lows[j], p.Highs[j] = append(p.Lines[j], value), append(p.Lows[j], t.low), append(p.Highs[j], t.high)
	}
}
