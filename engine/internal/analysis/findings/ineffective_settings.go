package findings

import (
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// FindIneffectiveSettings returns the settings, including the fields strategy and scanEvery, whose value
// cannot affect any sample of any run of s, each with the reason. It omits settings that arbitrary
// commands, from events or a replay, might depend on.
func FindIneffectiveSettings(s scenario.Scenario, isReplay bool) map[string]*message.Message {
	var u featureUsage
	for _, run := range s.Runs() {
		u.addRun(run)
	}
	if isReplay {
		u.addUnknownCommands()
	}
	reasons := map[string]*message.Message{}
	// The first reason recorded for a setting takes precedence.
	markIfUnused := func(isUsed bool, reason *message.Message, names ...string) {
		for _, name := range names {
			if !isUsed && reasons[name] == nil {
				reasons[name] = reason
			}
		}
	}
	markIfUnused(u.hasTTLs, message.New("inert.noTTL", "No key in this run has a TTL."),
		"active-expire-effort", "lazyfree-lazy-expire", "strategy", "scanEvery")
	markIfUnused(u.usesHybrid, message.New("inert.strategy", "Only the hybrid strategy uses this setting."), "active-expire-effort")
	markIfUnused(u.usesFullScan, message.New("inert.fullScan", "Only the full-scan strategy uses this setting."), "scanEvery")
	markIfUnused(u.hasManyClients, message.New("inert.fewClients", "This run has too few clients for dynamic-hz to raise hz."), "dynamic-hz")

	noLimit := message.New("inert.noLimit", "maxmemory is 0, so no keys are evicted.")
	markIfUnused(u.hasMaxMemory || u.dependsOnRandomStream, noLimit, "maxmemory-policy")
	markIfUnused(u.hasMaxMemory, noLimit, "maxmemory-samples", "maxmemory-eviction-tenacity", "lazyfree-lazy-eviction")
	markIfUnused(u.hasMaxMemory || u.dependsOnRandomStream, noLimit, "lfu-log-factor", "lfu-decay-time")
	markIfUnused(u.canEvict, message.New("inert.noeviction", "The noeviction policy evicts no keys."),
		"maxmemory-samples", "maxmemory-eviction-tenacity", "lazyfree-lazy-eviction")
	markIfUnused(u.usesEvictionSamples, message.New("inert.random", "A random policy does not sample keys."), "maxmemory-samples")
	markIfUnused(u.usesLFU, message.New("inert.notLFU", "Only the LFU policies use this setting."), "lfu-log-factor", "lfu-decay-time")
	markIfUnused(u.hasUnreadReplies, message.New("inert.noReplies", "No client leaves replies unread in this run."), "maxmemory-clients")

	markIfUnused(u.hasCommands, message.New("inert.noDeletes", "No command deletes keys in this run."), "lazyfree-lazy-user-del", "lazyfree-lazy-user-flush")
	markIfUnused(u.hasCollections, message.New("inert.noCollections", "This run has only strings, which are always freed synchronously."),
		"lazyfree-lazy-expire", "lazyfree-lazy-eviction", "lazyfree-lazy-server-del")
	markIfUnused(u.usesAOF, message.New("inert.noLog", "appendonly is off."), "aof-use-rdb-preamble")
	markIfUnused(u.hasReplica, message.New("inert.noReplica", "This run has no replica."), "repl-backlog-size")
	markIfUnused(u.hasCollections, message.New("inert.noEncodings", "This run has no collections."),
		"hash-max-listpack-entries", "hash-max-listpack-value", "hash-max-ziplist-entries", "hash-max-ziplist-value",
		"zset-max-listpack-entries", "zset-max-listpack-value", "zset-max-ziplist-entries", "zset-max-ziplist-value",
		"set-max-listpack-entries", "set-max-listpack-value", "set-max-intset-entries", "list-max-listpack-size", "list-max-ziplist-size")
	return reasons
}

// featureUsage records the features that any run of a scenario may use at any time.
type featureUsage struct {
	hasTTLs, usesHybrid, usesFullScan, hasManyClients                      bool
	hasMaxMemory, canEvict, usesEvictionSamples, usesLFU, hasUnreadReplies bool
	hasCommands, hasCollections, usesAOF, hasReplica                       bool
	// LFU counter increments consume the server's random stream, which changes the values that its other consumers get.
	dependsOnRandomStream bool
}

func (u *featureUsage) addRun(run scenario.Scenario) {
	u.usesHybrid = u.usesHybrid || run.Strategy == scenario.Hybrid
	u.usesFullScan = u.usesFullScan || run.Strategy == scenario.FullScan
	maxClients, minHz := int64(run.Clients), int64(config.MaxHz)
	for _, s := range newScenarioHistory(run).states {
		c := &s.config
		minHz = min(minHz, c.Hz)
		u.hasMaxMemory = u.hasMaxMemory || c.MaxMemory > 0
		u.canEvict = u.canEvict || c.Policy.Order != config.OrderNone
		u.usesEvictionSamples = u.usesEvictionSamples || c.Policy.Order != config.OrderNone && c.Policy.Order != config.OrderRandom
		u.usesLFU = u.usesLFU || c.Policy.Order == config.OrderLFU
		u.usesAOF = u.usesAOF || c.AppendOnly
		u.hasTTLs = u.hasTTLs || s.hasWorkload(hasTTL)
		u.hasCollections = u.hasCollections || s.hasWorkload(hasCollections)
		u.dependsOnRandomStream = u.dependsOnRandomStream || s.server.ExpireScan == version.ExpireScanRandom
		switch a := s.action.(type) {
		case nil, scenario.SetWorkloadField, scenario.ContinueScan, scenario.InvalidSim:
		case scenario.SetClients:
			maxClients = max(maxClients, int64(a.Count))
		case scenario.HoldReplies:
			u.hasUnreadReplies = true
		case scenario.EvictKey:
			u.hasMaxMemory = true
		case scenario.RunExpireCycle:
			u.usesHybrid = true
		case scenario.RedisAction:
			if c := scenario.RedisCommand(a.Arguments()); !c.HasPrefix("CONFIG") && !c.HasPrefix("DEBUG") {
				u.addUnknownCommands()
			}
		default:
			u.addUnknownCommands()
		}
	}
	u.hasManyClients = u.hasManyClients || maxClients > 200*minHz
	if run.Replica != nil {
		u.hasReplica, u.hasCommands = true, true // a replica applies its primary's deletions as commands
	}
}

func (u *featureUsage) addUnknownCommands() {
	u.hasTTLs, u.hasCommands, u.hasCollections, u.dependsOnRandomStream = true, true, true, true
}
