package metrics

import "slices"

// Expr is an expression over metrics: a [*Metric] or a [Formula].
type Expr interface {
	// Formula returns the expression in its general form.
	Formula() Formula
}

// Formula is a weighted sum of metrics, or the ratio of two such sums. It is immutable.
// A ratio cannot be an operand of Sum, Difference, Ratio or OrZero; they panic on one.
type Formula struct {
	id                 string
	numerator, divisor []term
}

type term struct {
	metric *Metric
	scope  Scope
	factor float64
	// isOptional makes the term 0 in a run that did not record it.
	isOptional bool
}

// Formula returns the formula that consists of the metric alone, for the whole run.
func (m *Metric) Formula() Formula {
	return Formula{id: m.id, numerator: []term{{metric: m, factor: 1}}}
}

// In returns the metric for one scope.
func (m *Metric) In(scope Scope) Formula { return m.Formula().In(scope) }

// Formula returns f.
func (f Formula) Formula() Formula { return f }

// In returns the formula with every metric read from scope.
func (f Formula) In(scope Scope) Formula {
	setScope := func(t *term) {
		if t.metric != Time {
			t.scope = scope
		}
	}
	return Formula{id: f.id, numerator: mapTerms(f.numerator, setScope), divisor: mapTerms(f.divisor, setScope)}
}

// ID returns the name of a recorded or derived metric, without a scope. It is empty for any other formula.
func (f Formula) ID() string { return f.id }

// Name returns the text for which Lookup returns f, such as "replica/keys". f must have an ID.
func (f Formula) Name() string { return f.numerator[0].scope.qualify(f.id) }

// IsRatio reports whether the formula has a divisor.
func (f Formula) IsRatio() bool { return f.divisor != nil }

// Kind returns the kind of the formula's first metric.
func (f Formula) Kind() Kind { return f.numerator[0].metric.kind }

// Unit returns UnitFraction for a ratio, and otherwise the unit of the formula's first metric.
func (f Formula) Unit() Unit {
	if f.IsRatio() {
		return UnitFraction
	}
	return f.numerator[0].metric.unit
}

// IsEstimate reports whether any of the formula's metrics depends on assumed costs or a simplified model.
func (f Formula) IsEstimate() bool {
	return slices.ContainsFunc(f.terms(), func(t term) bool { return t.metric.isEstimate })
}

func (f Formula) terms() []term { return slices.Concat(f.numerator, f.divisor) }

// Sum returns the sum of the operands.
func Sum(first Expr, others ...Expr) Formula {
	terms := getOperandTerms(first)
	for _, e := range others {
		terms = slices.Concat(terms, getOperandTerms(e))
	}
	return Formula{numerator: terms}
}

// Difference returns minuend less each of the subtrahends.
func Difference(minuend Expr, subtrahends ...Expr) Formula {
	f := Sum(minuend)
	for _, e := range subtrahends {
		f = Sum(f, Scale(-1, e))
	}
	return f
}

// Ratio returns numerator divided by divisor. It evaluates to NaN where the divisor is not positive.
func Ratio(numerator, divisor Expr) Formula {
	return Formula{numerator: getOperandTerms(numerator), divisor: getOperandTerms(divisor)}
}

// Scale returns e multiplied by factor.
func Scale(factor float64, e Expr) Formula {
	f := e.Formula()
	return Formula{numerator: mapTerms(f.numerator, func(t *term) { t.factor *= factor }), divisor: f.divisor}
}

// OrZero returns e with each metric that the run did not record counted as 0.
func OrZero(e Expr) Formula {
	return Formula{numerator: mapTerms(getOperandTerms(e), func(t *term) { t.isOptional = true })}
}

func getOperandTerms(e Expr) []term {
	f := e.Formula()
	if f.IsRatio() {
		panic("metrics: the operand is a ratio; expected a metric or a sum of metrics")
	}
	return f.numerator
}

// mapTerms returns a copy of terms with update applied to each. The copy of nil is nil.
func mapTerms(terms []term, update func(*term)) []term {
	terms = slices.Clone(terms)
	for i := range terms {
		update(&terms[i])
	}
	return terms
}
