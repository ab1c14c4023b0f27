package diagnose

import (
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
)

const (
	// nearlyFullRatio is the ratio of maxmemory above which a burst or a dict resize can reach the limit.
	nearlyFullRatio = 0.9
	// Redis's own defragmenter ignores less than this (active-defrag-ignore-bytes).
	negligibleFragmentationBytes = 100 << 20
)

// checkMaxMemoryHeadroom skips a server that evicts keys or rejects writes, which other checks report.
func (r *serverInput) checkMaxMemoryHeadroom() *Finding {
	memoryRatio, _ := r.getMemoryRatio()
	evictions, _ := r.Delta("evicted_keys")
	if memoryRatio < nearlyFullRatio || evictions > 0 || r.checkRejectedWrites() != nil {
		return nil
	}
	f := newFinding(severityWarning,
		message.New("diagnose.headroom", "Memory usage is close to maxmemory."),
		message.New("diagnose.headroom.advice", "Raise maxmemory or store fewer keys. Client connections, reply buffers and hash table resizes all count towards maxmemory."),
		r.describeMemoryUsage())
	if growth, _ := r.Rate("used_memory"); r.Previous != nil && growth > 0 && memoryRatio < 1 {
		limit, _ := r.getMaxMemory()
		f.addEvidence(message.New("diagnose.headroom.growth", "used_memory grows by {0} per second and will reach maxmemory in {1}.", units.FormatBytes(growth), units.FormatSeconds(limit*(1-memoryRatio)/growth)))
	}
	return f
}

func (r *serverInput) checkSystemMemoryHeadroom() *Finding {
	systemMemory, _ := r.Number("total_system_memory")
	used, _ := r.Number("used_memory")
	resident, _ := r.Number("used_memory_rss")
	limit, _ := r.getMaxMemory()
	const maxSafeRatio = 0.8
	processMemory := max(used, resident)
	if systemMemory == 0 || max(processMemory, limit) < maxSafeRatio*systemMemory {
		return nil
	}
	f := newFinding(severityWarning,
		message.New("diagnose.machine", "Memory usage or maxmemory is close to the total system memory."),
		message.New("diagnose.machine.advice", "Set maxmemory well below the system memory. It excludes fragmentation, and copy-on-write pages during a background save."),
		message.New("diagnose.machine.held", "The process uses {0} of the {1} of system memory.", units.FormatBytes(processMemory), units.FormatBytes(systemMemory)))
	if limit > 0 {
		f.addEvidence(message.New("diagnose.machine.limit", "maxmemory is {0}, which is {1} of the system memory.", units.FormatBytes(limit), units.FormatPercent(limit/systemMemory)))
	}
	return f
}

func (r *serverInput) checkClientBuffers() *Finding {
	buffers, _ := r.Number("mem_clients_normal")
	limit, _ := r.getMaxMemory()
	if limit == 0 || buffers < limit/4 {
		return nil
	}
	return newFinding(severityWarning,
		message.New("diagnose.buffers", "Client buffers reduce the memory available for keys."),
		message.New("diagnose.buffers.advice", "Find the clients that do not read their replies (omem in CLIENT LIST), and limit them with maxmemory-clients."),
		message.New("diagnose.buffers.share", "mem_clients_normal is {0}, which is {1} of maxmemory.", units.FormatBytes(buffers), units.FormatPercent(buffers/limit)))
}

func (r *serverInput) checkFragmentation() *Finding {
	used, _ := r.Number("used_memory")
	resident, known := r.Number("used_memory_rss")
	if ratio, _ := r.Number("mem_fragmentation_ratio"); !known {
		resident = ratio * used
	}
	if used == 0 || resident == 0 {
		return nil
	}
	sizes := message.New("diagnose.rss", "RSS is {0} and used_memory is {1}, a ratio of {2}.", units.FormatBytes(resident), units.FormatBytes(used), units.FormatNumber(resident/used))
	switch {
	case used-resident > negligibleFragmentationBytes && resident < 0.9*used:
		return newFinding(severityWarning,
			message.New("diagnose.swap", "Part of the data may be in swap."),
			message.New("diagnose.swap.advice", "Check the swap usage of the process. Reading a swapped page blocks all clients."), sizes)
	case resident < 1.5*used:
		return nil
	case resident-used < negligibleFragmentationBytes:
		return newFinding(severityNote,
			message.New("diagnose.smallRatio", "The high mem_fragmentation_ratio is harmless here."),
			message.New("diagnose.smallRatio.advice", "On a small server, the ratio mostly measures fixed process overhead. Ignore it while RSS exceeds used_memory by less than 100 MiB."), sizes)
	}
	f := newFinding(severityWarning,
		message.New("diagnose.fragmented", "Memory is fragmented: RSS is much higher than used_memory."),
		message.New("diagnose.fragmented.advice", "MEMORY PURGE releases pages that are entirely free. Partly used pages need activedefrag or a restart. maxmemory counts neither."), sizes)
	if fragmentedBytes, _ := r.Number("allocator_frag_bytes"); fragmentedBytes > 0 {
		f.addEvidence(message.New("diagnose.fragmented.pinned", "{0} of the difference is in partly used pages (allocator_frag_bytes).", units.FormatBytes(fragmentedBytes)))
	}
	if peak, _ := r.Number("used_memory_peak"); peak > 1.5*used {
		f.addEvidence(message.New("diagnose.fragmented.peak", "used_memory peaked at {0}, so many keys have been removed since then.", units.FormatBytes(peak)))
	}
	return f
}
