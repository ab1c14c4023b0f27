package info

import (
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
)

// field is a name and its value, found somewhere in a line.
type field struct {
	name, value string
	line        int
	// hasPrefix is set if other words precede the field, as in a log line or a sentence.
	hasPrefix bool
	// isVerbatim is set if the field has INFO's own syntax: name, colon, value, end of line.
	isVerbatim bool
}

// sectionHeader is the field name of a "# Section" line; its value is the section.
const sectionHeader = "#"

// A reply logged as one string has its line endings escaped.
var unescaper = strings.NewReplacer(`\r`, " ", `\n`, " ", `\"`, `"`)

// scanner finds fields line by line.
type scanner struct {
	fields []field
	// group is the compound field, such as "db0", whose parts come next.
	group string
}

// scanLine reports whether the line has any field.
func (s *scanner) scanLine(lineNumber int, text string) bool {
	line := unescaper.Replace(strings.ToLower(text))
	previousCount, hasPrefix := len(s.fields), false
	for end := 0; ; {
		start := end + strings.IndexFunc(line[end:], isWordByte)
		if start < end {
			return len(s.fields) > previousCount
		}
		end = start + measureWord(line[start:])
		word := line[start:end]
		value, rest, isPair := cutValue(line[end:])
		switch name := s.resolveFieldName(word, isPair); {
		case strings.HasSuffix(line[:start], "# ") && (word == "server" || word == "keyspace"):
			s.fields = append(s.fields, field{name: sectionHeader, value: word, line: lineNumber})
		case name == "" || startsWithProse(rest) || config.IsModelled(name) && strings.HasSuffix(line[:start], `# "`):
			hasPrefix = hasPrefix || !isPair && len(s.fields) == previousCount && word[0] >= 'a'
		default:
			isVerbatim := start == 0 && line[end] == ':' && len(line) == end+1+len(value) || name != word
			s.fields = append(s.fields, field{name, value, lineNumber, hasPrefix, isVerbatim})
		}
	}
}

// resolveFieldName returns the name under which a pair is stored, or "" if it is discarded.
func (s *scanner) resolveFieldName(word string, isPair bool) string {
	_, inDatabase := parseDatabaseIndex(s.group)
	_, isDatabase := parseDatabaseIndex(word)
	command, isCommand := strings.CutPrefix(word, "cmdstat_")
	switch {
	case !isPair:
	case isDatabase || isCommand && (command == "scan" || slices.Contains(writeCommands[:], command)) || word == "errorstat_oom" || strings.HasPrefix(word, "engine_"):
		s.group = word
	case strings.HasPrefix(s.group, "engine_") && word == "used_memory": // of one of Valkey's scripting engines
		s.group = ""
	case inDatabase && (word == "keys" || word == "expires" || word == "avg_ttl"),
		!inDatabase && s.group != "" && (word == "calls" || word == "count"):
		return s.group + "." + word
	case isCommand || strings.HasPrefix(word, "errorstat_"):
		s.group = ""
	case slices.Contains(numberFields, word) || slices.Contains(textFields, word):
		s.group = ""
		return word
	}
	return ""
}

func isWordByte(r rune) bool { return r >= 'a' && r <= 'z' || r >= '0' && r <= '9' || r == '_' }

// measureWord returns the length of the first word. It includes hyphens, so that "dynamic-hz" is not read as "hz".
func measureWord(text string) int {
	if n := strings.IndexFunc(text, func(r rune) bool { return !isWordByte(r) && r != '-' }); n >= 0 {
		return n
	}
	return len(text)
}

// maxValueLength exceeds the longest stored value, a run_id, and keeps the scan linear.
const maxValueLength = 64

// cutValue reads what follows a name: a separator, as INFO, a client's dump or
// a table has it, and a value.
func cutValue(text string) (value, rest string, ok bool) {
	const blank = " \u00a0"
	text = strings.TrimLeft(text, `"']`+blank)
	if text == "" || !strings.ContainsRune(":=;,|\t", rune(text[0])) {
		return "", "", false
	}
	text = strings.TrimLeft(text[1:], "\t>\"'"+blank)
	end := min(len(text), maxValueLength)
	if i := strings.IndexAny(text[:end], "\t\"'`|})]"+blank); i >= 0 {
		end = i
	}
	// A comma before a letter separates two pairs. A comma between digits is kept, so that the value is rejected.
	for i := range end - 1 {
		if (text[i] == ',' || text[i] == ';') && text[i+1] >= 'a' {
			end = i
			break
		}
	}
	return strings.TrimRight(text[:end], ",;."), text[end:], true
}

// startsWithProse reports whether a sentence continues after a value, as in "maxmemory: 4 GB here".
func startsWithProse(rest string) bool {
	next := strings.TrimLeft(rest, " ")
	if next == rest || next == "" || !isWordByte(rune(next[0])) {
		return false
	}
	after := next[measureWord(next):]
	return !strings.HasPrefix(after, ":") && !strings.HasPrefix(after, "=")
}
