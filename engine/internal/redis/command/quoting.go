package command

import (
	"encoding/hex"
	"strings"
	"unicode"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// The bytes that have a backslash form inside double quotes, and the letters that stand for them.
const (
	escapedBytes  = "\n\r\t\a\b\\\""
	escapeLetters = "nrtab\\\""
)

// Split splits a line into arguments as redis-cli and redis.conf do: double
// quotes take backslash escapes, single quotes only \'. A blank line gives none.
func Split(line string) ([][]byte, error) {
	var args [][]byte
	for {
		line = strings.TrimLeftFunc(line, isSpace)
		if line == "" {
			return args, nil
		}
		end := strings.IndexAny(line, " \t\r\n\"'")
		if end < 0 {
			end = len(line)
		}
		arg := []byte(line[:end])
		line = line[end:]
		if line != "" && !isSpace(rune(line[0])) {
			var closed bool
			if arg, line, closed = appendQuoted(arg, line); !closed {
				return nil, message.New("command.unclosedQuote", "argument {0} has no closing quote", len(args)+1)
			}
			if line != "" && !isSpace(rune(line[0])) {
				return nil, message.New("command.textAfterQuote", "argument {0} needs a space after its closing quote", len(args)+1)
			}
		}
		args = append(args, arg)
	}
}

func isSpace(r rune) bool { return r == ' ' || r >= '\t' && r <= '\r' }

// appendQuoted reads the quoted text that line starts with, and returns what follows it.
func appendQuoted(arg []byte, line string) (_ []byte, rest string, closed bool) {
	quote := line[0]
	for i := 1; i < len(line); i++ {
		b := line[i]
		switch {
		case b == quote:
			return arg, line[i+1:], true
		case b != '\\' || i+1 == len(line):
		case quote == '"':
			var width int
			b, width = unescape(line[i+1:])
			i += width
		case line[i+1] == '\'':
			b = '\''
			i++
		}
		arg = append(arg, b)
	}
	return nil, "", false
}

// unescape decodes the text after a backslash, and returns the number of bytes consumed.
func unescape(text string) (b byte, width int) {
	if text[0] == 'x' && len(text) >= 3 {
		if decoded, err := hex.DecodeString(text[1:3]); err == nil {
			return decoded[0], 3
		}
	}
	if i := strings.IndexByte(escapeLetters, text[0]); i >= 0 {
		return escapedBytes[i], 1
	}
	return text[0], 1
}

// Quote writes text as redis-cli prints a string, which Split reads back as one argument.
func Quote(text string) string {
	out := append(make([]byte, 0, len(text)+2), '"')
	for _, b := range []byte(text) {
		if i := strings.IndexByte(escapedBytes, b); i >= 0 {
			out = append(out, '\\', escapeLetters[i])
		} else if b < ' ' || b > '~' {
			out = hex.AppendEncode(append(out, `\x`...), []byte{b})
		} else {
			out = append(out, b)
		}
	}
	return string(append(out, '"'))
}

func escapeControls(text string) string {
	var out strings.Builder
	for _, r := range text {
		if unicode.IsControl(r) {
			out.WriteString(strings.Trim(Quote(string(r)), `"`))
		} else {
			out.WriteRune(r)
		}
	}
	return out.String()
}
