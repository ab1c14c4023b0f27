package diagnose

import (
	"maps"
	"math"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Upper bounds for corrections, far above the capacity of one server.
const maxAssumedKeys, maxAssumedRate = 1e10, 1e7

// steadyState is a server's measured state, which the starting scenario must reproduce, or the state of a run.
type steadyState struct {
	server   *version.Version
	settings scenario.Config
	// isVolatile is true if the policy evicts only keys with a TTL.
	isVolatile bool
	// hz is the frequency of serverCron.
	hz float64

	keys, expires    float64
	memory, baseline float64
	// maxMemory is 0 where there is no limit.
	maxMemory float64
	// Rates per second. growth is the increase in keys without a TTL.
	hits, misses, expirations, evictions, growth float64
	// avgTTL is the mean remaining TTL in seconds, or 0 if unknown.
	avgTTL float64
	// deadKeys is the number of dead keys. Only a simulation can measure it.
	deadKeys float64
}

// inflow returns the new keys per second, which equals the removals in a steady state.
func (t steadyState) inflow() float64 { return t.expirations + t.evictions }

// turnoverKeys returns the number of keys that can expire or be evicted. The other keys are permanent.
func (t steadyState) turnoverKeys() float64 {
	if t.evictions > 0 && !t.isVolatile {
		return t.keys
	}
	return t.expires
}

// meanLifetime returns the mean lifetime of a turnover key, in seconds.
func (t steadyState) meanLifetime() float64 { return t.turnoverKeys() / t.inflow() }

func (t steadyState) bytesPerKey() float64 { return (t.memory - t.baseline) / max(t.keys, 1) }

// steadyStateReader builds a steadyState from the input, with an assumption for each missing value.
type steadyStateReader struct {
	*serverInput
	*assumptionRecorder
	steadyState
	notes []*message.Message
}

func newNotInInputReason() *message.Message {
	return message.New("diagnose.guess.absent", "Not in the input.")
}

func (t *steadyStateReader) readServer() {
	t.server = t.model
	if _, isExact := t.NearestVersion(); isExact {
		return
	}
	reason := message.New("diagnose.guess.nearest", "The modelled version that is closest to this release.")
	if _, release := t.Product(); release == "" {
		reason = newNotInInputReason()
	}
	server, err := version.Lookup(t.assumeText("server", t.model.Name, reason))
	if t.recordError("server", err); err == nil {
		t.server = server
	}
}

func (t *steadyStateReader) readSize() {
	var known bool
	used, isUsedKnown := t.getCountedMemory()
	t.baseline = float64(t.server.IdleBytes)
	if startup, ok := t.Number("used_memory_startup"); ok {
		clients, _ := t.Number("mem_clients_normal")
		backlog, _ := t.Number("mem_replication_backlog")
		t.baseline = max(startup+float64(t.server.IdleBytes-t.server.StartupBytes)+clients+backlog, 1)
	}
	const typicalBytesPerKey = 250
	if t.keys, t.expires, known = t.getKeyCounts(); !known {
		keys := 100_000.0
		if isUsedKnown {
			keys = math.Round(units.RoundSignificant(max(used-t.baseline, 0)/typicalBytesPerKey, 2))
		}
		t.keys = math.Round(t.assumeNumber("keys", keys, maxAssumedKeys, newNotInInputReason()))
		t.expires = math.Round(t.assumeNumber("expires", t.keys, t.keys, newNotInInputReason()))
	}
	if t.memory = used; !isUsedKnown {
		t.memory = t.baseline + typicalBytesPerKey*t.keys
		if limit, _ := t.getMaxMemory(); limit > t.baseline {
			t.memory = min(t.memory, limit)
		}
		t.memory = t.assumeBytes("usedMemory", t.memory, newNotInInputReason())
	}
	if t.baseline > t.memory || t.keys == 0 {
		t.baseline = max(t.memory, 1)
	}
	t.avgTTL = t.computeAvgTTL()
}

// readRate returns the rate between two INFO replies. With one reply, it records the average over the
// uptime as an assumption.
func (t *steadyStateReader) readRate(name, field string, fallback float64) float64 {
	rate, known := t.Rate(field)
	switch {
	case t.IsReplica():
		return t.assumeNumber(name, units.RoundSignificant(fallback, 3), maxAssumedRate, message.New("diagnose.guess.replica", "A replica's INFO does not show the workload."))
	case !known:
		return t.assumeNumber(name, units.RoundSignificant(fallback, 3), maxAssumedRate, newNotInInputReason())
	case t.Previous == nil:
		return t.assumeNumber(name, units.RoundSignificant(rate, 4), maxAssumedRate, message.New("diagnose.guess.average", "The average since the server started. A second INFO reply gives the current rate."))
	}
	return min(rate, maxAssumedRate)
}

func (t *steadyStateReader) readRates() {
	ttl := 3600.0
	if t.avgTTL > 0 {
		ttl = 2 * t.avgTTL
	}
	t.evictions = t.readRate("evictionsPerSecond", "evicted_keys", 0)
	if expirations, known := t.Rate("expired_keys"); known && expirations+t.evictions == 0 && t.expires > 0 && !t.IsReplica() {
		t.expirations = t.assumeNumber("expiriesPerSecond", units.RoundSignificant(t.expires/ttl, 3), maxAssumedRate,
			message.New("diagnose.guess.noneYet", "No key has expired yet. This is the estimated steady-state rate."))
	} else {
		t.expirations = t.readRate("expiriesPerSecond", "expired_keys", t.expires/ttl)
	}
	t.misses = t.readRate("missesPerSecond", "keyspace_misses", t.inflow())
	hitRate, known := t.HitRate()
	if !known {
		hitRate = 0.8
	}
	t.hits = t.readRate("hitsPerSecond", "keyspace_hits", t.misses*hitRate/max(1-hitRate, 0.001))
}

func (t *steadyStateReader) readSettings() {
	t.steadyState.settings = scenario.Config{}
	parsed := config.Default(t.server)
	setSetting := func(name, value string) error {
		err := parsed.Set(name, value)
		if err == nil {
			t.steadyState.settings[name] = value
		}
		return err
	}
	for _, name := range slices.Sorted(maps.Keys(t.serverInput.settings)) {
		if value := t.serverInput.settings[name]; setSetting(name, value) != nil {
			t.notes = append(t.notes, message.New("diagnose.note.dropped", "{0} {1} was omitted, because {2} does not accept it.", name, value, t.server.Label))
		}
	}
	assumeSetting := func(name, value string, reason *message.Message) {
		_, exists := config.Find(t.server, name)
		if _, isInInput := t.steadyState.settings[name]; exists && !isInInput {
			t.recordError(name, setSetting(name, t.assumeText(name, value, reason)))
		}
	}
	assumeDefault := func(name string) {
		value, _ := parsed.Get(name)
		assumeSetting(name, value, message.New("diagnose.guess.default", "Not in the input, so the default is used. CONFIG GET shows the actual value."))
	}
	if t.evictions > 0 {
		assumeSetting("maxmemory", formatDecimal(math.Round(t.memory)), message.New("diagnose.guess.limit", "Not in the input. The server evicts keys, so it is assumed to be at maxmemory."))
		assumeSetting("maxmemory-policy", "allkeys-lru", newNotInInputReason())
		assumeDefault("maxmemory-samples")
	}
	assumeSetting("maxmemory", "0", message.New("diagnose.guess.noLimit", "Not in the input. 0 means no limit."))
	assumeDefault("maxmemory-policy")
	assumeDefault("hz")
	assumeDefault("active-expire-effort")
	if clients, _ := t.Number("connected_clients"); clients > 0 && t.effectiveHz() > float64(parsed.Hz) {
		t.recordError("hz", setSetting("hz", formatDecimal(min(math.Round(t.effectiveHz()), config.MaxHz)))) // dynamic-hz has raised hz
	}
	t.isVolatile, t.hz, t.maxMemory = parsed.Policy.Volatile, float64(parsed.Hz), float64(parsed.MaxMemory)
	t.enforceSteadyState(parsed)
}

// enforceSteadyState removes rates that are inconsistent with a steady state, and adds notes about the differences.
func (t *steadyStateReader) enforceSteadyState(parsed config.Config) {
	limit := float64(parsed.MaxMemory)
	if t.evictions > 0 && (limit == 0 || t.memory < 0.95*limit || parsed.Policy.Order == config.OrderNone || t.turnoverKeys() == 0) {
		t.evictions = 0
		t.notes = append(t.notes, message.New("diagnose.note.pastEvictions", "The scenario has no evictions, because the server would evict no keys in its current state."))
	}
	if t.evictions > 0 {
		t.memory = max(limit, t.baseline)
	}
	if t.expires == 0 {
		t.expirations = 0
	}
	if growth, isMeasured := t.computeNoTTLGrowth(); isMeasured && growth > 0 && t.turnoverKeys() < t.keys {
		t.growth = min(growth, maxAssumedRate)
	}
	if expiresGrowth, _ := t.Rate("expires"); t.Previous != nil && t.evictions == 0 && math.Abs(expiresGrowth) > t.expirations/10 {
		t.notes = append(t.notes, message.New("diagnose.note.unsteady", "The number of keys with a TTL changed by {0} per second between the INFO replies. The scenario keeps it constant.", units.FormatNumber(expiresGrowth)))
	}
	if len(t.Databases()) > 1 {
		t.notes = append(t.notes, message.New("diagnose.note.databases", "The keys of all databases are merged into one database."))
	}
}
