package trace

import (
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode"

	"github.com/keyfall-dev/keyfall/engine/internal/input/plaintext"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// role is the meaning of a table's column.
type role int

const (
	timeRole role = iota
	keyRole
	opRole
	sizeRole
	keySizeRole
	ttlRole
	countRole
	roleCount
)

var roleNames = [roleCount]string{"time", "key", "op", "size", "key-size", "ttl", "count"}

// Roles lists the names that Options.Columns takes.
func Roles() []string { return slices.Clone(roleNames[:]) }

// columnNames are the header names of each role, most likely first, in the form that normalizeName returns.
var columnNames = [roleCount]string{
	timeRole:    "time timestamp optime ts clocktime datetime date seconds",
	keyRole:     "key keys cachekey anonymizedkey keyname keyid object objectid objid obj lbn url id",
	opRole:      "op operation command cmd",
	sizeRole:    "size valuesize valuebytes objectsize objsize bytes",
	keySizeRole: "keysize keybytes keylength",
	ttlRole:     "ttl",
	countRole:   "opcount count",
}

// unitSuffixes may follow the name of a time or TTL column.
var unitSuffixes = map[string]time.Duration{
	"s": time.Second, "sec": time.Second, "seconds": time.Second,
	"ms": time.Millisecond, "millis": time.Millisecond, "milliseconds": time.Millisecond,
	"us": time.Microsecond, "µs": time.Microsecond, "usec": time.Microsecond, "micros": time.Microsecond,
	"ns": time.Nanosecond, "nanos": time.Nanosecond,
}

const noColumn = -1

// columnLayout maps each role to its zero-based column, or to noColumn.
type columnLayout [roleCount]int

func newEmptyLayout() columnLayout {
	return columnLayout{noColumn, noColumn, noColumn, noColumn, noColumn, noColumn, noColumn}
}

// Twitter's rows are: time, key, key size, value size, client, operation, TTL.
var twitterLayout = columnLayout{timeRole: 0, keyRole: 1, keySizeRole: 2, sizeRole: 3, opRole: 5, ttlRole: 6, countRole: noColumn}

const twitterColumnCount = 7

// normalizeName keeps only letters and digits, in lower case, so that "Key Size" matches key_size.
func normalizeName(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name)
}

func parseRole(name string) (role, bool) {
	i := slices.IndexFunc(roleNames[:], func(known string) bool { return normalizeName(known) == normalizeName(name) })
	return role(i), i >= 0
}

// findColumn returns the column of a role in a normalized header, and the unit in the suffix of its name.
func findColumn(header []string, r role) (column int, unit time.Duration) {
	for columnName := range strings.FieldsSeq(columnNames[r]) {
		for column, name := range header {
			suffix, found := strings.CutPrefix(name, columnName)
			unit = unitSuffixes[suffix]
			if found && (suffix == "" || unit != 0 && (r == timeRole || r == ttlRole) || r == sizeRole && suffix == "bytes") {
				return column, unit
			}
		}
	}
	return noColumn, 0
}

func detectLayout(header []string) columnLayout {
	var columns columnLayout
	for r := range roleCount {
		columns[r], _ = findColumn(header, r)
	}
	return columns
}

// applyOverrides applies Options.Columns, which selects columns by name or by number.
func (l *columnLayout) applyOverrides(overrides map[string]string, header []string, width int) error {
	var chosen [roleCount]string
	for name, override := range overrides {
		r, _ := parseRole(name)
		chosen[r] = strings.TrimSpace(override)
	}
	for r, override := range chosen {
		if override == "" {
			continue
		}
		column := slices.IndexFunc(header, func(name string) bool { return normalizeName(name) == normalizeName(override) })
		number, err := strconv.Atoi(override)
		switch {
		case err == nil && number >= 1 && number <= width:
			column = number - 1
		case column == noColumn && override != "none":
			return message.New("trace.noSuchColumn", `there is no column "{0}" for the {1}; give its name, or a number from 1 to {2}`,
				plaintext.Truncate(override), roleNames[r], width)
		}
		for other := range l {
			if l[other] == column && chosen[other] == "" {
				l[other] = noColumn
			}
		}
		l[r] = column
	}
	return nil
}

// parseOp parses an operation, ignoring case. The numbers are SCSI opcodes, which block traces use.
func parseOp(name []byte) (op Op, known bool) {
	var lower [len("get_lease")]byte
	if len(name) > len(lower) {
		return 0, false
	}
	for i, b := range name {
		if lower[i] = b; b-'A' < 26 {
			lower[i] += 'a' - 'A'
		}
	}
	switch string(lower[:len(name)]) {
	case "get", "gets", "get_lease", "read", "r", "08", "28", "88", "a8":
		return Get, true
	case "set", "set_lease", "setex", "put", "write", "w", "0a", "2a", "8a", "aa":
		return Set, true
	case "add", "setnx":
		return Add, true
	case "replace", "cas":
		return Replace, true
	case "append", "prepend":
		return Append, true
	case "incr", "decr":
		return Increment, true
	case "delete", "del", "unlink":
		return Delete, true
	}
	return 0, false
}
