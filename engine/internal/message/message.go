// Package message represents errors, notices, findings and labels as a stable
// ID plus arguments, so that the page can translate what the command line
// prints in English.
package message

import (
	"errors"
	"strconv"
	"strings"
)

// Message is one translatable text, with the input location that it refers to.
type Message struct {
	// Code is the ID of the text in the translation catalog.
	Code string   `json:"code"`
	Args []string `json:"args,omitempty"`
	// Nested has the arguments that are messages, by their decimal index. Args has their English text.
	Nested map[string]*Message `json:"nested,omitempty"`
	// Text is the formatted English text, without the location.
	Text string `json:"text"`
	// PageText replaces Text on the page. It is empty unless ForCommandLine was called.
	PageText string `json:"-"`
	File     string `json:"file,omitempty"`
	Line     int    `json:"line,omitzero"`
	// Path names a field or setting, such as "workloads[0].rate".
	Path string `json:"path,omitempty"`
}

// New fills the placeholders of english with args, as Format does. Both code and english
// must be literals, because the translation test extracts them from the source.
func New(code, english string, args ...any) *Message {
	texts := formatArguments(args)
	m := &Message{Code: code, Args: texts, Text: fillTemplate(english, texts)}
	for i, arg := range args {
		if nested, ok := arg.(*Message); ok {
			if m.Nested == nil {
				m.Nested = map[string]*Message{}
			}
			m.Nested[strconv.Itoa(i)] = nested
		}
	}
	return m
}

// NewLabel returns a message without arguments whose code is derived from a name at run time.
// The translation test collects these from package form's results, so only that package may call it.
func NewLabel(code, english string) *Message { return &Message{Code: code, Text: english} }

// FromError returns a copy of the Message in err's chain, or else err's text as an untranslated Message.
func FromError(err error) *Message {
	if m, ok := errors.AsType[*Message](err); ok {
		clone := *m
		return &clone
	}
	return New("other", "{0}", err)
}

// InFile sets the file name of the location.
func (m *Message) InFile(name string) *Message {
	m.File = name
	return m
}

// AtLine sets the 1-based line number of the location.
func (m *Message) AtLine(line int) *Message {
	m.Line = line
	return m
}

// Under prepends parent to the path of the location.
func (m *Message) Under(parent string) *Message {
	if m.Path != "" && !strings.HasPrefix(m.Path, "[") {
		parent += "."
	}
	m.Path = parent + m.Path
	return m
}

// Error returns the location followed by the text.
func (m *Message) Error() string {
	var parts []string
	if m.File != "" {
		parts = append(parts, m.File)
	}
	if m.Line > 0 {
		parts = append(parts, "line "+strconv.Itoa(m.Line))
	}
	if m.Path != "" {
		parts = append(parts, m.Path)
	}
	return strings.Join(append(parts, m.Text), ": ")
}
