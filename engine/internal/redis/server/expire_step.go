package server

// CycleTotals are the sums over a sequence of active expire cycles.
type CycleTotals struct {
	SlowCount, FastCount     int
	SlowDeleted, FastDeleted int
	// OmittedDeleted is the number of keys that key sampling omits and that the deleted keys represent.
	OmittedDeleted int64
}

// cycleSteps partitions the cycles into steps. A step ends with the event loop iteration that runs a slow cycle,
// which is the first time at which a caller can observe that cycle. It has that slow cycle, the fast cycles
// before it, and the fast cycle of the same iteration.
type cycleSteps struct{ last, current CycleTotals }

func (s *cycleSteps) addCycle(report *CycleReport) {
	if report.Kind == SlowCycle {
		s.current.SlowCount++
		s.current.SlowDeleted += report.Deleted
	} else {
		s.current.FastCount++
		s.current.FastDeleted += report.Deleted
	}
}

// finishStep does nothing unless the current step has its slow cycle.
func (s *cycleSteps) finishStep() {
	if s.current.SlowCount > 0 {
		s.last, s.current = s.current, CycleTotals{}
	}
}

// CycleTotals returns the totals of the step that ended with the last slow cycle, and of the fast cycles since then.
// The steps are disjoint, so their deletions add up to ExpiredActively.
func (n *Node) CycleTotals() (lastStep, sinceLastStep CycleTotals) {
	return n.activeExpire.steps.last, n.activeExpire.steps.current
}

// countActiveExpirations returns ExpiredActively at full scale.
func (n *Node) countActiveExpirations() (count int64) {
	for i := range n.partitions {
		count += n.partitions[i].ExpiredActively * n.partitions[i].weight
	}
	return count
}
