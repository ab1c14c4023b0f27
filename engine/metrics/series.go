package metrics

import (
	"math"
	"slices"
	"sort"
	"time"
)

// Column describes one metric of one scope in a series.
type Column struct {
	// Name is Metric, prefixed with Scope and a slash unless Scope is empty: "replica/keys".
	Name   string `json:"name"`
	Metric string `json:"metric"`
	Scope  Scope  `json:"scope,omitempty"`
	Unit   Unit   `json:"unit"`
	Kind   Kind   `json:"kind"`
	// Estimate marks a metric that depends on assumed costs or a simplified model, not only on Redis's algorithms.
	Estimate bool `json:"estimate,omitzero"`
}

// Rows are stored in blocks, which clones share once they are full.
const rowsPerBlock = 256

// timeColumn is the index of Time in every row.
const timeColumn = 0

// Series is a run's samples: one row for each, with Time in the first column.
type Series struct {
	Columns  []Column
	blocks   [][]float64
	rowCount int
	// liveRow is the last row of a series that WithLiveRow returns. rowCount includes it.
	liveRow []float64
}

// WithLiveRow returns a read-only series that has the rows of s and then row, which is the state at or after the
// time of the last sample. It is valid until s changes.
func (s *Series) WithLiveRow(row []float64) Series {
	return Series{Columns: s.Columns, blocks: s.blocks, rowCount: s.rowCount + 1, liveRow: row}
}

// IsLiveRow reports whether index is that of the row given to WithLiveRow.
func (s *Series) IsLiveRow(index int) bool { return s.liveRow != nil && index == s.rowCount-1 }

// Len returns the number of rows.
func (s *Series) Len() int { return s.rowCount }

// Row returns one sample. The caller must not modify it.
func (s *Series) Row(index int) []float64 {
	if s.IsLiveRow(index) {
		return s.liveRow
	}
	offset := index % rowsPerBlock * len(s.Columns)
	return s.blocks[index/rowsPerBlock][offset : offset+len(s.Columns)]
}

// RowAt returns the index of the last row sampled at or before t, or -1 if there is none.
func (s *Series) RowAt(t time.Duration) int {
	return sort.Search(s.rowCount, func(i int) bool { return s.Row(i)[timeColumn] > toMilliseconds(t) }) - 1
}

// Time returns when a row was sampled.
func (s *Series) Time(row int) time.Duration {
	return time.Duration(s.Row(row)[timeColumn] * float64(time.Millisecond))
}

// Scopes returns the scopes other than RunScope, in column order.
func (s *Series) Scopes() (scopes []Scope) {
	for _, c := range s.Columns {
		if c.Scope != RunScope {
			scopes = append(scopes, c.Scope)
		}
	}
	return slices.Compact(scopes)
}

// At returns the value of e in a row. It is NaN if row is negative or the run did not record a metric of e.
func (s *Series) At(e Expr, row int) float64 {
	evaluator, ok := s.Bind(e)
	if !ok || row < 0 {
		return math.NaN()
	}
	return evaluator.Value(s.Row(row))
}

// Last returns the latest value of e, or NaN if the run did not record a metric of e.
func (s *Series) Last(e Expr) float64 { return s.At(e, s.rowCount-1) }

// Values returns the value of e in every row, or nil if the run did not record a metric of e.
func (s *Series) Values(e Expr) []float64 {
	evaluator, ok := s.Bind(e)
	if !ok {
		return nil
	}
	values := make([]float64, s.rowCount)
	for i := range values {
		values[i] = evaluator.Value(s.Row(i))
	}
	return values
}

// Record adds the sample for the time now; fill must set every column of row. A sample at the
// time of the previous one replaces it and keeps its peaks, unless that is the first row.
func (s *Series) Record(now time.Duration, fill func(row []float64)) {
	last := s.rowCount - 1
	if last <= 0 || s.Row(last)[timeColumn] != toMilliseconds(now) {
		fill(s.appendRow())
		return
	}
	replaced := slices.Clone(s.Row(last))
	fill(s.Row(last))
	s.mergePeaks(s.Row(last), replaced)
}

func (s *Series) appendRow() []float64 {
	if s.rowCount == len(s.blocks)*rowsPerBlock {
		s.blocks = append(s.blocks, make([]float64, rowsPerBlock*len(s.Columns)))
	}
	s.rowCount++
	return s.Row(s.rowCount - 1)
}

// Clone returns a series that can be extended independently of s.
func (s *Series) Clone() Series {
	clone := Series{Columns: s.Columns, blocks: slices.Clone(s.blocks), rowCount: s.rowCount}
	if last := len(clone.blocks) - 1; last >= 0 {
		clone.blocks[last] = slices.Clone(clone.blocks[last])
	}
	return clone
}

// Downsample returns the first row and then one row in every factor, each with the peaks of the rows that it replaces.
func (s *Series) Downsample(factor int) Series {
	result := Series{Columns: s.Columns}
	for kept := 0; kept < s.rowCount; kept += factor {
		row := result.appendRow()
		copy(row, s.Row(kept))
		for i := max(kept-factor+1, 1); i < kept; i++ {
			s.mergePeaks(row, s.Row(i))
		}
	}
	return result
}

func (s *Series) mergePeaks(row, other []float64) {
	for i, c := range s.Columns {
		if c.Kind == Peak {
			row[i] = max(row[i], other[i])
		}
	}
}

// Interval returns the time between two samples, or 0 until there are two.
func (s *Series) Interval() time.Duration {
	if s.rowCount < 2 {
		return 0
	}
	return s.Time(1) - s.Time(0)
}
