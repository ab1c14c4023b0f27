package app

import (
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/view/report"
)

// ToMessage returns a copy of the message in err, or wraps the text of another error, so that a host can add a location.
func ToMessage(err error) *message.Message { return message.FromError(err) }

// NewUnknownNameError reports a name that is not among knownNames, and suggests the nearest.
func NewUnknownNameError(name string, knownNames []string) *message.Message {
	return message.NewUnknownName(name, knownNames)
}

// EscapeText makes user-supplied text safe for one line of a terminal, by escaping control and bidirectional characters.
func EscapeText(text string) string { return report.EscapeText(text) }

// EscapeLines is [EscapeText] for text that keeps its line breaks and indentation.
func EscapeLines(text string) string { return report.EscapeLines(text) }
