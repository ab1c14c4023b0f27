package sim

import (
	"bytes"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// connectionForKey returns the connection to the primary that owns a key, or nil if key sampling omits the
// key.
func (p *Replay) connectionForKey(name []byte, requests int) *connection {
	shard := 0
	if len(p.connections) > 1 {
		shard = HashSlot(name) * len(p.connections) / hashSlotCount
	}
	s := p.connectionForShard(shard)
	if p.keySampler != nil {
		stratum, simulated := p.keySampler.countRequests(name, requests)
		if !simulated {
			return nil
		}
		s.node.SelectGroup(defaultGroup, stratum)
	}
	return s
}

func (p *Replay) connectionForShard(shard int) *connection {
	s := &p.connections[shard]
	if node := p.run.shards[shard].primary.node; node != s.node { // a replica was promoted
		*s = connection{node, s.client.Clone(node)}
	}
	return s
}

// replayCommand sends a captured command to the shard of its first key, or to every shard if it has no key.
// With shards or key sampling, a multi-key command is split into one command per key.
func (p *Replay) replayCommand(q *trace.Request) (err error) {
	if len(p.connections) == 1 && p.keySampler == nil {
		return p.sendCommand(p.connectionForShard(0), q.DB, q.Args)
	}
	if step := argumentsPerKey(q.Args); step > 0 {
		for i := 1; i+step <= len(q.Args) && err == nil; i += step {
			one := [...][]byte{q.Args[0], q.Args[i], q.Args[i+step-1]}
			err = p.sendCommand(p.connectionForKey(q.Args[i], 1), q.DB, one[:1+step])
		}
		return err
	}
	if name, ok := command.FirstKey(q.Args); ok {
		return p.sendCommand(p.connectionForKey(name, 1), q.DB, q.Args)
	}
	for shard := 0; shard < len(p.connections) && err == nil; shard++ {
		err = p.sendCommand(p.connectionForShard(shard), q.DB, q.Args)
	}
	return err
}

// argumentsPerKey returns the argument count for each key of a multi-key command, or 0 if the command cannot
// be split.
func argumentsPerKey(args [][]byte) int {
	switch {
	case len(args) > 2 && isCommand(args, "mget", "del", "unlink", "exists", "touch"):
		return 1
	case isCommand(args, "mset"):
		return 2
	}
	return 0
}

// isCommand reports whether a command has one of these names, and an argument.
func isCommand(args [][]byte, names ...string) bool {
	return len(args) > 1 && slices.ContainsFunc(names, func(name string) bool {
		return len(args[0]) == len(name) && bytes.EqualFold(args[0], []byte(name))
	})
}

func (p *Replay) newDatabaseError(s *connection, db int) error {
	return message.New("replay.database", `database index {0} is out of range: "databases" is {1}; increase that setting`,
		db, s.node.Config().Databases).AtLine(p.reader.Line())
}

func (p *Replay) sendCommand(s *connection, db int, args [][]byte) error {
	if s == nil {
		return nil
	}
	if !s.client.Select(db) {
		return p.newDatabaseError(s, db)
	}
	s.client.Do(args)
	if p.refills || p.options.Sliding {
		p.applyRefillOptions(s.node, args)
	}
	return nil
}

// connection is a shard's primary and the replay's client of it.
type connection struct {
	node   *server.Node
	client *command.Client
}
