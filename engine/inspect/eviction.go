package inspect

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// Eviction describes a node's eviction pool and, directly after SIM EVICT, how the victim was selected.
type Eviction struct {
	// Method explains how the policy selects a victim, or why nothing can be evicted.
	Method   *message.Message `json:"method"`
	CanEvict bool             `json:"possible"`
	// Pool lists the best candidate first. After a step, it is the pool from which the victim was selected.
	Pool []Candidate   `json:"pool"`
	Step *EvictionStep `json:"step,omitempty"`
}

// EvictionStep compares the victim with the key that a scan of all keys would have selected.
type EvictionStep struct {
	Sampled []Candidate `json:"sampled"`
	Victim  Candidate   `json:"victim"`
	Ideal   Candidate   `json:"ideal"`
	// ExactPolicy names the exact algorithm that selects Ideal.
	ExactPolicy *message.Message `json:"exact"`
	Comparison  *message.Message `json:"verdict"`
}

// Candidate is a key that an eviction examined.
type Candidate struct {
	Name  string           `json:"name"`
	DB    int              `json:"db"`
	Score *message.Message `json:"score"`
	// Weight is the score normalized over the pool and the sample, from near 0 to 1 for the best candidate.
	Weight float64 `json:"weight"`
	IsDead bool    `json:"dead"`
	// IsRemoved means that the key was removed after it entered the pool.
	IsRemoved bool `json:"gone"`
	// IsNewInPool marks a key of this step's sample that is in the pool.
	IsNewInPool bool `json:"fresh"`
	IsVictim    bool `json:"victim"`
}

// DescribeEviction describes eviction on the target's node, which covers all of its databases.
func DescribeEviction(run *sim.Run, target Target) Eviction {
	target, node := target.resolve(run)
	var e Eviction
	e.Method, e.CanEvict = describeMethod(node)
	last := run.LastEviction()
	order, report := node.Config().Policy.Order, last.EvictionReport
	stepped := report.Victim != nil && report.At == run.Now() && last.Shard == target.Shard+1 &&
		report.Policy == node.Config().Policy.Name && !target.Replica
	if !stepped {
		report = server.EvictionReport{}
		if e.CanEvict && order != config.OrderRandom {
			report.Pool = node.EvictionPool()
		}
	}
	describe := newCandidateFormatter(report, order)
	for _, c := range report.Pool {
		e.Pool = append(e.Pool, describe(c))
	}
	if stepped {
		e.Step = &EvictionStep{Victim: describe(*report.Victim), Ideal: describe(*report.Ideal)}
		e.Step.ExactPolicy, e.Step.Comparison = describeExactPolicy(order), compareWithExact(report)
		for _, c := range report.Sampled {
			e.Step.Sampled = append(e.Step.Sampled, describe(c))
		}
	}
	return e
}

func describeMethod(node *server.Node) (method *message.Message, possible bool) {
	c, stats := node.Config(), node.Stats()
	switch name := c.Policy.Name; {
	case node.IsReplica():
		return message.New("inside.replicaEviction", "A replica evicts nothing. It applies the primary's DEL commands."), false
	case c.Policy.Order == config.OrderNone:
		return message.New("inside.noEviction", "The policy is noeviction: at maxmemory, writes are rejected. Choose another policy to step an eviction."), false
	case stats.Keys == 0:
		return message.New("inside.noCandidates", "There is no key to evict."), false
	case c.Policy.Volatile && stats.Expires == 0:
		return message.New("inside.noVolatile", "{0} evicts only keys with a TTL, and there is none.", name), false
	case c.Policy.Order == config.OrderRandom:
		return message.New("inside.byChance", "{0} evicts a random key, with no samples and no pool.", name), true
	default:
		return message.New("inside.bySampling", "{0} samples {1} {1|key|keys}, keeps the 16 best candidates in the eviction pool, and evicts the best one.", name, c.MaxMemorySamples), true
	}
}

// newCandidateFormatter returns a function that converts the report's candidates, with weights on a common scale.
func newCandidateFormatter(report server.EvictionReport, order config.EvictionOrder) func(server.Candidate) Candidate {
	all := append(append([]server.Candidate{}, report.Pool...), report.Sampled...)
	var worst, best int64
	for i, c := range all {
		if i == 0 {
			worst, best = c.Score, c.Score
		}
		worst, best = min(worst, c.Score), max(best, c.Score)
	}
	if order != config.OrderLFU && order != config.OrderTTL {
		worst = 0 // idle times start at 0
	}
	return func(c server.Candidate) Candidate {
		return Candidate{
			Name: formatName(c.Name), DB: c.DB, Score: describeScore(c.Score, order), IsDead: c.Dead, IsRemoved: c.Removed,
			Weight:      min(float64(c.Score-worst+1)/float64(best-worst+1), 1),
			IsNewInPool: containsCandidate(report.Sampled, c) && containsCandidate(report.Pool, c),
			IsVictim:    report.Victim != nil && containsCandidate([]server.Candidate{*report.Victim}, c),
		}
	}
}

func containsCandidate(candidates []server.Candidate, target server.Candidate) bool {
	for _, c := range candidates {
		if c.Key == target.Key && c.DB == target.DB {
			return true
		}
	}
	return false
}

func describeScore(score int64, order config.EvictionOrder) *message.Message {
	switch {
	case order == config.OrderLFU:
		return message.New("inside.counter", "counter {0}", 255-score)
	case order == config.OrderTTL && score > 0:
		return message.New("inside.deadFor", "dead for {0}", formatDuration(time.Duration(score)*time.Millisecond))
	case order == config.OrderTTL:
		return message.New("inside.left", "{0} left", formatDuration(time.Duration(-score)*time.Millisecond))
	case order == config.OrderLRM:
		return message.New("inside.unchanged", "unmodified for {0}", formatDuration(time.Duration(score)*time.Second))
	}
	return message.New("inside.idle", "idle {0}", formatDuration(time.Duration(score)*time.Second))
}

func describeExactPolicy(order config.EvictionOrder) *message.Message {
	switch order {
	case config.OrderLFU:
		return message.New("inside.exact", "Exact {0} would evict", "LFU")
	case config.OrderLRM:
		return message.New("inside.exact", "Exact {0} would evict", "LRM")
	case config.OrderTTL:
		return message.New("inside.soonest", "The key that expires first is")
	default:
		return message.New("inside.exact", "Exact {0} would evict", "LRU")
	}
}

func compareWithExact(report server.EvictionReport) *message.Message {
	if report.Better == 0 {
		return message.New("inside.victimBest", "Same as the exact algorithm: of {0} {0|candidate|candidates}, none scored higher.", formatCount(report.Candidates))
	}
	return message.New("inside.victimRank", "{0} of the {1} {1|candidate|candidates} ({2}) would have been a better choice.",
		formatCount(report.Better), formatCount(report.Candidates), units.FormatPercent(float64(report.Better)/float64(report.Candidates)))
}
