package sim

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// lastWrite is what a refill of a key should store again.
type lastWrite struct {
	size int
	ttl  time.Duration
}

// replayRow executes one row of a table. Its operations follow memcached: unlike in Redis, an increment or an
// append of an absent key does nothing.
func (p *Replay) replayRow(q *trace.Request) {
	if q.Op == trace.Get && p.missedInProduction(q) {
		p.recordedMisses += int64(q.Count)
	} else if q.Op == trace.Get {
		p.recordedHits += int64(q.Count)
	}
	owner := p.connectionForKey(q.Key, q.Count)
	if owner == nil {
		return
	}
	node := owner.node
	node.Select(0)
	key := node.Key(q.Key)
	for range q.Count {
		switch q.Op {
		case trace.Get:
			p.replayRead(node, key, q)
		case trace.Delete:
			node.BeginCommand()
			if id := node.Lookup(key, server.LookupNoTouchNoStats); id != 0 {
				node.Delete(id, node.Config().LazyUserDel)
			}
		default:
			p.replayWrite(node, key, q)
		}
	}
}

func (p *Replay) missedInProduction(q *trace.Request) bool {
	return p.recordsMisses && q.ValueSize == 0
}

func (p *Replay) replayRead(node *server.Node, key server.Key, q *trace.Request) {
	node.BeginCommand()
	switch id := node.Lookup(key, server.LookupRead); {
	case id != 0 && p.options.Sliding:
		p.renewTTL(node, id)
	case id == 0 && p.refills && !p.missedInProduction(q): // after a production miss, the trace has its own write if the key exists
		refill := lastWrite{q.ValueSize, q.TTL}
		if refill.ttl == 0 {
			refill.ttl = p.findRefill(key).ttl
		}
		p.refill(node, key, q.KeySize, refill)
	}
}

func (p *Replay) replayWrite(node *server.Node, key server.Key, q *trace.Request) {
	if !beginWrite(node) {
		return
	}
	id := node.Lookup(key, server.LookupWrite)
	if q.Op != trace.Set && (id == 0) != (q.Op == trace.Add) {
		return
	}
	size, expireAt := q.ValueSize, computeExpireAt(node, q.TTL)
	switch q.Op {
	case trace.Append:
		size, expireAt = min(int(node.Value(id).Size)+size, trace.MaxSize), node.ExpireTime(id)
	case trace.Increment:
		size, expireAt = int(node.Value(id).Size), node.ExpireTime(id)
	default:
		if p.lastWrites != nil {
			p.lastWrites[key] = lastWrite{size, q.TTL}
		}
	}
	node.SetSynthetic(id, key, server.SyntheticString{KeySize: uint32(q.KeySize), Size: uint32(size)}, expireAt)
}

// applyRefillOptions performs the refills and TTL renewals that the options add to a captured command.
func (p *Replay) applyRefillOptions(node *server.Node, args [][]byte) {
	if isCommand(args, "get", "mget") {
		for _, name := range args[1:] {
			key := node.Key(name)
			if id := node.Find(key); id != 0 && p.options.Sliding {
				p.renewTTL(node, id)
			} else if id == 0 && p.refills {
				p.refill(node, key, len(name), p.findRefill(key))
			}
		}
	} else if p.refills && isCommand(args, "set", "setex", "psetex", "setnx", "expire", "pexpire") {
		key := node.Key(args[1])
		if id := node.Find(key); id != 0 && node.Value(id).Collection == nil {
			p.lastWrites[key] = lastWrite{int(node.Value(id).Size), remainingTTL(node, id)}
		}
	}
}

func (p *Replay) findRefill(key server.Key) lastWrite {
	if last, known := p.lastWrites[key]; known {
		return last
	}
	return lastWrite{p.options.FallbackValueSize(), time.Duration(p.options.TTL)}
}

// refill stores a key after a read missed it.
func (p *Replay) refill(node *server.Node, key server.Key, keySize int, write lastWrite) {
	if beginWrite(node) {
		blob := server.SyntheticString{KeySize: uint32(keySize), Size: uint32(write.size)}
		node.SetSynthetic(0, key, blob, computeExpireAt(node, write.ttl))
	}
}

func (p *Replay) renewTTL(node *server.Node, id server.EntryID) {
	node.SetExpire(id, computeExpireAt(node, time.Duration(p.options.TTL)))
}

func beginWrite(node *server.Node) bool { return node.BeginCommand() || node.RejectWrite() == nil }

func computeExpireAt(node *server.Node, ttl time.Duration) int64 {
	if ttl == 0 {
		return server.NoExpire
	}
	return node.UnixMilli() + ttl.Milliseconds()
}

func remainingTTL(node *server.Node, id server.EntryID) time.Duration {
	if node.ExpireTime(id) == server.NoExpire {
		return 0
	}
	return time.Duration(min(max(node.ExpireTime(id)-node.UnixMilli(), 1), trace.MaxTTL.Milliseconds())) * time.Millisecond
}
