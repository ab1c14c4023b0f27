package engine

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// DefaultEpoch is 2026-01-01 00:00 UTC in Unix milliseconds.
const DefaultEpoch = server.DefaultEpoch

// Options describe a node. The zero value is an idle Redis 8.8 with default settings.
type Options struct {
	// Server names the modelled release, such as "redis-7.2" or "valkey-9.1".
	Server string
	// Config holds settings by their redis.conf names.
	Config map[string]string
	// Seed determines the hash function, the eviction samples and the phase of serverCron.
	Seed uint64
	// Epoch is the Unix time in milliseconds at which the node starts. Zero means DefaultEpoch.
	Epoch int64
	// Quantum is the allocator's smallest size step: 8 for an upstream build (the default), 16 for Debian's.
	Quantum int
	// BaselineMemory is the used_memory of the idle server. Zero means the measured default.
	BaselineMemory int64
	Costs          Costs
	// Strategy replaces Redis's active expire cycle. ScanEvery is the period of FullScan.
	Strategy  Strategy
	ScanEvery time.Duration
	// Fragmentation enables the estimate of used_memory_rss.
	Fragmentation bool
	// Cluster adds the per-key overhead of cluster mode.
	Cluster bool
	// ExactLRU replaces the eviction policy with exact LRU over all keys, for comparison.
	ExactLRU bool
	// Sample sizes the hash tables and the expire cycle for a node that receives one key in this many.
	// To sample a workload, use a scenario's "sample" field, which also scales the results.
	Sample int
	// CensusEvery makes Info count dead keys without a scan at multiples of this whole number of milliseconds.
	CensusEvery time.Duration
}

func (o Options) toServerOptions() server.Options {
	return server.Options{
		Server: o.Server, Config: o.Config, Seed: o.Seed, Epoch: o.Epoch, Quantum: o.Quantum,
		BaselineMemory: o.BaselineMemory, Costs: o.Costs, Strategy: o.Strategy, ScanEvery: o.ScanEvery,
		Fragmentation: o.Fragmentation, Cluster: o.Cluster, ExactLRU: o.ExactLRU,
		Sample: o.Sample, DeadKeyCountInterval: o.CensusEvery,
	}
}

// Costs are the CPU times of the simulated thread: Command, Wake (one event loop iteration),
// Expire, Evict and Free (one collection element). Zero means the measured default.
type Costs = server.Costs

// Strategy is a method of deleting expired keys that no client reads. All of them also expire lazily.
type Strategy = server.Strategy

// The strategies. Redis implements only Hybrid.
const (
	Hybrid     = server.Hybrid     // the active expire cycle
	Timers     = server.Timers     // one timer per key
	DelayQueue = server.DelayQueue // one queued message per TTL written
	FullScan   = server.FullScan   // a periodic scan of all keys with a TTL
	LazyOnly   = server.LazyOnly   // no active expiration
)
