// Package engine models one Redis node in virtual time: its keyspace, lazy and
// active expiration, eviction and used_memory.
//
// Call [New], then Set, Get, Expire, Advance and Info on the [Node]. StepCycle,
// SetActiveExpire and Configure control the active expire cycle. Package sim
// runs whole scenarios and any Redis command.
//
// A Node is a pure state machine. It reads no clock, starts no goroutine and
// does no I/O, so the same options and calls give the same results on every
// target. It is not safe for concurrent use.
package engine

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// Node is one simulated server.
type Node struct {
	server *server.Node
}

// New returns a node that has just started, or an [Error] that names the invalid option.
func New(options Options) (*Node, error) {
	node, err := server.New(options.toServerOptions())
	if err != nil {
		return nil, err
	}
	return &Node{node}, nil
}

// Clone returns an independent node that behaves exactly as this one would.
func (n *Node) Clone() *Node { return &Node{n.server.Clone()} }

// Now returns the virtual time since the node started.
func (n *Node) Now() time.Duration { return n.server.Now() }

// Advance moves virtual time forward by d, and runs the expire cycles scheduled in that time.
func (n *Node) Advance(d time.Duration) { n.server.Advance(d) }

// Info returns the fields of INFO, and the counts that a real server cannot report.
// Counting the dead keys scans the keyspace unless [Options.CensusEvery] applies.
func (n *Node) Info() Info { return n.server.Info() }

// UsedMemory returns used_memory in constant time.
func (n *Node) UsedMemory() int64 { return n.server.UsedMemory() }

// Configure changes a setting as CONFIG SET does.
func (n *Node) Configure(name, value string) error { return n.server.Configure(name, value) }

// SetActiveExpire pauses or resumes the active expire cycle, as DEBUG SET-ACTIVE-EXPIRE does.
func (n *Node) SetActiveExpire(enabled bool) { n.server.SetActiveExpire(enabled) }

// StepCycle runs one active expire cycle now, even while the cycle is paused.
func (n *Node) StepCycle(kind CycleKind) CycleReport { return n.server.StepCycle(kind) }

// StepEviction evicts one key now, regardless of used_memory, and reports how it was selected.
func (n *Node) StepEviction() EvictionReport { return n.server.StepEviction() }
