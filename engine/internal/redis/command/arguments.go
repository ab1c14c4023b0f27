package command

import (
	"math"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

const (
	errSyntax      = "ERR syntax error"
	errNotInteger  = "ERR value is not an integer or out of range"
	errNotFloat    = "ERR value is not a valid float"
	errNotPositive = "ERR value is out of range, must be positive"
	errNoSuchKey   = "ERR no such key"
	errWrongType   = "WRONGTYPE Operation against a key holding the wrong kind of value"
)

// fail makes text the current command's error reply, unless the command has already failed. After a failure,
// lookups find nothing and writes do nothing, so a handler validates its arguments in Redis's order without a test
// after each step.
func (c *Client) fail(text string) Reply {
	if c.errorText == "" {
		c.errorText = text
	}
	return Nil()
}

func (c *Client) hasFailed() bool { return c.errorText != "" }

// require fails the command with errorText unless condition is true.
func (c *Client) require(condition bool, errorText string) {
	if !condition {
		c.fail(errorText)
	}
}

func (c *Client) failArity() Reply { return c.fail(formatArityError(c.current.name)) }

func formatArityError(name string) string {
	return "ERR wrong number of arguments for '" + name + "' command"
}

// formatCommandName returns the current command's name as error replies spell it.
func (c *Client) formatCommandName() string {
	if !c.version.Has(version.QuotedCommandErrors) {
		return c.current.name
	}
	return "'" + c.current.name + "' command"
}

// equalsKeyword compares an argument with a lower-case word, in any letter case.
func equalsKeyword(arg []byte, word string) bool {
	if len(arg) != len(word) {
		return false
	}
	for i, b := range arg {
		if toLower(b) != word[i] {
			return false
		}
	}
	return true
}

func toLower(b byte) byte {
	if b-'A' < 26 {
		return b + 'a' - 'A'
	}
	return b
}

func (c *Client) parseInt(arg []byte) int64 {
	return c.parseIntAtLeast(math.MinInt64, arg, errNotInteger)
}

func (c *Client) parseIntAtLeast(minimum int64, arg []byte, errorText string) int64 {
	n, ok := datatype.ParseInt(arg)
	c.require(ok && n >= minimum, errorText)
	return n
}

func (c *Client) parseFloat(arg []byte, errorText string) float64 {
	f, ok := parseFloat(string(arg))
	c.require(ok, errorText)
	return f
}

// parseFloat accepts what C's strtod does, except NaN and out-of-range values.
func parseFloat(text string) (float64, bool) {
	if strings.ContainsAny(text, "xX") && !strings.ContainsAny(text, "pP") {
		text += "p0" // Go requires an exponent in a hexadecimal float
	}
	f, err := strconv.ParseFloat(text, 64)
	return f, err == nil && !math.IsNaN(f) && !strings.Contains(text, "_")
}

// normalizeRange turns inclusive indexes, which count from the end when negative, into a half-open range.
func normalizeRange(start, stop int64, length int) (from, to int) {
	n := int64(length)
	if start < 0 {
		start = max(0, start+n)
	}
	if stop < 0 {
		stop += n
	}
	if start > stop || start >= n {
		return 0, 0
	}
	return int(start), int(min(stop, n-1) + 1)
}

// newElement converts an argument to an element. A replay does not retain the text.
func (c *Client) newElement(arg []byte) datatype.Element {
	if c.replay {
		return datatype.NewElementDigest(arg)
	}
	return datatype.NewElement(arg)
}

// elementReply returns an element as a bulk reply, or nil in a replay.
func (c *Client) elementReply(e datatype.Element) Reply {
	if c.replay {
		return Nil()
	}
	return Bulk(e.String())
}

// appendReplies appends items to array, except in a replay, whose replies are unused.
func (c *Client) appendReplies(array *Reply, items ...Reply) {
	if !c.replay {
		array.Items = append(array.Items, items...)
	}
}

func (c *Client) elementsReply(elements []datatype.Element) Reply {
	array := Array()
	for _, e := range elements {
		c.appendReplies(&array, c.elementReply(e))
	}
	return array
}
