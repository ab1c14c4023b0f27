package diagnose

import (
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
)

func isAllKeysPolicy(p config.Policy) bool { return p.Order != config.OrderNone && !p.Volatile }

// newAllKeysFix returns the allkeys policy that is closest to p.
func newAllKeysFix(p config.Policy) setting {
	if p.Volatile && p.Order != config.OrderTTL {
		return setting{"maxmemory-policy", strings.Replace(p.Name, "volatile", "allkeys", 1)}
	}
	return setting{"maxmemory-policy", "allkeys-lru"}
}

func (r *serverInput) newDoubleMaxMemoryFix() setting {
	if limit, _ := r.getMaxMemory(); limit > 0 && limit < 1<<50 {
		return setting{"maxmemory", strconv.FormatFloat(2*limit, 'f', 0, 64)}
	}
	return setting{}
}

func (r *serverInput) describeMemoryUsage() *message.Message {
	used, _ := r.getCountedMemory()
	limit, _ := r.getMaxMemory()
	return message.New("diagnose.fill", "{0} of the {1} maxmemory limit is in use ({2}).", units.FormatBytes(used), units.FormatBytes(limit), units.FormatPercent(used/limit))
}

func (r *serverInput) checkRejectedWrites() *Finding {
	rejected, known := r.Delta("errorstat_oom.count")
	if !known {
		rejected, _ = r.Delta("total_oom_messages")
	}
	memoryRatio, _ := r.getMemoryRatio()
	policy, isPolicyKnown := r.getPolicy()
	isFullWithoutEviction := isPolicyKnown && policy.Order == config.OrderNone && memoryRatio >= 0.999
	if rejected == 0 && !isFullWithoutEviction {
		return nil
	}
	f := newFinding(severityCritical,
		message.New("diagnose.oom", "Writes are rejected with OOM errors."),
		message.New("diagnose.oom.advice", "Raise maxmemory or delete keys. If this is a cache, choose a policy that can evict any key, such as allkeys-lru."))
	if rejected > 0 {
		f.addEvidence(message.New("diagnose.oom.count", "{0} {0|command|commands} returned an OOM error.", units.FormatNumber(rejected)))
	}
	if memoryRatio > 0 {
		f.addEvidence(r.describeMemoryUsage())
	}
	if isFullWithoutEviction {
		f.addEvidence(message.New("diagnose.oom.policy", "maxmemory-policy is noeviction, so no keys are evicted."))
		f.fix = newAllKeysFix(policy)
	} else if r.Previous == nil && memoryRatio < nearlyFullRatio {
		f.Severity, f.Summary = severityWarning, message.New("diagnose.pastOom", "Writes have been rejected with OOM errors since the server started.")
	}
	return f
}

func (r *serverInput) checkEvictableKeys() *Finding {
	keys, expires, _ := r.getKeyCounts()
	policy, _ := r.getPolicy()
	memoryRatio, hasLimit := r.getMemoryRatio()
	if !policy.Volatile || !hasLimit || expires >= keys/2 {
		return nil
	}
	f := newFinding(severityWarning,
		message.New("diagnose.volatile", "{0} has few keys to evict.", policy.Name),
		message.New("diagnose.volatile.advice", "If all keys are cache entries, use an allkeys policy. Otherwise, set TTLs on the other keys, move them to another server, or raise maxmemory."),
		message.New("diagnose.volatile.share", "{0} of the keys ({1} of {2}) {1|has|have} no TTL and cannot be evicted. As they grow, keys with a TTL are evicted; then writes are rejected.",
			units.FormatPercent(1-expires/keys), units.FormatNumber(keys-expires), units.FormatNumber(keys)),
		r.describeMemoryUsage())
	f.fix = newAllKeysFix(policy)
	if expires == 0 {
		f.Summary = message.New("diagnose.volatileNone", "{0} has no keys to evict.", policy.Name)
	}
	switch {
	case memoryRatio >= nearlyFullRatio && expires < keys/20:
		f.Severity = severityCritical
	case memoryRatio < 0.5:
		f.Severity = severityNote
	}
	return f
}

