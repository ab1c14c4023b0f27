package metrics

// derivedMetrics has the formulas that Lookup finds by name.
var derivedMetrics []Formula

func derive(id string, e Expr) Formula {
	f := e.Formula()
	f.id = id
	derivedMetrics = append(derivedMetrics, f)
	return f
}

// The derived metrics. They have no columns, and are computed from the recorded metrics.
var (
	// Reads counts key lookups by read commands.
	Reads = derive("reads", Sum(KeyspaceHits, KeyspaceMisses))
	// HitRate is the fraction of reads that hit.
	HitRate = derive("hit_rate", Ratio(KeyspaceHits, Reads))
	// StaleHitRatio is the fraction of hits that returned an outdated value.
	StaleHitRatio = derive("stale_hit_share", Ratio(StaleHits, KeyspaceHits))

	// LiveKeys is the number of keys that are not expired.
	LiveKeys = derive("live_keys", Difference(Keys, DeadKeys))
	// DeadKeyRatio is the fraction of keys that are dead.
	DeadKeyRatio = derive("dead_share", Ratio(DeadKeys, Keys))
	// KeyBytes is the memory of all keys, live or dead.
	KeyBytes = derive("bytes", Sum(LiveBytes, DeadBytes))
	// DeadByteRatio is the fraction of KeyBytes that dead keys use.
	DeadByteRatio = derive("dead_bytes_share", Ratio(DeadBytes, KeyBytes))

	// EvictedLive counts keys that were evicted before they expired.
	EvictedLive = derive("evicted_live", Difference(EvictedKeys, EvictedDead))
	// NewKeys counts the keys created, less those deleted by commands.
	NewKeys = derive("new_keys", Sum(ExpiredKeys, EvictedKeys, Keys))

	// CommandCPURatio is the fraction of one core that commands use, summed over the shards.
	CommandCPURatio = derive("cpu_commands_share", Ratio(CommandCPU, Time))
	// ExpireCycleCPURatio is the fraction of one core that active expiration uses, summed over the shards.
	ExpireCycleCPURatio = derive("cpu_sweep_share", Ratio(ExpireCycleCPU, Time))
	// EvictionCPURatio is the fraction of one core that eviction uses, summed over the shards.
	EvictionCPURatio = derive("cpu_eviction_share", Ratio(EvictionCPU, Time))
)
