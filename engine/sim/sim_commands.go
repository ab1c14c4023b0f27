package sim

import (
	"fmt"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// maxAdvance is a scenario's maximum duration. Key ages are 32-bit counts of milliseconds, which overflow after 49 days.
const maxAdvance = 30 * 24 * time.Hour

// CheckAdvance returns an error if d is not a valid argument of SIM ADVANCE.
func CheckAdvance(d scenario.Duration) error {
	if d < 0 || time.Duration(d) > maxAdvance {
		return message.New("sim.advanceRange", "time moves forward, by at most 30 days at once")
	}
	return nil
}

func (r *Run) advanceBy(d scenario.Duration) Reply {
	if err := CheckAdvance(d); err != nil {
		return NewErrorReply(err)
	}
	r.AdvanceTo(r.now + time.Duration(d))
	return newOKReply()
}

func (r *Run) runExpireCycle(a scenario.RunExpireCycle) Reply {
	kind := server.SlowCycle
	if a.Fast {
		kind = server.FastCycle
	}
	c := r.Node().StepCycle(kind)
	counts := message.New("sim.cycle", "examined {0}, deleted {1}, batches {2}, stopped: ", c.Examined, c.Deleted, c.BatchCount)
	return newStatusReply(Segment{Message: counts}, describeOutcome(c.Stopped))
}

// describeOutcome returns the translation of outcome, whose English text is the outcome itself.
func describeOutcome(outcome server.BatchOutcome) Segment {
	for _, m := range []*message.Message{
		message.New("sim.stopClean", "clean"), message.New("sim.stopEndOfTable", "end-of-table"), message.New("sim.stopSparse", "sparse"),
		message.New("sim.stopTimeCap", "time-cap"), message.New("sim.stopNoKeys", "no-keys"), message.New("sim.stopPaced", "paced"),
	} {
		if m.Text == string(outcome) {
			return Segment{Message: m}
		}
	}
	return Segment{Literal: string(outcome)}
}

// findShard returns the shard with the 1-based number.
func (r *Run) findShard(number int) (*shard, error) {
	if number < 1 || number > len(r.shards) {
		return nil, message.New("sim.shardRange", "the shards are numbered 1 to {0}", len(r.shards))
	}
	return &r.shards[number-1], nil
}

// Eviction reports how SIM EVICT chose its victim. Shard is 1-based.
type Eviction struct {
	server.EvictionReport
	Shard int `json:"shard"`
}

func (r *Run) evictKey(a scenario.EvictKey) Reply {
	s, err := r.findShard(a.Shard)
	if err != nil {
		return NewErrorReply(err)
	}
	if r.lastEviction = (Eviction{s.primary.node.StepEviction(), a.Shard}); r.lastEviction.Victim == nil {
		return Reply{Reply: command.Nil()}
	}
	return Reply{Reply: command.Bulk(r.lastEviction.Victim.Name)}
}

// LastEviction describes the last SIM EVICT.
func (r *Run) LastEviction() Eviction { return r.lastEviction }

func (r *Run) continueScan(client clientID, a scenario.ContinueScan) Reply {
	reply := r.shards[0].primary.execute(client, append([][]byte{[]byte("SCAN"), []byte(r.scanCursor)}, a.Options...))
	if len(reply.Items) > 0 {
		r.scanCursor = reply.Items[0].Text
	}
	return Reply{Reply: reply}
}

func (r *Run) setClients(a scenario.SetClients) Reply {
	for i := range r.shards {
		r.shards[i].primary.node.SetClients(int64(a.Count), false)
	}
	return newOKReply()
}

func (r *Run) holdReplies(a scenario.HoldReplies) Reply {
	if !r.Node().HoldOutputBuffer(int64(a.Size), time.Duration(a.Duration)) {
		return newStatusReply(Segment{Message: message.New("sim.clientDropped", "client dropped by maxmemory-clients")})
	}
	return newOKReply()
}

func (r *Run) setWorkloadField(a scenario.SetWorkloadField) Reply {
	var names []string
	for i := range r.sources {
		s := &r.sources[i]
		if names = append(names, s.workload.Name); s.workload.Name != a.Workload {
			continue
		}
		changed, err := s.workload.WithField(a.Field, a.Value)
		if err != nil {
			return NewErrorReply(err)
		}
		if changed.DB >= int(r.Node().Config().Databases) {
			return NewErrorReply(message.New("sim.databaseRange", "DB index is out of range"))
		}
		s.stream.Reconfigure(buildStreamSpec(s.stratum.scaleWorkload(changed)), r.now)
		if r.configureSource(s, changed); !s.stratum.isHot { // with key sampling, the workload's other stratum is the next source
			return newOKReply()
		}
	}
	return NewErrorReply(message.NewUnknownName(a.Workload, names))
}

func (r *Run) restartPrimaries(a scenario.Restart) Reply {
	if a.FromAOF && !r.Node().Config().AppendOnly {
		return NewErrorReply(message.New("sim.noAOF", "there is no append-only file; set appendonly to yes"))
	}
	var total server.LoadReport
	for i := range r.shards {
		s := &r.shards[i]
		load := s.primary.node.Restart(a.FromAOF)
		s.primary.clients[consoleClient].DiscardTransaction()
		total = server.LoadReport{Loaded: total.Loaded + load.Loaded, Dropped: total.Dropped + load.Dropped, Dead: total.Dead + load.Dead}
		// A restart discards the replication backlog, so the replica needs a full resynchronization.
		if s.link.needsFullSync = s.link.down; s.replica.node != nil && !s.link.down {
			s.resync(r.now)
		}
	}
	// Scripts parse the status, so it does not vary with the counts.
	status := command.Status(fmt.Sprintf("loaded %d keys, %d of them dead; dropped %d dead keys", total.Loaded, total.Dead, total.Dropped))
	return Reply{status, []Segment{{Message: message.New("sim.restarted",
		"loaded {0} {0|key|keys}, {1} of them dead; dropped {2} dead {2|key|keys}", total.Loaded, total.Dead, total.Dropped)}}}
}

func (r *Run) setReplicationLink(a scenario.SetReplicationLink) Reply {
	if a.Up {
		return r.updateReplicas(func(s *shard) { s.reconnect(r.now) })
	}
	return r.updateReplicas(func(s *shard) { s.link.down = true })
}

func (r *Run) hasReplica() bool { return r.shards[0].replica.node != nil }

// updateReplicas calls update for each shard, or fails if the run has no replica.
func (r *Run) updateReplicas(update func(*shard)) Reply {
	if !r.hasReplica() {
		return newNoReplicaReply()
	}
	for i := range r.shards {
		update(&r.shards[i])
	}
	return newOKReply()
}
