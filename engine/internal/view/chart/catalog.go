package chart

import (
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
)

func newArea(label *message.Message, color string, expr metrics.Expr) Line {
	return Line{Label: label, Color: color, Style: Area, expr: expr}
}

func newLine(label *message.Message, color string, expr metrics.Expr) Line {
	return Line{Label: label, Color: color, Style: Solid, expr: expr}
}

func (l Line) inScope(scope metrics.Scope) Line { l.scope = scope; return l }
func (l Line) asDashed() Line                   { l.Style = Dashed; return l }
func (l Line) withGapAtZero() Line              { l.hasGapAtZero = true; return l }
func (l Line) asMaximum() Line                  { l.isMaximum = true; return l }
func (l Line) asOptional() Line                 { l.Optional = true; return l }

// newLiteralLabel returns a label that is never translated, such as the name of an INFO field.
func newLiteralLabel(name string) *message.Message { return message.New("other", "{0}", name) }

// newCatalog returns every chart in page order. Charts of optional features come early,
// because they are the subject of a run that uses the feature.
func newCatalog() []Chart {
	live, dead := message.New("chart.live", "live"), message.New("chart.dead", "dead")
	replica := message.New("chart.replica", "replica")
	aofDeletes := message.New("chart.aofDeletes", "DELs in the AOF")
	// These parts of the overhead have their own areas, in the scopes that record them.
	otherOverhead := metrics.Difference(metrics.OverheadBytes, metrics.OrZero(metrics.Sum(metrics.ClientBytes, metrics.ExpireOverheadBytes, metrics.LazyFreeBytes)))
	totalCPU := metrics.Sum(metrics.CommandCPU, metrics.ExpireCycleCPU, metrics.EvictionCPU)
	return []Chart{
		{ID: "memory", Title: message.New("chart.memory", "Memory"), Unit: units.ByteCount, headline: Line{expr: metrics.Sum(metrics.KeyBytes, metrics.OrZero(metrics.OverheadBytes))}, Lines: []Line{
			newArea(message.New("chart.overhead", "overhead"), "overhead", otherOverhead),
			newArea(message.New("chart.bookkeeping", "TTL overhead"), "bookkeeping", metrics.ExpireOverheadBytes).asOptional(),
			newArea(live, "live", metrics.LiveBytes),
			newArea(dead, "dead", metrics.DeadBytes),
			newArea(message.New("chart.lazyfree", "pending lazy free"), "lazyfree", metrics.LazyFreeBytes).asOptional(),
			newArea(message.New("chart.clients", "client buffers"), "clients", metrics.ClientBytes).asOptional(),
			newLine(newLiteralLabel(metrics.MaxMemory.ID()), "ink", metrics.MaxMemory).asDashed().asOptional().withGapAtZero(),
			newLine(replica, "bookkeeping", metrics.UsedMemory).inScope(metrics.ReplicaScope),
		}},
		{ID: "expired", Title: newLiteralLabel(metrics.ExpiredKeys.ID()), Unit: units.Rate, headline: Line{expr: metrics.ExpiredKeys}, Lines: []Line{
			newArea(message.New("chart.onRead", "on read"), "read", metrics.ExpiredLazily),
			newArea(message.New("chart.bySweep", "by active expiration"), "sweep", metrics.ExpiredActively),
			newArea(message.New("chart.otherwise", "other"), "overhead", metrics.Difference(metrics.ExpiredKeys, metrics.ExpiredLazily, metrics.ExpiredActively)).asOptional(),
		}},
		{ID: "evicted", Title: newLiteralLabel(metrics.EvictedKeys.ID()), Unit: units.Rate, headline: Line{expr: metrics.EvictedKeys}, Lines: []Line{
			newArea(message.New("chart.evictedLive", "while live"), "evicted", metrics.EvictedLive),
			newArea(message.New("chart.evictedDead", "already dead"), "dead", metrics.EvictedDead),
			newLine(message.New("chart.refused", "rejected writes"), "ink", metrics.RejectedWrites).asOptional(),
		}},
		{ID: "replica", Title: message.New("chart.replicaKeys", "Keys on primary and replica"), Unit: units.Count, headline: Line{expr: metrics.Keys, scope: metrics.ReplicaScope, Label: message.New("chart.keysOnReplica", "Keys on the replica")}, Lines: []Line{
			newLine(replica, "bookkeeping", metrics.Keys).inScope(metrics.ReplicaScope),
			newLine(message.New("chart.primary", "primary"), "live", metrics.Keys).asDashed(),
			newLine(message.New("chart.replicaDead", "dead on the replica"), "dead", metrics.DeadKeys).inScope(metrics.ReplicaScope),
		}},
		{ID: "shard-memory", Title: message.New("chart.shardMemory", "Memory by shard"), Unit: units.ByteCount, perShard: metrics.UsedMemory},
		{ID: "shard-commands", Title: message.New("chart.shardCommands", "Commands by shard"), Unit: units.Rate, perShard: metrics.Requests},
		{ID: "rss", Title: message.New("chart.rss", "Resident memory"), Unit: units.ByteCount, Lines: []Line{
			newLine(newLiteralLabel(metrics.UsedMemoryRSS.ID()), "bookkeeping", metrics.UsedMemoryRSS),
			newLine(newLiteralLabel(metrics.UsedMemory.ID()), "live", metrics.UsedMemory),
		}},
		{ID: "fragmentation", Title: newLiteralLabel(metrics.FragmentationRatio.ID()), Unit: units.Ratio, Lines: []Line{
			newLine(message.New("chart.ratio", "RSS / used_memory"), "bookkeeping", metrics.FragmentationRatio),
		}},
		{ID: "files", Title: message.New("chart.files", "Size on disk"), Unit: units.ByteCount, headline: Line{expr: metrics.Sum(metrics.AOFSize, metrics.RDBSize)}, Lines: []Line{
			newLine(newLiteralLabel("AOF"), "bookkeeping", metrics.AOFSize),
			newLine(newLiteralLabel("RDB"), "clients", metrics.RDBSize),
		}},
		{ID: "saved-dead", Title: message.New("chart.savedDead", "Dead keys in AOF and RDB"), Unit: units.Count, isCumulative: true, headline: Line{expr: metrics.AOFDeletes, Label: aofDeletes}, Lines: []Line{
			newLine(aofDeletes, "sweep", metrics.AOFDeletes),
			newLine(message.New("chart.rdbDead", "in the RDB snapshot"), "dead", metrics.RDBDeadKeys),
			newLine(message.New("chart.loadExpired", "skipped on load"), "read", metrics.RDBLastLoadExpired),
		}},
		{ID: "hits", Title: message.New("chart.hitRate", "Hit rate"), Unit: units.Fraction, isReadRatio: true, Lines: []Line{
			newLine(message.New("chart.hits", "hits / reads"), "live", metrics.HitRate),
		}},
		{ID: "freshness", Title: message.New("chart.freshness", "Stale hits"), Unit: units.Fraction, isReadRatio: true, Lines: []Line{
			newLine(message.New("chart.stale", "stale hits / hits"), "dead", metrics.StaleHitRatio),
		}},
		{ID: "response", Title: message.New("chart.response", "Response time"), Unit: units.DurationMillis, Lines: []Line{
			newLine(message.New("chart.mean", "mean, including the backend"), "ink", metrics.MeanResponseTime).withGapAtZero(),
		}},
		{ID: "backend", Title: message.New("chart.backend", "Backend load"), Unit: units.Rate, Lines: []Line{
			newArea(message.New("chart.requests", "requests"), "overhead", metrics.BackendRequests),
		}},
		{ID: "misses", Title: message.New("chart.misses", "Misses by cause"), Unit: units.Rate, headline: Line{expr: metrics.KeyspaceMisses, Label: newLiteralLabel(metrics.KeyspaceMisses.ID())}, Lines: []Line{
			newArea(message.New("chart.neverSet", "never set"), "overhead", metrics.MissesNeverSet),
			newArea(message.New("chart.expired", "expired"), "dead", metrics.MissesExpired),
			newArea(message.New("chart.evicted", "evicted"), "evicted", metrics.MissesEvicted),
		}},
		{ID: "keys", Title: message.New("chart.keys", "Keys"), Unit: units.Count, headline: Line{expr: metrics.Keys}, Lines: []Line{
			newArea(live, "live", metrics.LiveKeys),
			newArea(dead, "dead", metrics.DeadKeys),
			newLine(message.New("chart.withTTL", "with a TTL"), "ink", metrics.Expires).asDashed(),
		}},
		{ID: "dead", Title: message.New("chart.deadShare", "Dead keys"), Unit: units.Fraction, Lines: []Line{
			newLine(message.New("chart.ofAllKeys", "dead keys / all keys"), "dead", metrics.DeadKeyRatio),
			newLine(newLiteralLabel(metrics.ExpiredStalePercent.ID()), "muted", metrics.Scale(0.01, metrics.ExpiredStalePercent)).asDashed(),
		}},
		{ID: "bookkeeping", Title: message.New("chart.bookkeepingMemory", "TTL overhead"), Unit: units.ByteCount, Lines: []Line{
			newArea(message.New("chart.timers", "expires dict, timers or queue"), "bookkeeping", metrics.ExpireOverheadBytes).asOptional(),
		}},
		{ID: "latency", Title: message.New("chart.latency", "Latency"), Unit: units.DurationMicros, Log: true, headline: Line{expr: metrics.LatencyP99, Label: message.New("chart.latency99", "Latency, p99")}, Lines: []Line{
			newLine(newLiteralLabel("p50"), "overhead", metrics.LatencyP50),
			newLine(newLiteralLabel("p99"), "live", metrics.LatencyP99),
			newLine(message.New("chart.maximum", "max"), "ink", metrics.LatencyMax).asMaximum(),
		}},
		{ID: "cpu", Title: message.New("chart.cpu", "CPU"), Unit: units.Fraction, headline: Line{expr: metrics.Ratio(totalCPU, metrics.Time)}, Lines: []Line{
			newArea(message.New("chart.commands", "commands"), "overhead", metrics.CommandCPURatio),
			newArea(message.New("chart.sweep", "active expiration"), "sweep", metrics.ExpireCycleCPURatio),
			newArea(message.New("chart.eviction", "eviction"), "evicted", metrics.EvictionCPURatio),
		}},
		{ID: "stall", Title: message.New("chart.stall", "Longest stall"), Unit: units.DurationMicros, Lines: []Line{
			newLine(message.New("chart.longestPause", "blocked by expiration or eviction"), "ink", metrics.MaxStall).asMaximum(),
		}},
		{ID: "sweep-cpu", Title: newLiteralLabel(metrics.ExpireCycleCPU.ID()), Unit: units.DurationMillis, isCumulative: true, Lines: []Line{
			newArea(message.New("chart.sinceStart", "since the start"), "sweep", metrics.ExpireCycleCPU),
		}},
		{ID: "time-cap", Title: newLiteralLabel(metrics.ExpireTimeCapCount.ID()), Unit: units.Rate, Lines: []Line{
			newArea(message.New("chart.cutShort", "cycles that reached the time limit"), "sweep", metrics.ExpireTimeCapCount).asOptional(),
		}},
	}
}
