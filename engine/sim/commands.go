package sim

import (
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Do executes a Redis or SIM command now, on the console's connection. Except for SIM ADVANCE, it takes no virtual
// time and has the same effect as a console event that is the last of those at the current time.
func (r *Run) Do(line string) command.Reply {
	args, err := command.Split(line)
	if err != nil {
		return NewErrorReply(err).Reply
	}
	return r.DoArgs(args)
}

// DoArgs is Do for a command that is already split into arguments.
func (r *Run) DoArgs(args [][]byte) command.Reply {
	if !scenario.IsSimCommand(args) {
		r.sampler.isStale = true
		return r.executeRedis(consoleClient, args) // converting args to an Action would allocate for each command
	}
	action := scenario.ParseActionArgs(args)
	if advance, ok := action.(scenario.Advance); ok {
		return r.advanceBy(advance.Duration).Reply
	}
	return r.execute(consoleClient, action).Reply
}

// execute runs an action as an event, which cannot advance time.
func (r *Run) execute(client clientID, action scenario.Action) Reply {
	r.sampler.isStale = true
	switch a := action.(type) {
	case scenario.RedisAction:
		return Reply{Reply: r.executeRedis(client, a.Arguments())}
	case scenario.OnShard:
		return r.executeOnShard(client, a)
	case scenario.OnReplica:
		return r.executeOnReplica(client, a)
	case scenario.Advance:
		return NewErrorReply(message.New("sim.advanceInEvent", "an event cannot move time; give the next event a later time"))
	case scenario.RunExpireCycle:
		return r.runExpireCycle(a)
	case scenario.EvictKey:
		return r.evictKey(a)
	case scenario.ContinueScan:
		return r.continueScan(client, a)
	case scenario.SetClients:
		return r.setClients(a)
	case scenario.HoldReplies:
		return r.holdReplies(a)
	case scenario.SetWorkloadField:
		return r.setWorkloadField(a)
	case scenario.Restart:
		return r.restartPrimaries(a)
	case scenario.SetReplicationLink:
		return r.setReplicationLink(a)
	case scenario.Resync:
		return r.updateReplicas(func(s *shard) { s.resync(r.now) })
	case scenario.Promote:
		return r.updateReplicas((*shard).promote)
	case scenario.ShowHelp:
		return NewHelpReply()
	case scenario.InvalidLine:
		return NewErrorReply(a.Err)
	case scenario.InvalidSim:
		// Without a replica no link state is valid, so that error takes precedence.
		if a.Subcommand == "LINK" && len(a.Args) == 1 && !r.hasReplica() {
			return newNoReplicaReply()
		}
		return NewErrorReply(a.Err)
	}
	panic("sim: no handler for action " + action.String())
}

func (r *Run) executeRedis(client clientID, args [][]byte) command.Reply {
	if len(args) == 0 {
		return command.Error("ERR empty command")
	}
	return r.routeCommand(client, args, func(s *shard) instance { return s.primary })
}

func (r *Run) executeOnShard(client clientID, a scenario.OnShard) Reply {
	s, err := r.findShard(a.Shard)
	if err != nil {
		return NewErrorReply(err)
	}
	return Reply{Reply: s.primary.execute(client, a.Command.Arguments())}
}

func (r *Run) executeOnReplica(client clientID, a scenario.OnReplica) Reply {
	if !r.hasReplica() {
		return newNoReplicaReply()
	}
	return Reply{Reply: r.routeCommand(client, a.Command.Arguments(), func(s *shard) instance { return s.replica })}
}

// Precheck returns the server's error for a command that fails in any state, because of its name, its arity or an
// invalid setting. It has no effect on the run.
func (r *Run) Precheck(action scenario.RedisAction) (reply command.Reply, ok bool) {
	reply, ok = command.Check(r.Node().Version(), action.Arguments())
	if _, isConfigSet := action.(scenario.ConfigSet); ok && isConfigSet {
		scratch, err := newShard(&r.scenario, 0, 0)
		if err != nil {
			panic(err) // the run's own shards have the same options
		}
		reply = scratch.primary.execute(consoleClient, action.Arguments())
	}
	return reply, !reply.Failed()
}

// IsConsoleInTransaction reports whether the console's connection is between MULTI and EXEC.
func (r *Run) IsConsoleInTransaction() bool {
	return r.shards[0].primary.clients[consoleClient].IsInTransaction()
}

// FormatConsoleState returns the suffix of redis-cli's prompt for the console's connection: the database unless it
// is 0, and "(TX)" in a transaction.
func (r *Run) FormatConsoleState() (state string) {
	if db := r.shards[0].primary.clients[consoleClient].DB(); db != 0 {
		state = "[" + strconv.Itoa(db) + "]"
	}
	if r.IsConsoleInTransaction() {
		state += "(TX)"
	}
	return state
}
