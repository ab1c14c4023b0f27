package lesson

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// Measurement defines one number that is computed from a lesson's runs: an entry of the field "figures".
type Measurement struct {
	// Run is 0 for the base run, or the 1-based index of a variant. ExactLRU runs it with exact LRU.
	Run      int  `json:"run"`
	ExactLRU bool `json:"exactLru"`
	// Of is a name for metrics.Lookup, or a key of runStatistics.
	Of string `json:"of"`
	// Per divides the value by the sum of these metrics.
	Per []string `json:"per"`
	// Take is the aggregation: last, rise, mean, peak, rate or peak-rate. The default depends on the metric's kind.
	Take string            `json:"take"`
	From scenario.Duration `json:"from"`
	To   scenario.Duration `json:"to"`

	// Divide or Subtract names two other measurements to combine, as an alternative to Of.
	Divide   []string `json:"divide"`
	Subtract []string `json:"subtract"`
}

// Value is the result of a measurement, or the value of a control. Number is bytes, seconds, a ratio or a count.
type Value struct {
	Number float64 `json:"number"`
	Text   string  `json:"text"`

	unit metrics.Unit
	// isControl allows a condition to compare Text with a word.
	isControl bool
}

const unitSeconds metrics.Unit = "s"

func newValue(number float64, unit metrics.Unit) Value {
	const digits = 3
	switch unit {
	case metrics.UnitBytes:
		return Value{Number: number, Text: units.FormatBytes(number), unit: unit}
	case metrics.UnitFraction:
		return Value{Number: number, Text: units.FormatPercent(number), unit: unit}
	case unitSeconds:
		return Value{Number: number, Text: units.FormatSeconds(units.RoundSignificant(number, digits)), unit: unit}
	case metrics.UnitMilliseconds:
		return newValue(number/1e3, unitSeconds)
	case metrics.UnitMicroseconds:
		return newValue(number/1e6, unitSeconds)
	case metrics.UnitPercent:
		return newValue(number/100, metrics.UnitFraction)
	case metrics.UnitRatio:
		return Value{Number: number, Text: units.FormatNumber(units.RoundSignificant(number, digits-1)), unit: unit}
	default:
		return Value{Number: number, Text: units.FormatNumber(number), unit: unit}
	}
}

// Experiment is a scenario and the numbers to measure in its runs.
type Experiment struct {
	Scenario     scenario.Scenario      `json:"scenario,omitzero"`
	Measurements map[string]Measurement `json:"figures,omitempty"`
}

type runKey struct {
	index    int
	exactLRU bool
}

// measure simulates s, which is e.Scenario or an edit of it, one run at a time.
// It omits each value that s cannot provide, and returns the reasons as the error.
func (e Experiment) measure(s scenario.Scenario) (map[string]Value, error) {
	values, namesByRun := map[string]Value{}, map[runKey][]string{}
	var errs []error
	record := func(name string, value Value, err error) {
		if err == nil && (math.IsNaN(value.Number) || math.IsInf(value.Number, 0)) {
			err = errors.New("the value is undefined in this run")
		}
		if err != nil {
			errs = append(errs, fmt.Errorf("figures.%s: %w", name, err))
		} else {
			values[name] = value
		}
	}
	for name, m := range e.Measurements {
		if m.Of != "" {
			key := runKey{m.Run, m.ExactLRU}
			namesByRun[key] = append(namesByRun[key], name)
		}
	}
	for key, names := range namesByRun {
		run, err := e.simulate(s, key)
		for _, name := range names {
			if err != nil {
				record(name, Value{}, err)
				continue
			}
			value, err := e.Measurements[name].evaluate(run, s.WithDefaults().Duration)
			record(name, value, err)
		}
	}
	for name, m := range e.Measurements {
		if m.Of == "" {
			value, err := e.combineValues(m, values)
			record(name, value, err)
		}
	}
	return values, errors.Join(errs...)
}

func (e Experiment) combineValues(m Measurement, values map[string]Value) (Value, error) {
	operands := slices.Concat(m.Divide, m.Subtract)
	if len(operands) != 2 || e.Measurements[operands[0]].Of == "" || e.Measurements[operands[1]].Of == "" {
		return Value{}, errors.New(`expected "of", or "divide" or "subtract" with two entries that have "of"`)
	}
	x, hasX := values[operands[0]]
	y, hasY := values[operands[1]]
	switch {
	case !hasX || !hasY:
		return Value{Number: math.NaN()}, nil
	case m.Divide == nil:
		return newValue(x.Number-y.Number, x.unit), nil
	default:
		return newValue(x.Number/y.Number, metrics.UnitRatio), nil
	}
}

