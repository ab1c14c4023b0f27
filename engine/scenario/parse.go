package scenario

import (
	"bytes"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

var (
	// decodeOptions leaves duplicate names to the reader, which reports their path, and accepts
	// an unpaired surrogate escape, which JavaScript writes for a truncated string.
	decodeOptions = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))
	// encodeOptions fixes the bytes of a document, so that a scenario always has the same link.
	encodeOptions = json.JoinOptions(decodeOptions, json.Deterministic(true), json.FormatNilMapAsNull(true),
		jsontext.EscapeForJS(true), jsontext.PreserveRawStrings(true))
)

// Parse reads and validates a scenario in JSON. Its errors are messages with
// the line, the field's path and the cause. It fills in no defaults.
func Parse(data []byte) (Scenario, error) {
	if len(data) > MaxDocumentBytes {
		return Scenario{}, newTooLargeError()
	}
	data, _, err := transform.Bytes(unicode.BOMOverride(transform.Nop), data)
	if err != nil {
		return Scenario{}, err
	}
	if err := checkDocument(data); err != nil {
		return Scenario{}, err
	}
	s := Scenario{Version: FormatVersion}
	r := newReader(data)
	problem := r.readValue("", &Field{Kind: KindObject, Fields: scenarioFields}, reflect.ValueOf(&s).Elem())
	if problem == nil {
		problem = s.validate()
	}
	if problem != nil {
		return Scenario{}, problem.AtLine(findLine(data, r.findOffset(problem.Path)))
	}
	return s, nil
}

// UnmarshalJSON is Parse, for a scenario inside a larger document.
func (s *Scenario) UnmarshalJSON(data []byte) (err error) {
	if *s, err = Parse(data); err != nil {
		return message.FromError(err).AtLine(0)
	}
	return nil
}

// Format writes the scenario as a file that Parse reads back.
func (s Scenario) Format() ([]byte, error) { return s.marshal(jsontext.WithIndent("  ")) }

// marshal always writes the format version and the server, because their defaults can change in a later release.
func (s Scenario) marshal(options ...json.Options) ([]byte, error) {
	s.Version, s.Server = FormatVersion, s.serverName()
	document, err := json.Marshal(s, append(options, encodeOptions)...)
	return append(document, '\n'), err
}

func newTooLargeError() *message.Message {
	return message.New("scenario.tooLarge", "the scenario is larger than the limit of {0}", Bytes(MaxDocumentBytes))
}

// checkDocument reports the errors that take precedence over field validation: invalid
// JSON, and a newer format version, whose fields would otherwise be reported as unknown.
func checkDocument(data []byte) *message.Message {
	if len(bytes.TrimSpace(data)) == 0 {
		return message.New("scenario.empty", "the scenario is empty")
	}
	line := 0
	for text := range bytes.Lines(data) {
		if line++; !utf8.Valid(text) || bytes.IndexByte(text, 0) >= 0 {
			return message.New("scenario.encoding", "this is not UTF-8 text; save the file as UTF-8").AtLine(line)
		}
	}
	if err, ok := errors.AsType[*jsontext.SyntacticError](checkSyntax(data)); ok {
		return describeSyntaxError(data, err)
	}
	var header struct{ Version float64 }
	_ = json.Unmarshal(data, &header, decodeOptions, json.MatchCaseInsensitiveNames(true)) // the reader reports a wrong type
	if header.Version > FormatVersion {
		return message.New("scenario.newer", "this scenario has format {0}, from a newer Keyfall; this one reads format {1}", header.Version, FormatVersion)
	}
	return nil
}

func checkSyntax(data []byte) error { return json.Unmarshal(data, new(jsontext.Value), decodeOptions) }

// describeSyntaxError identifies the common errors in hand-written JSON.
func describeSyntaxError(data []byte, err *jsontext.SyntacticError) *message.Message {
	if errors.Is(err, io.ErrUnexpectedEOF) {
		return message.New("scenario.cutOff", "unexpected end of JSON: a bracket or quote is not closed").AtLine(findLine(data, len(data)-1))
	}
	offset := int(err.ByteOffset)
	return describeInvalidCharacter(data, offset).AtLine(findLine(data, offset))
}

func describeInvalidCharacter(data []byte, at int) *message.Message {
	found, _ := utf8.DecodeRune(data[at:])
	switch {
	case found == '/' || found == '#':
		return message.New("scenario.comment", `JSON allows no comments; put notes in "about"`)
	case (found == '}' || found == ']') && bytes.HasSuffix(bytes.TrimSpace(data[:at]), []byte(",")):
		return message.New("scenario.trailingComma", "JSON allows no comma before {0}", string(found))
	case strings.ContainsRune("'“”‘’", found):
		return message.New("scenario.quotes", `JSON needs straight double quotes ("), not {0}`, string(found))
	case (found == '"' || found == '{') && acceptsComma(data[:at]):
		return message.New("scenario.missingComma", "a comma is missing before {0}", quoteRestOfLine(data[at:]))
	default:
		return message.New("scenario.syntax", "the JSON is not valid at {0}; names, and values with a unit, need double quotes", quoteRestOfLine(data[at:]))
	}
}

// acceptsComma reports whether a comma is valid after prefix, an incomplete JSON text.
func acceptsComma(prefix []byte) bool {
	return errors.Is(checkSyntax(append(slices.Clip(prefix), ',')), io.ErrUnexpectedEOF)
}

func quoteRestOfLine(data []byte) string {
	if end := bytes.IndexAny(data[1:], "\r\n"); end >= 0 {
		data = data[:end+1]
	}
	return quoteValue(string(data))
}

// findLine returns the 1-based line of offset. A bare CR ends a line too, as in editors.
func findLine(data []byte, offset int) int {
	before := data[:offset]
	return 1 + max(bytes.Count(before, []byte("\n")), bytes.Count(before, []byte("\r")))
}
