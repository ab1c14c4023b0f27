package main

import (
	"fmt"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// referenceServer has the most recordings. Its noise is the lower bound of every other server's.
const referenceServer = "redis-7.0"

var (
	defaultServers = []string{"redis-6.2", referenceServer, "redis-7.2", "redis-7.4", "redis-8.8", "valkey-9.1"}
	// unmodeledServers have recordings, but are scored only when -server names one.
	unmodeledServers = []string{"redis-8.12", "valkey-9.2"}
	recordedServers  = slices.Concat(defaultServers, unmodeledServers)
)

// recordingSet is the recorded runs of one case on one server.
type recordingSet struct {
	spec   *caseSpec
	server string
	runs   []series
	mean   series
	// liveKeys is the number of unexpired keys at each sample. It is nil with maxmemory, where the trace does not determine it.
	liveKeys []float64
}

// baselineMemory is the used_memory of the empty server.
func (r *recordingSet) baselineMemory() int64 {
	return int64(math.RoundToEven(r.mean[0][columnUsedMemory]))
}

// allocatorQuantum is the spacing of jemalloc's small size classes in the recorded build.
func (r *recordingSet) allocatorQuantum() int {
	if r.server == "redis-7.0" { // Debian's build
		return 16
	}
	return 8
}

// prepareCase writes the trace and redis.conf of spec to inputDirectory, and returns its recordings by server.
func prepareCase(spec *caseSpec, inputDirectory string) (map[string]*recordingSet, error) {
	trace, err := generateTrace(spec)
	if err != nil {
		return nil, err
	}
	inputHash, err := writeInputs(inputDirectory, spec.Config, trace)
	if err != nil {
		return nil, err
	}
	var liveKeys []float64
	if !spec.setsMaxMemory() {
		if liveKeys, err = countLiveKeys(trace, spec.durationMs(), spec.IntervalMs); err != nil {
			return nil, fmt.Errorf("%s: %w", spec.name, err)
		}
	}
	entries, err := os.ReadDir(spec.directory)
	if err != nil {
		return nil, err
	}
	sets := map[string]*recordingSet{}
	for _, entry := range entries {
		server, _, isRun := strings.Cut(entry.Name(), ".run")
		if !isRun || filepath.Ext(entry.Name()) != ".csv" {
			continue
		}
		path := filepath.Join(spec.directory, entry.Name())
		if !slices.Contains(recordedServers, server) {
			return nil, fmt.Errorf("%s: unknown server %q; add it to defaultServers or unmodeledServers", path, server)
		}
		run, err := loadRecording(path, spec, inputHash)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", path, err)
		}
		if sets[server] == nil {
			sets[server] = &recordingSet{spec: spec, server: server, liveKeys: liveKeys}
		}
		sets[server].runs = append(sets[server].runs, run)
	}
	for _, set := range sets {
		set.mean = averageSeries(set.runs)
	}
	return sets, nil
}

func loadRecording(path string, spec *caseSpec, inputHash string) (series, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	if recordedHash := findMetadata(data, "input"); recordedHash != inputHash {
		return nil, fmt.Errorf("recorded from another trace or config: input is %q, but %s generates %q", recordedHash, caseFileName, inputHash)
	}
	run, err := parseSeries(data)
	if expectedCount := spec.durationMs()/spec.IntervalMs + 1; err == nil && len(run) != expectedCount {
		err = fmt.Errorf("%d samples; expected %d", len(run), expectedCount)
	}
	return run, err
}
