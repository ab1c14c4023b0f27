// Package server models one Redis node in virtual time: its keyspace, lazy and active expiration, eviction and
// used_memory. Files are named after their counterparts in Redis: db.go, dict.go, expire.go, evict.go,
// lazyfree.go and object.go.
//
// A Node is a pure state machine. It reads no clock, starts no goroutine and does no I/O, so the same options
// and calls give the same results on every target. It is not safe for concurrent use.
//
// A command calls BeginCommand, then Key and Lookup, then SetValue, SetExpire or Delete.
//
// Times are durations since the node started. Expire times are Unix milliseconds, as in Redis.
package server

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/alloc"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// DefaultEpoch is 2026-01-01 00:00 UTC in Unix milliseconds.
const DefaultEpoch = 1_767_225_600_000

// Options describe a node. The zero value is an idle Redis 8.8 with default settings.
type Options struct {
	// Server is one of version.Names().
	Server string
	// Config holds settings by their redis.conf names.
	Config map[string]string
	// Seed determines the hash function, the eviction samples and the phase of serverCron.
	Seed uint64
	// Epoch is the Unix time in milliseconds at which the node starts.
	Epoch int64
	// Quantum is 8 for an upstream build (the default) or 16 for Debian's.
	Quantum int
	// BaselineMemory is the used_memory of the idle server.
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
	// Sample is the key sampling factor: each key of stratum Sampled represents this many.
	Sample int
	// DeadKeyCountInterval makes CountDeadKeys incremental at multiples of this whole number of milliseconds.
	DeadKeyCountInterval time.Duration
}

// Costs are the CPU times of the simulated main thread. Zero means the measured default.
type Costs struct {
	Command time.Duration // one command in a pipeline
	Wake    time.Duration // one event loop iteration that serves clients
	Expire  time.Duration // one key found and deleted by the active expire cycle
	Evict   time.Duration // one eviction with 5 samples
	Free    time.Duration // one element of a big collection
}

// Costs returns the node's CPU times, with the defaults applied.
func (n *Node) Costs() Costs { return n.costs }

func (c Costs) withDefaults(v *version.Version) Costs {
	return Costs{
		Command: cmp.Or(c.Command, 900*time.Nanosecond),
		Wake:    cmp.Or(c.Wake, 15*time.Microsecond),
		Expire:  cmp.Or(c.Expire, v.ExpireCost),
		Evict:   cmp.Or(c.Evict, v.EvictCost),
		Free:    cmp.Or(c.Free, v.FreeCost),
	}
}

// Node is one simulated server.
type Node struct {
	eventLoop
	db        *database  // the selected database
	partition *partition // the one that requests count towards
	hashSeed  uint64
	random    detmath.Random
	// usedMemory is used_memory. Above memoryLimit, a command must first evict.
	usedMemory, memoryLimit int64
	// These are set while any optional feature observes writes or key sizes, so that the request path tests
	// one flag.
	hasWriteHooks, hasSizeHooks bool

	version *version.Version
	config  config.Config
	quantum alloc.Quantum
	costs   Costs
	epoch   int64
	cluster bool

	dbs []database
	// dbsInUse is one more than the highest database that has held a key.
	dbsInUse    int
	partitions  []partition
	partitionID partitionID
	layouts     layoutTable
	keyRanges   []keyRange
	missReasons missReasonBitmaps
	// tombstones has the miss reasons of keys that have no bitmap.
	tombstones   tombstones
	lru          lruState
	activeExpire activeExpireState
	eviction     evictionState
	deadKeys     deadKeyCounter
	lazyFree     lazyFreeQueue
	clients      clients
	strategy     strategyState
	replication  replicationState
	persistence  persistenceState
	pages        *pageModel
	exactLRU     lruList
	sampling     keySampling
	watcher      func(Event)

	// Scratch buffers for a window of chain heads, and for the keys that a rehash step moves.
	scratchHeads, scratchKeys []EntryID
	// nextResizeDB is the database whose dicts the next serverCron checks first.
	nextResizeDB   int
	baselineMemory int64
	peakMemory     int64
	statsAtReset   Stats // what INFO subtracts after a restart or CONFIG RESETSTAT
	entryStore
}

