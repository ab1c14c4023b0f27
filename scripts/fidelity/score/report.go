package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// forEachCase generates the inputs of each selected case and calls visit with its recordings by server.
func (o *options) forEachCase(visit func(sets map[string]*recordingSet, inputDirectory string)) error {
	temporaryDirectory, err := os.MkdirTemp("", "keyfall-score-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(temporaryDirectory)
	for _, directory := range o.caseDirectories {
		spec, err := loadCase(directory)
		if err != nil {
			return err
		}
		inputDirectory := temporaryDirectory
		if o.inputRoot != "" {
			inputDirectory = filepath.Join(o.inputRoot, spec.name)
		}
		sets, err := prepareCase(spec, inputDirectory)
		if err != nil {
			return err
		}
		visit(sets, inputDirectory)
	}
	return nil
}

// printScores prints one row per case and server, and returns the exit status.
func (o *options) printScores(output io.Writer) (int, error) {
	fmt.Fprintln(output, "error/tolerance, in percent of the recorded peak (hit: points); ! is out of tolerance")
	var header []string
	for _, m := range o.metrics {
		header = append(header, m.name+" ")
	}
	printRow(output, "case", "server", header, "")

	servers := defaultServers
	if o.server != "" {
		servers = []string{o.server}
	}
	var passCount, rowCount int
	err := o.forEachCase(func(sets map[string]*recordingSet, inputDirectory string) {
		for _, server := range servers {
			recorded := sets[server]
			if recorded == nil {
				continue
			}
			var prediction series
			var err error
			if o.recordingTag == "" {
				prediction, err = o.predictSeries(recorded, inputDirectory)
			} else if prediction, err = loadTaggedRun(recorded, o.recordingTag); errors.Is(err, fs.ErrNotExist) {
				continue
			}
			rowCount++
			if err != nil {
				printRow(output, recorded.spec.name, server, nil, "FAIL: "+err.Error())
			} else if printScore(output, o.metrics, prediction, recorded, sets[referenceServer]) {
				passCount++
			}
		}
	})
	if err != nil {
		return exitError, err
	}

	status, verdict := exitPass, "PASS"
	if rowCount == 0 {
		status, verdict = exitError, "FAIL"
	} else if passCount < rowCount {
		status, verdict = exitOutOfTolerance, "FAIL"
	}
	fmt.Fprintf(output, "%s: %d of %d in tolerance\n", verdict, passCount, rowCount)
	return status, nil
}

// printScore prints the error and tolerance of each metric, and reports whether all are in tolerance.
func printScore(output io.Writer, metrics []metric, prediction series, recorded, reference *recordingSet) bool {
	cells, verdict := slices.Repeat([]string{"- "}, len(metrics)), "ok"
	for index, m := range metrics {
		difference, isApplicable := m.measure(recorded, prediction, recorded.mean)
		if !isApplicable {
			continue
		}
		tolerance, marker := computeTolerance(m, recorded, reference), " "
		if isInTolerance := difference <= tolerance; !isInTolerance { // NaN fails too
			marker, verdict = "!", "FAIL"
		}
		cells[index] = fmt.Sprintf("%.2f/%.1f%s", difference, tolerance, marker)
	}
	printRow(output, recorded.spec.name, recorded.server, cells, verdict)
	return verdict == "ok"
}

func printRow(output io.Writer, caseName, server string, cells []string, verdict string) {
	line := fmt.Appendf(nil, "%-24s%-11s", caseName, server)
	for _, cell := range cells {
		line = fmt.Appendf(line, "%13s", cell)
	}
	fmt.Fprintln(output, strings.TrimRight(string(line)+"  "+verdict, " "))
}

// printNoise prints the mean difference between two real runs of each case, as a Markdown table.
func (o *options) printNoise(output io.Writer) error {
	fmt.Fprintf(output, "| case | runs | %s |\n|---|%s\n",
		strings.Join(listMetricNames(o.metrics), " | "), strings.Repeat("--:|", len(o.metrics)+1))
	return o.forEachCase(func(sets map[string]*recordingSet, _ string) {
		recorded := sets[cmp.Or(o.server, referenceServer)]
		if recorded == nil || len(recorded.runs) < 2 {
			return
		}
		cells := slices.Repeat([]string{"-"}, len(o.metrics))
		for index, m := range o.metrics {
			if noise, ok := recorded.measureNoise(m); ok {
				cells[index] = fmt.Sprintf("%.2f", noise)
			}
		}
		fmt.Fprintf(output, "| %s | %d | %s |\n", recorded.spec.name, len(recorded.runs), strings.Join(cells, " | "))
	})
}
