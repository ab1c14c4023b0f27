package server

import "github.com/keyfall-dev/keyfall/engine/internal/redis/version"

const evictionPoolSize = 16

// poolEntry is a key as it was when sampled. Its score is never refreshed, so a key that was accessed since
// can still be evicted.
type poolEntry struct {
	score uint64
	key   Key
	id    EntryID // avoids a search if the key has not moved
	db    int32
}

// evictionPool holds the best candidates sampled so far. It is a ring buffer sorted by score, so that the
// usual insert, which has the lowest score, moves no entries.
type evictionPool struct {
	ring         [evictionPoolSize]poolEntry
	lowest, size uint
}

// at returns the entry at index, counted from the lowest score.
func (p *evictionPool) at(index uint) *poolEntry { return &p.ring[(p.lowest+index)%evictionPoolSize] }

// accepts reports whether the pool has a free entry, or one with a lower score.
func (p *evictionPool) accepts(score uint64) bool {
	return p.size < evictionPoolSize || score > p.at(0).score
}

// add inserts c below entries with an equal score, so the earlier of a tie is evicted first.
func (p *evictionPool) add(c poolEntry) {
	if p.size < evictionPoolSize {
		p.lowest--
		p.size++
	}
	index := uint(0)
	for ; index+1 < p.size && p.at(index+1).score < c.score; index++ {
		*p.at(index) = *p.at(index + 1)
	}
	*p.at(index) = c
}

func (p *evictionPool) popBest() *poolEntry {
	p.size--
	return p.at(p.size)
}

// evictionScore scores a key under the current policy. The highest score is evicted first.
func (n *Node) evictionScore(e *entry) uint64 {
	if n.lru.usesLFU {
		return uint64(lfuMaxCounter - n.lfuCounter(e))
	}
	return n.lru.idleOrTTLScore(e)
}

// populatePool samples every database that has candidates, and reports whether any has.
func (n *Node) populatePool() (sampled bool) {
	ev := &n.eviction
	for i := range n.dbs[:n.dbsInUse] {
		d := n.evictionDict(&n.dbs[i])
		if d.count == 0 {
			continue
		}
		keys := n.getSomeKeys(d, int(n.config.MaxMemorySamples))
		// Redis 8.8 stops when a sparse dict yields no sample, and so rejects a write although evictable keys remain.
		sampled = sampled || len(keys) > 0 || !n.version.Has(version.EvictionStopsOnEmptySample)
		for _, id := range keys {
			e := n.entryAt(id)
			score := n.lru.idleOrTTLScore(e) // avoids a call per key for all policies except LFU
			if n.lru.usesLFU {
				score = n.evictionScore(e)
			}
			if ev.pool.accepts(score) {
				ev.pool.add(poolEntry{score: score, key: e.key, id: id, db: int32(i)})
			}
		}
		if ev.report != nil {
			n.recordEvictionSample(i, keys)
		}
	}
	return sampled
}

// popVictim pops the best entries until it finds one whose key is still evictable.
func (n *Node) popVictim() (*database, EntryID) {
	for p := &n.eviction.pool; p.size > 0; {
		c := p.popBest()
		db, id := &n.dbs[c.db], c.id
		d := n.evictionDict(db)
		if e := n.entryAt(id); d.oldHeads != nil {
			n.stepRehash(d, n.hash(c.key))
			id = n.dictFind(d, c.key, n.hash(c.key))
		} else if e.key != c.key || n.config.Policy.Volatile && !e.hasExpire() {
			id = n.searchChain(d, d.heads[n.hash(c.key)&d.mask], c.key)
		}
		if id != 0 {
			return db, id
		}
	}
	return nil, 0
}