// estimateKeyLifetime returns the mean lifetime of an evictable key: the key count divided by removals per second.
func (r *serverInput) estimateKeyLifetime() (seconds float64, known bool) {
	keys, expires, _ := r.getKeyCounts()
	if policy, _ := r.getPolicy(); policy.Volatile {
		keys = expires
	}
	evictions, _ := r.Rate("evicted_keys")
	expirations, _ := r.Rate("expired_keys")
	if keys == 0 || evictions == 0 {
		return 0, false
	}
	return keys / (evictions + expirations), true
}

// checkThrashing also requires a low hit rate or a short key lifetime, because any full cache evicts about
// one key per write.
func (r *serverInput) checkThrashing() *Finding {
	evictions, _ := r.Delta("evicted_keys")
	writes, known := r.Delta("writes")
	if !known {
		writes, _ = r.Delta("keyspace_misses")
	}
	hitRate, hasReads := r.HitRate()
	lifetime, hasLifetime := r.estimateKeyLifetime()
	if !hasReads || evictions == 0 || evictions < writes/2 || hitRate >= 0.8 || hitRate >= 0.5 && (!hasLifetime || lifetime > 300) {
		return nil
	}
	f := newFinding(severityWarning,
		message.New("diagnose.thrash", "The cache is thrashing: keys are evicted before they are read again."),
		message.New("diagnose.thrash.advice", "The working set exceeds maxmemory. Size maxmemory for the required hit rate, or try an LFU policy if one-time reads evict popular keys."),
		message.New("diagnose.thrash.ratio", "The hit rate is {0}, with {1} {1|eviction|evictions} for {2} {2|write or refill|writes or refills}.", units.FormatPercent(hitRate), units.FormatNumber(evictions), units.FormatNumber(writes)))
	if hasLifetime {
		f.addEvidence(message.New("diagnose.stay", "The mean lifetime of an evictable key is about {0}.", units.FormatSeconds(lifetime)))
	}
	f.fix = r.newDoubleMaxMemoryFix()
	return f
}

func (r *serverInput) checkEarlyEviction() *Finding {
	evictions, _ := r.Delta("evicted_keys")
	expirations, known := r.Delta("expired_keys")
	keys, expires, hasKeyCounts := r.getKeyCounts()
	if !known || evictions == 0 || evictions < (evictions+expirations)/10 {
		return nil
	}
	f := newFinding(severityWarning,
		message.New("diagnose.early", "Keys are evicted before they expire. To a client, this looks like early expiration."),
		message.New("diagnose.early.advice", "If keys must last for their full TTL, raise maxmemory. Otherwise, shorten the TTLs so that keys expire before maxmemory is reached."),
		message.New("diagnose.early.share", "{0} of the removed keys were evicted: {1} evicted and {2} expired.", units.FormatPercent(evictions/(evictions+expirations)), units.FormatNumber(evictions), units.FormatNumber(expirations)))
	lifetime, hasLifetime := r.estimateKeyLifetime()
	if hasLifetime {
		f.addEvidence(message.New("diagnose.stay", "The mean lifetime of an evictable key is about {0}.", units.FormatSeconds(lifetime)))
	}
	if policy, _ := r.getPolicy(); hasKeyCounts && !policy.Volatile && expires < keys/10 {
		f.Severity = severityNote
		f.Summary = message.New("diagnose.full", "The cache is at maxmemory and evicts keys, as its policy intends.")
		f.Advice = message.New("diagnose.full.advice", "No action is needed if the key lifetime is long enough. A higher maxmemory increases it.")
		return f
	}
	if avgTTL := r.computeAvgTTL(); avgTTL > 0 {
		f.addEvidence(message.New("diagnose.early.left", "The mean remaining TTL (avg_ttl) is {0}.", units.FormatSeconds(avgTTL)))
	}
	f.fix = r.newDoubleMaxMemoryFix()
	return f
}
