package main

import (
	"bytes"
	"encoding/csv"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
)

// column indexes a sample.
type column int

const (
	columnTime column = iota
	columnUsedMemory
	columnKeys
	columnExpires
	columnExpiredKeys
	columnEvictedKeys
	columnHits
	columnMisses
	columnRejectedWrites
	columnCount
)

var columnNames = [columnCount]string{
	"time_ms", "used_memory", "keys", "expires", "expired_keys", "evicted_keys", "keyspace_hits", "keyspace_misses", "rejected_writes",
}

type sample [columnCount]float64

// series is the samples of one run, in time order.
type series []sample

// parseSeries reads a recording, or the output of keyfall replay --format csv.
// Every name in columnNames is required; other columns and comment lines are ignored.
func parseSeries(data []byte) (series, error) {
	reader := csv.NewReader(bytes.NewReader(data))
	reader.Comment = '#'
	records, err := reader.ReadAll()
	if err != nil {
		return nil, err
	}
	if len(records) < 2 {
		return nil, errors.New("the CSV has no samples")
	}
	header, rows := records[0], records[1:]
	samples := make(series, len(rows))
	for column, name := range columnNames {
		position := slices.Index(header, name)
		if position < 0 {
			return nil, fmt.Errorf("the CSV has no column %q", name)
		}
		for index, row := range rows {
			value, err := strconv.ParseFloat(row[position], 64)
			if err != nil || math.IsNaN(value) || math.IsInf(value, 0) {
				return nil, fmt.Errorf("row %d: %s is %q; expected a finite number", index+1, name, row[position])
			}
			samples[index][column] = value
		}
	}
	return samples, nil
}

// findMetadata returns the value of a recording's "# name=value" line, or "" if there is none.
func findMetadata(data []byte, name string) string {
	for line := range strings.Lines(string(data)) {
		if value, ok := strings.CutPrefix(line, "# "+name+"="); ok {
			return strings.TrimSpace(value)
		}
	}
	return ""
}

// averageSeries returns the mean of runs, which must have the same sample times.
func averageSeries(runs []series) series {
	mean := make(series, len(runs[0]))
	for index := range mean {
		for column := range columnCount {
			for _, run := range runs {
				mean[index][column] += run[index][column]
			}
			mean[index][column] /= float64(len(runs))
		}
	}
	return mean
}

// alignTo returns the samples of s at the times of reference. If s has no sample at time 0, reference supplies it.
func (s series) alignTo(reference series) (series, error) {
	samplesByTime := map[float64]sample{0: reference[0]}
	for _, row := range s {
		samplesByTime[row[columnTime]] = row
	}
	aligned := make(series, len(reference))
	for index, row := range reference {
		var ok bool
		if aligned[index], ok = samplesByTime[row[columnTime]]; !ok {
			return nil, fmt.Errorf("no row for time_ms=%.0f", row[columnTime])
		}
	}
	return aligned, nil
}

func (s series) findMax(c column) float64 {
	peak := math.Inf(-1)
	for _, row := range s {
		peak = max(peak, row[c])
	}
	return peak
}

// countLookups returns the hits and misses of the whole run.
func (s series) countLookups() float64 { return s[len(s)-1][columnHits] + s[len(s)-1][columnMisses] }

// computeHitPercent returns the hit rate of the whole run.
func (s series) computeHitPercent() float64 {
	return 100 * s[len(s)-1][columnHits] / max(1, s.countLookups())
}
