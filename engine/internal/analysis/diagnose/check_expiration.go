package diagnose

import (
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
)

// acceptableStalePercent is the percentage of dead keys in a batch at which the active expire cycle stops,
// at effort 1.
const acceptableStalePercent = 10

func (r *serverInput) checkDeadKeys() *Finding {
	stale, _ := r.Number("expired_stale_perc")
	if stale <= acceptableStalePercent {
		return nil
	}
	f := newFinding(severityWarning,
		message.New("diagnose.dead", "Dead keys are accumulating: expired keys still use memory."),
		message.New("diagnose.dead.advice", "Raise active-expire-effort or hz; both cost CPU. maxmemory-samples has no effect on expiration."),
		message.New("diagnose.dead.stale", "expired_stale_perc is {0}, above the target of {1}. It is the percentage of dead keys among those that the active expire cycle examines; among all keys, it is usually lower.", stale, acceptableStalePercent))
	switch timeCapCount, known := r.Delta("expired_time_cap_reached_count"); {
	case known && timeCapCount == 0:
		f.addEvidence(message.New("diagnose.dead.uncapped", "The active expire cycle did not reach its time limit, so CPU is not the cause: it stops at the first batch with few expired keys."))
	case r.checkExpireTimeCap() != nil:
		return f
	}
	if effort, _ := strconv.Atoi(r.settings["active-expire-effort"]); r.model.Has(version.ActiveExpireEffort) && effort < 10 {
		f.fix = setting{"active-expire-effort", "10"}
	} else if r.effectiveHz() < 100 {
		f.fix = setting{"hz", "100"}
	}
	return f
}

// effectiveHz returns the actual frequency of serverCron.
func (r *serverInput) effectiveHz() float64 {
	if hz, _ := r.Number("hz"); hz > 0 {
		return hz
	}
	if hz, err := strconv.ParseFloat(r.settings["hz"], 64); err == nil {
		return hz
	}
	return 10
}

func (r *serverInput) checkExpireTimeCap() *Finding {
	timeCapCount, _ := r.Delta("expired_time_cap_reached_count")
	if timeCapCount == 0 {
		return nil
	}
	f := newFinding(severityWarning,
		message.New("diagnose.cap", "The active expire cycle reaches its time limit."),
		message.New("diagnose.cap.advice", "Spread expire times with TTL jitter. If big collections expire, enable lazyfree-lazy-expire. A higher active-expire-effort clears the backlog sooner, with longer stalls."),
		message.New("diagnose.cap.count", "expired_time_cap_reached_count increased by {0}. Each time, clients were blocked for a full cycle and dead keys remained.", units.FormatNumber(timeCapCount)))
	if r.WindowSeconds == 0 {
		f.Severity = severityNote
		return f
	}
	capsPerCron := timeCapCount / (r.WindowSeconds * r.effectiveHz())
	f.addEvidence(message.New("diagnose.cap.ticks", "That is {0} per 100 serverCron calls.", units.FormatNumber(100*capsPerCron)))
	if cpu, ok := r.Rate("expire_cycle_cpu_milliseconds"); ok {
		f.addEvidence(message.New("diagnose.cap.cpu", "The active expire cycle used {0} of the main thread's time.", units.FormatPercent(cpu/1000)))
	}
	switch {
	case capsPerCron >= 0.1:
		f.Severity = severityCritical
	case capsPerCron < 0.001 && r.Previous == nil: // a low count over a long uptime indicates past events
		f.Severity = severityNote
	}
	return f
}

// checkSlowScan detects dead keys that expired_stale_perc does not show. If keys are reclaimed promptly,
// their lifetime is 2 × avg_ttl with a single TTL, and less with mixed TTLs.
func (r *serverInput) checkSlowScan() *Finding {
	scans, _ := r.Rate("cmdstat_scan.calls")
	growth, _ := r.Rate("expires")
	expirations, _ := r.Rate("expired_keys")
	_, expires, _ := r.getKeyCounts()
	avgTTL := r.computeAvgTTL()
	if r.Previous == nil || r.model.ExpireScan != version.ExpireScanReverseBinary || scans == 0 || growth <= 0 || avgTTL == 0 ||
		expirations == 0 || expires/expirations < 3*avgTTL {
		return nil
	}
	return newFinding(severityWarning,
		message.New("diagnose.scan", "A slow SCAN may be delaying the active expire cycle, so dead keys accumulate without raising expired_stale_perc."),
		message.New("diagnose.scan.advice", "Make the SCAN finish sooner, with a larger COUNT and no pauses, or run it on a replica."),
		message.New("diagnose.scan.calls", "SCAN is called {0} {0|time|times} per second, and keys with a TTL grow by {1} per second. The active expire cycle iterates in SCAN's order, finds few expired keys behind it, and slows down.", units.FormatNumber(scans), units.FormatNumber(growth)),
		message.New("diagnose.scan.stay", "At this expiration rate a key stays in memory for {0}, but the mean remaining TTL is {1}.", units.FormatSeconds(expires/expirations), units.FormatSeconds(avgTTL)))
}

func (r *serverInput) checkLeak() *Finding {
	keys, expires, known := r.getKeyCounts()
	limit, _ := r.getMaxMemory()
	policy, _ := r.getPolicy()
	noTTLKeys := keys - expires
	if !known || noTTLKeys == 0 || limit > 0 && isAllKeysPolicy(policy) {
		return nil
	}
	advice := message.New("diagnose.leak.advice", "Look for SET without EX or KEEPTTL, which removes a key's TTL, and for keys that never get a TTL. No expiration setting frees them.")
	count := message.New("diagnose.leak.count", "{0} of {1} {1|key|keys} {0|has|have} no TTL.", units.FormatNumber(noTTLKeys), units.FormatNumber(keys))
	growth, isMeasured := r.computeNoTTLGrowth()
	// Growth below minKeyCount keys, or too slow to double the count in a month, is normal variation.
	const minKeyCount, secondsPerMonth = 10, 30 * 86400
	switch {
	case isMeasured && growth*r.WindowSeconds >= minKeyCount && growth*secondsPerMonth >= noTTLKeys:
		return newFinding(severityWarning, message.New("diagnose.leak", "Keys without a TTL are leaking."), advice, count,
			message.New("diagnose.leak.growth", "They grew by {0} per second between the INFO replies, or {1} per day.", units.FormatNumber(growth), units.FormatNumber(growth*86400)))
	case !isMeasured && expires > 0 && noTTLKeys > expires:
		return newFinding(severityNote, message.New("diagnose.mayLeak", "Most keys have no TTL. If they should have one, they are leaking."), advice, count,
			message.New("diagnose.mayLeak.again", "One INFO reply cannot show a trend. Add a second one, taken a few minutes later, to measure growth."))
	}
	return nil
}
