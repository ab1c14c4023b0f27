package command

import "github.com/keyfall-dev/keyfall/engine/internal/redis/version"

// A handler runs a command. The functions that construct handlers are marked go:noinline,
// because each inlined call would add a copy of the handler to the wasm download.
type handler func(c *Client, args [][]byte) Reply

type commandFlags uint8

const (
	flagWrite        commandFlags = 1 << iota // rejected by a replica
	flagDenyOOM                               // rejected above maxmemory
	flagSingleRead                            // its only effect is one read of its first argument
	flagSkipInReplay                          // a capture lists its effects as other commands
	flagNotQueued                             // runs immediately inside MULTI
	flagEndsMulti

	flagWriteDenyOOM = flagWrite | flagDenyOOM
)

// commandSpec describes a command.
type commandSpec struct {
	name string
	// arity counts the name too. A negative one is a minimum.
	arity int8
	// firstKey is the index of the first argument that names a key, or 0.
	firstKey int8
	flags    commandFlags
	requires version.Feature
	run      handler
}

// commandTable is an open-addressed hash table: a map would need a lower-case copy of each name.
var commandTable [tableSize]*commandSpec

const tableSize, maxNameLength = 1024, 32

// registerCommands adds rows to the command table. Each file registers its own commands from init,
// with the arities and flags that real servers report. A modelled command replaces an unmodelled one.
func registerCommands(specs []commandSpec) {
	for i := range specs {
		s := &specs[i]
		switch existing := &commandTable[findIndex([]byte(s.name))]; {
		case *existing == nil || (*existing).arity == unmodelledArity:
			*existing = s
		case s.arity != unmodelledArity:
			panic("command: " + s.name + " is registered twice")
		}
	}
}

func hashName(name []byte) (hash uint32) {
	for _, b := range name[:min(len(name), maxNameLength)] {
		hash = hash*31 + uint32(b|0x20)
	}
	return hash % tableSize
}

// findIndex returns the index in commandTable that holds a command, or else the free index where it belongs.
func findIndex(name []byte) uint32 {
	index := hashName(name)
	for commandTable[index] != nil && !equalsKeyword(name, commandTable[index].name) {
		index = (index + 1) % tableSize
	}
	return index
}

func findSpec(args [][]byte) *commandSpec {
	if len(args) == 0 {
		return nil
	}
	return commandTable[findIndex(args[0])]
}