// New returns a node that has just started, or an error that names the invalid option.
func New(o Options) (*Node, error) {
	v, err := version.Lookup(o.Server)
	if err != nil {
		return nil, message.FromError(err).Under("server")
	}
	if o.Quantum != 0 && o.Quantum != 8 && o.Quantum != 16 {
		return nil, message.New("engine.quantum", "{0} must be 8 or 16", o.Quantum).Under("allocatorQuantum")
	}
	if o.Strategy != "" && !slices.Contains(Strategies(), o.Strategy) {
		return nil, message.NewUnknownName(string(o.Strategy), StrategyNames()).Under("strategy")
	}
	seed := detmath.Random(o.Seed)
	n := &Node{
		version: v, config: config.Default(v), quantum: alloc.Quantum(cmp.Or(o.Quantum, 8)),
		costs: o.Costs.withDefaults(v), epoch: cmp.Or(o.Epoch, DefaultEpoch), cluster: o.Cluster,
		hashSeed: seed.At(1), random: seed.Derive(1),
		layouts: newLayoutTable(), keyRanges: make([]keyRange, 1),
		deadKeys:       newDeadKeyCounter(o.DeadKeyCountInterval),
		sampling:       newKeySampling(o.Sample),
		strategy:       strategyState{kind: cmp.Or(o.Strategy, Hybrid), scanEvery: cmp.Or(o.ScanEvery, time.Second)},
		baselineMemory: cmp.Or(o.BaselineMemory, v.IdleBytes),
	}
	for _, name := range slices.Sorted(maps.Keys(o.Config)) {
		if err := n.config.Set(name, o.Config[name]); err != nil {
			return nil, message.FromError(err).Under("config")
		}
	}
	if o.Fragmentation {
		n.pages = newPageModel()
	}
	if o.ExactLRU {
		n.exactLRU = make(lruList, 1)
	}
	n.initEntries()
	n.usedMemory = n.baselineMemory
	n.dbs = make([]database, n.config.Databases)
	for i := range n.dbs {
		n.dbs[i] = n.newDatabase(i)
	}
	n.Select(0)
	n.SelectGroup(0, Unsampled)
	n.startEventLoop(seed.At(2))
	n.applyConfig()
	return n, nil
}

// Configure changes a setting as CONFIG SET does.
func (n *Node) Configure(name, value string) error {
	if s, ok := config.Find(n.version, name); ok && s.StartOnly {
		return message.New("config.startOnly", "can only be set when the server starts").Under(s.Name)
	}
	wasAppendOnly, hz := n.config.AppendOnly, n.config.Hz
	if err := n.config.Set(name, value); err != nil {
		return err
	}
	n.applyConfig()
	if n.config.Hz != hz {
		n.hz = n.config.Hz
	}
	if n.config.AppendOnly && !wasAppendOnly {
		n.RewriteAOF()
	}
	if n.usedMemory > n.memoryLimit && n.version.Has(version.EvictionAfterConfigSet) {
		n.eviction.inProgress = true
		n.updateFastPath()
	}
	return nil
}

// applyConfig recomputes the state that is derived from the settings.
func (n *Node) applyConfig() {
	n.memoryLimit = math.MaxInt64
	if n.config.MaxMemory > 0 && !n.replication.isReplica {
		n.memoryLimit = n.config.MaxMemory
	}
	n.eviction.configure(&n.config, n.costs)
	n.updateLRUClock()
	n.updateHooks()
}

// Version returns the server that the node models.
func (n *Node) Version() *version.Version { return n.version }

// Config returns the current settings. Change them with Configure.
func (n *Node) Config() *config.Config { return &n.config }

// EncodingRules returns the parameters that determine a collection's encoding and size.
func (n *Node) EncodingRules() datatype.Rules {
	return datatype.Rules{Version: n.version, Quantum: n.quantum, Config: &n.config}
}

// UsedMemory returns used_memory.
func (n *Node) UsedMemory() int64 { return n.usedMemory }
