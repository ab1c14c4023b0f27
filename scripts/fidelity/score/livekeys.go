package main

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
)

const (
	noExpireTime = math.MaxInt
	absentKey    = math.MinInt
)

var errUnsupportedCommand = errors.New("unsupported command: expected GET, SET with NX or PX, PEXPIRE, DEL or CONFIG")

// exactKeyspace tracks only expire times. It has no maxmemory, and a key is removed as soon as it expires.
type exactKeyspace struct {
	indexByKey map[databaseKey]int
	expireAtMs []int
}

type databaseKey struct {
	db   int
	name string
}

// countLiveKeys returns the number of unexpired keys at each sample time. A sample includes the commands before its time.
func countLiveKeys(trace []command, durationMs, intervalMs int) ([]float64, error) {
	keyspace := exactKeyspace{indexByKey: map[databaseKey]int{}}
	var counts []float64
	for nowMs := 0; nowMs <= durationMs; nowMs += intervalMs {
		for ; len(trace) > 0 && trace[0].timeMs < nowMs; trace = trace[1:] {
			if err := keyspace.applyCommand(trace[0]); err != nil {
				return nil, fmt.Errorf("command %q at %d ms: %w", trace[0].args, trace[0].timeMs, err)
			}
		}
		liveCount := 0
		for _, expireAtMs := range keyspace.expireAtMs {
			if expireAtMs >= nowMs {
				liveCount++
			}
		}
		counts = append(counts, float64(liveCount))
	}
	return counts, nil
}

func (k *exactKeyspace) applyCommand(c command) error {
	if len(c.args) < 2 {
		return errUnsupportedCommand
	}
	key := databaseKey{c.db, c.args[1]}
	index, isKnown := k.indexByKey[key]
	if !isKnown {
		index = len(k.expireAtMs)
		k.indexByKey[key], k.expireAtMs = index, append(k.expireAtMs, absentKey)
	}
	isLive := k.expireAtMs[index] >= c.timeMs
	setTTL := func(text string) error {
		ttlMs, err := strconv.Atoi(text)
		k.expireAtMs[index] = c.timeMs + ttlMs
		return err
	}

	switch name, options := c.args[0], c.args[2:]; {
	case name == "GET" || name == "CONFIG":
	case name == "SET" && len(options) > 0:
		if isLive && slices.Contains(options, "NX") {
			return nil
		}
		k.expireAtMs[index] = noExpireTime
		if position := slices.Index(options[:len(options)-1], "PX"); position >= 0 {
			return setTTL(options[position+1])
		}
	case name == "PEXPIRE" && len(options) == 1:
		if isLive {
			return setTTL(options[0])
		}
	case name == "DEL" && len(options) == 0:
		k.expireAtMs[index] = absentKey
	default:
		return errUnsupportedCommand
	}
	return nil
}
