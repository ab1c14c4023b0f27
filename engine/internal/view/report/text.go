package report

import (
	"bufio"
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/internal/view/chart"
	"github.com/keyfall-dev/keyfall/engine/metrics"
)

const (
	textWidth      = 100
	sparklineWidth = 60
	// With more runs than this, the changes from the base would make the table too wide for a terminal.
	maxRunsWithChanges = 4
)

func (r Report) writeText(out *bufio.Writer, results []Result) {
	s := r.Scenario
	for _, paragraph := range []string{s.Title, s.About, s.Credit, r.formatCaption(results)} {
		for _, line := range wrapText(paragraph, textWidth) {
			fmt.Fprint(out, line+"\n")
		}
	}
	writeEpisodes(out, results)
	var summaries []Summary
	for _, result := range results {
		summaries = append(summaries, result.Summary)
	}
	sparklineRows := formatSparklineRows(r.overlayPanels(results))
	if scope := results[0].Scope; scope != nil && scope.ID != "" {
		sparklineRows = slices.Insert(sparklineRows, 0, []string{r.formatSelection(results[0])})
	}
	for _, rows := range [][][]string{sparklineRows, formatStatisticRows(Compare(summaries)), formatPartRows(summaries)} {
		if len(rows) > 0 {
			fmt.Fprint(out, "\n"+AlignColumns(rows))
		}
	}
	fmt.Fprint(out, "\n~ is an estimate. A dead key is expired but not yet reclaimed.\n")
}

func writeEpisodes(out *bufio.Writer, results []Result) {
	for _, result := range results {
		heading := "\nWhat happened"
		if len(results) > 1 {
			heading += ": " + EscapeText(result.Summary.Name)
		}
		if len(result.Episodes) > 0 {
			fmt.Fprintln(out, heading)
		}
		for _, episode := range result.Episodes {
			fmt.Fprintln(out, "  "+strings.Join(wrapText(episode.String(), textWidth-4), "\n    "))
		}
	}
}

func formatStatisticRows(table Table) (rows [][]string) {
	withChanges := len(table.Runs) <= maxRunsWithChanges
	addRow := func(label string, cells []Cell) {
		row := []string{label}
		for i, cell := range cells {
			if row = append(row, cell.Text); withChanges && i > 0 {
				row = append(row, cell.Change)
			}
		}
		rows = append(rows, row)
	}
	if len(table.Runs) > 1 {
		var names []Cell
		for _, name := range table.Runs {
			names = append(names, Cell{Text: name})
		}
		addRow("", names)
	}
	for i, row := range table.Rows {
		if i == 0 || row.Group.Code != table.Rows[i-1].Group.Code {
			addRow(row.Group.Text, nil)
		}
		for i := range row.Cells {
			if cell := &row.Cells[i]; row.Estimate && cell.Text != units.Missing {
				cell.Text = "~" + cell.Text
			}
		}
		addRow("  "+row.Label.Text, row.Cells)
	}
	return rows
}

// formatPartRows returns a row for each workload, shard and replica of each run.
func formatPartRows(summaries []Summary) [][]string {
	var columns []statistic
	rows := [][]string{{"At the end"}}
	for _, m := range listStatistics() {
		if slices.ContainsFunc(summaries, func(s Summary) bool {
			return slices.ContainsFunc(s.Parts, func(p Part) bool { return p.Statistics[m.id] != 0 })
		}) {
			heading := m.id
			if m.id == metrics.HitRate.ID() {
				heading += " since the start"
			}
			columns, rows[0] = append(columns, m), append(rows[0], heading)
		}
	}
	for _, s := range summaries {
		if len(summaries) > 1 && len(s.Parts) > 0 {
			rows = append(rows, []string{s.Name})
		}
		for _, part := range s.Parts {
			row := []string{"  " + strings.Replace(part.Scope, ":", " ", 1)}
			for _, m := range columns {
				row = append(row, m.formatValue(part.Statistics))
			}
			rows = append(rows, row)
		}
	}
	if len(columns) == 0 {
		return nil
	}
	return rows
}

// formatSparklineRows draws each panel's lines on a common scale from zero to their maximum.
func formatSparklineRows(panels []Panel) (rows [][]string) {
	for _, p := range panels {
		_, highest := p.getYRange()
		if len(p.Lines) > 1 {
			rows = append(rows, []string{p.Title})
		}
		for _, l := range p.Lines {
			label := p.Title
			if len(p.Lines) > 1 {
				label = "  " + l.Label
			}
			bars, peak := formatSparkline(l, p, highest)
			if rows = append(rows, []string{label, bars, "up to " + p.Unit.Format(peak)}); p.Estimate {
				rows[len(rows)-1][2] = "up to ~" + p.Unit.Format(peak)
			}
		}
	}
	return rows
}

// formatSparkline draws the maximum of each cell, so that spikes are visible.
func formatSparkline(l Line, p Panel, highest float64) (bars string, peak float64) {
	levels, cells := []rune("▁▂▃▄▅▆▇█"), slices.Repeat([]rune{' '}, sparklineWidth)
	toCell := func(x float64) int {
		return min(max(int((x-p.From)/cmp.Or(p.To-p.From, 1)*sparklineWidth), 0), sparklineWidth-1)
	}
	for _, segment := range l.Segments {
		for i, point := range segment {
			level := levels[int(math.Round((point.Y+point.Above)/cmp.Or(highest, 1)*float64(len(levels)-1)))]
			last := toCell(point.X)
			for cell := min(toCell(segment[max(i-1, 0)].X)+1, last); cell <= last; cell++ {
				cells[cell] = max(cells[cell], level)
			}
			peak = max(peak, point.Y+point.Above)
		}
	}
	return string(cells), peak
}

// selectTextCharts returns the default sparklines of the text format.
func selectTextCharts() chart.Selection {
	return chart.Selection{Overlay: true, Charts: []string{"memory", "expired", "evicted", "hits", "replica", "rss", "files", "freshness", "backend"}}
}
