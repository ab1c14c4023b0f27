package command

import (
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"scan", -2, 0, 0, version.Always, (*Client).scan},
		{"keys", 2, 0, 0, version.Always, (*Client).keys},
	})
}

type scanOptions struct {
	pattern   string
	count     int64
	typeName  []byte
	namesOnly bool
}

func (o scanOptions) matches(name string) bool { return matchGlob(o.pattern, name) }

func (c *Client) parseCursor(arg []byte) uint64 {
	cursor, err := strconv.ParseUint(strings.TrimPrefix(string(arg), "+"), 10, 64)
	if err != nil && !c.version.Has(version.StrictScanCursor) { // "" is 0, and a negative cursor wraps around
		var signed int64
		if signed, err = strconv.ParseInt(string(arg), 10, 64); len(arg) == 0 {
			return 0
		}
		cursor = uint64(signed)
	}
	c.require(err == nil, "ERR invalid cursor")
	return cursor
}

// parseScanOptions parses the options of SCAN if kind is KindString, and otherwise those of HSCAN, SSCAN or ZSCAN.
func (c *Client) parseScanOptions(args [][]byte, kind datatype.Kind) scanOptions {
	o := scanOptions{pattern: "*", count: 10}
	for ; len(args) > 0; args = args[1:] {
		switch name := args[0]; {
		case equalsKeyword(name, "novalues") && c.version.Has(version.ScanNoValues):
			c.require(kind == datatype.KindHash, "ERR NOVALUES option can only be used in HSCAN")
			o.namesOnly = true
			continue
		case len(args) == 1:
			c.fail(errSyntax)
			return o
		case equalsKeyword(name, "match"):
			o.pattern = c.parsePattern(args[1])
		case equalsKeyword(name, "count"):
			o.count = c.parseInt(args[1])
			c.require(o.count > 0, errSyntax)
		case equalsKeyword(name, "type") && kind == datatype.KindString && c.version.Has(version.ScanType):
			o.typeName = args[1]
			c.require(!c.version.Has(version.ScanValidatesType) || isTypeName(args[1]), "ERR unknown type name '"+formatArgument(args[1], maxEchoLength)+"'")
		default:
			c.fail(errSyntax)
		}
		args = args[1:]
	}
	return o
}

// isTypeName also accepts "stream", which every real server has.
func isTypeName(arg []byte) bool {
	name := make([]byte, len(arg))
	for i, b := range arg {
		name[i] = toLower(b)
	}
	_, ok := datatype.ParseKind(string(name))
	return ok || string(name) == "stream"
}

func (c *Client) hasType(id server.EntryID, typeName []byte) bool {
	kind := datatype.KindString
	if members := c.node.Value(id).Collection; members != nil {
		kind = members.Kind()
	}
	return typeName == nil || equalsKeyword(typeName, kind.String())
}

// scan deletes the dead keys that it visits, if they pass MATCH.
func (c *Client) scan(args [][]byte) Reply {
	cursor := c.parseCursor(args[1])
	o := c.parseScanOptions(args[2:], datatype.KindString)
	if c.replay && o.pattern != "*" {
		c.skip("scan match") // a replay keeps no names to match
	}
	if c.hasFailed() {
		return Nil()
	}
	flags := server.LookupNoTouchNoStats
	if o.typeName != nil && !c.version.Has(version.ScanTypeWithoutStats) {
		flags = server.LookupNoTouch
	}
	ids, next := c.node.Scan(cursor, o.count)
	found := Array()
	for _, id := range ids {
		name, typeMatches := c.node.Name(id), c.hasType(id, o.typeName)
		if o.matches(name) && (typeMatches || !c.version.Has(version.ScanFiltersTypeFirst)) && c.node.Lookup(c.node.KeyOf(id), flags) != 0 && typeMatches {
			c.appendReplies(&found, Bulk(name))
		}
	}
	return Array(Bulk(strconv.FormatUint(next, 10)), found)
}

// keys omits dead keys but does not delete them.
func (c *Client) keys(args [][]byte) Reply {
	pattern, found := c.parsePattern(args[1]), Array()
	if c.replay || c.hasFailed() {
		return found
	}
	c.node.ForEachKey(func(id server.EntryID) {
		if name := c.node.Name(id); !c.node.IsDead(id) && matchGlob(pattern, name) {
			c.appendReplies(&found, Bulk(name))
		}
	})
	return found
}
