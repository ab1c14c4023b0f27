package command

import (
	"strconv"
	"strings"
)

// Kind is the type of a reply, as in the RESP2 protocol.
type Kind uint8

// The reply types. KindText is a bulk string that redis-cli prints verbatim, such as INFO's.
const (
	KindNil Kind = iota
	KindStatus
	KindError
	KindInt
	KindBulk
	KindText
	KindArray
)

// Reply is a server's response to one command. The zero value is the nil reply.
type Reply struct {
	Kind Kind
	Int  int64
	// Text is a status, a string, or an error with its leading code, such as "ERR syntax error".
	Text  string
	Items []Reply
}

// Nil is the reply for a missing value.
func Nil() Reply { return Reply{} }

// OK is the usual reply to a write.
func OK() Reply { return Status("OK") }

// Status is a one-line reply.
func Status(text string) Reply { return Reply{Kind: KindStatus, Text: text} }

// Error is an error reply. Text starts with a code, such as "ERR" or "OOM".
func Error(text string) Reply { return Reply{Kind: KindError, Text: text} }

// Int is an integer reply.
func Int(n int64) Reply { return Reply{Kind: KindInt, Int: n} }

// Bulk is a string reply.
func Bulk(text string) Reply { return Reply{Kind: KindBulk, Text: text} }

// Text is a multi-line string reply that is printed verbatim.
func Text(text string) Reply { return Reply{Kind: KindText, Text: text} }

// Array is a list of replies.
func Array(items ...Reply) Reply { return Reply{Kind: KindArray, Items: items} }

// Strings is a list of string replies.
func Strings(texts []string) Reply {
	items := make([]Reply, len(texts))
	for i, text := range texts {
		items[i] = Bulk(text)
	}
	return Array(items...)
}

func boolReply(set bool) Reply {
	if set {
		return Int(1)
	}
	return Int(0)
}

// Failed reports whether the reply is an error.
func (r Reply) Failed() bool { return r.Kind == KindError }

// String prints the reply as `redis-cli --no-raw` does, without a final newline.
// Control characters that an error echoes are escaped, so that they cannot control a terminal.
func (r Reply) String() string {
	var out strings.Builder
	r.print(&out, "")
	return out.String()
}

func (r Reply) print(out *strings.Builder, indent string) {
	switch r.Kind {
	case KindNil:
		out.WriteString("(nil)")
	case KindStatus:
		out.WriteString(r.Text)
	case KindError:
		out.WriteString("(error) " + escapeControls(r.Text))
	case KindInt:
		out.WriteString("(integer) " + strconv.FormatInt(r.Int, 10))
	case KindBulk:
		out.WriteString(Quote(r.Text))
	case KindText:
		out.WriteString(strings.TrimSuffix(strings.ReplaceAll(r.Text, "\r\n", "\n"), "\n"))
	case KindArray:
		r.printItems(out, indent)
	}
}

func (r Reply) printItems(out *strings.Builder, indent string) {
	if len(r.Items) == 0 {
		out.WriteString("(empty array)")
	}
	width := len(strconv.Itoa(len(r.Items)))
	nested := indent + strings.Repeat(" ", width+2)
	for i, item := range r.Items {
		if i > 0 {
			out.WriteString("\n" + indent)
		}
		number := strconv.Itoa(i + 1)
		out.WriteString(strings.Repeat(" ", width-len(number)) + number + ") ")
		item.print(out, nested)
	}
}
