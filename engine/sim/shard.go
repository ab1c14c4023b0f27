package sim

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// clientID selects one of a node's two clients. Each has its own database, transaction and watched keys.
type clientID uint8

const (
	eventClient clientID = iota
	consoleClient
)

// instance is a node and the clients that send it commands.
type instance struct {
	node    *server.Node
	clients [2]*command.Client
}

func newInstance(node *server.Node) instance {
	return instance{node, [2]*command.Client{command.NewClient(node), command.NewClient(node)}}.linkClients()
}

func (s instance) clone() instance {
	if s.node == nil {
		return s
	}
	s.node = s.node.Clone()
	for i, client := range s.clients {
		s.clients[i] = client.Clone(s.node)
	}
	return s.linkClients()
}

func (s instance) linkClients() instance {
	command.LinkClients(s.clients[eventClient], s.clients[consoleClient])
	return s
}

func (s instance) execute(client clientID, args [][]byte) command.Reply {
	s.node.SelectGroup(defaultGroup, server.Unsampled)
	return s.clients[client].Do(args)
}

// shard is a primary and its replica, if it has one. A standalone server is one shard.
type shard struct {
	primary, replica instance
	link             replicationLink
	// failedPrimary is the original primary after a promotion. Only its counters are still read.
	failedPrimary *server.Node
}

func newShard(s *scenario.Scenario, seed detmath.Random, epoch int64) (shard, error) {
	options := server.Options{
		Server: s.Server, Config: s.Config, Seed: seed.Next(), Epoch: epoch, Quantum: s.AllocatorQuantum,
		BaselineMemory: int64(s.BaselineMemory), Strategy: server.Strategy(s.Strategy), ScanEvery: time.Duration(s.ScanEvery),
		Fragmentation: s.Fragmentation, Cluster: s.Shards > 0, ExactLRU: s.ExactLRU, Sample: s.SamplingFactor, DeadKeyCountInterval: time.Duration(s.Interval),
	}
	if c := s.Costs; c != nil {
		options.Costs = server.Costs{
			Command: time.Duration(c.Command), Wake: time.Duration(c.Wake),
			Expire: time.Duration(c.Expire), Evict: time.Duration(c.Evict), Free: time.Duration(c.Free),
		}
	}
	node, err := server.New(options)
	if err != nil {
		return shard{}, err
	}
	node.SetClients(int64(s.Clients), true)
	sh := shard{primary: newInstance(node)}
	if s.Replica == nil {
		return sh, nil
	}
	options.Seed = seed.Next()
	if node, err = server.New(options); err != nil {
		return shard{}, err
	}
	node.BecomeReplica(s.Replica.StaleReads)
	sh.replica, sh.link.lag = newInstance(node), time.Duration(s.Replica.Lag)
	return sh, nil
}

func (s *shard) advanceTo(t time.Duration) {
	s.primary.node.AdvanceTo(t)
	if s.replica.node != nil {
		s.replicate(t)
		s.replica.node.AdvanceTo(t)
	}
}

func (s *shard) clone() shard {
	return shard{primary: s.primary.clone(), replica: s.replica.clone(), link: s.link.clone(), failedPrimary: s.failedPrimary}
}

// nodes yields every node that the run has had.
func (r *Run) nodes(yield func(*server.Node) bool) {
	for i := range r.shards {
		for _, node := range r.shards[i].nodes() {
			if node != nil && !yield(node) {
				return
			}
		}
	}
}

func (s *shard) nodes() [3]*server.Node {
	return [3]*server.Node{s.primary.node, s.replica.node, s.failedPrimary}
}
