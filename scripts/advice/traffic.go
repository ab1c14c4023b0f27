package main

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// stream sends one read-through or insert workload to a real server. It shares
// no code with the engine's generators, so the comparison detects a bug in them.
type stream struct {
	scenario.Workload
	// cumulativeWeights is indexed by popularity rank.
	cumulativeWeights []float64
	random            *rand.Rand
	value             string
	sentCount         int
}

func newStream(w scenario.Workload, seed uint64) *stream {
	s := &stream{Workload: w, random: rand.New(rand.NewPCG(seed, 0)), value: strings.Repeat("v", int(w.ValueSize))}
	var total float64
	for rank := range w.Keys {
		total += math.Pow(float64(rank+1), -w.Zipf)
		s.cumulativeWeights = append(s.cumulativeWeights, total)
	}
	return s
}

func (s *stream) generateKey() string {
	keyNumber := s.sentCount
	if s.Pattern == scenario.ReadThrough {
		keyNumber, _ = slices.BinarySearch(s.cumulativeWeights, s.random.Float64()*s.cumulativeWeights[s.Keys-1])
	}
	s.sentCount++
	return fmt.Sprintf("%s:%0*d", s.Name, int(s.KeySize)-len(s.Name)-1, keyNumber)
}

// sendPending sends the requests scheduled before elapsed, in pipelines, each followed by the SETs for its misses.
func (s *stream) sendPending(conn redis.Conn, elapsed time.Duration) error {
	// A long pipeline's buffers would count towards maxmemory.
	const maxPipelineLength = 30
	for targetCount := int(s.Rate * elapsed.Seconds()); s.sentCount < targetCount; {
		var keys []string
		for s.sentCount < targetCount && len(keys) < maxPipelineLength {
			keys = append(keys, s.generateKey())
		}
		if s.Pattern == scenario.ReadThrough {
			var err error
			if keys, err = findMissingKeys(conn, keys); err != nil {
				return err
			}
		}
		if err := s.writeKeys(conn, keys); err != nil {
			return err
		}
	}
	return nil
}

func findMissingKeys(conn redis.Conn, keys []string) ([]string, error) {
	for _, key := range keys {
		if err := conn.Send("GET", key); err != nil {
			return nil, err
		}
	}
	replies, err := redis.Values(conn.Do(""))
	var missingKeys []string
	for i, reply := range replies {
		if reply == nil {
			missingKeys = append(missingKeys, keys[i])
		}
	}
	return missingKeys, err
}

func (s *stream) writeKeys(conn redis.Conn, keys []string) error {
	for _, key := range keys {
		args := redis.Args{key, s.value}
		if s.TTL > 0 {
			args = args.Add("PX", time.Duration(s.TTL).Milliseconds())
		}
		if err := conn.Send("SET", args...); err != nil {
			return err
		}
	}
	_, err := conn.Do("")
	return err
}

// sendTraffic sends the scenario's traffic in real time, and returns INFO from halfway and from the end.
func sendTraffic(conn redis.Conn, s scenario.Scenario) (replies [2]string, err error) {
	var streams []*stream
	for i, w := range s.Workloads {
		streams = append(streams, newStream(w, uint64(i)))
	}
	start := time.Now()
	for half := range replies {
		for end := time.Duration(s.Duration) / 2 * time.Duration(half+1); time.Since(start) < end; time.Sleep(4 * time.Millisecond) {
			elapsed := time.Since(start)
			for _, stream := range streams {
				if err := stream.sendPending(conn, elapsed); err != nil {
					return replies, err
				}
			}
			if time.Since(start) > elapsed+2*time.Second {
				return replies, errors.New("sending one batch took over 2 s; rerun on an idle machine")
			}
		}
		if replies[half], err = redis.String(conn.Do("INFO", "ALL")); err != nil {
			return replies, err
		}
	}
	return replies, nil
}
