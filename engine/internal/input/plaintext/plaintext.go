// Package plaintext decodes pasted or saved text into lines that are safe to
// parse and to quote in a message.
package plaintext

import (
	"strings"
	"unicode"

	textunicode "golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// MaxBytes limits an input, and so each of its lines. INFO EVERYTHING is about
// 20 kB, and the redis.conf that ships with Redis about 110 kB.
const MaxBytes = 8 << 20

// maxValueBytes exceeds the length of every valid value that Keyfall reads.
const maxValueBytes = 40

// DecodeLines decodes UTF-8, or UTF-16 with a byte order mark, and splits it at
// LF, CRLF or CR. The lines are trimmed and contain no control characters except
// tabs, so a message can quote them to a terminal.
func DecodeLines(data []byte) ([]string, error) {
	if len(data) > MaxBytes {
		return nil, message.New("paste.size", "input exceeds the limit of {0} MiB for INFO and configuration", MaxBytes>>20)
	}
	text, _, err := transform.String(textunicode.BOMOverride(textunicode.UTF8.NewDecoder()), string(data))
	if err != nil || strings.ContainsRune(text, 0) {
		return nil, message.New("paste.binary", "input is not text; save it as UTF-8")
	}
	lines := strings.Split(strings.NewReplacer("\r\r\n", "\n", "\r\n", "\n", "\r", "\n").Replace(text), "\n")
	for i, line := range lines {
		lines[i] = strings.TrimSpace(strings.Map(dropControlRune, stripANSIEscapes(line)))
	}
	return lines, nil
}

func dropControlRune(r rune) rune {
	if r != '\t' && unicode.In(r, unicode.Cc, unicode.Cf) {
		return -1
	}
	return r
}

// stripANSIEscapes removes the color sequences that grep and loggers put around words.
func stripANSIEscapes(line string) string {
	if !strings.Contains(line, "\x1b[") {
		return line
	}
	parts := strings.Split(line, "\x1b[")
	for i := 1; i < len(parts); i++ {
		rest := strings.TrimLeft(parts[i], "0123456789;?")
		parts[i] = rest[min(1, len(rest)):]
	}
	return strings.Join(parts, "")
}

// Truncate limits value to maxValueBytes and an ellipsis, for use in a message.
func Truncate(value string) string {
	if len(value) <= maxValueBytes {
		return value
	}
	return strings.ToValidUTF8(value[:maxValueBytes], "") + "…"
}
