package main

import (
	"bytes"
	"crypto/sha256"
	"encoding/json/v2"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// The golden files pin every sample of every preset and trace fixture, so a refactoring cannot
// change a result unnoticed. They detect change; only the fidelity scorers show correctness.

const traceFixtureDirectory = "../../engine/internal/input/trace/testdata"

func TestPresetsMatchGoldenOutput(t *testing.T) {
	for _, preset := range scenario.Presets() {
		t.Run(preset.Name, func(t *testing.T) {
			t.Parallel()
			checkGoldenOutput(t, "presets/"+preset.Name, "run", preset.Name)
		})
	}
}

func TestTraceFixturesMatchGoldenOutput(t *testing.T) {
	paths, err := filepath.Glob(traceFixtureDirectory + "/[a-z]*.*")
	if err != nil || len(paths) == 0 {
		t.Fatalf("no trace fixtures in %s: %v", traceFixtureDirectory, err)
	}
	flagSets := map[string][]string{
		"":          nil,
		".refill":   {"--refill", "--ttl", "2s", "--sliding", "--server", "redis-7.2"},
		".sampled":  {"--sample", "4"},
		".eviction": {"--config", "testdata/golden/eviction.conf", "--baseline-memory", "100kb", "--server", "valkey-9.1"},
	}
	for _, path := range paths {
		for suffix, flags := range flagSets {
			name := filepath.Base(path) + suffix
			t.Run(name, func(t *testing.T) {
				t.Parallel()
				checkGoldenOutput(t, "traces/"+name, append([]string{"replay", path}, flags...)...)
			})
		}
	}
}

// checkGoldenOutput runs the command line with args and compares its JSON output with a golden file.
func checkGoldenOutput(t *testing.T, name string, args ...string) {
	t.Helper()
	var stdout, stderr bytes.Buffer
	root := newRootCommand()
	root.SetArgs(append(args, "--format", "json"))
	root.SetOut(&stdout)
	root.SetErr(&stderr)
	if err := root.Execute(); err != nil {
		t.Fatalf("keyfall %s: %v", strings.Join(args, " "), err)
	}
	actual, path := formatGoldenOutput(t, stdout.Bytes()), filepath.Join("testdata/golden", name+".txt")
	if *update {
		if err := os.WriteFile(path, []byte(actual), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	expected, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	actualLines, expectedLines := strings.Split(actual, "\n"), strings.Split(string(expected), "\n")
	for i := range min(len(actualLines), len(expectedLines)) {
		if actualLines[i] != expectedLines[i] {
			t.Fatalf("%s:%d:\n  actual: %s\nexpected: %s", path, i+1, actualLines[i], expectedLines[i])
		}
	}
	if len(actualLines) != len(expectedLines) {
		t.Fatalf("%s: %d lines, expected %d", path, len(actualLines), len(expectedLines))
	}
}

// formatGoldenOutput lists each run's summary metrics, and each column's last value with a hash of all its samples.
// Display text is omitted, so rewording a label changes no golden file.
func formatGoldenOutput(t *testing.T, output []byte) string {
	t.Helper()
	var document struct {
		Runs []struct {
			Summary struct {
				Server, Ran, Stop string
				Figures           map[string]float64
				Notices           []struct{ Code string }
			}
			Columns []struct {
				Name, Unit, Kind string
				Estimate         bool
			}
			Rows [][]float64
		}
	}
	if err := json.Unmarshal(output, &document, json.MatchCaseInsensitiveNames(true)); err != nil {
		t.Fatal(err)
	}
	formatNumber := func(value float64) string { return strconv.FormatFloat(value, 'f', -1, 64) }
	var text strings.Builder
	for runIndex, run := range document.Runs {
		summary := run.Summary
		fmt.Fprintf(&text, "run %d: %s, %s, %s, %d samples\n", runIndex, summary.Server, summary.Ran, summary.Stop, len(run.Rows))
		for _, notice := range summary.Notices {
			fmt.Fprintln(&text, "notice", notice.Code)
		}
		for _, id := range slices.Sorted(maps.Keys(summary.Figures)) {
			fmt.Fprintln(&text, "summary", id, formatNumber(summary.Figures[id]))
		}
		for columnIndex, column := range run.Columns {
			hash, last := sha256.New(), ""
			fmt.Fprintln(hash, column.Unit, column.Kind, column.Estimate)
			for _, row := range run.Rows {
				last = formatNumber(row[columnIndex])
				fmt.Fprintln(hash, last)
			}
			fmt.Fprintf(&text, "column %s %s %x\n", column.Name, last, hash.Sum(nil)[:4])
		}
	}
	return text.String()
}
