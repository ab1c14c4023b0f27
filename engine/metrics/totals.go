package metrics

import (
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// Totals is the input of one sample for one scope. The simulator fills it in and calls
// [Metric.Read]. It is reused between samples, so that sampling does not allocate.
//
// A scope owns the nodes whose data it reports: normally the primaries. Its other nodes,
// a replica or a failed primary, contribute their counters but not their gauges.
type Totals struct {
	Now time.Duration
	// Counts is the sum over all of the scope's nodes.
	Counts server.Counts
	// Commands is the number of commands that the nodes given to AddNode have processed.
	Commands            int64
	Requests, StaleHits int64
	// These cover the interval since the previous sample.
	LatencyP50, LatencyP99, LatencyMax, MaxStall, MeanResponseTime time.Duration

	// unownedCounts is the part of Counts from nodes that the scope does not own.
	unownedCounts    server.Counts
	hasUnownedCounts bool
	owned, unowned   []nodeState
}

// nodeState is one node at the time of a sample, with the results of its expensive getters.
type nodeState struct {
	*server.Node
	stats         server.Stats
	residentBytes int64 // set only for an owned node
}

// nodeSet selects the nodes over which a metric is summed.
type nodeSet uint8

const (
	ownedNodes nodeSet = iota
	nonReplicaNodes
	allNodes
)

// Reset clears the totals for a sample at the time now.
func (t *Totals) Reset(now time.Duration) {
	*t = Totals{Now: now, owned: t.owned[:0], unowned: t.unowned[:0]}
}

// AddNode adds a whole node to the scope.
func (t *Totals) AddNode(node *server.Node, isOwned bool) {
	nodes := &t.unowned
	if isOwned {
		nodes = &t.owned
	}
	// Reslicing reuses an element without clearing it.
	*nodes = slices.Grow(*nodes, 1)[:len(*nodes)+1]
	state := &(*nodes)[len(*nodes)-1]
	state.Node, state.stats = node, node.Stats()
	if isOwned {
		state.residentBytes = node.ResidentMemory()
	}
	t.Commands += state.stats.Commands
	t.AddCounts(&state.stats.Counts, isOwned)
}

// AddCounts adds the counts of one group on one node.
func (t *Totals) AddCounts(counts *server.Counts, isOwned bool) {
	t.Counts.Add(counts, 1)
	if !isOwned {
		t.unownedCounts.Add(counts, 1)
		t.hasUnownedCounts = true
	}
}

// Read returns the metric's value for the scope that t describes.
func (m *Metric) Read(t *Totals) float64 {
	switch {
	case m.fromCounts != nil:
		value := m.fromCounts(&t.Counts)
		if t.hasUnownedCounts && m.kind == Gauge {
			value -= m.fromCounts(&t.unownedCounts)
		}
		return float64(value)
	case m.fromNode != nil:
		var sum int64
		if m.sumOver == ownedNodes {
			for i := range t.owned {
				sum += m.fromNode(&t.owned[i])
			}
		} else {
			sum = m.sumNodes(t.owned) + m.sumNodes(t.unowned)
		}
		if m.unit == UnitMilliseconds {
			return toMilliseconds(time.Duration(sum))
		}
		return float64(sum)
	default:
		return m.fromTotals(t)
	}
}

// sumNodes sums a metric whose sumOver is allNodes or nonReplicaNodes.
func (m *Metric) sumNodes(nodes []nodeState) (sum int64) {
	for i := range nodes {
		if n := &nodes[i]; m.sumOver == allNodes || !n.IsReplica() {
			sum += m.fromNode(n)
		}
	}
	return sum
}

// maxOverOwnedNodes returns the highest value of read, which must not be negative.
func (t *Totals) maxOverOwnedNodes(read func(*nodeState) float64) (highest float64) {
	for i := range t.owned {
		highest = max(highest, read(&t.owned[i]))
	}
	return highest
}

func toMilliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
func toMicroseconds(d time.Duration) float64 { return float64(d) / float64(time.Microsecond) }
