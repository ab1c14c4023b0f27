package message

import (
	"fmt"
	"strconv"
	"strings"
)

// Format fills the placeholders of template, and leaves any other text in braces unchanged:
//
//	{0}           argument 0
//	{0|key|keys}  "key" if argument 0 prints as 1, and "keys" otherwise
//
// The page's fillTemplate implements the same syntax. Both are tested with testdata/templates.json.
func Format(template string, args ...any) string {
	return fillTemplate(template, formatArguments(args))
}

func formatArguments(args []any) (texts []string) {
	for _, arg := range args {
		texts = append(texts, fmt.Sprint(arg))
	}
	return texts
}

func fillTemplate(template string, args []string) string {
	var text strings.Builder
	for {
		prefix, rest, hasBrace := strings.Cut(template, "{")
		text.WriteString(prefix)
		if !hasBrace {
			return text.String()
		}
		placeholder, suffix, isClosed := strings.Cut(rest, "}")
		if value, ok := resolvePlaceholder(placeholder, args); ok && isClosed {
			text.WriteString(value)
			template = suffix
		} else {
			text.WriteByte('{')
			template = rest
		}
	}
}

// resolvePlaceholder returns the value of a placeholder without its braces, or false if it is malformed or
// its index is out of range.
func resolvePlaceholder(placeholder string, args []string) (string, bool) {
	fields := strings.Split(placeholder, "|")
	index, err := strconv.ParseUint(fields[0], 10, 8)
	switch {
	case err != nil || int(index) >= len(args) || len(fields) != 1 && len(fields) != 3:
		return "", false
	case len(fields) == 1:
		return args[index], true
	case args[index] == "1":
		return fields[1], true
	}
	return fields[2], true
}
