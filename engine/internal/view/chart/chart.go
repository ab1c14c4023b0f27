// Package chart defines the charts of a run and their lines, and downsamples a
// series to a few hundred points while keeping its peaks. The page and the SVG
// report both use it.
package chart

import (
	"cmp"
	"math"
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
)

// Style is how a line is drawn. Areas stack, in the order given.
type Style string

// The styles.
const (
	Area   Style = "area"
	Solid  Style = "line"
	Dashed Style = "dashed"
)

// Chart is one panel of lines over time.
type Chart struct {
	ID       string           `json:"id"`
	Title    *message.Message `json:"title"`
	Unit     units.Unit       `json:"unit"`
	Estimate bool             `json:"estimate,omitzero"`
	// Log selects a logarithmic scale.
	Log   bool   `json:"log,omitzero"`
	Lines []Line `json:"lines"`

	// headline is the single line that represents the run in an overlay. Its label, if set, replaces
	// the title. The default is the first line.
	headline     Line
	perShard     *metrics.Metric
	isCumulative bool
	// isReadRatio marks a chart of one ratio of counters, whose value depends on the window that it covers.
	isReadRatio bool
}

// Line is one expression over time.
type Line struct {
	Label *message.Message `json:"label"`
	// Color is a palette token. If it is empty, the line's index selects the color.
	Color string `json:"colour,omitempty"`
	Style Style  `json:"style"`
	// Optional hides the line while all of its values are zero.
	Optional bool `json:"optional,omitzero"`

	expr metrics.Expr
	// scope fixes the line's scope. Such a line appears only when the whole run is selected.
	scope        metrics.Scope
	hasGapAtZero bool
	// isMaximum marks a metric that is each interval's worst case, so that points take its maximum instead of its mean.
	isMaximum bool

	// The remaining fields are set by bind.

	evaluator metrics.Evaluator
	// isDelta evaluates the change since the previous sample instead of the value.
	isDelta bool
}

// Selection is the user's choice of charts and display options.
type Selection struct {
	// Charts are chart IDs. An empty list selects every chart that the run has.
	Charts []string `json:"charts,omitempty"`
	// Scope is a metrics.Scope. A scope that the run lacks selects the whole run.
	Scope string `json:"scope,omitzero"`
	// Totals draws counters since the start rather than as rates.
	Totals bool `json:"totals,omitzero"`
	// Overlay reduces each chart to one line, to be drawn with those of other runs.
	Overlay bool `json:"overlay,omitzero"`
}

// ValidateIDs returns an error for the first ID that is not a chart's.
func ValidateIDs(ids []string) error {
	var knownIDs []string
	for _, c := range newCatalog() {
		knownIDs = append(knownIDs, c.ID)
	}
	for _, id := range ids {
		if !slices.Contains(knownIDs, id) {
			return message.NewUnknownName(id, knownIDs)
		}
	}
	return nil
}

// Select returns the selected charts whose metrics the series has.
func Select(series *metrics.Series, selection Selection) []Chart {
	if !slices.ContainsFunc(series.Columns, func(c metrics.Column) bool { return string(c.Scope) == selection.Scope }) {
		selection.Scope = ""
	}
	charts := []Chart{}
	for _, c := range newCatalog() {
		if (len(selection.Charts) == 0 || slices.Contains(selection.Charts, c.ID)) && c.bind(series, selection) {
			charts = append(charts, c)
		}
	}
	slices.SortStableFunc(charts, func(a, b Chart) int {
		return slices.Index(selection.Charts, a.ID) - slices.Index(selection.Charts, b.ID)
	})
	return charts
}

