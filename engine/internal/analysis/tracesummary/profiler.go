// Package tracesummary summarizes a replay as a scenario that can be shared: it has rates, sizes, TTLs and
// reuse intervals, but no key names, values or dates.
//
// The scenario's requests are statistically independent, and a trace's are not. The scenario is therefore
// run, and its hit rate is reported with the replay's.
package tracesummary

import (
	"bytes"
	"math/bits"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

const (
	// Keys are grouped by the prefix before the first colon. Prefixes beyond maxPrefixGroups go into one group.
	maxPrefixGroups = 255
	// A write within maxRefillDelay of a miss is a refill. The delay exceeds 1 s because many traces have a
	// resolution of 1 s.
	maxRefillDelay = 2 * time.Second
	// Gaps between accesses are counted in power-of-two bins.
	gapBinCount = 40
)

// Gaps are measured on two clocks: expiration depends on elapsed time, and eviction on the number of accesses.
const (
	millisecondClock = iota
	accessClock
)

type timestamp [2]int64

// Profiler collects per-key access statistics from a replay.
type Profiler struct {
	replay       *sim.Replay
	groupIDs     map[string]uint8
	prefixGroups []prefixGroup
	keys         map[server.Key]keyState
	now          timestamp
}

// prefixGroup counts the accesses to keys with one prefix. A miss and its refill count as one access.
type prefixGroup struct {
	// gaps counts accesses by the gap since the key's previous access. firstAccesses counts those with no
	// previous access.
	gaps          [len(timestamp{})][gapBinCount]int64
	firstAccesses int64
	accesses      int64
	hits          int64
	writes        int64
	ttlRenewals   int64
	// absentReads counts reads of keys that were never stored and were not refilled.
	absentReads int64
}

// keyState is the last observed state of a key.
type keyState struct {
	lastAccess      timestamp
	lastMiss        time.Duration
	expireAtMs, ttl int64
	weight          int32
	keySize, size   int32
	groupID         uint8
	lastEvent       server.EventKind
	wasStored       bool
	isCounter       bool
}

// NewProfiler attaches a profiler to a replay that has not started.
func NewProfiler(replay *sim.Replay) *Profiler {
	p := &Profiler{replay: replay, groupIDs: map[string]uint8{}, prefixGroups: make([]prefixGroup, 1), keys: map[server.Key]keyState{}}
	replay.Watch(p.recordAccess)
	return p
}

func (p *Profiler) recordAccess(access sim.KeyEvent) {
	if access.Kind > server.Missed {
		return
	}
	state, known := p.keys[access.Key]
	if !known {
		state = keyState{groupID: p.getGroupID(access.Name), keySize: int32(access.KeySize), weight: int32(access.Weight)}
	}
	group, weight := &p.prefixGroups[state.groupID], int64(state.weight)
	p.now[millisecondClock] = access.At.Milliseconds()
	switch access.Kind {
	case server.Hit:
		group.hits += weight
		p.countAccess(&state)
	case server.Missed:
		if state.lastMiss = access.At; state.wasStored {
			p.countAccess(&state)
		} else {
			group.absentReads += weight
		}
	case server.ExpireChanged:
		if state.lastEvent == server.Hit {
			group.ttlRenewals += weight
		}
		state.recordValue(access)
	default:
		if state.lastEvent != server.Missed || access.At-state.lastMiss > maxRefillDelay {
			group.writes += weight
			p.countAccess(&state)
		} else if !state.wasStored {
			group.absentReads -= weight
			p.countAccess(&state)
		}
		state.wasStored = true
		state.recordValue(access)
	}
	state.lastEvent = access.Kind
	p.keys[access.Key] = state
}

func (p *Profiler) getGroupID(name []byte) uint8 {
	prefix, _, found := bytes.Cut(name, []byte(":"))
	id, known := p.groupIDs[string(prefix)]
	if found && !known && len(p.prefixGroups) <= maxPrefixGroups {
		id = uint8(len(p.prefixGroups))
		p.groupIDs[string(prefix)], p.prefixGroups = id, append(p.prefixGroups, prefixGroup{})
	}
	return id
}

func (p *Profiler) countAccess(state *keyState) {
	group, weight := &p.prefixGroups[state.groupID], int64(state.weight)
	if state.wasStored {
		for clock, now := range p.now {
			group.gaps[clock][min(bits.Len64(uint64(now-state.lastAccess[clock])), gapBinCount-1)] += weight
		}
	} else {
		group.firstAccesses += weight
	}
	group.accesses += weight
	p.now[accessClock] += weight
	state.lastAccess = p.now
}

func (state *keyState) recordValue(access sim.KeyEvent) {
	value := access.Node.Value(access.ID)
	if value.Collection != nil { // the scenario represents a collection as a string of the same size
		value.Size = value.Collection.Bytes()
	}
	state.size, state.isCounter = int32(min(value.Size, maxValueSize)), value.Integer
	if expireAtMs := access.Node.ExpireTime(access.ID); expireAtMs == server.NoExpire {
		state.expireAtMs, state.ttl = expireAtMs, 0
	} else if expireAtMs != state.expireAtMs {
		state.expireAtMs, state.ttl = expireAtMs, max(expireAtMs-access.Node.UnixMilli(), 1)
	}
}

func (group *prefixGroup) merge(other *prefixGroup) {
	for clock := range other.gaps {
		for bin, count := range other.gaps[clock] {
			group.gaps[clock][bin] += count
		}
	}
	group.accesses += other.accesses
	group.firstAccesses += other.firstAccesses
	group.hits += other.hits
	group.writes += other.writes
	group.ttlRenewals += other.ttlRenewals
}
