package report

import (
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/view/chart"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// getSelectedIndex returns the index of the only run that the report covers. ok is false if it covers all runs.
func (r Report) getSelectedIndex() (index int, ok bool) {
	variant := r.getView().Variant
	if variant == nil || len(r.Scenario.Variants) == 0 || !r.followsSelection() {
		return 0, false
	}
	return min(*variant, len(r.Scenario.Variants)), true
}

func (r Report) followsSelection() bool { return r.Format == SVG || r.Format == CSV && r.FiltersCSV }

// getLeadScenario returns the scenario of the selected run, or else of the base run.
func (r Report) getLeadScenario() scenario.Scenario {
	index, _ := r.getSelectedIndex()
	return r.Scenario.Runs()[index]
}

// ListRunIndexes returns the indexes in Scenario.Runs of the runs whose results Write requires, in order.
func (r Report) ListRunIndexes() []int {
	if index, ok := r.getSelectedIndex(); ok {
		return []int{index}
	}
	indexes := make([]int, 1+len(r.Scenario.Variants))
	for i := range indexes {
		indexes[i] = i
	}
	return indexes
}

// resolveScope returns the view's scope, or the whole run if series lacks that scope. The replica is the only scope
// that a variant can add. It applies only if the lead run has it, so that an overlay never mixes scopes.
func (r Report) resolveScope(series *metrics.Series) metrics.Scope {
	scope := metrics.Scope(r.getView().Scope)
	if !slices.Contains(series.Scopes(), scope) || scope == metrics.ReplicaScope && r.getLeadScenario().Replica == nil {
		return metrics.RunScope
	}
	return scope
}

// findScope returns the resolved scope with its label, or nil if series has no scope other than the whole run.
func (r Report) findScope(series *metrics.Series) *chart.Scope {
	id := string(r.resolveScope(series))
	for _, scope := range chart.ListScopes(series) {
		if scope.ID == id {
			return &scope
		}
	}
	return nil
}

// extractSamples returns the columns and rows of the CSV and JSON formats.
func (r Report) extractSamples(series *metrics.Series) (columns []metrics.Column, rows [][]float64) {
	rows = make([][]float64, series.Len())
	for i := range rows {
		rows[i] = series.Row(i)
	}
	scope := r.resolveScope(series)
	if !r.followsSelection() || scope == metrics.RunScope {
		return series.Columns, rows
	}
	var indexes []int
	for i, column := range series.Columns {
		if column.Scope == scope || column.Name == metrics.Time.ID() {
			columns, indexes = append(columns, column), append(indexes, i)
		}
	}
	for i, row := range rows {
		rows[i] = make([]float64, len(indexes))
		for j, index := range indexes {
			rows[i][j] = row[index]
		}
	}
	return columns, rows
}
