package server

import "time"

// Stats are a node's current metrics. The counters run from the node's creation and survive restarts, so that
// they can be charted.
type Stats struct {
	Counts
	Expires int64

	UsedMemory int64
	// Parts of UsedMemory. ExpireOverheadBytes is the expires dicts and any timers.
	ClientBytes, ExpireOverheadBytes, LazyFreeBytes int64

	LazyFreePending, LazyFreed int64
	Commands                   int64
	// StaleRatio is expired_stale_perc as a fraction from 0 to 1.
	StaleRatio                              float64
	TimeCapCount                            int64
	CommandCPU, ExpireCycleCPU, EvictionCPU time.Duration
}

// Stats returns the node's metrics. The dead counts are those of the last CountDeadKeys.
func (n *Node) Stats() Stats {
	s := Stats{
		UsedMemory: n.usedMemory, ClientBytes: n.clients.bytes, ExpireOverheadBytes: n.strategy.bytes,
		LazyFreeBytes: n.lazyFree.bytes, LazyFreePending: n.lazyFree.pending, LazyFreed: n.lazyFree.freed,
		Commands: n.commands, StaleRatio: n.activeExpire.staleRatio, TimeCapCount: n.activeExpire.timeCapCount,
		CommandCPU:     time.Duration(n.commands)*n.costs.Command + time.Duration(n.wakeups)*n.costs.Wake,
		ExpireCycleCPU: n.activeExpire.cpuTime, EvictionCPU: n.eviction.cpuTime,
	}
	for i := range n.partitions {
		s.Add(&n.partitions[i].Counts, n.partitions[i].weight)
	}
	s.Expires = n.sampling.omitted[1]
	s.ExpireOverheadBytes += s.Expires * n.db.expireEntryBytes
	for i := range n.dbs[:n.dbsInUse] {
		db := &n.dbs[i]
		s.Expires += int64(db.expires.count)
		s.ExpireOverheadBytes += db.expires.bytes + int64(db.expires.count)*db.expireEntryBytes
	}
	return s
}

// ResetStats resets INFO's counters, as CONFIG RESETSTAT does.
func (n *Node) ResetStats() {
	n.statsAtReset = n.Stats()
	n.activeExpire.staleRatio, n.peakMemory = 0, 0
}

// Info has the fields of INFO under their INFO names, followed by counts that Redis cannot report.
type Info struct {
	UptimeMilliseconds int64  `json:"uptime_in_milliseconds"`
	Hz                 int64  `json:"hz"`
	ConfiguredHz       int64  `json:"configured_hz"`
	ConnectedClients   int64  `json:"connected_clients"`
	Role               string `json:"role"`

	UsedMemory        int64  `json:"used_memory"`
	UsedMemoryPeak    int64  `json:"used_memory_peak"`
	UsedMemoryStartup int64  `json:"used_memory_startup"`
	MaxMemory         int64  `json:"maxmemory"`
	MaxMemoryPolicy   string `json:"maxmemory_policy"`
	// UsedMemoryRSS is an estimate, and 0 without Options.Fragmentation.
	UsedMemoryRSS   int64 `json:"used_memory_rss,omitzero"`
	LazyFreePending int64 `json:"lazyfree_pending_objects"`
	LazyFreed       int64 `json:"lazyfreed_objects"`

	Persistence

	Commands          int64      `json:"total_commands_processed"`
	ExpiredKeys       int64      `json:"expired_keys"`
	ExpiredStalePerc  float64    `json:"expired_stale_perc"`
	TimeCaps          int64      `json:"expired_time_cap_reached_count"`
	CycleMilliseconds int64      `json:"expire_cycle_cpu_milliseconds"`
	EvictedKeys       int64      `json:"evicted_keys"`
	EvictedClients    int64      `json:"evicted_clients"`
	Hits              int64      `json:"keyspace_hits"`
	Misses            int64      `json:"keyspace_misses"`
	Keys              int64      `json:"keys"`
	Expires           int64      `json:"expires"`
	Keyspace          []Keyspace `json:"keyspace"`

	DeadKeys       int64 `json:"dead_keys"`
	DeadBytes      int64 `json:"dead_bytes"`
	ExpiredOnRead  int64 `json:"expired_on_read"`
	ExpiredBySweep int64 `json:"expired_by_sweep"`
	EvictedDead    int64 `json:"evicted_dead"`
	MissesNeverSet int64 `json:"misses_never_set"`
	MissesExpired  int64 `json:"misses_expired"`
	MissesEvicted  int64 `json:"misses_evicted"`
	RejectedWrites int64 `json:"rejected_writes"`
}

// Info returns the node's state. Counting the dead keys may scan every key; ServerInfo omits them.
func (n *Node) Info() Info {
	n.CountDeadKeys()
	info, s := n.ServerInfo(), n.Stats()
	info.DeadKeys, info.DeadBytes = s.DeadKeys, s.DeadBytes
	return info
}

// ServerInfo is Info without DeadKeys and DeadBytes.
func (n *Node) ServerInfo() Info {
	s, from := n.Stats(), &n.statsAtReset
	keys := s.Keys
	s.Add(&from.Counts, -1)
	info := Info{
		UptimeMilliseconds: (n.now - n.persistence.startedAt).Milliseconds(), Hz: n.hz, ConfiguredHz: n.config.Hz,
		ConnectedClients: n.clients.connectedCount(), Role: "master",
		UsedMemory: n.usedMemory, UsedMemoryPeak: max(n.peakMemory, n.usedMemory), UsedMemoryStartup: min(n.version.StartupBytes, n.baselineMemory),
		MaxMemory: n.config.MaxMemory, MaxMemoryPolicy: n.config.Policy.Name, UsedMemoryRSS: n.ResidentMemory(),
		LazyFreePending: s.LazyFreePending, LazyFreed: s.LazyFreed - from.LazyFreed, Persistence: n.Persistence(),
		Commands: s.Commands - from.Commands, ExpiredKeys: s.Expired(), ExpiredStalePerc: 100 * s.StaleRatio,
		TimeCaps: s.TimeCapCount - from.TimeCapCount, CycleMilliseconds: (s.ExpireCycleCPU - from.ExpireCycleCPU).Milliseconds(),
		EvictedKeys: s.Evicted, EvictedClients: n.clients.evictedCount, Hits: s.Hits, Misses: s.Misses(),
		Keys: keys, Expires: s.Expires, Keyspace: []Keyspace{},
		ExpiredOnRead: s.ExpiredLazily, ExpiredBySweep: s.ExpiredActively, EvictedDead: s.EvictedDead,
		MissesNeverSet: s.MissesNeverSet(), MissesExpired: s.MissesExpired(), MissesEvicted: s.MissesEvicted(),
		RejectedWrites: s.RejectedWrites,
	}
	if n.replication.isReplica {
		info.Role = "slave"
	}
	for db := range n.dbs {
		if keyspace := n.Keyspace(db); keyspace.Keys > 0 {
			info.Keyspace = append(info.Keyspace, keyspace)
		}
	}
	return info
}
