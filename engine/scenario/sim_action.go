package scenario

import (
	"strconv"
	"strings"
)

// The actions of the SIM subcommands. simSubcommands describes and parses them.
type (
	// Advance is SIM ADVANCE.
	Advance struct{ Duration Duration }
	// RunExpireCycle is SIM CYCLE.
	RunExpireCycle struct{ Fast bool }
	// EvictKey is SIM EVICT. Shard is 1-based, and 0 if the argument is not an integer.
	EvictKey struct{ Shard int }
	// ContinueScan is SIM SCAN. Options are the arguments that follow SCAN's cursor.
	ContinueScan struct{ Options [][]byte }
	// SetClients is SIM CLIENTS.
	SetClients struct{ Count int }
	// HoldReplies is SIM REPLIES.
	HoldReplies struct {
		Size     Bytes
		Duration Duration
	}
	// SetWorkloadField is SIM WORKLOAD. Field and Value are the arguments of Workload.WithField.
	SetWorkloadField struct{ Workload, Field, Value string }
	// Restart is SIM RESTART.
	Restart struct{ FromAOF bool }
	// SetReplicationLink is SIM LINK.
	SetReplicationLink struct{ Up bool }
	// Resync is SIM RESYNC.
	Resync struct{}
	// Promote is SIM PROMOTE.
	Promote struct{}
	// OnReplica is SIM REPLICA.
	OnReplica struct{ Command RedisAction }
	// OnShard is SIM SHARD. Shard is 1-based, and 0 if the argument is not an integer.
	OnShard struct {
		Shard   int
		Command RedisAction
	}
	// ShowHelp is SIM HELP, or SIM without a subcommand.
	ShowHelp struct{}

	// InvalidSim is a SIM command with an unknown subcommand or invalid arguments.
	// A scenario may contain one: the event fails when it runs.
	InvalidSim struct {
		// Subcommand is in upper case. Args are the arguments that follow it.
		Subcommand string
		Args       [][]byte
		Err        error
	}
)

func (a Advance) String() string { return formatSim("ADVANCE", a.Duration.String()) }
func (a RunExpireCycle) String() string {
	return formatSim("CYCLE", chooseWord(a.Fast, "FAST", "SLOW"))
}
func (a EvictKey) String() string     { return formatSim("EVICT", strconv.Itoa(a.Shard)) }
func (a ContinueScan) String() string { return appendArguments(formatSim("SCAN"), a.Options) }
func (a SetClients) String() string   { return formatSim("CLIENTS", strconv.Itoa(a.Count)) }
func (a Restart) String() string      { return formatSim("RESTART", chooseWord(a.FromAOF, "AOF", "RDB")) }
func (Resync) String() string         { return formatSim("RESYNC") }
func (Promote) String() string        { return formatSim("PROMOTE") }
func (ShowHelp) String() string       { return formatSim("HELP") }
func (a InvalidSim) String() string   { return appendArguments(formatSim(a.Subcommand), a.Args) }

func (a HoldReplies) String() string {
	return formatSim("REPLIES", a.Size.String(), a.Duration.String())
}

func (a SetWorkloadField) String() string {
	return formatSim("WORKLOAD", a.Workload, a.Field, a.Value)
}

func (a SetReplicationLink) String() string {
	return formatSim("LINK", chooseWord(a.Up, "UP", "DOWN"))
}

func (a OnReplica) String() string {
	return appendArguments(formatSim("REPLICA"), a.Command.Arguments())
}

func (a OnShard) String() string {
	return appendArguments(formatSim("SHARD", strconv.Itoa(a.Shard)), a.Command.Arguments())
}

func formatSim(words ...string) string {
	for i, word := range words {
		words[i] = quoteArgument(word)
	}
	return "SIM " + strings.Join(words, " ")
}

func appendArguments(line string, args RedisCommand) string {
	if len(args) == 0 {
		return line
	}
	return line + " " + args.String()
}

func chooseWord(condition bool, ifTrue, ifFalse string) string {
	if condition {
		return ifTrue
	}
	return ifFalse
}

func (Advance) isAction()            {}
func (RunExpireCycle) isAction()     {}
func (EvictKey) isAction()           {}
func (ContinueScan) isAction()       {}
func (SetClients) isAction()         {}
func (HoldReplies) isAction()        {}
func (SetWorkloadField) isAction()   {}
func (Restart) isAction()            {}
func (SetReplicationLink) isAction() {}
func (Resync) isAction()             {}
func (Promote) isAction()            {}
func (OnReplica) isAction()          {}
func (OnShard) isAction()            {}
func (ShowHelp) isAction()           {}
func (InvalidSim) isAction()         {}
