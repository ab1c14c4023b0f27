package sim

import (
	"cmp"
	"maps"
	"slices"

	"github.com/cespare/xxhash/v2"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

const (
	// A sampled replay finds its hottest keys in this prefix of the trace, before it executes any request.
	hotKeyScanBytes = 8 << 20
	// A key with fewer requests in that prefix is not considered hot.
	minHotKeyRequests = 3
)

// keySampler selects a replay's keys by the hash of their names.
type keySampler struct {
	factor, seed uint64
	// prefix buffers the start of the trace until hotKeys is known.
	prefix  []byte
	hotKeys map[uint64]bool

	// hotRequests counts the requests for hot keys. unrepresentedRequests is the count of all other requests,
	// minus the weighted count of the sampled ones.
	hotRequests, unrepresentedRequests int64
}

// stratumOf returns a key's stratum, and whether the key is simulated.
func (s *keySampler) stratumOf(name []byte) (stratum server.Stratum, simulated bool) {
	hash := xxhash.Sum64(name)
	if s.hotKeys[hash] {
		return server.Unsampled, true
	}
	return server.Sampled, detmath.Mix(hash+s.seed)%s.factor == 0
}

// countRequests is stratumOf, and also updates the request counts.
func (s *keySampler) countRequests(name []byte, requests int) (stratum server.Stratum, simulated bool) {
	stratum, simulated = s.stratumOf(name)
	switch {
	case stratum == server.Unsampled:
		s.hotRequests += int64(requests)
	case simulated:
		s.unrepresentedRequests -= int64(s.factor-1) * int64(requests)
	default:
		s.unrepresentedRequests += int64(requests)
	}
	return stratum, simulated
}

// estimateHitCorrection corrects the sampling error of the hash. It selects too many or too few of the warm
// keys, which have many requests each and about the hit rate of the hot keys.
func (s *keySampler) estimateHitCorrection(r *Run) int64 {
	var hotHits int64
	for node := range r.nodes {
		hotHits += node.StratumCounts(server.Unsampled).Hits
	}
	return int64(float64(s.unrepresentedRequests) * float64(hotHits) / float64(max(s.hotRequests, 1)))
}

func (s *keySampler) findHotKeys(options trace.Options) {
	requestCounts := map[uint64]int{}
	// The replay's own reader reports any error in the options or the trace.
	if reader, err := trace.NewReader(options, func(q *trace.Request) error {
		if q.Op != trace.Command {
			requestCounts[xxhash.Sum64(q.Key)] += q.Count
		} else if step := argumentsPerKey(q.Args); step > 0 {
			for i := 1; i < len(q.Args); i += step {
				requestCounts[xxhash.Sum64(q.Args[i])]++
			}
		} else if name, ok := command.FirstKey(q.Args); ok {
			requestCounts[xxhash.Sum64(name)]++
		}
		return nil
	}); err == nil {
		_, _ = reader.Write(s.prefix[:min(len(s.prefix), hotKeyScanBytes)])
	}
	maps.DeleteFunc(requestCounts, func(_ uint64, count int) bool { return count < minHotKeyRequests })
	hottest := slices.SortedFunc(maps.Keys(requestCounts), func(a, b uint64) int { return cmp.Or(requestCounts[b]-requestCounts[a], cmp.Compare(a, b)) })
	s.hotKeys = map[uint64]bool{}
	for _, hash := range hottest[:min(len(hottest), hotKeysPerFactor*int(s.factor))] {
		s.hotKeys[hash] = true
	}
}

// finishHotKeyScan finds the hot keys and replays the buffered prefix, unless that is already done.
func (p *Replay) finishHotKeyScan() error {
	s := p.keySampler
	if s == nil || s.hotKeys != nil {
		return nil
	}
	s.findHotKeys(p.options)
	prefix := s.prefix
	s.prefix = nil
	_, err := p.Write(prefix)
	return err
}

// NeededSample returns the sampling factor for a retry if the trace exceeded the key limit, and otherwise 0.
func (p *Replay) NeededSample() int {
	if factor := 10 * max(p.scenario.SamplingFactor, 1); p.Done() && p.run.stop == TooManyKeys && factor <= scenario.MaxAutomaticSample {
		return factor
	}
	return 0
}
