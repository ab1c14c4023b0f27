package server

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
)

// Candidate is a key that an eviction sampled.
type Candidate struct {
	Key  Key    `json:"-"`
	Name string `json:"name"`
	DB   int    `json:"db"`
	// Score is the idle seconds under LRU and LRM, 255 minus the counter under LFU, and the negated TTL in
	// milliseconds under volatile-ttl. The highest score is evicted first.
	Score int64 `json:"score"`
	Dead  bool  `json:"dead"`
	// Removed marks a pool entry whose key no longer exists.
	Removed bool `json:"gone"`
}

// EvictionReport shows how one victim was chosen.
type EvictionReport struct {
	At      time.Duration `json:"atNs"`
	Policy  string        `json:"policy"`
	Sampled []Candidate   `json:"sampled"`
	// Pool is the eviction pool at the time of the selection, best candidate first.
	Pool []Candidate `json:"pool"`
	// Victim is nil if the policy has no evictable key.
	Victim *Candidate `json:"victim"`
	// Ideal is the key that the policy would select if it examined all keys; for the random policies, the
	// least recently used key. Better counts the keys with a higher score than the victim.
	Ideal      *Candidate `json:"ideal"`
	Better     int        `json:"better"`
	Candidates int        `json:"candidates"`
}

// StepEviction evicts one key now, regardless of used_memory, and reports how it was selected.
func (n *Node) StepEviction() EvictionReport {
	report := EvictionReport{At: n.now, Policy: n.config.Policy.Name}
	if n.replication.isReplica {
		return report
	}
	n.eviction.report = &report
	db, id := n.selectVictim()
	n.eviction.report = nil
	if id == 0 {
		return report
	}
	e := n.entryAt(id)
	victim := poolEntry{score: n.evictionScore(e), key: e.key, db: int32(db.index)}
	ideal := victim
	for i := range n.dbs {
		n.forEachInDict(n.evictionDict(&n.dbs[i]), func(other EntryID) {
			score := n.evictionScore(n.entryAt(other))
			report.Candidates++
			if score > victim.score {
				report.Better++
			}
			if score > ideal.score {
				ideal = poolEntry{score: score, key: n.entryAt(other).key, db: int32(i)}
			}
		})
	}
	report.Victim, report.Ideal = new(n.describeCandidate(victim)), new(n.describeCandidate(ideal))
	n.evictKey(db, id)
	n.eviction.cpuTime += n.eviction.costPerKey
	return report
}

// EvictionPool returns the eviction pool, best candidate first.
func (n *Node) EvictionPool() []Candidate {
	var pool []Candidate
	for left := n.eviction.pool; left.size > 0; {
		pool = append(pool, n.describeCandidate(*left.popBest()))
	}
	return pool
}

func (n *Node) recordEvictionSample(db int, keys []EntryID) {
	report := n.eviction.report
	for _, id := range keys {
		e := n.entryAt(id)
		report.Sampled = append(report.Sampled, n.describeCandidate(poolEntry{score: n.evictionScore(e), key: e.key, db: int32(db)}))
	}
	report.Pool = n.EvictionPool()
}

func (n *Node) describeCandidate(c poolEntry) Candidate {
	described := Candidate{Key: c.key, Name: n.KeyName(c.key), DB: int(c.db), Score: int64(c.score), Removed: true}
	if n.config.Policy.Order == config.OrderTTL {
		described.Score = n.now.Milliseconds() + 1 - (neverExpires - int64(c.score>>lruWidth))
	}
	if id := n.dictFind(&n.dbs[c.db].keys, c.key, n.hash(c.key)); id != 0 {
		described.Name, described.Dead, described.Removed = n.Name(id), n.IsDead(id), false
	}
	return described
}
