package metrics

import "math"

// Evaluator is an expression whose metrics are resolved to column indexes. It evaluates
// rows of any series with the same columns, without allocating.
type Evaluator struct {
	numerator, divisor []boundTerm
	isRatio            bool
	isRecorded         bool
}

type boundTerm struct {
	column int
	factor float64
}

// Bind resolves the metrics of e. If the run did not record one of them, ok is false and every result of the evaluator is NaN.
func (s *Series) Bind(e Expr) (evaluator Evaluator, ok bool) {
	f := e.Formula()
	numerator, hasNumerator := s.bindTerms(f.numerator)
	divisor, hasDivisor := s.bindTerms(f.divisor)
	ok = hasNumerator && hasDivisor
	return Evaluator{numerator: numerator, divisor: divisor, isRatio: f.IsRatio(), isRecorded: ok}, ok
}

func (s *Series) bindTerms(terms []term) (bound []boundTerm, ok bool) {
	for _, t := range terms {
		if column := s.findColumn(t); column >= 0 {
			bound = append(bound, boundTerm{column, t.factor})
		} else if !t.isOptional {
			return nil, false
		}
	}
	return bound, true
}

// findColumn returns the index of the term's column, or -1.
func (s *Series) findColumn(t term) int {
	for i := range s.Columns {
		if c := &s.Columns[i]; c.Metric == t.metric.id && c.Scope == t.scope {
			return i
		}
	}
	return -1
}

// Value evaluates the expression on one row.
func (e *Evaluator) Value(row []float64) float64 { return e.Delta(nil, row) }

// Delta evaluates the expression on the change of each metric from the row start to the row end.
// For a ratio of counters, that is the ratio within the interval. A nil start is a row of zeros.
func (e *Evaluator) Delta(start, end []float64) float64 {
	return e.divide(sumTerms(e.numerator, start, end), sumTerms(e.divisor, start, end))
}

// aggregate applies reduce to the numerator and the divisor separately, and divides the results.
func (e *Evaluator) aggregate(reduce func([]boundTerm) float64) float64 {
	return e.divide(reduce(e.numerator), reduce(e.divisor))
}

// divide returns the expression's value, given those of its two sums. Only a ratio uses divisor.
func (e *Evaluator) divide(numerator, divisor float64) float64 {
	switch {
	case !e.isRecorded || e.isRatio && divisor <= 0:
		return math.NaN()
	case e.isRatio:
		return numerator / divisor
	}
	return numerator
}

// ZeroIfUndefined returns 0 for NaN, and otherwise value. It is for a ratio whose divisor may be zero,
// once the caller knows that the run recorded its metrics.
func ZeroIfUndefined(value float64) float64 {
	if math.IsNaN(value) {
		return 0
	}
	return value
}

func sumTerms(terms []boundTerm, start, end []float64) (sum float64) {
	for _, t := range terms {
		value := end[t.column]
		if start != nil {
			value -= start[t.column]
		}
		sum += float64(t.factor * value) // the conversion prevents a fused multiply-add
	}
	return sum
}
