package info

import (
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/input/plaintext"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
)

// Parse returns the INFO replies in lines, in input order, and a copy of lines with the INFO lines
// emptied, because the input may also contain configuration.
func Parse(lines []string) (snapshots []*Snapshot, rest []string, err error) {
	var s scanner
	rest = slices.Clone(lines)
	for i, line := range lines {
		if s.scanLine(i+1, line) {
			rest[i] = ""
		}
	}
	// hz and maxmemory are also settings, so they alone do not identify INFO.
	if !slices.ContainsFunc(s.fields, func(f field) bool { return f.name != sectionHeader && !config.IsModelled(f.name) && f.isValid() }) {
		return nil, lines, nil
	}
	prefixedCount := 0
	for _, f := range s.fields {
		if f.hasPrefix {
			prefixedCount++
		} else if f.isVerbatim && !f.isValid() && f.name != "role" {
			return nil, nil, message.New("info.value", `invalid INFO value "{0}"; paste the reply unedited`, plaintext.Truncate(f.value)).Under(f.name).AtLine(f.line)
		}
	}
	if err := validateKeyspaceLines(s.fields); err != nil {
		return nil, nil, err
	}
	// If most fields have a prefix, it is a log prefix and does not indicate prose.
	snapshots, err = groupReplies(s.fields, 2*prefixedCount > len(s.fields))
	return snapshots, rest, err
}

func (f field) isValid() bool {
	if !slices.Contains(textFields, f.name) {
		n, ok := parseNumber(f.value)
		return ok && (n >= 0 || f.name == "allocator_frag_bytes")
	}
	if f.name == "role" { // a common word in other data
		return slices.Contains([]string{"master", "primary", "slave", "replica"}, f.value)
	}
	if strings.HasSuffix(f.name, "_version") && (f.value == "" || f.value[0] > '9') {
		return false
	}
	return strings.Trim(f.value, "abcdefghijklmnopqrstuvwxyz0123456789.-_") == ""
}

// validateKeyspaceLines rejects a truncated keyspace line, whose missing expires count would
// otherwise be read as 0.
func validateKeyspaceLines(fields []field) error {
	for i, f := range fields {
		group, isKeys := strings.CutSuffix(f.name, ".keys")
		// A dump may sort the parts by name.
		adjacent := fields[max(i-2, 0):min(i+3, len(fields))]
		if isKeys && !slices.ContainsFunc(adjacent, func(f field) bool { return f.name == group+".expires" }) {
			return message.New("info.cut", "the line is truncated before its expires count; paste the whole line").Under(group).AtLine(f.line)
		}
	}
	return nil
}
