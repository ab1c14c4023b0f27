package main

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"
)

const replayTimeout = 5 * time.Minute

// predictSeries replays the inputs in inputDirectory once per seed, and returns the mean at the recorded times.
func (o *options) predictSeries(recorded *recordingSet, inputDirectory string) (series, error) {
	runs := make([]series, o.seedCount)
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for index := range runs {
		group.Go(func() error {
			output, err := runReplay(o.keyfallPath, recorded, inputDirectory, o.firstSeed+index)
			if err == nil {
				runs[index], err = parseAligned(output, recorded)
			}
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, err
	}
	return averageSeries(runs), nil
}

// runReplay returns the CSV output of keyfall replay. Its only inputs from the recording are the build's properties.
func runReplay(keyfallPath string, recorded *recordingSet, inputDirectory string, seed int) ([]byte, error) {
	ctx, cancel := context.WithTimeout(context.Background(), replayTimeout)
	defer cancel()
	replay := exec.CommandContext(ctx, keyfallPath, "replay", filepath.Join(inputDirectory, traceFileName),
		"--config", filepath.Join(inputDirectory, configFileName),
		"--server", recorded.server,
		"--duration", fmt.Sprintf("%ds", recorded.spec.DurationS),
		"--interval", fmt.Sprintf("%dms", recorded.spec.IntervalMs),
		"--seed", strconv.Itoa(seed),
		"--format", "csv",
		"--baseline-memory", strconv.FormatInt(recorded.baselineMemory(), 10),
		"--allocator-quantum", strconv.Itoa(recorded.allocatorQuantum()))
	var stderr strings.Builder
	replay.Stderr = &stderr
	output, err := replay.Output()
	if err != nil {
		return nil, fmt.Errorf("%w: %s", err, strings.Join(strings.Fields(stderr.String()), " "))
	}
	return output, nil
}

// loadTaggedRun reads SERVER.TAG.csv, a real run that is scored as if it were a prediction.
func loadTaggedRun(recorded *recordingSet, tag string) (series, error) {
	data, err := os.ReadFile(filepath.Join(recorded.spec.directory, recorded.server+"."+tag+".csv"))
	if err != nil {
		return nil, err
	}
	return parseAligned(data, recorded)
}

func parseAligned(data []byte, recorded *recordingSet) (series, error) {
	run, err := parseSeries(data)
	if err != nil {
		return nil, err
	}
	return run.alignTo(recorded.mean)
}
