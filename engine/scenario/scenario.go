// Package scenario is the document that describes a run: a server, its
// settings, the traffic, timed events and variants to compare.
//
// Parse reads it from JSON, Encode and Decode carry it in a link, and Preset
// gives the ones that ship with Keyfall. All three return scenarios that have
// passed Validate. A field left at its zero value takes the default in Fields.
package scenario

import "github.com/keyfall-dev/keyfall/engine/internal/redis/server"

// FormatVersion is the newest document format that this release reads, and the one it writes.
const FormatVersion = 1

// Scenario holds all of a run's inputs. Fields describes each field.
type Scenario struct {
	Version int    `json:"version"`
	Title   string `json:"title,omitzero"`
	About   string `json:"about,omitzero"`
	Credit  string `json:"credit,omitzero"`
	// Name labels the base run beside its variants.
	Name     string   `json:"name,omitzero"`
	Server   string   `json:"server,omitzero"`
	Seed     uint64   `json:"seed"`
	Duration Duration `json:"duration,omitzero"`
	Interval Duration `json:"interval,omitzero"`
	// Epoch is the Unix time, in seconds, at which the run begins.
	Epoch            int64    `json:"epoch,omitzero"`
	AllocatorQuantum int      `json:"allocatorQuantum,omitzero"`
	BaselineMemory   Bytes    `json:"baselineMemory,omitzero"`
	Config           Config   `json:"config,omitempty"`
	Strategy         string   `json:"strategy,omitzero"`
	ScanEvery        Duration `json:"scanEvery,omitzero"`
	Costs            *Costs   `json:"costs,omitzero"`
	Clients          int      `json:"clients,omitzero"`
	BackendLatency   Duration `json:"backendLatency,omitzero"`
	Fragmentation    bool     `json:"fragmentation,omitzero"`
	// Shards is the number of primaries in a cluster; zero is a standalone server.
	Shards  int      `json:"shards,omitzero"`
	Replica *Replica `json:"replica,omitzero"`
	// SamplingFactor N simulates one key in N. 0 and 1 simulate every key.
	SamplingFactor int        `json:"sample,omitzero"`
	Workloads      []Workload `json:"workloads,omitempty"`
	Events         []Event    `json:"events,omitempty"`
	Variants       []Variant  `json:"variants,omitempty"`
	View           *View      `json:"view,omitzero"`

	// ExactLRU evicts the globally least recently used key, as a baseline for sizing. No real server does.
	ExactLRU bool `json:"-"`
}

// Config holds server settings under redis.conf's names, in its units.
type Config map[string]string

// The expiration strategies, which reclaim dead keys that no client accesses.
const (
	Hybrid     = string(server.Hybrid)
	Timers     = string(server.Timers)
	DelayQueue = string(server.DelayQueue)
	FullScan   = string(server.FullScan)
	LazyOnly   = string(server.LazyOnly)
)

// Costs overrides the CPU time of each operation. Zero keeps the server version's default.
type Costs struct {
	Command Duration `json:"command,omitzero"`
	Wake    Duration `json:"wake,omitzero"`
	Expire  Duration `json:"expire,omitzero"`
	Evict   Duration `json:"evict,omitzero"`
	Free    Duration `json:"free,omitzero"`
}

// Replica adds a second node that applies the primary's replication stream.
type Replica struct {
	Lag        Duration `json:"lag,omitzero"`
	StaleReads bool     `json:"staleReads,omitzero"`
	// Reads is the fraction of reads that the replica serves.
	Reads Ratio `json:"reads,omitzero"`
}

// View is how the page shows the run. It never changes the samples.
type View struct {
	Charts []string `json:"charts,omitempty"`
	// Time is the time at which the run is paused.
	Time Duration `json:"moment,omitzero"`
	// From and To are the time range of the charts.
	From Duration `json:"from,omitzero"`
	To   Duration `json:"to,omitzero"`
	// Speed is virtual seconds per real second, or -1 for maximum speed.
	Speed  float64 `json:"speed,omitzero"`
	Totals bool    `json:"totals,omitzero"`
	Scope  string  `json:"scope,omitzero"`
	Lesson string  `json:"lesson,omitzero"`
	// Variant is the index in Scenario.Runs of the only run to show. Nil overlays all runs.
	Variant *int `json:"variant,omitzero"`
}
