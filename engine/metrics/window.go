package metrics

import "math"

// Window is the time between two samples, over which expressions are aggregated.
// It contains the rows after From, up to and including To.
//
// Every aggregation returns NaN if the run did not record a metric of the expression.
// Except for the peaks, the aggregation of a ratio is the ratio of the aggregations.
type Window struct {
	series   *Series
	From, To int
}

// Window returns the window between two row indexes. A negative index means row 0.
// A window that ends at a live row starts one row earlier, because its last interval may be too short for a rate.
func (s *Series) Window(from, to int) Window {
	if s.IsLiveRow(to) && from < to {
		from--
	}
	return Window{s, max(from, 0), max(to, 0)}
}

// Since returns the window that contains the given row and all later rows. The window since row 0
// starts from zero values, so its deltas include the requests at time zero.
func (s *Series) Since(row int) Window { return Window{s, row - 1, s.rowCount - 1} }

// startRow returns the row at From, or nil if the window starts before the first row.
func (w Window) startRow() []float64 {
	if w.From < 0 {
		return nil
	}
	return w.series.Row(w.From)
}

// Seconds returns the window's length.
func (w Window) Seconds() float64 { return w.Delta(Time) / 1000 }

// Aggregate applies the default aggregation for the kind of e: Last for a gauge, Delta for a counter, and Peak for a peak.
func (w Window) Aggregate(e Expr) float64 {
	switch e.Formula().Kind() {
	case Counter:
		return w.Delta(e)
	case Peak:
		return w.Peak(e)
	default:
		return w.Last(e)
	}
}

// First returns the value of e at the window's start.
func (w Window) First(e Expr) float64 { return w.series.At(e, w.From) }

// Last returns the value of e at the window's end.
func (w Window) Last(e Expr) float64 { return w.series.At(e, w.To) }

// Delta returns the change of e. For a ratio of counters such as HitRate, it is the ratio within the window.
func (w Window) Delta(e Expr) float64 {
	evaluator, ok := w.series.Bind(e)
	if !ok {
		return math.NaN()
	}
	return evaluator.Delta(w.startRow(), w.series.Row(w.To))
}

// Rate returns the change of e per second, which is 0 in a window of zero length.
func (w Window) Rate(e Expr) float64 {
	delta, seconds := w.Delta(e), w.Seconds()
	switch {
	case e.Formula().IsRatio() || math.IsNaN(delta):
		return delta
	case seconds == 0:
		return 0
	}
	return delta / seconds
}

// Sum returns the sum of e over the window's rows.
func (w Window) Sum(e Expr) float64 {
	evaluator, _ := w.series.Bind(e)
	return evaluator.aggregate(w.sumRows)
}

// Mean returns the mean of e over the window's rows, which is 0 in a window of zero length.
func (w Window) Mean(e Expr) float64 {
	evaluator, _ := w.series.Bind(e)
	return evaluator.aggregate(func(terms []boundTerm) float64 { return w.sumRows(terms) / float64(max(w.To-w.From, 1)) })
}

func (w Window) sumRows(terms []boundTerm) (sum float64) {
	for row := w.From + 1; row <= w.To; row++ {
		sum += sumTerms(terms, nil, w.series.Row(row))
	}
	return sum
}

// WeightedMean returns the mean of e with each row weighted by the increase of weight, a counter or Time,
// since the previous row. It is NaN if weight did not increase in the window.
func (w Window) WeightedMean(e Expr, weight *Metric) float64 {
	evaluator, _ := w.series.Bind(e)
	weights, _ := w.series.Bind(weight)
	totalWeight := w.Delta(weight)
	return evaluator.aggregate(func(terms []boundTerm) (sum float64) {
		previous := w.startRow()
		for i := w.From + 1; i <= w.To; i++ {
			row := w.series.Row(i)
			sum += float64(sumTerms(terms, nil, row) * weights.Delta(previous, row))
			previous = row
		}
		return sum / totalWeight
	})
}

// Peak returns the highest value of e in any row of the window.
func (w Window) Peak(e Expr) float64 { return w.PeakInterval(e).Last(e) }

// PeakRate returns the Rate of e in the sampling interval in which e increased most.
func (w Window) PeakRate(e Expr) float64 { return w.PeakDeltaInterval(e).Rate(e) }

// PeakInterval returns the sampling interval at whose end e was highest.
func (w Window) PeakInterval(e Expr) Window {
	evaluator, _ := w.series.Bind(e)
	return w.findMaxInterval(func(interval Window) float64 { return evaluator.Value(w.series.Row(interval.To)) })
}

// PeakDeltaInterval returns the sampling interval in which e increased most.
func (w Window) PeakDeltaInterval(e Expr) Window {
	evaluator, _ := w.series.Bind(e)
	return w.findMaxInterval(func(interval Window) float64 {
		return evaluator.Delta(interval.startRow(), w.series.Row(interval.To))
	})
}

// findMaxInterval returns the latest of the sampling intervals with the highest score, ignoring scores of NaN.
// For a window of zero length, it returns the interval that ends there.
func (w Window) findMaxInterval(getScore func(interval Window) float64) Window {
	best, bestScore := w.series.Window(w.To-1, w.To), math.Inf(-1)
	for row := w.To; row > w.From; row-- {
		interval := Window{w.series, row - 1, row}
		if w.series.IsLiveRow(row) {
			interval = w.series.Window(row-1, row)
		}
		if score := getScore(interval); score > bestScore {
			best, bestScore = interval, score
		}
	}
	return best
}
