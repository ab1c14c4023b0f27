// Package info parses the output of INFO: complete or partial, one reply or several, and embedded
// in prompts, logs, prose or a client's dump of a map.
//
// Only the fields listed here are kept; addresses, paths and all other text are discarded. An
// absent field is unknown, never zero.
package info

import (
	"slices"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// numberFields are the metrics that a diagnosis or a starting scenario uses, and
// repl_backlog_size, which would otherwise be mistaken for a misspelt setting.
var numberFields = strings.Fields(`
	server_time_usec uptime_in_seconds hz configured_hz connected_clients total_system_memory
	used_memory used_memory_rss used_memory_peak used_memory_startup
	maxmemory maxmemory_reservation maxfragmentationmemory_reservation
	mem_fragmentation_ratio allocator_frag_bytes mem_not_counted_for_evict mem_replication_backlog repl_backlog_size
	mem_clients_normal
	total_commands_processed
	expired_keys expired_keys_active expired_stale_perc expired_time_cap_reached_count expire_cycle_cpu_milliseconds
	evicted_keys keyspace_hits keyspace_misses total_oom_messages`)

var textFields = strings.Fields(`
	redis_version valkey_version server_name run_id role maxmemory_policy
	used_memory_human used_memory_rss_human maxmemory_human`)

// Snapshot is one INFO reply.
type Snapshot struct {
	// numbers also holds the parts of compound lines, as "db0.keys" and "cmdstat_get.calls".
	numbers map[string]float64
	texts   map[string]string
	// hasKeyspace distinguishes an empty server from an input without the keyspace section.
	hasKeyspace bool
	// fallbackFields may have been quoted in prose, so they are used only where the reply lacks the field.
	fallbackFields []field
}

func newSnapshot() *Snapshot {
	return &Snapshot{numbers: map[string]float64{}, texts: map[string]string{}}
}

// Number returns a field's value, if the input has it. Besides INFO's own
// fields there are "keys" and "expires", summed over the databases, and "writes".
func (s *Snapshot) Number(name string) (float64, bool) {
	n, ok := s.numbers[name]
	return n, ok
}

// Text returns a field's value in lower case, or "" if the input lacks it.
func (s *Snapshot) Text(name string) string { return s.texts[name] }

// IsReplica reports whether the server's role is replica.
func (s *Snapshot) IsReplica() bool { return s.Text("role") == "slave" || s.Text("role") == "replica" }

// Database is one line of the keyspace section.
type Database struct {
	Index         int
	Keys, Expires float64
	// AvgTTL is the server's sampled estimate of the time remaining, in milliseconds; 0 is unknown.
	AvgTTL float64
}

// Databases returns the databases that hold keys, in order.
func (s *Snapshot) Databases() []Database {
	var indexes []int
	for name := range s.numbers {
		if group, isKeys := strings.CutSuffix(name, ".keys"); isKeys {
			index, _ := parseDatabaseIndex(group)
			indexes = append(indexes, index)
		}
	}
	slices.Sort(indexes)
	var databases []Database
	for _, index := range indexes {
		group := "db" + strconv.Itoa(index)
		databases = append(databases, Database{index, s.numbers[group+".keys"], s.numbers[group+".expires"], s.numbers[group+".avg_ttl"]})
	}
	return databases
}

func parseDatabaseIndex(name string) (int, bool) {
	digits, isDB := strings.CutPrefix(name, "db")
	index, err := strconv.Atoi(digits)
	return index, isDB && err == nil && index >= 0 && strconv.Itoa(index) == digits
}

// Product returns "Redis" or "Valkey" and the release, which is "" if unknown.
// Valkey also reports a redis_version, for compatibility with old clients.
func (s *Snapshot) Product() (name, release string) {
	if s.Text("server_name") == "valkey" || s.Text("valkey_version") != "" {
		return version.Valkey, s.Text("valkey_version")
	}
	return version.Redis, s.Text("redis_version")
}

// NearestVersion returns the modelled server that behaves most like this one, and whether it is
// the same release line. If the release is unknown, it returns the default.
func (s *Snapshot) NearestVersion() (model *version.Version, exact bool) {
	return version.Nearest(s.Product())
}

// writeCommands replace a whole value, as a cache's refill does.
var writeCommands = [...]string{"set", "setex", "psetex", "setnx"}

// deriveFields computes the totals, and the sizes that the input has only in their _human form.
func (s *Snapshot) deriveFields() {
	if databases := s.Databases(); s.hasKeyspace || len(databases) > 0 {
		var keys, expires float64
		for _, db := range databases {
			keys += db.Keys
			expires += db.Expires
		}
		s.numbers["keys"], s.numbers["expires"] = keys, expires
	}
	for _, command := range writeCommands {
		if calls, ok := s.numbers["cmdstat_"+command+".calls"]; ok {
			s.numbers["writes"] += calls
		}
	}
	for _, name := range [...]string{"used_memory", "used_memory_rss", "maxmemory"} {
		if _, exact := s.numbers[name]; !exact {
			if bytes, ok := parseHumanBytes(s.texts[name+"_human"]); ok {
				s.numbers[name] = bytes
			}
		}
	}
}

// parseHumanBytes parses a size such as "4.55g".
func parseHumanBytes(text string) (float64, bool) {
	if text == "" {
		return 0, false
	}
	unit := strings.IndexByte("bkmgt", text[len(text)-1])
	n, ok := parseNumber(text[:len(text)-1])
	if !ok || unit < 0 {
		return 0, false
	}
	return float64(int64(min(n*float64(int64(1)<<(10*unit)), maxNumber))), true
}

// maxNumber exceeds every real counter and size, and fits an int64.
const maxNumber = 1 << 62

func parseNumber(text string) (float64, bool) {
	if strings.Trim(text, "0123456789.-") != "" {
		return 0, false
	}
	n, err := strconv.ParseFloat(text, 64)
	return n, err == nil && n <= maxNumber
}
