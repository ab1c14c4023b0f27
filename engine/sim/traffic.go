package sim

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/workload"
)

const requestsPerSizeCheck = 1 << 16

// Indexes of a request's independent random draws, for Stream.Chance.
const (
	drawWrite = iota
	drawRewrite
	drawReplicaRead
)

// sendRequests sends the requests that arrive before until, ordered by time and then by workload. If work
// reaches 0 first, it stops earlier. It returns the time reached and the remaining work.
func (r *Run) sendRequests(until time.Duration, work int) (time.Duration, int) {
	for {
		var earliest *source
		limit := until
		for i := range r.sources {
			s := &r.sources[i]
			if arrival := s.stream.NextArrival; arrival >= limit {
				continue
			} else if earliest != nil && arrival >= earliest.stream.NextArrival {
				limit = min(limit, arrival+1)
				continue
			}
			if earliest != nil {
				limit = earliest.stream.NextArrival
			}
			earliest = s
		}
		if earliest == nil {
			return until, work
		}
		reached := earliest.stream.NextArrival
		if requests := earliest.stream.Take(limit); len(requests) > 0 {
			r.routeRequests(earliest, requests)
			reached = requests[len(requests)-1].At
			work -= len(requests)
			r.requestsUntilSizeCheck -= len(requests)
		}
		if r.requestsUntilSizeCheck < 0 {
			r.requestsUntilSizeCheck = requestsPerSizeCheck
			r.checkSize()
		}
		if work--; work <= 0 || r.stop != "" {
			until = min(until, reached+1)
		}
	}
}

func (r *Run) shardOf(s *source, number uint64) *shard {
	if len(r.shards) == 1 {
		return &r.shards[0]
	}
	return r.shardOfSlot(s.slotHasher.hashSlot(number))
}

func (r *Run) routeRequests(s *source, requests []workload.Request) {
	if sh := &r.shards[0]; len(r.shards) == 1 && sh.replica.node == nil && s.workload.Index == "" {
		s.executeRequests(sh.primary.node, sh.primary.node, requests)
		return
	}
	for i, q := range requests {
		sh := r.shardOf(s, q.KeyNumber)
		reader := sh.primary.node
		if sh.replica.node != nil {
			sh.primary.node.AdvanceTo(q.At)
			sh.replicate(q.At)
			// Only a plain GET can go to a replica.
			if s.requestKind != requestRenew && s.stream.DrawFraction(q, drawReplicaRead) < float64(r.scenario.Replica.Reads) {
				reader = sh.replica.node
				s.selectDBAndGroup(reader)
			}
		}
		s.executeRequests(sh.primary.node, reader, requests[i:i+1])
		if s.workload.Index != "" {
			s.addToIndex(r.shardOfSlot(HashSlot([]byte(s.workload.Index))).primary.node, q)
		}
	}
}

func (s *source) selectDBAndGroup(node *server.Node) {
	node.Select(s.workload.DB)
	node.SelectGroup(s.group, s.stratum.serverStratum())
}

// executeRequests executes writes on primary and reads on reader.
func (s *source) executeRequests(primary, reader *server.Node, requests []workload.Request) {
	s.selectDBAndGroup(primary)
	if s.requestKind != requestReadOrWrite {
		s.executeByKind(s.requestKind, primary, reader, requests)
		return
	}
	for i, q := range requests {
		s.executeByKind(s.drawRequestKind(q), primary, reader, requests[i:i+1])
	}
}

func (s *source) executeByKind(kind requestKind, primary, reader *server.Node, requests []workload.Request) {
	switch kind {
	case requestReadThrough, requestRead, requestRenew:
		s.executeReads(kind, primary, reader, requests)
	case requestIncrement:
		for _, q := range requests {
			s.increment(primary, q)
		}
	default:
		for _, q := range requests {
			if s.set(primary, q); s.workload.Rewrite != nil {
				s.rewrite(primary, q)
			}
		}
	}
}

func (s *source) executeReads(kind requestKind, primary, reader *server.Node, requests []workload.Request) {
	renews := kind == requestRenew && s.hasTTL
	handlesHits := renews || s.workload.ChangesEvery > 0
	for i := range requests {
		q := &requests[i]
		reader.BeginQueuedCommand(q.At)
		id := reader.Lookup(s.baseKey+server.Key(q.KeyNumber), server.LookupRead)
		if id == 0 && kind != requestRead {
			s.refill(primary, reader, *q)
		} else if handlesHits && id != 0 {
			s.handleHit(reader, id, *q, renews)
		}
	}
}

