package command

import (
	"strconv"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"ping", -1, 0, 0, version.Always, (*Client).ping},
		{"echo", 2, 0, 0, version.Always, (*Client).echo},
		{"time", 1, 0, 0, version.Always, (*Client).time},
		{"select", 2, 0, 0, version.Always, (*Client).selectDB},
		{"dbsize", 1, 0, 0, version.Always, (*Client).dbsize},
		{"flushdb", -1, 0, flagWrite, version.Always, newFlushHandler((*server.Node).Flush)},
		{"flushall", -1, 0, flagWrite, version.Always, newFlushHandler((*server.Node).FlushAll)},
		{"save", 1, 0, 0, version.Always, (*Client).save},
		{"bgsave", -1, 0, 0, version.Always, (*Client).bgsave},
		{"bgrewriteaof", 1, 0, 0, version.Always, (*Client).bgrewriteaof},
		{"client", -2, 0, 0, version.Always, (*Client).subcommand},
		{"debug", -2, 0, 0, version.Always, (*Client).debug},
	})
	registerSubcommands([]commandSpec{
		{name: "client no-touch", arity: 3, requires: version.ClientNoTouch, run: (*Client).clientNoTouch},
	})
}

func (c *Client) ping(args [][]byte) Reply {
	switch len(args) {
	case 1:
		return Status("PONG")
	case 2:
		return c.echo(args)
	}
	return c.failArity()
}

func (c *Client) echo(args [][]byte) Reply { return c.elementReply(c.newElement(args[1])) }

func (c *Client) unixMicro() int64 {
	return 1000*c.node.UnixMilli() + (c.node.Now() % time.Millisecond).Microseconds()
}

func (c *Client) time([][]byte) Reply {
	return Strings([]string{strconv.FormatInt(c.unixMicro()/1e6, 10), strconv.FormatInt(c.unixMicro()%1e6, 10)})
}

func (c *Client) selectDB(args [][]byte) Reply {
	if db := c.parseDBIndex(args[1]); !c.hasFailed() {
		c.Select(db)
	}
	return OK()
}

func (c *Client) dbsize([][]byte) Reply { return Int(c.node.Keyspace(c.db).Keys) }

// newFlushHandler implements FLUSHDB and FLUSHALL.
//
//go:noinline
func newFlushHandler(flush func(node *server.Node, lazy bool)) handler {
	return func(c *Client, args [][]byte) Reply {
		switch {
		case len(args) == 1:
			flush(c.node, c.node.Config().LazyUserFlush)
		case len(args) == 2 && (equalsKeyword(args[1], "async") || equalsKeyword(args[1], "sync") && c.version.Has(version.LazyUserFlush)):
			flush(c.node, equalsKeyword(args[1], "async"))
		default:
			return Error(errSyntax)
		}
		return OK()
	}
}

const errSaving = "ERR Background save already in progress"

func (c *Client) save([][]byte) Reply {
	c.require(c.node.Save(false), errSaving)
	return OK()
}

// forkReply returns the reply to BGSAVE or BGREWRITEAOF.
func (c *Client) forkReply(job string) Reply {
	if c.tx.open && c.version.Has(version.MultiSchedulesFork) {
		return Status("Background " + job + " scheduled")
	}
	return Status("Background " + job + " started")
}

func (c *Client) bgsave(args [][]byte) Reply {
	switch {
	case len(args) == 2 && equalsKeyword(args[1], "cancel") && c.version.Has(version.BGSaveCancel):
		return c.skipSubcommand(args)
	case len(args) > 2 || len(args) == 2 && !equalsKeyword(args[1], "schedule"):
		return Error(errSyntax)
	case c.node.Save(true):
		return c.forkReply("saving")
	case !c.node.Persistence().Rewriting:
		return Error(errSaving)
	case len(args) == 2:
		return c.skip("bgsave while a rewrite runs")
	}
	return Error("ERR Another child process is active (AOF?): can't BGSAVE right now. " +
		"Use BGSAVE SCHEDULE in order to schedule a BGSAVE whenever possible.")
}

func (c *Client) bgrewriteaof([][]byte) Reply {
	switch {
	case c.node.RewriteAOF():
		return c.forkReply("append only file rewriting")
	case c.node.Persistence().Rewriting:
		return Error("ERR Background append only file rewriting already in progress")
	}
	return c.skip("bgrewriteaof while a save runs")
}

func (c *Client) clientNoTouch(args [][]byte) Reply {
	if !equalsKeyword(args[2], "on") && !equalsKeyword(args[2], "off") {
		return Error(errSyntax)
	}
	c.noTouch = equalsKeyword(args[2], "on")
	return OK()
}

func (c *Client) debug(args [][]byte) Reply {
	switch {
	case !equalsKeyword(args[1], "set-active-expire") && !equalsKeyword(args[1], "object"):
		return c.skipSubcommand(args)
	case len(args) != 3:
		return Error(formatSubcommandSyntaxError(c.version, args))
	case equalsKeyword(args[1], "object"):
		return c.debugObject(args[2])
	}
	on, _ := strconv.Atoi(string(args[2])) // Redis also parses invalid text as 0
	c.node.SetActiveExpire(on != 0)
	return OK()
}
