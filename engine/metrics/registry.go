package metrics

import "github.com/keyfall-dev/keyfall/engine/internal/redis/server"

// To add a metric, add an entry below. The order of the entries is the order of the columns.
//
// Set keySamplingScopes only for a metric that stays accurate under key sampling; the tests of package sim
// compare each such metric with a full run. A node then does a fraction of the work, so no CPU time or latency qualifies.

// The recorded metrics.
var (
	// Time is the sample's virtual time. It is always the first column, and is shared by all scopes.
	Time = register(&Metric{
		id: "time_ms", unit: UnitMilliseconds, kind: Gauge, scopes: runLevel, keySamplingScopes: runLevel,
		fromTotals: func(t *Totals) float64 { return toMilliseconds(t.Now) },
	})
	// UsedMemory is the memory that counts against maxmemory.
	UsedMemory = register(&Metric{
		id: "used_memory", unit: UnitBytes, kind: Gauge, scopes: runAndNode, keySamplingScopes: runAndNode,
		fromNode: func(n *nodeState) int64 { return n.stats.UsedMemory },
	})
	// Keys is the number of keys in memory, including dead keys.
	Keys = register(&Metric{
		id: "keys", unit: UnitKeys, kind: Gauge, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.Keys },
	})
	// Expires is the number of keys with a TTL.
	Expires = register(&Metric{
		id: "expires", unit: UnitKeys, kind: Gauge, scopes: runAndNode, keySamplingScopes: runAndNode,
		fromNode: func(n *nodeState) int64 { return n.stats.Expires },
	})
	// ExpiredKeys counts keys deleted by expiration.
	ExpiredKeys = register(&Metric{
		id: "expired_keys", unit: UnitKeys, kind: Counter, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.Expired() },
	})
	// EvictedKeys counts keys deleted by eviction.
	EvictedKeys = register(&Metric{
		id: "evicted_keys", unit: UnitKeys, kind: Counter, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.Evicted },
	})
	// KeyspaceHits counts reads that found their key.
	KeyspaceHits = register(&Metric{
		id: "keyspace_hits", unit: UnitCount, kind: Counter, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.Hits },
	})
	// KeyspaceMisses counts reads that did not find their key.
	KeyspaceMisses = register(&Metric{
		id: "keyspace_misses", unit: UnitCount, kind: Counter, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.Misses() },
	})
	// RejectedWrites counts writes that failed with an OOM error.
	RejectedWrites = register(&Metric{
		id: "rejected_writes", unit: UnitCount, kind: Counter, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.RejectedWrites },
	})
	// DeadKeys is the number of keys that are expired but not yet reclaimed.
	DeadKeys = register(&Metric{
		id: "dead_keys", unit: UnitKeys, kind: Gauge, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.DeadKeys },
	})
	// MaxMemory is the sum of the nodes' maxmemory settings.
	MaxMemory = register(&Metric{
		id: "maxmemory", unit: UnitBytes, kind: Gauge, scopes: runAndNode, keySamplingScopes: runAndNode,
		fromNode: func(n *nodeState) int64 { return n.Config().MaxMemory },
	})
	// LiveBytes is the memory of keys that are not expired.
	LiveBytes = register(&Metric{
		id: "live_bytes", unit: UnitBytes, kind: Gauge, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.Bytes - c.DeadBytes },
	})
	// DeadBytes is the memory of dead keys.
	DeadBytes = register(&Metric{
		id: "dead_bytes", unit: UnitBytes, kind: Gauge, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.DeadBytes },
	})
	// OverheadBytes is the part of UsedMemory that is not keys.
	OverheadBytes = register(&Metric{
		id: "overhead_bytes", unit: UnitBytes, kind: Gauge, scopes: runAndNode, keySamplingScopes: runAndNode,
		fromNode: func(n *nodeState) int64 { return n.stats.UsedMemory - n.stats.Bytes },
	})
	// ClientBytes is the part of OverheadBytes in client buffers.
	ClientBytes = register(&Metric{
		id: "client_bytes", unit: UnitBytes, kind: Gauge, scopes: runLevel, keySamplingScopes: runLevel,
		fromNode: func(n *nodeState) int64 { return n.stats.ClientBytes },
	})
	// ExpireOverheadBytes is the memory of the expires dicts and expiration timers.
	ExpireOverheadBytes = register(&Metric{
		id: "bookkeeping_bytes", unit: UnitBytes, kind: Gauge, scopes: runLevel, keySamplingScopes: runLevel,
		fromNode: func(n *nodeState) int64 { return n.stats.ExpireOverheadBytes },
	})
	// LazyFreeBytes is the part of OverheadBytes that awaits lazy free.
	LazyFreeBytes = register(&Metric{
		id: "lazyfree_bytes", unit: UnitBytes, kind: Gauge, scopes: runLevel,
		fromNode: func(n *nodeState) int64 { return n.stats.LazyFreeBytes },
	})
	// ExpiredLazily is the part of ExpiredKeys deleted on access.
	ExpiredLazily = register(&Metric{
		id: "expired_on_read", unit: UnitKeys, kind: Counter, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.ExpiredLazily },
	})
	// ExpiredActively is the part of ExpiredKeys deleted by active expiration.
	ExpiredActively = register(&Metric{
		id: "expired_by_sweep", unit: UnitKeys, kind: Counter, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.ExpiredActively },
	})
	// EvictedDead is the part of EvictedKeys that was already expired.
	EvictedDead = register(&Metric{
		id: "evicted_dead", unit: UnitKeys, kind: Counter, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.EvictedDead },
	})
	// MissesNeverSet counts reads of keys that were never written, or were deleted by a command.
	MissesNeverSet = register(&Metric{
		id: "misses_never_set", unit: UnitCount, kind: Counter, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.MissesNeverSet() },
	})
	// MissesExpired counts reads of keys that had expired.
	MissesExpired = register(&Metric{
		id: "misses_expired", unit: UnitCount, kind: Counter, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.MissesExpired() },
	})
	// MissesEvicted counts reads of keys that were evicted before they expired.
	MissesEvicted = register(&Metric{
		id: "misses_evicted", unit: UnitCount, kind: Counter, scopes: allLevels, keySamplingScopes: allLevels,
		fromCounts: func(c *server.Counts) int64 { return c.MissesEvicted() },
	})
	// StaleHits counts hits on values whose source had changed.
	StaleHits = register(&Metric{
		id: "stale_hits", unit: UnitCount, kind: Counter, scopes: runAndWorkload, keySamplingScopes: runAndWorkload, feature: FeatureFreshness,
		fromTotals: func(t *Totals) float64 { return float64(t.StaleHits) },
	})
	// Requests counts the requests of the workloads or the trace. For a node it counts commands.
	Requests = register(&Metric{
		id: "requests", unit: UnitCount, kind: Counter, scopes: allLevels, keySamplingScopes: runAndWorkload,
		fromTotals: func(t *Totals) float64 { return float64(t.Requests) },
	})
	// ExpiredStalePercent is Redis's own estimate of dead keys among keys with a TTL, on the shard where it is highest.
	ExpiredStalePercent = register(&Metric{
		id: "expired_stale_perc", unit: UnitPercent, kind: Gauge, scopes: runLevel,
		fromTotals: func(t *Totals) float64 {
			return 100 * t.maxOverOwnedNodes(func(n *nodeState) float64 { return n.stats.StaleRatio })
		},
	})
	// ExpireTimeCapCount counts active expire cycles that reached their time limit.
	ExpireTimeCapCount = register(&Metric{
		id: "expired_time_cap_reached_count", unit: UnitCount, kind: Counter, scopes: runLevel,
		fromNode: func(n *nodeState) int64 { return n.stats.TimeCapCount }, sumOver: allNodes,
	})
	// ExpireCycleCPU is the CPU time of active expiration.
	ExpireCycleCPU = register(&Metric{
		id: "expire_cycle_cpu_milliseconds", unit: UnitMilliseconds, kind: Counter, scopes: runLevel, isEstimate: true,
		fromNode: func(n *nodeState) int64 { return int64(n.stats.ExpireCycleCPU) }, sumOver: nonReplicaNodes,
	})
	// CommandCPU is the CPU time of commands.
	CommandCPU = register(&Metric{
		id: "cpu_commands_ms", unit: UnitMilliseconds, kind: Counter, scopes: runLevel, isEstimate: true,
		fromNode: func(n *nodeState) int64 { return int64(n.stats.CommandCPU) }, sumOver: nonReplicaNodes,
	})
	// EvictionCPU is the CPU time of eviction.
	EvictionCPU = register(&Metric{
		id: "cpu_eviction_ms", unit: UnitMilliseconds, kind: Counter, scopes: runLevel, isEstimate: true,
		fromNode: func(n *nodeState) int64 { return int64(n.stats.EvictionCPU) }, sumOver: nonReplicaNodes,
	})
	// LatencyP50 is the median request latency.
	LatencyP50 = register(&Metric{
		id: "latency_p50_us", unit: UnitMicroseconds, kind: Peak, scopes: runLevel, isEstimate: true,
		fromTotals: func(t *Totals) float64 { return toMicroseconds(t.LatencyP50) },
	})
	// LatencyP99 is the 99th percentile of request latency.
	LatencyP99 = register(&Metric{
		id: "latency_p99_us", unit: UnitMicroseconds, kind: Peak, scopes: runLevel, isEstimate: true,
		fromTotals: func(t *Totals) float64 { return toMicroseconds(t.LatencyP99) },
	})
	// LatencyMax is the maximum request latency.
	LatencyMax = register(&Metric{
		id: "latency_max_us", unit: UnitMicroseconds, kind: Peak, scopes: runLevel, isEstimate: true,
		fromTotals: func(t *Totals) float64 { return toMicroseconds(t.LatencyMax) },
	})
	// MaxStall is the longest time for which expiration or eviction blocked the main thread.
	MaxStall = register(&Metric{
		id: "stall_max_us", unit: UnitMicroseconds, kind: Peak, scopes: runLevel, isEstimate: true,
		fromTotals: func(t *Totals) float64 { return toMicroseconds(t.MaxStall) },
	})
	// MeanResponseTime is the mean latency, including the backend's latency on each miss.
	MeanResponseTime = register(&Metric{
		id: "response_mean_ms", unit: UnitMilliseconds, kind: Peak, scopes: runLevel, feature: FeatureBackend, isEstimate: true,
		fromTotals: func(t *Totals) float64 { return toMilliseconds(t.MeanResponseTime) },
	})
	// BackendRequests counts requests to the backend: one for each miss.
	BackendRequests = register(&Metric{
		id: "backend_requests", unit: UnitCount, kind: Counter, scopes: runLevel, keySamplingScopes: runLevel, feature: FeatureBackend,
		fromCounts: func(c *server.Counts) int64 { return c.Misses() },
	})
	// UsedMemoryRSS is the resident set size.
	UsedMemoryRSS = register(&Metric{
		id: "used_memory_rss", unit: UnitBytes, kind: Gauge, scopes: runLevel, feature: FeatureFragmentation, isEstimate: true,
		fromNode: func(n *nodeState) int64 { return n.residentBytes },
	})
	// FragmentationRatio is UsedMemoryRSS divided by UsedMemory.
	FragmentationRatio = register(&Metric{
		id: "mem_fragmentation_ratio", unit: UnitRatio, kind: Gauge, scopes: runLevel, feature: FeatureFragmentation, isEstimate: true,
		fromTotals: func(t *Totals) float64 { return UsedMemoryRSS.Read(t) / UsedMemory.Read(t) },
	})
	// AOFSize is the size of the append-only file.
	AOFSize = register(&Metric{
		id: "aof_size", unit: UnitBytes, kind: Gauge, scopes: runLevel, feature: FeaturePersistence, isEstimate: true,
		fromNode: func(n *nodeState) int64 { return n.Persistence().AOFBytes },
	})
	// AOFDeletes counts the DELs appended to the AOF.
	AOFDeletes = register(&Metric{
		id: "aof_deletes", unit: UnitCount, kind: Counter, scopes: runLevel, feature: FeaturePersistence,
		fromNode: func(n *nodeState) int64 { return n.Persistence().AOFDeletes },
	})
	// RDBSize is the size of the last snapshot.
	RDBSize = register(&Metric{
		id: "rdb_size", unit: UnitBytes, kind: Gauge, scopes: runLevel, feature: FeaturePersistence, isEstimate: true,
		fromNode: func(n *nodeState) int64 { return n.Persistence().RDBBytes },
	})
	// RDBDeadKeys is the number of dead keys written to the last snapshot.
	RDBDeadKeys = register(&Metric{
		id: "rdb_dead_keys", unit: UnitKeys, kind: Gauge, scopes: runLevel, feature: FeaturePersistence,
		fromNode: func(n *nodeState) int64 { return n.Persistence().RDBDeadKeys },
	})
	// RDBLastLoadExpired is the number of expired keys that the last load skipped.
	RDBLastLoadExpired = register(&Metric{
		id: "rdb_last_load_keys_expired", unit: UnitKeys, kind: Gauge, scopes: runLevel, feature: FeaturePersistence,
		fromNode: func(n *nodeState) int64 { return n.Persistence().LastLoadExpired },
	})
)