// bind resolves the columns of the chart's lines, and reports whether any line remains.
func (c *Chart) bind(series *metrics.Series, selection Selection) bool {
	if c.perShard != nil {
		if selection.Overlay {
			return false
		}
		c.Lines = newShardLines(series, c.perShard)
	}
	if selection.Overlay {
		if c.headline.expr == nil {
			c.headline, c.headline.Label = c.Lines[0], nil
		}
		c.Title = cmp.Or(c.headline.Label, c.Title)
		c.headline.Label, c.headline.Style = c.Title, Solid
		c.Lines = []Line{c.headline}
	}
	showsTotals := selection.Totals || c.isCumulative
	if showsTotals && c.Unit == units.Rate {
		c.Unit = units.Count
	}
	var lines []Line
	for i, l := range c.Lines {
		if l.bind(series, metrics.Scope(selection.Scope), showsTotals) {
			l.hasGapAtZero = l.hasGapAtZero || c.Log
			lines, c.Estimate = append(lines, l), c.Estimate || l.expr.Formula().IsEstimate()
		} else if i == 0 && l.Style != Area {
			return false // the chart requires its first line
		}
	}
	c.Lines = lines
	if c.isReadRatio && len(lines) > 0 {
		c.labelWindow(series.Interval(), showsTotals)
	}
	return len(lines) > 0
}

// labelWindow adds the window that each value covers to the title and the legend.
func (c *Chart) labelWindow(interval time.Duration, showsTotals bool) {
	switch line, length := &c.Lines[0], units.FormatSeconds(interval.Seconds()); {
	case showsTotals:
		c.Title, line.Label = labelCumulative(c.Title), labelCumulative(line.Label)
	case interval > 0:
		c.Title = message.New("chart.perInterval", "{0}, {1} window", c.Title, length)
		line.Label = message.New("chart.inEachInterval", "{0} in each {1}", line.Label, length)
	}
}

func labelCumulative(label *message.Message) *message.Message {
	return message.New("chart.cumulative", "{0} since the start", label)
}

// bind resolves the line's columns, and reports whether the run recorded them in selectedScope.
// Unless showsTotals is set, a counter is drawn as a rate, and a ratio of counters covers one interval.
func (l *Line) bind(series *metrics.Series, selectedScope metrics.Scope, showsTotals bool) (ok bool) {
	if l.scope != metrics.RunScope && selectedScope != metrics.RunScope {
		return false
	}
	formula := l.expr.Formula().In(cmp.Or(l.scope, selectedScope))
	l.isDelta = !showsTotals && formula.Kind() == metrics.Counter
	if l.isDelta && !formula.IsRatio() {
		formula = metrics.Ratio(formula, metrics.Scale(0.001, metrics.Time))
	}
	l.evaluator, ok = series.Bind(formula)
	return ok
}

// evaluate returns the line's value for the interval between two rows, or NaN where it has none, such as a hit rate without reads.
func (l *Line) evaluate(start, end []float64) float64 {
	if !l.isDelta {
		start = nil
	}
	value := max(l.evaluator.Delta(start, end), 0) // a restart resets counters
	if value == 0 && l.hasGapAtZero {
		return math.NaN()
	}
	return value
}

func newShardLines(series *metrics.Series, metric *metrics.Metric) (lines []Line) {
	for _, scope := range series.Scopes() {
		if number, ok := scope.Shard(); ok {
			lines = append(lines, newLine(newLiteralLabel("#"+number), "", metric).inScope(scope))
		}
	}
	return lines
}

// Scope is a part of a run that has its own charts.
type Scope struct {
	ID    string           `json:"id"`
	Label *message.Message `json:"label"`
}

// ListScopes returns the whole run and then its scopes, or nothing if its only scope is equivalent to the whole run.
func ListScopes(series *metrics.Series) []Scope {
	scopes := []Scope{{"", message.New("chart.scopeAll", "Whole run")}}
	for _, scope := range series.Scopes() {
		label := message.New("chart.scopeReplica", "Replica")
		if number, ok := scope.Shard(); ok {
			label = message.New("chart.scopeShard", "Shard {0}", number)
		} else if name, ok := scope.Workload(); ok {
			label = message.New("chart.scopeWorkload", "Workload {0}", name)
		}
		scopes = append(scopes, Scope{string(scope), label})
	}
	if len(scopes) == 1 || len(scopes) == 2 && scopes[1].ID != string(metrics.ReplicaScope) {
		return []Scope{}
	}
	return scopes
}
