package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

const caseRoot = "../cases"

// runScorer returns the exit status, and stdout followed by stderr.
func runScorer(args ...string) (int, string) {
	var output strings.Builder
	status := runCommand(append([]string{"-cases", caseRoot}, args...), &output, &output)
	return status, output.String()
}

func readFile(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func writeFile(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o755); err != nil {
		t.Fatal(err)
	}
}

// createFakeKeyfall returns the path of a program that runs a shell script.
func createFakeKeyfall(t *testing.T, script string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "keyfall")
	writeFile(t, path, "#!/bin/sh\n"+script+"\n")
	return path
}

func formatPrintScript(text string) string { return "cat <<END\n" + text + "END" }

func formatSeries(run series) string {
	text := strings.Join(columnNames[:], ",") + "\n"
	for _, row := range run {
		text += strings.ReplaceAll(strings.Trim(fmt.Sprint(row), "[]"), " ", ",") + "\n"
	}
	return text
}

func loadRecordingSet(t *testing.T, caseName string) *recordingSet {
	t.Helper()
	spec, err := loadCase(filepath.Join(caseRoot, caseName))
	if err != nil {
		t.Fatal(err)
	}
	sets, err := prepareCase(spec, t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return sets[referenceServer]
}

// listFailedMetrics returns the names of the metrics that are marked in the first result row of output.
func listFailedMetrics(output string) (names []string) {
	cells := strings.Fields(strings.Split(output, "\n")[2])[2:]
	for index, m := range allMetrics {
		if strings.HasSuffix(cells[index], "!") {
			names = append(names, m.name)
		}
	}
	return names
}

func TestMersenneTwisterMatchesPython(t *testing.T) {
	// Values 1 and 1000 of random.Random(seed).random().
	for seed, expected := range map[uint32][2]float64{
		0:    {0.8444218515250481, 0.4804125346981437},
		2001: {0.5864317642276706, 0.02623274326466596},
	} {
		random := newMersenneTwister(seed)
		actual := [2]float64{random.nextFloat()}
		for range 999 {
			actual[1] = random.nextFloat()
		}
		if actual != expected {
			t.Errorf("seed %d: got %v, expected %v", seed, actual, expected)
		}
	}
}

func TestHeldOutRealRunPasses(t *testing.T) {
	// several-dbs has sequential and Zipf streams in four databases, and every metric applies to it.
	status, output := runScorer("-recording", "check", "several-dbs")
	if status != exitPass || !strings.HasSuffix(output, "PASS: 1 of 1 in tolerance\n") || strings.Contains(output, " - ") {
		t.Errorf("status %d:\n%s", status, output)
	}
}

func TestWrongCurveFails(t *testing.T) {
	for _, test := range []struct {
		name, caseName string
		modify         func(row *sample, index int, recorded *recordingSet)
		expected       []string
	}{
		{"unchanged", "hz-100", func(*sample, int, *recordingSet) {}, nil},
		{"memory 5% too high", "hz-100", func(row *sample, _ int, _ *recordingSet) { row[columnUsedMemory] *= 1.05 }, []string{"memory"}},
		{"evictions without maxmemory", "hz-100", func(row *sample, _ int, _ *recordingSet) { row[columnEvictedKeys] = 10 }, []string{"evicted"}},
		{"no dead keys", "hz-100", func(row *sample, index int, recorded *recordingSet) {
			row[columnKeys] = recorded.liveKeys[index]
		}, []string{"keys", "stale"}},
		{"5% too many hits", "noeviction-oom", func(row *sample, _ int, _ *recordingSet) { row[columnHits] *= 1.05 }, []string{"hit"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			recorded := loadRecordingSet(t, test.caseName)
			prediction := slices.Clone(recorded.mean)
			for index := range prediction {
				test.modify(&prediction[index], index, recorded)
			}
			keyfall := createFakeKeyfall(t, formatPrintScript(formatSeries(prediction)))
			status, output := runScorer("-keyfall", keyfall, "-seeds", "2", test.caseName)
			expectedStatus := exitOutOfTolerance
			if test.expected == nil {
				expectedStatus = exitPass
			}
			if status != expectedStatus || !slices.Equal(listFailedMetrics(output), test.expected) {
				t.Errorf("status %d, expected %d with failures in %v:\n%s", status, expectedStatus, test.expected, output)
			}
		})
	}
}

func TestInvalidPredictionFails(t *testing.T) {
	valid := readFile(t, caseRoot+"/hz-1/redis-7.0.run1.csv")
	printModified := func(old, replacement string) string {
		return formatPrintScript(strings.Replace(valid, old, replacement, 1))
	}
	for expected, script := range map[string]string{
		`no column "evicted_keys"`: printModified("evicted_keys", "evictions"),
		"no row for time_ms=500":   printModified("\n500,", "\n501,"),
		`used_memory is "NaN"`:     printModified("\n500,1363608,", "\n500,NaN,"),
		"exit status 3: bad flag":  "echo bad flag >&2; exit 3",
	} {
		status, output := runScorer("-keyfall", createFakeKeyfall(t, script), "-seeds", "1", "hz-1")
		if status != exitOutOfTolerance || !strings.Contains(output, expected) {
			t.Errorf("status %d, expected a failure with %q:\n%s", status, expected, output)
		}
	}
}

func TestInvalidArgumentsAreErrors(t *testing.T) {
	for expected, args := range map[string][]string{
		`unknown case "hz-2"`:        {"hz-1", "hz-2"},
		`unknown metric "memmory"`:   {"-metrics", "keys,memmory"},
		`unknown server "redis-7.1"`: {"-server", "redis-7.1"},
		"-seeds is 0":                {"-seeds", "0"},
		"no case.json under":         {t.TempDir()},
		"FAIL: 0 of 0":               {"-server", "redis-8.8", "hz-1"},
	} {
		if status, output := runScorer(args...); status != exitError || !strings.Contains(output, expected) {
			t.Errorf("%q: status %d, expected an error with %q:\n%s", args, status, expected, output)
		}
	}
}

func TestModifiedCaseIsAnError(t *testing.T) {
	for expected, replacement := range map[string]string{
		"recorded from another trace or config": `"seed": 5`,
		`"sed"`:                                 `"sed": 4`,
	} {
		directory := t.TempDir()
		if err := os.CopyFS(directory, os.DirFS(caseRoot+"/hz-1")); err != nil {
			t.Fatal(err)
		}
		path := filepath.Join(directory, caseFileName)
		writeFile(t, path, strings.Replace(readFile(t, path), `"seed": 4`, replacement, 1))
		if status, output := runScorer("-recording", "check", directory); status != exitError || !strings.Contains(output, expected) {
			t.Errorf("status %d, expected an error with %q:\n%s", status, expected, output)
		}
	}
}

func TestUnmodeledServersAreScoredOnlyWhenNamed(t *testing.T) {
	// The case has recordings of redis-7.0, valkey-9.1 and both unmodeled servers.
	_, output := runScorer("-recording", "run1", "two-dbs-random")
	if !strings.Contains(output, "2 of 2") || strings.Contains(output, "valkey-9.2") {
		t.Errorf("without -server:\n%s", output)
	}
	_, output = runScorer("-recording", "run1", "-server", "valkey-9.2", "two-dbs-random")
	if !strings.Contains(output, "1 of 1") || !strings.Contains(output, "valkey-9.2") {
		t.Errorf("with -server:\n%s", output)
	}
}

func TestToleranceIsTwiceTheLargerNoise(t *testing.T) {
	// used_memory starts at 500 and peaks at a mean of 1500, so a difference of 10 bytes is 1%.
	createSet := func(difference float64) *recordingSet {
		runs := []series{
			{{columnUsedMemory: 500}, {columnUsedMemory: 1500 - difference/2}},
			{{columnUsedMemory: 500}, {columnUsedMemory: 1500 + difference/2}},
		}
		return &recordingSet{runs: runs, mean: averageSeries(runs)}
	}
	for _, test := range []struct{ difference, referenceDifference, expected float64 }{
		{30, 20, 6}, {30, 50, 10}, {4, 6, minCurveTolerancePercent},
	} {
		actual := computeTolerance(allMetrics[0], createSet(test.difference), createSet(test.referenceDifference))
		if math.Abs(actual-test.expected) > 1e-9 {
			t.Errorf("%+v: got %v", test, actual)
		}
	}
}

func TestCountLiveKeys(t *testing.T) {
	var trace []command
	addCommand := func(timeMs, db int, line string) { trace = append(trace, command{timeMs, db, strings.Fields(line)}) }
	addCommand(0, 0, "SET a x PX 100") // live at 100, expired at 101
	addCommand(0, 1, "SET a x")
	addCommand(50, 0, "SET a x NX") // no effect
	addCommand(200, 0, "PEXPIRE a 1000")
	addCommand(200, 1, "PEXPIRE a 50")
	addCommand(300, 0, "SET a x NX")
	addCommand(400, 0, "DEL a")
	actual, err := countLiveKeys(trace, 500, 100)
	if expected := []float64{0, 2, 1, 0, 1, 0}; err != nil || !slices.Equal(actual, expected) {
		t.Errorf("got %v, %v; expected %v", actual, err, expected)
	}

	addCommand(450, 0, "INCR a")
	if _, err := countLiveKeys(trace, 500, 100); err == nil {
		t.Error("INCR is not supported, but there is no error")
	}
}
