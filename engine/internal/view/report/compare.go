package report

import (
	"math"
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
)

// Table compares runs, with one statistic in each row.
type Table struct {
	Runs []string `json:"runs"`
	Rows []Row    `json:"rows"`
}

// Row is one statistic for every run.
type Row struct {
	ID       string           `json:"id"`
	Group    *message.Message `json:"group"`
	Label    *message.Message `json:"label"`
	Estimate bool             `json:"estimate,omitzero"`
	// Differs is set if any run's value differs visibly from the first run's.
	Differs bool      `json:"differs,omitzero"`
	Better  Direction `json:"better,omitzero"`
	Cells   []Cell    `json:"cells"`
}

// Cell is one run's formatted value.
type Cell struct {
	Text string `json:"text"`
	// Value is nil if the run cannot provide the statistic.
	Value *float64 `json:"value,omitzero"`
	// IsBest is set for the best value in the row, and for each that is equal to it as displayed.
	IsBest bool `json:"isBest,omitzero"`
	// Change is relative to the first run: "+12%", "×40", or for a ratio "-3.1 pp" (percentage points).
	Change string `json:"change,omitempty"`
}

// Compare compares each summary with the first, which is the base.
func Compare(summaries []Summary) Table {
	table := Table{Runs: []string{}, Rows: []Row{}}
	for _, s := range summaries {
		table.Runs = append(table.Runs, s.Name)
	}
	for _, m := range listStatistics() {
		row, isShown := Row{ID: m.id, Group: m.group, Label: m.label, Estimate: m.isEstimate, Better: getDirection(m.id)}, false
		for _, s := range summaries {
			base, isBaseKnown := summaries[0].Statistics[m.id]
			value, isKnown := s.Statistics[m.id]
			cell := Cell{Text: m.formatValue(s.Statistics)}
			if isKnown {
				cell.Value = &value
			}
			if isKnown && isBaseKnown {
				cell.Change = formatChange(base, value, m.unit)
			}
			row.Differs = row.Differs || cell.Change != "" || isKnown != isBaseKnown || (base == 0) != (value == 0)
			isShown = isShown || isKnown && (value != 0 || !m.isOptional)
			row.Cells = append(row.Cells, cell)
		}
		if isShown {
			row.markBestCells(summaries)
			table.Rows = append(table.Rows, row)
		}
	}
	return table
}

func (m statistic) formatValue(values map[string]float64) string {
	if value, isKnown := values[m.id]; isKnown {
		return m.unit.Format(value)
	}
	return units.Missing
}

// formatChange returns the change from base to value. It is empty if the change rounds to zero, or is relative to a base of zero.
func formatChange(base, value float64, unit units.Unit) string {
	formatSigned := func(n float64, decimals int, suffix string) string {
		text := strconv.FormatFloat(n, 'f', decimals, 64)
		switch rounded, _ := strconv.ParseFloat(text, 64); {
		case rounded == 0:
			return ""
		case rounded > 0:
			return "+" + text + suffix
		}
		return text + suffix
	}
	switch {
	case unit == units.Fraction:
		return formatSigned(100*(value-base), 1, " pp")
	case base == 0:
		return ""
	case value >= 2*base:
		return "×" + units.FormatNumber(units.RoundSignificant(value/base, 2))
	case value > 0:
		return formatSigned(math.Max(100*(value/base-1), -99), 0, "%") // -100% is reserved for a value of zero
	}
	return "-100%"
}
