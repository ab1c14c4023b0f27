package command

import (
	"fmt"
	"math"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/alloc"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"object", -2, 2, 0, version.Always, (*Client).subcommand},
		{"memory", -2, 2, 0, version.Always, (*Client).subcommand},
	})
	registerSubcommands([]commandSpec{
		{name: "object encoding", arity: 3, run: newObjectHandler((*Client).objectEncoding)},
		{name: "object refcount", arity: 3, run: newObjectHandler((*Client).objectRefcount)},
		{name: "object idletime", arity: 3, run: newObjectHandler((*Client).objectIdleTime)},
		{name: "object freq", arity: 3, run: newObjectHandler((*Client).objectFreq)},
		{name: "object help"},
		{name: "memory usage", arity: -3, run: (*Client).memoryUsage},
		{name: "memory purge", arity: 2, run: (*Client).memoryPurge},
		{name: "memory stats"},
		{name: "memory doctor"},
		{name: "memory malloc-stats"},
		{name: "memory help"},
	})
}

// newObjectHandler implements a subcommand of OBJECT.
//
//go:noinline
func newObjectHandler(describe func(*Client, server.EntryID) Reply) handler {
	return func(c *Client, args [][]byte) Reply {
		if e := c.lookup(args[2], server.LookupNoTouch); e.exists() {
			return describe(c, e.id)
		}
		return Nil()
	}
}

func (c *Client) objectEncoding(id server.EntryID) Reply { return Bulk(c.node.Encoding(id)) }

func (c *Client) objectRefcount(id server.EntryID) Reply {
	if c.node.IsSharedInteger(id) {
		return Int(math.MaxInt32)
	}
	return Int(1)
}

const policyNote = " not tracked. Please note that when switching between policies at runtime LRU and LFU data will take some time to adjust."

func (c *Client) usesLFU() bool { return c.node.Config().Policy.Order == config.OrderLFU }

func (c *Client) objectIdleTime(id server.EntryID) Reply {
	c.require(!c.usesLFU(), "ERR An LFU maxmemory policy is selected, idle time"+policyNote)
	return Int(c.node.IdleSeconds(id))
}

func (c *Client) objectFreq(id server.EntryID) Reply {
	c.require(c.usesLFU(), "ERR An LFU maxmemory policy is not selected, access frequency"+policyNote)
	return Int(c.node.Frequency(id))
}

func (c *Client) debugObject(name []byte) Reply {
	e := c.lookup(name, server.LookupNoEffects)
	if !e.exists() {
		return Error(errNoSuchKey)
	}
	return Status(fmt.Sprintf("Value at:0x0 refcount:%d encoding:%s lru_seconds_idle:%d",
		c.objectRefcount(e.id).Int, c.node.Encoding(e.id), c.node.IdleSeconds(e.id)))
}

func (c *Client) memoryUsage(args [][]byte) Reply {
	for options := args[3:]; len(options) > 0; options = options[2:] {
		if len(options) < 2 || !equalsKeyword(options[0], "samples") || c.parseInt(options[1]) < 0 {
			return c.fail(errSyntax)
		}
	}
	if e := c.lookup(args[2], server.LookupNoEffects); e.exists() {
		return Int(c.node.MemoryUsage(e.id) - c.unreportedBytes(e.id))
	}
	return Nil()
}

// unreportedBytes returns the difference between a key's allocated bytes and a server's MEMORY USAGE, which counts
// some parts by their requested size.
func (c *Client) unreportedBytes(id server.EntryID) (bytes int64) {
	const objectHeader, tableEntry = 16, 24
	v, q := c.node.Value(id), c.encodingRules().Quantum
	if c.version.Layout == version.LayoutEntries {
		bytes = q.Round(tableEntry) - tableEntry
	}
	switch encoding := c.node.Encoding(id); {
	case c.node.IsSharedInteger(id):
		bytes -= objectHeader
	case encoding == "embstr" && !c.version.Has(version.EmbstrUsageBySizeClass):
		bytes += q.Round(objectHeader+4+v.Size) - (objectHeader + 2 + v.Size)
	case encoding == "raw" && c.version.Layout == version.LayoutEmbedded && v.Spare == 0 && v.Size > 0 && v.Size < 32:
		bytes += q.String(v.Size) - alloc.StringSize(v.Size)
	}
	if collection, ok := v.Collection.(datatype.Underreported); ok {
		bytes += collection.UnreportedBytes()
	}
	return bytes
}

func (c *Client) memoryPurge([][]byte) Reply {
	c.node.PurgeDirtyPages()
	return OK()
}