// handleHit counts a stale hit, and renews the TTL if renews is set, which it is only on a primary.
func (s *source) handleHit(node *server.Node, id server.EntryID, q workload.Request, renews bool) {
	if s.workload.ChangesEvery > 0 && s.stream.HasSourceChanged(q.KeyNumber, node.WriteTime(id), node.Now()) {
		s.staleHits++
	}
	if renews {
		node.SetExpire(id, s.computeExpireAt(node, q))
	}
}

func (s *source) drawRequestKind(q workload.Request) requestKind {
	switch {
	case s.stream.DrawFraction(q, drawWrite) < float64(s.workload.Writes):
		return requestWrite
	case s.workload.Refill:
		return requestReadThrough
	}
	return requestRead
}

// beginWrite starts a write, and counts it as rejected if the node is out of memory.
func (s *source) beginWrite(node *server.Node, q workload.Request) (admitted bool) {
	if s.isInstant {
		node.AdvanceTo(q.At)
		admitted = node.BeginCommand()
	} else {
		admitted = node.BeginQueuedCommand(q.At)
	}
	return admitted || node.RejectWrite() == nil
}

func (s *source) computeExpireAt(node *server.Node, q workload.Request) int64 {
	if !s.hasTTL {
		return server.NoExpire
	}
	now := node.Now().Milliseconds()
	if expireAt := s.stream.ExpireTimeMs(q, now); expireAt > 0 {
		return node.UnixMilli() - now + expireAt
	}
	return server.NoExpire
}

func (s *source) set(node *server.Node, q workload.Request) {
	if s.beginWrite(node, q) {
		s.store(node, node.Lookup(s.baseKey+server.Key(q.KeyNumber), server.LookupWrite), q.KeyNumber, s.computeExpireAt(node, q))
	}
}

// refill writes a key after a miss. If the miss was on the primary, it skips the second lookup.
func (s *source) refill(primary, reader *server.Node, q workload.Request) {
	if reader != primary {
		s.set(primary, q)
	} else if s.beginWrite(primary, q) {
		s.store(primary, 0, q.KeyNumber, s.computeExpireAt(primary, q))
	}
}

func (s *source) store(node *server.Node, id server.EntryID, number uint64, expireAt int64) server.EntryID {
	key, size := s.baseKey+server.Key(number), s.stream.ValueSize(number)
	if s.collectionKind != 0 {
		return node.SetValue(id, key, nil, server.Value{Collection: node.NewSyntheticCollection(s.collectionKind, s.workload.Elements, size)}, expireAt)
	}
	value := s.stringSpec
	value.Size = uint32(size)
	return node.SetSynthetic(id, key, value, expireAt)
}

func (s *source) increment(node *server.Node, q workload.Request) {
	if !s.beginWrite(node, q) {
		return
	}
	if id := node.Lookup(s.baseKey+server.Key(q.KeyNumber), server.LookupWrite); id != 0 {
		s.store(node, id, q.KeyNumber, node.ExpireTime(id))
	} else {
		s.store(node, 0, q.KeyNumber, s.computeExpireAt(node, q))
	}
}

// rewrite sends a second SET, which clears the TTL unless it has KEEPTTL.
func (s *source) rewrite(node *server.Node, q workload.Request) {
	if s.stream.DrawFraction(q, drawRewrite) >= float64(s.workload.Rewrite.Ratio) || !s.beginWrite(node, q) {
		return
	}
	id, expireAt := node.Lookup(s.baseKey+server.Key(q.KeyNumber), server.LookupWrite), server.NoExpire
	if id != 0 && s.workload.Rewrite.KeepTTL {
		expireAt = node.ExpireTime(id)
	}
	s.store(node, id, q.KeyNumber, expireAt)
}

// addToIndex is a ZADD of the key's name, scored by time.
func (s *source) addToIndex(node *server.Node, q workload.Request) {
	if s.selectDBAndGroup(node); !s.beginWrite(node, q) {
		return
	}
	name := []byte(s.workload.Index)
	key := node.Key(name)
	id := node.Lookup(key, server.LookupWrite)
	if id == 0 {
		id = node.SetValue(0, key, name, server.Value{Collection: datatype.New(node.EncodingRules(), datatype.KindSortedSet)}, server.NoExpire)
	}
	if index, ok := node.Value(id).Collection.(*datatype.SortedSet); ok {
		member := datatype.NewSyntheticElement(uint64(s.baseKey)+q.KeyNumber, int64(s.stringSpec.KeySize))
		index.Score(member) // ZADD looks the member up first, which performs a rehash step
		index.Put(node.EncodingRules(), member, float64(node.UnixMilli()))
		node.SignalModified(id)
	}
}
