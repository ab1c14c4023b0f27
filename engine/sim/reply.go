package sim

import (
	"fmt"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Reply is the reply to a Redis or SIM command.
type Reply struct {
	command.Reply
	// Segments is the printed reply in translatable form. It is nil for a reply from a node, which is never translated.
	Segments []Segment
}

// Segment is a literal followed by a translatable message. Either may be empty.
type Segment struct {
	Literal string           `json:"literal,omitzero"`
	Message *message.Message `json:"message,omitzero"`
}

// FormatSegments concatenates segments in English.
func FormatSegments(segments []Segment) string {
	var text strings.Builder
	for _, segment := range segments {
		if text.WriteString(segment.Literal); segment.Message != nil {
			text.WriteString(segment.Message.Error())
		}
	}
	return text.String()
}

// NewErrorReply returns the reply to a SIM command that failed with err and had no effect.
func NewErrorReply(err error) Reply {
	return Reply{command.Error("ERR " + err.Error()), []Segment{{"(error) ERR ", message.FromError(err)}}}
}

// describeError returns the text of an error reply, which is translatable unless it is from a node.
func (r Reply) describeError() *message.Message {
	if r.Segments == nil {
		return message.New("other", "{0}", r.Text)
	}
	return message.New("sim.error", "ERR {0}", r.Segments[0].Message)
}

func newOKReply() Reply { return Reply{Reply: command.OK()} }

func newStatusReply(segments ...Segment) Reply {
	return Reply{command.Status(FormatSegments(segments)), segments}
}

func newNoReplicaReply() Reply {
	return NewErrorReply(message.New("sim.noReplica", `there is no replica; the scenario's "replica" adds one`))
}

// NewHelpReply returns the reply to SIM HELP.
func NewHelpReply() Reply {
	reply, separator := Reply{Reply: command.Array()}, ""
	for i, c := range scenario.SimSubcommands() {
		reply.Items = append(reply.Items, command.Status(c.Usage()+": "+c.Help.Text))
		reply.Segments, separator = append(reply.Segments, Segment{fmt.Sprintf("%s%2d) %s: ", separator, i+1, c.Usage()), c.Help}), "\n"
	}
	return reply
}
