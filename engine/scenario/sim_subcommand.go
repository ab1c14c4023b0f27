package scenario

import (
	"errors"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
)

// SimSubcommand describes a subcommand of SIM, which controls the simulation and has no equivalent on a real server.
type SimSubcommand struct {
	Name string
	// Parameters is the syntax of the arguments.
	Parameters string
	Help       *message.Message

	minArgs, maxArgs int
	// parse gets minArgs to maxArgs arguments. It returns errUsage if Parameters explains the error.
	parse func(args [][]byte) (Action, error)
}

var simSubcommands = []SimSubcommand{
	{"ADVANCE", "duration", message.New("sim.helpAdvance", "Advances virtual time."), 1, 1, parseAdvance},
	{"CYCLE", "[SLOW|FAST]", message.New("sim.helpCycle", "Runs one active expire cycle now."), 0, 1, parseCycle},
	{"EVICT", "[shard]", message.New("sim.helpEvict", "Evicts one key now."), 0, 1, parseEvict},
	{"SCAN", "[MATCH pattern] [COUNT count]", message.New("sim.helpScan", "Runs SCAN from the saved cursor, which wraps around after a full iteration."), 0, 6,
		func(args [][]byte) (Action, error) { return ContinueScan{args}, nil }},
	{"CLIENTS", "count", message.New("sim.helpClients", "Sets the number of open connections."), 1, 1, parseClients},
	{"REPLIES", "size duration", message.New("sim.helpReplies", "Holds size bytes in a client output buffer for the duration."), 2, 2, parseReplies},
	{"WORKLOAD", "name field value", message.New("sim.helpWorkload", "Sets a field of a workload."), 3, 3,
		func(args [][]byte) (Action, error) {
			return SetWorkloadField{string(args[0]), string(args[1]), string(args[2])}, nil
		}},
	{"RESTART", "RDB|AOF", message.New("sim.helpRestart", "Restarts the primary from its last snapshot or its append-only file."), 1, 1,
		func(args [][]byte) (Action, error) {
			fromAOF, err := parseKeyword(args[0], "AOF", "RDB")
			return Restart{fromAOF}, err
		}},
	{"LINK", "DOWN|UP", message.New("sim.helpLink", "Disconnects or reconnects the replica."), 1, 1,
		func(args [][]byte) (Action, error) {
			up, err := parseKeyword(args[0], "UP", "DOWN")
			return SetReplicationLink{up}, err
		}},
	{"RESYNC", "", message.New("sim.helpResync", "Runs a full resynchronization of the replica."), 0, 0,
		func([][]byte) (Action, error) { return Resync{}, nil }},
	{"PROMOTE", "", message.New("sim.helpPromote", "Fails over to the replica."), 0, 0,
		func([][]byte) (Action, error) { return Promote{}, nil }},
	{"REPLICA", "command", message.New("sim.helpReplica", "Sends a command to the replica."), 1, math.MaxInt,
		func(args [][]byte) (Action, error) { return OnReplica{parseRedis(args)}, nil }},
	{"SHARD", "number command", message.New("sim.helpShard", "Sends a command to one shard; the first shard is 1."), 2, math.MaxInt,
		func(args [][]byte) (Action, error) { return OnShard{parseShard(args[0]), parseRedis(args[1:])}, nil }},
	{"HELP", "", message.New("sim.helpHelp", "Lists the SIM subcommands."), 0, 0,
		func([][]byte) (Action, error) { return ShowHelp{}, nil }},
}

// SimSubcommands lists the subcommands of SIM. Treat it as read-only.
func SimSubcommands() []SimSubcommand { return simSubcommands }

// Usage returns the subcommand's syntax, such as "SIM LINK DOWN|UP".
func (c SimSubcommand) Usage() string { return strings.TrimSpace("SIM " + c.Name + " " + c.Parameters) }

var errUsage = errors.New("invalid arguments")

// parseSim parses a command whose first argument is SIM.
func parseSim(args [][]byte) Action {
	if len(args) == 1 {
		return ShowHelp{}
	}
	name, args := strings.ToUpper(string(args[1])), args[2:]
	i := slices.IndexFunc(simSubcommands, func(c SimSubcommand) bool { return c.Name == name })
	if i < 0 {
		var names []string
		for _, c := range simSubcommands {
			names = append(names, c.Name)
		}
		return InvalidSim{name, args, message.NewUnknownName(name, names).Under("SIM")}
	}
	subcommand := &simSubcommands[i]
	if len(args) >= subcommand.minArgs && len(args) <= subcommand.maxArgs {
		action, err := subcommand.parse(args)
		if err == nil {
			return action
		}
		if !errors.Is(err, errUsage) {
			return InvalidSim{name, args, err}
		}
	}
	return InvalidSim{name, args, message.New("sim.usage", "usage: {0}", subcommand.Usage())}
}

func parseAdvance(args [][]byte) (Action, error) {
	duration, err := ParseDuration(string(args[0]))
	return Advance{duration}, err
}

func parseCycle(args [][]byte) (Action, error) {
	if len(args) == 0 || len(args[0]) == 0 {
		return RunExpireCycle{}, nil
	}
	fast, err := parseKeyword(args[0], "FAST", "SLOW")
	return RunExpireCycle{fast}, err
}

func parseEvict(args [][]byte) (Action, error) {
	if len(args) == 0 || len(args[0]) == 0 {
		return EvictKey{Shard: 1}, nil
	}
	return EvictKey{parseShard(args[0])}, nil
}

func parseClients(args [][]byte) (Action, error) {
	count, err := strconv.Atoi(string(args[0]))
	if err != nil || count < 0 || count > maxClients {
		return nil, errUsage
	}
	return SetClients{count}, nil
}

func parseReplies(args [][]byte) (Action, error) {
	const maxSize = 1 << 40
	size, err := config.ParseBytes(string(args[0]))
	if err != nil {
		return nil, err
	}
	duration, err := ParseDuration(string(args[1]))
	if err == nil && size > maxSize {
		err = message.New("sim.repliesTooLarge", "replies can hold at most 1024gb")
	}
	return HoldReplies{Bytes(size), duration}, err
}

// parseShard returns 0 for a non-integer. Only a run can report the valid range, so it rejects the number.
func parseShard(arg []byte) int {
	if number, err := strconv.Atoi(string(arg)); err == nil {
		return number
	}
	return 0
}

// parseKeyword parses an argument that is one of two upper-case keywords, in any letter case.
func parseKeyword(arg []byte, trueKeyword, falseKeyword string) (bool, error) {
	keyword := strings.ToUpper(string(arg))
	if keyword != trueKeyword && keyword != falseKeyword {
		return false, errUsage
	}
	return keyword == trueKeyword, nil
}
