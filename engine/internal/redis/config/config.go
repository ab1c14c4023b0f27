// Package config holds the redis.conf settings that Keyfall models. Their names,
// ranges and defaults are defined only here; forms and the JSON Schema derive from them.
package config

import (
	"slices"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// Config is one server's settings. Read the fields; change them with Set.
type Config struct {
	Hz, ActiveExpireEffort             int64
	DynamicHz                          bool
	MaxMemory                          int64
	Policy                             Policy
	MaxMemorySamples, EvictionTenacity int64
	// MaxMemoryClients is in bytes, or a percentage of MaxMemory when negative.
	MaxMemoryClients           int64
	LFULogFactor, LFUDecayTime int64

	LazyExpire, LazyEviction, LazyServerDel, LazyUserDel, LazyUserFlush bool

	ActiveRehashing, AppendOnly, AOFPreamble bool
	Databases, BacklogSize                   int64

	HashEntries, HashValue, ZSetEntries, ZSetValue int64
	SetEntries, SetValue, IntsetEntries, ListSize  int64

	version *version.Version
}

// field identifies the member of Config that stores a Setting.
type field uint8

const (
	hz field = iota
	activeExpireEffort
	maxMemory
	maxMemorySamples
	evictionTenacity
	maxMemoryClients
	lfuLogFactor
	lfuDecayTime
	databases
	backlogSize
	hashEntries
	hashValue
	zsetEntries
	zsetValue
	setEntries
	setValue
	intsetEntries
	listSize
	dynamicHz
	lazyExpire
	lazyEviction
	lazyServerDel
	lazyUserDel
	lazyUserFlush
	activeRehashing
	appendOnly
	aofPreamble
	policy
)

func (c *Config) numberField(f field) *int64 {
	return [...]*int64{
		hz: &c.Hz, activeExpireEffort: &c.ActiveExpireEffort, maxMemory: &c.MaxMemory, maxMemorySamples: &c.MaxMemorySamples, evictionTenacity: &c.EvictionTenacity,
		maxMemoryClients: &c.MaxMemoryClients, lfuLogFactor: &c.LFULogFactor, lfuDecayTime: &c.LFUDecayTime,
		databases: &c.Databases, backlogSize: &c.BacklogSize, hashEntries: &c.HashEntries, hashValue: &c.HashValue,
		zsetEntries: &c.ZSetEntries, zsetValue: &c.ZSetValue, setEntries: &c.SetEntries, setValue: &c.SetValue,
		intsetEntries: &c.IntsetEntries, listSize: &c.ListSize,
	}[f]
}

func (c *Config) boolField(f field) *bool {
	return [...]*bool{
		dynamicHz: &c.DynamicHz, lazyExpire: &c.LazyExpire, lazyEviction: &c.LazyEviction,
		lazyServerDel: &c.LazyServerDel, lazyUserDel: &c.LazyUserDel, lazyUserFlush: &c.LazyUserFlush,
		activeRehashing: &c.ActiveRehashing, appendOnly: &c.AppendOnly, aofPreamble: &c.AOFPreamble,
	}[f]
}

// Default returns the settings that a server starts with.
func Default(v *version.Version) Config {
	// A server without these two settings behaves as at effort 1 and tenacity 100.
	c := Config{version: v, ActiveExpireEffort: 1, EvictionTenacity: 100}
	for _, s := range Settings(v) {
		if err := c.parseAndStore(s, s.Default); err != nil {
			panic(err)
		}
	}
	return c
}

// Set changes one setting, or returns the reason why the server would reject it. The error's path is the setting's
// name.
func (c *Config) Set(name, value string) error {
	s, ok := Find(c.version, name)
	if !ok {
		return c.unknownSettingError(name)
	}
	if err := c.parseAndStore(s, value); err != nil {
		return err.Under(s.Name)
	}
	return nil
}

func (c *Config) unknownSettingError(name string) *message.Message {
	if IsModelled(name) {
		return message.New("config.lacking", "{0} has no such setting", c.version.Label).Under(strings.ToLower(name))
	}
	var names []string
	for _, s := range Settings(c.version) {
		names = append(names, s.Name)
	}
	return message.NewUnknownName(name, names)
}

func (c *Config) parseAndStore(s Setting, value string) *message.Message {
	switch s.Kind {
	case Boolean:
		on := strings.EqualFold(value, "yes")
		if !on && !strings.EqualFold(value, "no") {
			return message.New("config.switch", `"{0}" must be yes or no`, value)
		}
		*c.boolField(s.field) = on
	case Choice:
		i := slices.Index(s.Choices, strings.ToLower(value))
		if i < 0 {
			if lower := strings.ToLower(value); lower == "allkeys-lrm" || lower == "volatile-lrm" {
				return message.New("config.policy", "{0} has no policy {1}", c.version.Label, lower)
			}
			return message.NewUnknownName(value, s.Choices)
		}
		c.Policy = Policies(c.version)[i]
	case Integer, Bytes:
		n, err := s.parseNumber(value)
		if err != nil {
			return err
		}
		*c.numberField(s.field) = n
	}
	return nil
}

func (s Setting) parseNumber(value string) (int64, *message.Message) {
	if percent, ok := strings.CutSuffix(value, "%"); ok && s.field == maxMemoryClients {
		n, err := Setting{Kind: Integer, Max: 100}.parseNumber(percent)
		return -n, err
	}
	n, err := strconv.ParseInt(value, 10, 64)
	switch {
	case s.Kind == Bytes:
		if n, err = ParseBytes(value); err != nil {
			return 0, message.FromError(err)
		}
	case err != nil || strconv.FormatInt(n, 10) != value:
		return 0, message.New("config.integer", `"{0}" is not a whole number`, value)
	}
	if n < s.Min || n > s.Max {
		return 0, message.New("config.range", "{0} is not between {1} and {2}", value, s.Min, s.Max)
	}
	if s.field == hz {
		n = min(max(n, 1), MaxHz)
	}
	return n, nil
}

// MaxHz is the value to which a server clamps hz, without an error.
const MaxHz = 500

// Get returns a setting as CONFIG GET prints it, if the server has it.
func (c *Config) Get(name string) (string, bool) {
	s, ok := Find(c.version, name)
	switch {
	case !ok:
		return "", false
	case s.Kind == Choice:
		return c.Policy.Name, true
	case s.Kind == Boolean && *c.boolField(s.field):
		return "yes", true
	case s.Kind == Boolean:
		return "no", true
	case s.field == maxMemoryClients && c.MaxMemoryClients < 0:
		return strconv.FormatInt(-c.MaxMemoryClients, 10) + "%", true
	}
	return strconv.FormatInt(*c.numberField(s.field), 10), true
}
