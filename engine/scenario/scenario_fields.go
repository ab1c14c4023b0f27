package scenario

import (
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// The duration limits are in seconds.
const (
	maxRunSeconds = 30 * 86400
	maxTTLSeconds = 3650 * 86400
	maxNameLength = 100
)

var (
	serverField = Field{Name: "server", Label: "Server", Kind: KindChoice, Choices: version.Names(), Default: version.Default,
		Help: "The server version whose algorithms and memory layout are simulated."}
	strategyField = Field{Name: "strategy", Label: "Expiration strategy", Kind: KindChoice, Default: Hybrid,
		Choices: server.StrategyNames(),
		Help:    "How dead keys that no client accesses are reclaimed. Redis uses hybrid."}
	configField = Field{Name: "config", Label: "Settings", Kind: KindConfig, Max: 100,
		Help: "Server settings, with redis.conf's names and units."}
	replicaField = Field{Name: "replica", Label: "Replica", Kind: KindObject,
		Help: "Adds a second node that applies the primary's replication stream.", Fields: []Field{
			{Name: "lag", Label: "Lag", Kind: KindDuration, Max: 3600,
				Help: "The delay of the replication stream."},
			{Name: "staleReads", Label: "Stale reads", Kind: KindBool,
				Help: "The replica serves dead keys, as it did before Redis 3.2."},
			{Name: "reads", Label: "Read ratio", Kind: KindRatio, Max: 1,
				Help: "The fraction of reads that the replica serves."},
		}}
	eventsField = Field{Name: "events", Label: "Events", Kind: KindList, Max: MaxEvents,
		Help: "Commands that run at given times.", Fields: []Field{
			{Name: "at", Label: "At", Kind: KindDuration, Max: maxRunSeconds,
				Help: "The time since the start of the run."},
			{Name: "command", Label: "Command", Kind: KindText, Max: 65536,
				Help: "A Redis or SIM command, quoted as for redis-cli."},
			{Name: "every", Label: "Every", Kind: KindDuration, Max: maxRunSeconds,
				Help: "Repeats the command at this period, of 1ms or more."},
			{Name: "until", Label: "Until", Kind: KindDuration, Max: maxRunSeconds,
				Help: "When the repetition ends. By default, at the end of the run."},
			{Name: "console", Label: "Console connection", Kind: KindBool,
				Help: "Sends the command on the console's connection, which has its own MULTI, WATCH and SELECT state."},
			{Name: "fails", Label: "Expected to fail", Kind: KindBool,
				Help: "The command is expected to fail: it is not validated, and its error produces no notice."},
		}}
)

var scenarioFields = []Field{
	{Name: "version", Label: "Format", Kind: KindInt, Min: 1, Max: FormatVersion, Default: "1",
		Help: "The version of the document format."},
	{Name: "title", Label: "Title", Kind: KindText, Max: 200,
		Help: "Shown above the charts."},
	{Name: "about", Label: "About", Kind: KindText, Max: 4000,
		Help: "What the scenario shows."},
	{Name: "credit", Label: "Credit", Kind: KindText, Max: 1000,
		Help: "The source of the incident or data."},
	{Name: "name", Label: "Name", Kind: KindText, Max: maxNameLength, Default: "base",
		Help: "The base run's label beside its variants."},
	serverField,
	{Name: "seed", Label: "Seed", Kind: KindInt, Max: maxSafeInteger,
		Help: "The same seed always gives the same run."},
	{Name: "duration", Label: "Duration", Kind: KindDuration, Min: 0.001, Max: maxRunSeconds, Default: "5m",
		Help: "The length of the run in virtual time."},
	{Name: "interval", Label: "Sample interval", Kind: KindDuration, Max: maxRunSeconds,
		Help: "The time between samples, 1ms or more. The default depends on the duration."},
	{Name: "epoch", Label: "Start time", Kind: KindInt, Max: 1e10,
		Help: "The Unix time, in seconds, at which the run begins."},
	{Name: "allocatorQuantum", Label: "Allocator quantum", Kind: KindInt, Min: 8, Max: 16, Default: "8",
		Help: "The spacing of small size classes: 8 upstream, 16 in Debian's build."},
	{Name: "baselineMemory", Label: "Baseline memory", Kind: KindBytes, Max: 1 << 40,
		Help: "The used_memory of an empty, idle server. By default, as measured for the version."},
	configField,
	strategyField,
	{Name: "scanEvery", Label: "Full scan every", Kind: KindDuration, Min: 0.001, Max: maxRunSeconds, Default: "10s",
		Help: "The period of the full-scan strategy."},
	{Name: "costs", Label: "CPU costs", Kind: KindObject,
		Help: "Replaces the measured CPU times, to model other hardware.", Fields: []Field{
			{Name: "command", Label: "Per command", Kind: KindDuration, Max: 1,
				Help: "The time to run one command."},
			{Name: "wake", Label: "Per wake-up", Kind: KindDuration, Max: 1,
				Help: "The time to wake up and serve a connection, divided among the queued commands."},
			{Name: "expire", Label: "Per expiration", Kind: KindDuration, Max: 1,
				Help: "The time for the active expire cycle to delete one key."},
			{Name: "evict", Label: "Per eviction", Kind: KindDuration, Max: 1,
				Help: "The time to choose and evict one key."},
			{Name: "free", Label: "Per element freed", Kind: KindDuration, Max: 0.001,
				Help: "The time to free one element of a big collection."},
		}},
	{Name: "clients", Label: "Connections", Kind: KindInt, Max: maxClients,
		Help: "Open connections. Each uses memory, and a large number raises the effective hz."},
	{Name: "backendLatency", Label: "Backend latency", Kind: KindDuration, Max: 3600,
		Help: "The time to fetch a value from the backend after a miss. Enables the response time and backend load metrics."},
	{Name: "fragmentation", Label: "Estimate RSS", Kind: KindBool,
		Help: "Estimates resident memory and fragmentation from page occupancy."},
	{Name: "shards", Label: "Cluster shards", Kind: KindInt, Max: MaxShards,
		Help: "The number of primaries; keys are partitioned by hash slot. 0 is a standalone server."},
	replicaField,
	{Name: "sample", Label: "Sample 1 key in", Kind: KindInt, Max: 1e6,
		Help: "Simulates one key in N. By default, key sampling applies only to a run that exceeds the key limit; 1 disables it."},
	{Name: "workloads", Label: "Workloads", Kind: KindList, Max: MaxWorkloads, Fields: workloadFields,
		Help: "The request streams, which run concurrently."},
	eventsField,
	{Name: "variants", Label: "Variants", Kind: KindList, Max: MaxVariants,
		Help: "Additional runs of the same requests, each with some fields overridden.", Fields: []Field{
			{Name: "name", Label: "Name", Kind: KindText, Max: maxNameLength,
				Help: "The variant's label."},
			serverField.withoutDefault(), strategyField.withoutDefault(), configField,
			{Name: "ttl", Label: "TTL", Kind: KindDuration, Max: maxTTLSeconds,
				Help: "Replaces the TTL of every workload. 0 removes it."},
			{Name: "ttlJitter", Label: "TTL jitter", Kind: KindRatio, Max: 1,
				Help: "Replaces the jitter of every workload."},
			replicaField,
			{Name: "workloads", Label: "Workloads", Kind: KindPatches, Max: MaxWorkloads,
				Help: "New values for fields of the workloads, by workload name."},
			eventsField,
			{Name: "ignoreOverrides", Label: "Ignore overriding events", Kind: KindBool,
				Help: "Events do not change the settings and fields that the variant sets."},
		}},
	{Name: "view", Label: "View", Kind: KindObject,
		Help: "How the page shows the run. It never changes the samples.", Fields: []Field{
			{Name: "charts", Label: "Charts", Kind: KindNames, Max: 50, Help: "The charts to show, in order."},
			{Name: "moment", Label: "Time", Kind: KindDuration, Max: maxRunSeconds, Help: "Opens paused at this time."},
			{Name: "from", Label: "Zoom from", Kind: KindDuration, Max: maxRunSeconds, Help: "The start of the charts' time range."},
			{Name: "to", Label: "Zoom to", Kind: KindDuration, Max: maxRunSeconds, Help: "The end of the charts' time range."},
			{Name: "speed", Label: "Speed", Kind: KindNumber, Min: -1, Max: 1e9, Help: "Virtual seconds per real second. -1 is maximum speed."},
			{Name: "totals", Label: "Totals", Kind: KindBool, Help: "Shows counters as totals instead of rates."},
			{Name: "scope", Label: "Scope", Kind: KindText, Max: 2 * maxNameLength, Help: "The node or workload that the charts show."},
			{Name: "lesson", Label: "Lesson", Kind: KindText, Max: maxNameLength, Help: "The lesson to open beside the run."},
			{Name: "variant", Label: "Variant", Kind: KindInt, Max: MaxVariants,
				Help: "Shows one run in detail: 0 is the base run, and 1 the first variant. By default all runs are overlaid."},
		}},
}

// withoutDefault returns the field without its default, for a variant, which inherits the scenario's value instead.
func (f Field) withoutDefault() Field {
	f.Default = ""
	return f
}
