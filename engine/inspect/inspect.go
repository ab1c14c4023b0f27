// Package inspect reports a run's internal state: the keyspace map, the last active expire cycle
// and eviction, the history of one key, and per-workload metrics.
//
// Inspection has no side effects on a run's samples. Times in results are milliseconds since the start of the run.
package inspect

import (
	"bytes"
	"strconv"
	"strings"
	"time"
	"unicode"
	"unicode/utf8"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// Target is one database of one node. If the run lacks it, the nearest existing one is used.
type Target struct {
	// Shard is zero-based.
	Shard   int  `json:"shard"`
	Replica bool `json:"replica"`
	// DB is negative for the first database that has keys.
	DB int `json:"db"`
}

// resolve returns the target that the run has, and its node.
func (t Target) resolve(run *sim.Run) (Target, *server.Node) {
	t.Shard = min(max(t.Shard, 0), run.ShardCount()-1)
	node, replica := run.Nodes(t.Shard)
	if t.Replica = t.Replica && replica != nil; t.Replica {
		node = replica
	}
	if t.DB < 0 || t.DB >= int(node.Config().Databases) {
		t.DB = append(listDatabases(node, -1), 0)[0]
	}
	return t, node
}

// listDatabases returns the databases that have keys, and alwaysIncluded even if it is empty.
func listDatabases(node *server.Node, alwaysIncluded int) (dbs []int) {
	for db := range int(node.Config().Databases) {
		if db == alwaysIncluded || node.Keyspace(db).Keys > 0 {
			dbs = append(dbs, db)
		}
	}
	return dbs
}

// resolveDatabase returns requestedDB, unless name belongs to a workload in another database.
func resolveDatabase(run *sim.Run, name []byte, requestedDB int) int {
	db, prefix := requestedDB, string(name[:max(bytes.LastIndexByte(name, ':'), 0)])
	for _, w := range run.Workloads() {
		if w.Prefix == prefix && w.DB == requestedDB {
			return requestedDB
		} else if w.Prefix == prefix {
			db = w.DB
		}
	}
	return db
}

// locateKey returns a key's shard and its Key in the target's database. A replay stores no names
// and displays "#" and a hash instead; such a key is assumed to be in the target's shard.
func locateKey(run *sim.Run, t Target, name []byte) (shard int, key server.Key) {
	if digits, ok := strings.CutPrefix(string(name), "#"); ok {
		if hash, err := strconv.ParseUint(digits, 16, 64); err == nil && hash >= 1<<63 {
			return t.Shard, server.Key(hash)
		}
	}
	t, node := t.resolve(run)
	defer node.Select(node.SelectedDB())
	node.Select(t.DB)
	return run.ShardOf(name), node.Key(name)
}

// formatName is the inverse of parseName. It quotes a name as redis-cli does, if necessary.
func formatName(name string) string {
	if name == "" || name[0] == '"' || name != strings.TrimSpace(name) || !utf8.ValidString(name) ||
		strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsPrint(r) }) {
		return command.Quote(name)
	}
	return name
}

func parseName(text string) []byte {
	if text = strings.TrimSpace(text); strings.HasPrefix(text, `"`) {
		if words, err := command.Split(text); err == nil && len(words) == 1 {
			return words[0]
		}
	}
	return []byte(text)
}

// getExpireAt returns the first time at which a key is expired, or false if it has no TTL.
func getExpireAt(node *server.Node, id server.EntryID) (time.Duration, bool) {
	// An expire time can exceed the range of a Duration.
	const maxRemainingMs = int64(100 * 365 * 24 * time.Hour / time.Millisecond)
	expireTime := node.ExpireTime(id)
	remainingMs := min(max(expireTime-node.UnixMilli(), -maxRemainingMs), maxRemainingMs) + 1
	return node.Now().Truncate(time.Millisecond) + time.Duration(remainingMs)*time.Millisecond, expireTime != server.NoExpire
}

func toMilliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }

// formatDuration joins the number and its unit with a no-break space.
func formatDuration(d time.Duration) string {
	return strings.ReplaceAll(units.FormatSeconds(d.Seconds()), " ", "\u00a0")
}

func formatCount[N int | int64](n N) string { return units.FormatNumber(float64(n)) }
