package report

import (
	"slices"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/sim"
)

func TestRankedStatisticsExist(t *testing.T) {
	for _, ids := range statisticsByDirection {
		for _, id := range ids {
			if !slices.ContainsFunc(listStatistics(), func(s statistic) bool { return s.id == id }) {
				t.Errorf("no statistic has the ID %s", id)
			}
		}
	}
}

func TestCompareMarksBestCells(t *testing.T) {
	summaries := []Summary{
		{Statistics: map[string]float64{"hit_rate": 0.5, "rejected_writes": 0, "evicted_keys": 1, "dead_keys": 4}},
		{Statistics: map[string]float64{"hit_rate": 0.9, "rejected_writes": 7, "evicted_keys": 2, "dead_keys": 4}},
		{Statistics: map[string]float64{"hit_rate": 0.900001, "evicted_keys": 3, "dead_keys": 4}},
		{Statistics: map[string]float64{"hit_rate": 1, "rejected_writes": 0}, Stop: sim.Overloaded},
	}
	expected := map[string][]int{"hit_rate": {1, 2}, "rejected_writes": {0}}
	for _, row := range Compare(summaries).Rows {
		var actual []int
		for i, cell := range row.Cells {
			if cell.IsBest {
				actual = append(actual, i)
			}
		}
		if !slices.Equal(actual, expected[row.ID]) {
			t.Errorf("%s: best runs %v, expected %v", row.ID, actual, expected[row.ID])
		}
	}
}
