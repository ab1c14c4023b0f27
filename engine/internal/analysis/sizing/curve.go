package sizing

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/internal/view/chart"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Curve is hit rate against maxmemory.
type Curve struct {
	Summary *message.Message `json:"summary"`
	Sizes   []int64          `json:"sizes"`
	Lines   []Line           `json:"lines"`
	// Table has a row for each line, and a column for each size.
	Table Table `json:"table"`
}

// Line is one policy's hit rates, one per size. An entry is nil if its run is pending or ended early.
type Line struct {
	Policy   string     `json:"policy"`
	HitRates []*float64 `json:"hitRates"`
	// Color is a name in the charts' palette.
	Color string      `json:"colour"`
	Style chart.Style `json:"style"`
}

var policyColors = map[string]string{"lru": "live", "lfu": "read", "random": "overhead", "ttl": "dead", "lrm": "sweep", "noeviction": "evicted", exactLRUPolicy: "ink"}

// newLine gives a volatile policy a dashed line in its allkeys counterpart's color, because the two
// coincide if every key has a TTL.
func newLine(policy string) Line {
	algorithm, isVolatile := strings.CutPrefix(strings.TrimPrefix(policy, "allkeys-"), "volatile-")
	line := Line{Policy: policy, Color: policyColors[algorithm], Style: chart.Solid}
	if isVolatile {
		line.Style = chart.Dashed
	}
	return line
}

var unlimitedTrial = Trial{Policy: "noeviction"}

// The curvature is highest at small sizes, so the points are denser there.
var curveSizeRatios = [...]float64{1. / 32, 1. / 16, 1. / 8, 1. / 4, 3. / 8, 1. / 2, 3. / 4, 1}

func (p *planner) planMemory() error {
	largest, done := p.getLargestResult()
	if !done {
		return nil
	}
	if largest.Reads == 0 {
		return message.New("sizing.noReads", "the workload has no reads, so it has no hit rate; set a dead memory target instead")
	}
	curve := &Curve{Sizes: p.sizes}
	if len(curve.Sizes) == 0 {
		curve.Sizes = p.selectDefaultSizes(largest.PeakMemory)
	}
	curve.Summary = message.New("sizing.unlimited", "Without maxmemory, the hit rate is {0} and peak memory is {1}.", units.FormatPercent(largest.HitRate), units.FormatBytes(largest.PeakMemory))
	if largest.Trial != unlimitedTrial || largest.EndedEarly {
		curve.Summary = message.New("sizing.largest", "The largest cache that can be simulated uses {1} and has a hit rate of {0}.", units.FormatPercent(largest.HitRate), units.FormatBytes(largest.PeakMemory))
	}
	p.fillCurve(curve)
	p.report.Curve = curve
	if p.minHitRate > 0 {
		p.planMinMemory(curve.Sizes, largest)
	}
	return nil
}

// getLargestResult returns the run without maxmemory or, if that has too many keys to simulate, the run
// with the largest valid maxmemory.
func (p *planner) getLargestResult() (Result, bool) {
	t := unlimitedTrial
	for size := int64(1) << 42; size > 0 && p.buildScenario(t).Validate() != nil; size /= 2 {
		t = Trial{Policy: "allkeys-lru", MaxMemory: size}
	}
	return p.requestResult(t)
}

func (p *planner) baselineMemory() float64 {
	return float64(cmp.Or(int64(p.scenario.BaselineMemory), p.server.IdleBytes))
}

func (p *planner) selectDefaultSizes(peak float64) []int64 {
	var sizes []int64
	for _, fraction := range curveSizeRatios {
		sizes = append(sizes, roundUpSize(p.baselineMemory()+fraction*max(peak-p.baselineMemory(), 0), 2))
	}
	if configured := p.settings.MaxMemory; configured > int64(p.baselineMemory()) && configured < sizes[len(sizes)-1] {
		sizes = append(sizes, configured)
	}
	slices.Sort(sizes)
	return slices.Compact(sizes)
}

// roundUpSize rounds bytes up to a whole number of kb or mb with the given significant digits, for use in redis.conf.
func roundUpSize(bytes float64, digits int) int64 {
	minMantissa := math.Pow10(digits - 1)
	step := float64(1 << 10)
	if bytes >= minMantissa*(1<<20) {
		step = 1 << 20
	}
	for bytes/step > 10*minMantissa {
		step *= 10
	}
	return int64(math.Ceil(bytes/step) * step)
}

func (p *planner) fillCurve(curve *Curve) {
	curve.Table = Table{Columns: []*message.Message{message.New("sizing.policy", "Policy")}, RecommendedRow: -1}
	for _, size := range curve.Sizes {
		curve.Table.Columns = append(curve.Table.Columns, message.New("other", "{0}", scenario.Bytes(size)))
	}
	var hasRejectedWrites bool
	var drift float64
	for _, policy := range append([]string{exactLRUPolicy}, p.policies...) {
		line, row := newLine(policy), []string{policy}
		for _, size := range curve.Sizes {
			r, done := p.requestResult(Trial{Policy: policy, MaxMemory: size})
			if !done || r.EndedEarly {
				line.HitRates, row = append(line.HitRates, nil), append(row, "")
				continue
			}
			cell := units.FormatFixed(100*r.HitRate, 1) + "%"
			if r.RejectedWrites > 0 {
				cell, hasRejectedWrites = "*"+cell, true
			}
			if policy == exactLRUPolicy && math.Abs(r.Drift) > math.Abs(drift) {
				drift = r.Drift
			}
			line.HitRates, row = append(line.HitRates, &r.HitRate), append(row, cell)
		}
		curve.Lines, curve.Table.Rows = append(curve.Lines, line), append(curve.Table.Rows, row)
	}
	if hasRejectedWrites {
		p.addNotice(message.New("sizing.refused", "* marks a run in which writes were rejected with OOM."))
	}
	if p.trace == nil && math.Abs(drift) > 0.01 {
		p.addNotice(message.New("sizing.drift", "The hit rate changed by up to {0} percentage {0|point|points} during measurement. If the traffic is steady, increase the duration.", units.FormatFixed(100*math.Abs(drift), 1)))
	}
}