// findRun returns the run of s that corresponds to run index of e.Scenario.
// Variants correspond by name, because the user can remove, reorder or replace them.
func (e Experiment) findRun(s scenario.Scenario, index int) (scenario.Scenario, error) {
	originalRuns, runs := e.Scenario.Runs(), s.Runs()
	if index < 0 || index >= len(originalRuns) {
		return s, fmt.Errorf("invalid run %d: expected 0 for the base scenario, or the number of one of its variants", index)
	}
	if index == 0 {
		return runs[0], nil
	}
	name := originalRuns[index].Name
	for _, run := range runs[1:] {
		if run.Name == name {
			return run, nil
		}
	}
	return originalRuns[index], fmt.Errorf("the scenario has no variant %q", name)
}

func (e Experiment) simulate(s scenario.Scenario, key runKey) (*sim.Run, error) {
	s, err := e.findRun(s, key.index)
	if err != nil {
		return nil, err
	}
	s.ExactLRU = key.exactLRU
	run, err := sim.New(s)
	if err == nil {
		run.AdvanceTo(time.Duration(s.Duration))
	}
	return run, err
}

// runStatistics are the values of Of that are not in the series. They describe the whole run, or its last slow cycle.
var runStatistics = map[string]func(*sim.Run) Value{
	"expiry_lag_median": func(run *sim.Run) Value {
		lag, _ := run.Histograms("")
		return newHistogramValue(lag.Quantile(0.5), lag.Count() > 0)
	},
	"expiry_lag_max": func(run *sim.Run) Value {
		lag, _ := run.Histograms("")
		return newHistogramValue(lag.Max, lag.Count() > 0)
	},
	"eviction_age_median": func(run *sim.Run) Value {
		_, age := run.Histograms("")
		return newHistogramValue(age.Quantile(0.5), age.Count() > 0)
	},
	"cycle_batch": func(run *sim.Run) Value {
		return newValue(float64(run.Node().LastSlowCycle().KeysPerLoop), metrics.UnitKeys)
	},
	"cycle_tolerance": func(run *sim.Run) Value {
		return newValue(float64(run.Node().LastSlowCycle().AcceptableStalePercent), metrics.UnitPercent)
	},
	"cycle_budget": func(run *sim.Run) Value {
		return newValue(run.Node().LastSlowCycle().Budget.Seconds(), unitSeconds)
	},
}

func newHistogramValue(statistic time.Duration, hasObservations bool) Value {
	if !hasObservations {
		return Value{Number: math.NaN()}
	}
	return newValue(statistic.Seconds(), unitSeconds)
}

// aggregations maps each value of the field "take" to its aggregation.
var aggregations = map[string]func(metrics.Window, metrics.Expr) float64{
	"":          metrics.Window.Aggregate,
	"last":      metrics.Window.Last,
	"rise":      metrics.Window.Delta,
	"mean":      metrics.Window.Mean,
	"peak":      metrics.Window.Peak,
	"rate":      metrics.Window.Rate,
	"peak-rate": metrics.Window.PeakRate,
}

// evaluate computes a measurement that has Of, from a finished run whose scenario has the given duration.
func (m Measurement) evaluate(run *sim.Run, duration scenario.Duration) (Value, error) {
	from, to := time.Duration(m.From), time.Duration(cmp.Or(m.To, duration))
	if from >= to || to > run.Now() {
		return Value{}, fmt.Errorf("the window from %v to %v is not within the run, which ended at %v", from, to, run.Now())
	}
	if read, ok := runStatistics[m.Of]; ok {
		return read(run), nil
	}
	aggregate, ok := aggregations[m.Take]
	if !ok {
		return Value{}, fmt.Errorf("take: %w", message.NewUnknownName(m.Take, slices.Sorted(maps.Keys(aggregations))[1:]))
	}
	series := run.Series()
	window := series.Window(series.RowAt(from), series.RowAt(to))
	var numerator, divisor float64
	var unit metrics.Unit
	for i, name := range append([]string{m.Of}, m.Per...) {
		formula, err := metrics.Lookup(name, slices.Sorted(maps.Keys(runStatistics))...)
		if err == nil {
			err = series.Check(formula)
		}
		if err != nil {
			return Value{}, err
		}
		number := aggregate(window, formula)
		if i == 0 {
			numerator, unit = number, formula.Unit()
		} else {
			divisor += number
		}
	}
	if len(m.Per) == 0 {
		return newValue(numerator, unit), nil
	}
	return newValue(numerator/divisor, metrics.UnitFraction), nil
}
