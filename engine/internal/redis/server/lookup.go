package server

import "github.com/keyfall-dev/keyfall/engine/internal/redis/version"

// LookupFlags selects the side effects of a key lookup.
type LookupFlags uint8

const (
	flagExpire LookupFlags = 1 << iota // deletes a dead key
	flagTouch                          // updates the LRU or LFU field
	flagStats                          // adds a hit or a miss
)

// The flag combinations that commands use.
const (
	LookupRead           = flagExpire | flagTouch | flagStats // GET
	LookupNoTouch        = flagExpire | flagStats             // TTL, EXISTS, TYPE
	LookupWrite          = flagExpire | flagTouch             // SET, INCR, EXPIRE
	LookupNoTouchNoStats = flagExpire                         // DEL, SCAN
	LookupNoEffects      = LookupFlags(0)                     // MEMORY USAGE, which sees dead keys too
)

// Lookup finds a key in the selected database, and implements lazy expiration: it deletes a dead key (a
// replica only hides it) and returns 0, as for an absent key.
func (n *Node) Lookup(key Key, flags LookupFlags) EntryID {
	db := n.db
	if db.keys.oldHeads != nil || db.expires.oldHeads != nil {
		n.stepRehashForLookup(db, key)
	}
	if word := n.missReasonWord(key); word != nil && extractMissReason(*word, key) != resident {
		if flags&flagStats != 0 {
			n.countMiss(key, extractMissReason(*word, key))
		}
		return 0
	}
	cached := &n.lookupCache[key%lookupCacheSize]
	id := *cached
	e := n.entryAt(id)
	if e.key != key {
		if id = n.dictFind(&db.keys, key, n.hash(key)); id == 0 {
			if flags&flagStats != 0 {
				n.countMiss(key, n.tombstones.lookup(key))
			}
			return 0
		}
		*cached, e = id, n.entryAt(id)
	}
	if e.expireAt() <= n.now && flags != LookupNoEffects && !n.replication.servesExpired {
		return n.expireOnLookup(id, flags)
	}
	if flags&flagTouch != 0 {
		if n.lru.updatesOnAccess {
			e.setLRUBits(n.lru.clock)
		} else {
			n.touch(id, e)
		}
	}
	if flags&flagStats != 0 {
		n.partition.Hits++
		if n.watcher != nil {
			n.notify(Hit, id)
		}
	}
	return id
}

// stepRehashForLookup performs one rehash step on each dict that a lookup reads.
func (n *Node) stepRehashForLookup(db *database, key Key) {
	hash := n.hash(key)
	if db.keys.oldHeads != nil {
		n.stepRehash(&db.keys, hash)
	}
	if db.expires.oldHeads == nil {
		return
	}
	if id := n.dictFind(&db.keys, key, hash); id != 0 && n.entryAt(id).hasExpire() {
		n.stepRehash(&db.expires, hash)
	}
}

func (n *Node) expireOnLookup(id EntryID, flags LookupFlags) EntryID {
	key := n.entryAt(id).key
	if !n.replication.isReplica {
		n.expireKey(n.db, id, ExpiredLazily)
	}
	if flags&flagStats != 0 {
		n.countMiss(key, missExpired)
	}
	return 0
}

func (n *Node) countMiss(key Key, reason missReason) {
	n.partition.misses[reason&3]++
	if n.watcher != nil {
		n.watcher(Event{Kind: Missed, At: n.now, DB: n.db.index, Key: key})
	}
}

// Find returns a key's ID in the selected database, even if it is dead. It has no side effects.
func (n *Node) Find(key Key) EntryID { return n.dictFind(&n.db.keys, key, n.hash(key)) }

// IsDead reports whether a resident key is past its expire time.
func (n *Node) IsDead(id EntryID) bool { return n.entryAt(id).expireAt() <= n.now }

// RandomKey selects a live key of the selected database as RANDOMKEY does, and deletes the dead keys that it
// draws. It returns 0 if there is none.
func (n *Node) RandomKey() EntryID {
	// A replica cannot delete, so like Redis it returns a dead key after maxReplicaTries.
	const maxReplicaTries, fairSampleSize = 100, 15
	for tries := 1; n.db.keys.count > 0; tries++ {
		var id EntryID
		if sample := n.getSomeKeys(&n.db.keys, fairSampleSize); len(sample) > 0 && n.version.Has(version.FairRandomKey) {
			id = sample[n.random.Uint32N(uint32(len(sample)))]
		} else {
			id = n.getRandomKey(&n.db.keys)
		}
		if n.Lookup(n.entryAt(id).key, LookupNoTouchNoStats) != 0 || n.replication.isReplica && tries >= maxReplicaTries {
			return id
		}
	}
	return 0
}
