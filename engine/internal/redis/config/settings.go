package config

import (
	"math"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// Kind is the type of a setting's value.
type Kind string

// The kinds of value.
const (
	Integer Kind = "integer"
	Bytes   Kind = "bytes"  // with redis.conf's units
	Boolean Kind = "switch" // yes or no
	Choice  Kind = "choice"
)

// Setting describes one redis.conf directive on one server.
type Setting struct {
	Name string `json:"name"`
	// Alias is an older name that the server still accepts.
	Alias   string   `json:"alias,omitempty"`
	Group   string   `json:"group"`
	Kind    Kind     `json:"kind"`
	Default string   `json:"default"`
	Min     int64    `json:"min"`
	Max     int64    `json:"max"`
	Choices []string `json:"choices,omitempty"`
	// StartOnly settings are rejected by CONFIG SET.
	StartOnly bool   `json:"startOnly,omitzero"`
	Help      string `json:"help"`

	requires version.Feature
	field    field
}

// MaxDatabases is Keyfall's own limit; a real server accepts any number.
const MaxDatabases = 1024

const maxInt = math.MaxInt32

// catalog holds the settings with the newest Redis's names and ranges; adaptToVersion applies the exceptions.
var catalog = [...]Setting{
	{Name: "hz", Group: "expiry", Kind: Integer, Default: "10", Max: maxInt, field: hz,
		Help: "serverCron calls per second, from 1 to 500. Each call runs one slow active expire cycle."},
	{Name: "dynamic-hz", Group: "expiry", Kind: Boolean, Default: "yes", requires: version.DynamicHz, field: dynamicHz,
		Help: "Doubles hz while the number of clients divided by hz exceeds 200."},
	{Name: "active-expire-effort", Group: "expiry", Kind: Integer, Default: "1", Min: 1, Max: 10, requires: version.ActiveExpireEffort, field: activeExpireEffort,
		Help: "Higher values examine more keys, accept fewer dead keys and allow more CPU time."},

	{Name: "maxmemory", Group: "eviction", Kind: Bytes, Default: "0", Max: math.MaxInt64, field: maxMemory,
		Help: "The limit on used_memory. 0 means no limit."},
	{Name: "maxmemory-policy", Group: "eviction", Kind: Choice, Default: "noeviction", field: policy,
		Help: "Which keys are evicted at maxmemory. The volatile policies evict only keys with a TTL."},
	{Name: "maxmemory-samples", Group: "eviction", Kind: Integer, Default: "5", Min: 1, Max: 64, field: maxMemorySamples,
		Help: "Keys sampled for each eviction. It has no effect on expiration."},
	{Name: "maxmemory-eviction-tenacity", Group: "eviction", Kind: Integer, Default: "10", Max: 100, requires: version.EvictionTenacity, field: evictionTenacity,
		Help: "How long one round of eviction may block clients: 10 is 500 µs, 100 is unlimited."},
	{Name: "maxmemory-clients", Group: "eviction", Kind: Bytes, Default: "0", Max: math.MaxInt64, requires: version.ClientEviction, field: maxMemoryClients,
		Help: "Disconnects clients whose buffers exceed this size, or this percentage of maxmemory."},
	{Name: "lfu-log-factor", Group: "eviction", Kind: Integer, Default: "10", Max: maxInt, field: lfuLogFactor,
		Help: "Higher values make the LFU counter increase more slowly."},
	{Name: "lfu-decay-time", Group: "eviction", Kind: Integer, Default: "1", Max: maxInt, field: lfuDecayTime,
		Help: "Idle minutes for each decrement of the LFU counter. 0 disables decay."},

	{Name: "lazyfree-lazy-expire", Group: "lazyfree", Kind: Boolean, Default: "no", field: lazyExpire,
		Help: "Frees large expired collections in the background."},
	{Name: "lazyfree-lazy-eviction", Group: "lazyfree", Kind: Boolean, Default: "no", field: lazyEviction,
		Help: "Frees large evicted collections in the background."},
	{Name: "lazyfree-lazy-server-del", Group: "lazyfree", Kind: Boolean, Default: "no", field: lazyServerDel,
		Help: "Frees large overwritten collections in the background."},
	{Name: "lazyfree-lazy-user-del", Group: "lazyfree", Kind: Boolean, Default: "no", requires: version.LazyUserDel, field: lazyUserDel,
		Help: "Makes DEL act like UNLINK."},
	{Name: "lazyfree-lazy-user-flush", Group: "lazyfree", Kind: Boolean, Default: "no", requires: version.LazyUserFlush, field: lazyUserFlush,
		Help: "Makes FLUSHDB and FLUSHALL free in the background."},

	{Name: "activerehashing", Group: "server", Kind: Boolean, Default: "yes", field: activeRehashing,
		Help: "Lets each serverCron call spend 1 ms rehashing keys into a resized dict."},
	{Name: "databases", Group: "server", Kind: Integer, Default: "16", Min: 1, Max: MaxDatabases, StartOnly: true, field: databases,
		Help: "The number of databases."},
	{Name: "appendonly", Group: "server", Kind: Boolean, Default: "no", field: appendOnly,
		Help: "Logs every write, expiration and eviction to the append-only file."},
	{Name: "aof-use-rdb-preamble", Group: "server", Kind: Boolean, Default: "yes", field: aofPreamble,
		Help: "Writes the rewritten append-only file in the RDB format."},
	{Name: "repl-backlog-size", Group: "server", Kind: Bytes, Default: "1048576", Min: 1, Max: math.MaxInt64, field: backlogSize,
		Help: "How many bytes of the replication stream a replica can miss without a full resynchronization."},

	{Name: "hash-max-listpack-entries", Alias: "hash-max-ziplist-entries", Group: "encoding", Kind: Integer, Default: "512", Max: math.MaxInt64, field: hashEntries,
		Help: "Maximum number of fields in a listpack or ziplist hash."},
	{Name: "hash-max-listpack-value", Alias: "hash-max-ziplist-value", Group: "encoding", Kind: Bytes, Default: "64", Max: math.MaxInt64, field: hashValue,
		Help: "Maximum length of a field or value in a listpack or ziplist hash."},
	{Name: "zset-max-listpack-entries", Alias: "zset-max-ziplist-entries", Group: "encoding", Kind: Integer, Default: "128", Max: math.MaxInt64, field: zsetEntries,
		Help: "Maximum number of members in a listpack or ziplist sorted set."},
	{Name: "zset-max-listpack-value", Alias: "zset-max-ziplist-value", Group: "encoding", Kind: Bytes, Default: "64", Max: math.MaxInt64, field: zsetValue,
		Help: "Maximum length of a member in a listpack or ziplist sorted set."},
	{Name: "set-max-listpack-entries", Group: "encoding", Kind: Integer, Default: "128", Max: math.MaxInt64, requires: version.SetListpack, field: setEntries,
		Help: "Maximum number of members in a listpack set."},
	{Name: "set-max-listpack-value", Group: "encoding", Kind: Integer, Default: "64", Max: math.MaxInt64, requires: version.SetListpack, field: setValue,
		Help: "Maximum length of a member in a listpack set."},
	{Name: "set-max-intset-entries", Group: "encoding", Kind: Integer, Default: "512", Max: math.MaxInt64, field: intsetEntries,
		Help: "Maximum number of members in an intset."},
	{Name: "list-max-listpack-size", Alias: "list-max-ziplist-size", Group: "encoding", Kind: Integer, Default: "-2", Min: math.MinInt32, Max: maxInt, field: listSize,
		Help: "Maximum number of elements in a list node, or -1 to -5 for nodes of 4 to 64 KiB."},
}

// adaptToVersion returns a catalog entry as one server defines it, and whether that server has it.
func adaptToVersion(s Setting, v *version.Version) (Setting, bool) {
	if !v.Has(version.Listpack) && s.Alias != "" {
		s.Name, s.Alias = s.Alias, ""
	}
	if value, ok := v.ConfigDefault(s.Name); ok {
		s.Default = value
	}
	switch {
	case s.field == policy:
		for _, p := range Policies(v) {
			s.Choices = append(s.Choices, p.Name)
		}
	case s.field == maxMemorySamples && !v.Has(version.MaxMemorySamplesLimit):
		s.Max = maxInt
	}
	return s, v.Has(s.requires)
}

// Settings returns the modelled settings that a server has.
func Settings(v *version.Version) []Setting {
	var settings []Setting
	for _, entry := range catalog {
		if s, ok := adaptToVersion(entry, v); ok {
			settings = append(settings, s)
		}
	}
	return settings
}

func (s Setting) matchesName(name string) bool {
	return strings.EqualFold(name, s.Name) || s.Alias != "" && strings.EqualFold(name, s.Alias)
}

// Find returns a server's setting by its name or alias, in any letter case.
func Find(v *version.Version, name string) (Setting, bool) {
	for _, entry := range catalog {
		if entry.matchesName(name) {
			s, ok := adaptToVersion(entry, v)
			return s, ok && s.matchesName(name)
		}
	}
	return Setting{}, false
}

// IsModelled reports whether Keyfall models the setting on any server.
func IsModelled(name string) bool {
	return slices.ContainsFunc(catalog[:], func(s Setting) bool { return s.matchesName(name) })
}
