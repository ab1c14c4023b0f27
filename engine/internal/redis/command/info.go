package command

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"info", -1, 0, 0, version.Always, (*Client).info},
	})
}

// INFO reports the modelled fields, in the server's sections and order. Other fields are omitted.

// infoWriter builds one INFO reply.
type infoWriter struct {
	strings.Builder
	client *Client
	server.Info
}

// writeFields writes pairs of field name and value, if present is true.
func (t *infoWriter) writeFields(present bool, pairs ...any) {
	for ; present && len(pairs) > 0; pairs = pairs[2:] {
		fmt.Fprint(t, pairs[0], ":", pairs[1], "\r\n")
	}
}

func (t *infoWriter) has(feature version.Feature) bool { return t.client.version.Has(feature) }

var infoSections = []struct {
	title string
	write func(*infoWriter)
}{
	{"Server", (*infoWriter).writeServer},
	{"Clients", func(t *infoWriter) { t.writeFields(true, "connected_clients", t.ConnectedClients) }},
	{"Memory", (*infoWriter).writeMemory},
	{"Persistence", (*infoWriter).writePersistence},
	{"Stats", (*infoWriter).writeStats},
	{"Replication", func(t *infoWriter) { t.writeFields(true, "role", t.Role) }},
	{"Keyspace", (*infoWriter).writeKeyspace},
	{"Keyfall", (*infoWriter).writeKeyfall},
}

func (c *Client) info(args [][]byte) Reply {
	if len(args) > 2 && !c.version.Has(version.VariadicInfo) {
		return Error(errSyntax)
	}
	if c.replay {
		return Nil()
	}
	isRequested := func(name string) bool {
		return slices.ContainsFunc(args[1:], func(arg []byte) bool { return equalsKeyword(arg, strings.ToLower(name)) })
	}
	t := &infoWriter{client: c, Info: c.node.ServerInfo()}
	for _, section := range infoSections {
		byDefault := section.title != "Keyfall" && (len(args) == 1 || isRequested("default"))
		if byDefault || isRequested(section.title) || isRequested("all") || isRequested("everything") {
			if t.Len() > 0 {
				t.WriteString("\r\n")
			}
			t.WriteString("# " + section.title + "\r\n")
			section.write(t)
		}
	}
	return Text(t.String())
}

func (t *infoWriter) writeServer() {
	v, uptime := t.client.version, t.UptimeMilliseconds/1000
	product := strings.ToLower(v.Product)
	t.writeFields(v.CompatibleRedisVersion != "", "redis_version", v.CompatibleRedisVersion, "server_name", product)
	t.writeFields(true, product+"_version", v.Patch)
	t.writeFields(true, "arch_bits", 64)
	t.writeFields(t.has(version.InfoServerTime), "server_time_usec", t.client.unixMicro())
	t.writeFields(true, "uptime_in_seconds", uptime, "uptime_in_days", uptime/86400, "hz", t.Hz, "configured_hz", t.ConfiguredHz)
}

func (t *infoWriter) writeMemory() {
	writeBytes := func(name string, n int64) { t.writeFields(true, name, n, name+"_human", formatHumanBytes(n)) }
	if writeBytes("used_memory", t.UsedMemory); t.UsedMemoryRSS > 0 {
		writeBytes("used_memory_rss", t.UsedMemoryRSS)
	}
	writeBytes("used_memory_peak", t.UsedMemoryPeak)
	t.writeFields(true, "used_memory_startup", t.UsedMemoryStartup)
	writeBytes("maxmemory", t.MaxMemory)
	t.writeFields(true, "maxmemory_policy", t.MaxMemoryPolicy)
	t.writeFields(t.UsedMemoryRSS > 0, "mem_fragmentation_ratio", formatTwoDecimals(float64(t.UsedMemoryRSS)/float64(t.UsedMemory)))
	t.writeFields(true, "lazyfree_pending_objects", t.LazyFreePending)
	t.writeFields(t.has(version.InfoLazyFreed), "lazyfreed_objects", t.LazyFreed)
}

func (t *infoWriter) writePersistence() {
	aofEnabled := t.client.node.Config().AppendOnly
	t.writeFields(true, "loading", 0, "rdb_bgsave_in_progress", boolReply(t.Saving).Int)
	t.writeFields(t.has(version.InfoLastLoad), "rdb_last_load_keys_expired", t.LastLoadExpired, "rdb_last_load_keys_loaded", t.LastLoadKeys)
	t.writeFields(true, "aof_enabled", boolReply(aofEnabled).Int, "aof_rewrite_in_progress", boolReply(t.Rewriting).Int)
	t.writeFields(aofEnabled, "aof_current_size", t.AOFBytes)
}

func (t *infoWriter) writeStats() {
	t.writeFields(true, "total_commands_processed", t.Commands, "expired_keys", t.ExpiredKeys)
	t.writeFields(t.has(version.InfoExpiredKeysActive), "expired_keys_active", t.ExpiredBySweep)
	t.writeFields(true, "expired_stale_perc", formatTwoDecimals(t.ExpiredStalePerc), "expired_time_cap_reached_count", t.TimeCaps)
	t.writeFields(t.has(version.InfoExpireCycleCPU), "expire_cycle_cpu_milliseconds", t.CycleMilliseconds)
	t.writeFields(true, "evicted_keys", t.EvictedKeys)
	t.writeFields(t.has(version.ClientEviction), "evicted_clients", t.EvictedClients)
	t.writeFields(true, "keyspace_hits", t.Hits, "keyspace_misses", t.Misses)
}

func (t *infoWriter) writeKeyspace() {
	var fieldExpiration string
	if t.has(version.InfoVolatileItems) {
		fieldExpiration = ",keys_with_volatile_items=0"
	} else if t.has(version.InfoSubexpiry) {
		fieldExpiration = ",subexpiry=0"
	}
	for _, db := range t.Keyspace {
		fmt.Fprintf(t, "db%d:keys=%d,expires=%d,avg_ttl=%d%s\r\n", db.DB, db.Keys, db.Expires, db.AverageTTL, fieldExpiration)
	}
}

// writeKeyfall writes the metrics that no real server can report.
func (t *infoWriter) writeKeyfall() {
	totals := t.client.node.Info()
	t.writeFields(true, "dead_keys", totals.DeadKeys, "dead_bytes", totals.DeadBytes,
		"expired_on_read", t.ExpiredOnRead, "expired_by_sweep", t.ExpiredBySweep, "evicted_dead", t.EvictedDead,
		"misses_never_set", t.MissesNeverSet, "misses_expired", t.MissesExpired, "misses_evicted", t.MissesEvicted,
		"rejected_writes", t.RejectedWrites, "rdb_keys", t.RDBKeys, "rdb_dead_keys", t.RDBDeadKeys,
		"aof_deletes", t.AOFDeletes)
}

func formatTwoDecimals(f float64) string { return strconv.FormatFloat(f, 'f', 2, 64) }

func formatHumanBytes(n int64) string {
	scaled := float64(n)
	for _, unit := range "KMGTP" {
		if scaled /= 1024; scaled >= 1 && scaled < 1024 {
			return formatTwoDecimals(scaled) + string(unit)
		}
	}
	return strconv.FormatInt(n, 10) + "B"
}
