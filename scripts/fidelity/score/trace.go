package main

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"sort"
	"strconv"
	"strings"
)

const (
	// traceStartUnix is a whole minute, so the LRU clock (seconds) and the LFU clock (minutes) both start on a boundary.
	traceStartUnix = 1_700_000_040

	configFileName = "redis.conf"
	traceFileName  = "trace.txt"
)

type command struct {
	timeMs, db int
	args       []string
}

// generateTrace returns the commands of all streams, ordered by time and then by stream.
func generateTrace(spec *caseSpec) ([]command, error) {
	var trace []command
	for index, stream := range spec.Streams {
		commands, err := generateStream(stream, newMersenneTwister(spec.Seed*1000+uint32(index)))
		if err != nil {
			return nil, fmt.Errorf("%s: streams[%d]: %w", spec.name, index, err)
		}
		trace = append(trace, commands...)
	}
	slices.SortStableFunc(trace, func(a, b command) int { return cmp.Compare(a.timeMs, b.timeMs) })
	if len(trace) == 0 || trace[0].timeMs != 0 {
		return nil, fmt.Errorf("%s: no command at time 0; set from_s to 0 in one stream", spec.name)
	}
	return trace, nil
}

func generateStream(stream streamSpec, random *mersenneTwister) ([]command, error) {
	selectKey, err := newKeySelector(stream, random)
	if err != nil {
		return nil, err
	}
	startMs := int(math.RoundToEven(stream.FromS * 1000))
	requestCount := int(math.RoundToEven((stream.ToS - stream.FromS) * float64(stream.Rate)))
	padding := strings.Repeat("x", stream.ValueBytes[1])
	var commands []command
	for index := range requestCount {
		timeMs := startMs + index*1000/stream.Rate
		// The recordings depend on the order of these draws: TTL, key, value size.
		var ttlMs int
		if stream.ExpireAtMs != nil {
			ttlMs = random.nextInRange(*stream.ExpireAtMs) - timeMs
		} else {
			ttlMs = random.nextInRange(stream.TTLMs)
		}
		key := fmt.Sprintf("%s%07d", stream.Prefix, selectKey(index))
		value := padding[:random.nextInRange(stream.ValueBytes)]
		for _, template := range stream.Commands {
			args := strings.Fields(template)
			for position, arg := range args {
				switch arg {
				case "$key":
					args[position] = key
				case "$value":
					args[position] = value
				case "$ttl":
					args[position] = strconv.Itoa(ttlMs)
				}
			}
			commands = append(commands, command{timeMs, stream.DB, args})
		}
	}
	return commands, nil
}

// newKeySelector returns a function from a request's index to its key number.
func newKeySelector(stream streamSpec, random *mersenneTwister) (func(index int) int, error) {
	switch stream.Distribution {
	case "sequential":
		return func(index int) int { return index % stream.KeyCount }, nil
	case "uniform":
		return func(int) int { return random.nextInRange([2]int{0, stream.KeyCount - 1}) }, nil
	case "zipf":
		cumulativeWeights, totalWeight := make([]float64, stream.KeyCount), 0.0
		for rank := range cumulativeWeights {
			totalWeight += math.Pow(float64(rank+1), -stream.ZipfExponent)
			cumulativeWeights[rank] = totalWeight
		}
		return func(int) int {
			target := random.nextFloat() * totalWeight
			return sort.Search(stream.KeyCount, func(rank int) bool { return cumulativeWeights[rank] > target })
		}, nil
	}
	return nil, fmt.Errorf("unknown pick %q: expected sequential, uniform or zipf", stream.Distribution)
}

// writeInputs writes config and trace, in MONITOR format, to directory.
// It returns the input hash, which every recording of the case must declare.
func writeInputs(directory string, config directives, trace []command) (string, error) {
	if err := os.MkdirAll(directory, 0o755); err != nil {
		return "", err
	}
	configText := []byte(config.String())
	if err := os.WriteFile(filepath.Join(directory, configFileName), configText, 0o644); err != nil {
		return "", err
	}
	file, err := os.Create(filepath.Join(directory, traceFileName))
	if err != nil {
		return "", err
	}
	hash := sha256.New()
	hash.Write(configText)
	output := bufio.NewWriterSize(io.MultiWriter(file, hash), 1<<16)
	for _, c := range trace {
		fmt.Fprintf(output, "%d.%03d000 [%d 127.0.0.1:%d] \"%s\"\n",
			traceStartUnix+c.timeMs/1000, c.timeMs%1000, c.db, 50000+c.db, strings.Join(c.args, `" "`))
	}
	if err := errors.Join(output.Flush(), file.Close()); err != nil {
		return "", err
	}
	return hex.EncodeToString(hash.Sum(nil)[:8]), nil
}
