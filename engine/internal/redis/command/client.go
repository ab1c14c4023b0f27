// Package command implements Redis's commands on a node, with the replies, errors and side effects of the server
// that the node models. The console, scenario events and replayed captures all use it.
//
// A real command that is not modelled fails with a Keyfall-specific error, and is
// counted: see Client.Skipped.
//
// To add a command, write its handler and list it in its file's registerCommands call.
package command

import (
	"maps"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// Client is one connection to a node.
type Client struct {
	node    *server.Node
	version *version.Version
	db      int
	replay  bool
	noTouch bool
	tx      transaction
	skipped map[string]Skipped
	// peer is the node's other client, or nil. This client's writes invalidate its watched keys.
	peer *Client

	// The state of the current command.
	current   *commandSpec
	errorText string
	// lastRead is the collection that it last read. A read can finish a rehash, and so free memory.
	lastRead server.EntryID
}

// NewClient connects to a node, in database 0.
func NewClient(node *server.Node) *Client {
	return &Client{node: node, version: node.Version(), skipped: map[string]Skipped{}}
}

// NewReplayClient returns a client for commands that a server has already run, in the order in which MONITOR lists
// them. It retains sizes, numbers and hashes of members but no other text, so only its error replies are
// meaningful. Transactions and script calls do nothing, because a capture lists their commands.
func NewReplayClient(node *server.Node) *Client {
	c := NewClient(node)
	c.replay = true
	return c
}

// LinkClients makes the writes of each of a node's two clients invalidate the keys that the other watches.
func LinkClients(a, b *Client) { a.peer, b.peer = b, a }

// Clone returns an unlinked client in the same state, connected to a clone of the node or to its successor.
func (c *Client) Clone(node *server.Node) *Client {
	clone := *c
	clone.node, clone.tx, clone.skipped, clone.peer = node, c.tx.clone(), maps.Clone(c.skipped), nil
	return &clone
}

// DB returns the index of the client's database.
func (c *Client) DB() int { return c.db }

// Select chooses the client's database without running a command, and reports whether it exists.
func (c *Client) Select(db int) bool {
	if !c.node.Select(db) {
		return false
	}
	c.db = db
	return true
}

// Do runs one command at the node's current time. It keeps no reference to args.
func (c *Client) Do(args [][]byte) Reply {
	s, rejection := resolveCommand(c.version, args)
	if rejection == "" {
		rejection = c.checkPreconditions(s)
	} else if s == nil && len(args) > 0 {
		c.countSkipped(string(args[0]), true)
	}
	switch {
	case rejection != "":
		return c.tx.reject(s, rejection)
	case c.tx.open && s.flags&flagNotQueued == 0:
		return c.tx.enqueue(s, args)
	}
	return c.run(s, args)
}

// checkPreconditions runs the eviction that precedes every command, and returns the error text if the command must
// be rejected.
func (c *Client) checkPreconditions(s *commandSpec) (rejection string) {
	flags, queueing := s.flags, c.tx.open && s.flags&flagEndsMulti == 0
	if c.tx.open {
		if rejection = c.checkAllowedInMulti(s); rejection != "" {
			return rejection
		}
		if s.name == "exec" {
			flags |= c.tx.flags
		}
	}
	// Without QueueReadsWhenOOM the queue itself counts as needing memory.
	if !c.node.BeginCommand() && (flags&flagDenyOOM != 0 || queueing && !c.version.Has(version.QueueReadsWhenOOM)) {
		return c.node.RejectWrite().Error()
	}
	if flags&flagWrite != 0 && c.node.IsReplica() {
		return "READONLY You can't write against a read only replica."
	}
	return ""
}

func (c *Client) run(s *commandSpec, args [][]byte) Reply {
	c.current, c.errorText = s, ""
	c.node.Select(c.db)
	if c.replay && s.flags&(flagSingleRead|flagSkipInReplay) != 0 {
		if s.flags&flagSingleRead != 0 {
			c.lookup(args[1], server.LookupRead)
		}
		return Nil()
	}
	reply := s.run(c, args)
	if c.lastRead != 0 && s.flags&flagWrite == 0 {
		c.node.UpdateValueSize(c.lastRead)
	}
	c.lastRead = 0
	if c.hasFailed() {
		return Error(c.errorText)
	}
	return reply
}

func (c *Client) encodingRules() datatype.Rules { return c.node.EncodingRules() }

func (c *Client) randomIndex(count int) int { return c.node.RandomIndex(count) }
