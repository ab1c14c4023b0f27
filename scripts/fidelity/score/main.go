// Command score compares the output of keyfall replay with recordings of real
// servers. The method and the file formats are in ../README.md.
//
//	go run ./scripts/fidelity/score [flags] [CASE...]
//
// The exit status is 0 if every metric is in tolerance, 1 if not, and 2 if the
// input is invalid or selects no recording.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const (
	exitPass = iota
	exitOutOfTolerance
	exitError
)

type options struct {
	keyfallPath, recordingTag string
	isNoiseReport             bool
	server                    string
	firstSeed, seedCount      int
	metrics                   []metric
	caseDirectories           []string
	inputRoot                 string
}

func main() { os.Exit(runCommand(os.Args[1:], os.Stdout, os.Stderr)) }

// runCommand returns the exit status.
func runCommand(args []string, stdout, stderr io.Writer) int {
	status := exitPass
	o, err := parseOptions(args, stderr)
	switch {
	case errors.Is(err, flag.ErrHelp):
		return exitPass
	case err != nil:
	case o.isNoiseReport:
		err = o.printNoise(stdout)
	default:
		status, err = o.printScores(stdout)
	}
	if err != nil {
		fmt.Fprintln(stderr, "score:", err)
		return exitError
	}
	return status
}

func parseOptions(args []string, stderr io.Writer) (o *options, err error) {
	o = &options{}
	flags := flag.NewFlagSet("score", flag.ContinueOnError)
	flags.SetOutput(stderr)
	flags.StringVar(&o.keyfallPath, "keyfall", "bin/keyfall", "`path` of the program to score")
	flags.StringVar(&o.recordingTag, "recording", "", "score the real run SERVER.`TAG`.csv instead of the program")
	flags.BoolVar(&o.isNoiseReport, "noise", false, "print the mean difference between two real runs instead of scores")
	flags.StringVar(&o.server, "server", "", "score only this `server` (default "+strings.Join(defaultServers, ", ")+")")
	flags.IntVar(&o.firstSeed, "seed", 1, "first `seed`")
	flags.IntVar(&o.seedCount, "seeds", 5, "`number` of seeds to average")
	flags.StringVar(&o.inputRoot, "inputs", "", "keep each case's generated trace and redis.conf under this `directory`")
	metricNames := flags.String("metrics", "", "comma-separated `names` of the metrics to score (default all)")
	caseRoot := flags.String("cases", "scripts/fidelity/cases", "`directory` of the cases")
	if err := flags.Parse(args); err != nil {
		return nil, err
	}

	switch {
	case o.isNoiseReport && o.recordingTag != "":
		return nil, errors.New("-noise and -recording are mutually exclusive")
	case o.seedCount < 1:
		return nil, fmt.Errorf("-seeds is %d; expected at least 1", o.seedCount)
	case o.server != "" && !slices.Contains(recordedServers, o.server):
		return nil, fmt.Errorf("unknown server %q: expected one of %s", o.server, strings.Join(recordedServers, ", "))
	}
	if o.metrics, err = findMetrics(*metricNames); err != nil {
		return nil, err
	}
	if o.caseDirectories, err = findCases(*caseRoot, flags.Args()); err != nil {
		return nil, err
	}
	o.keyfallPath, err = filepath.Abs(o.keyfallPath)
	return o, err
}
