package report

import (
	"cmp"
	"math"

	"github.com/keyfall-dev/keyfall/engine/internal/units"
)

// axis maps values to pixels, and has ticks at round values.
type axis struct {
	low, high  float64
	isLog      bool
	start, end float64 // in pixels
	ticks      []float64
	step       float64 // the distance between ticks of a linear horizontal axis
}

func (a *axis) toPixel(value float64) float64 {
	value = min(max(value, a.low), a.high)
	fraction := (value - a.low) / (a.high - a.low)
	if a.isLog {
		fraction = math.Log(value/a.low) / math.Log(a.high/a.low)
	}
	return a.start + fraction*(a.end-a.start)
}

// roundUpStep returns the smallest round step for unit that is at least minStep. An empty unit is the time in milliseconds.
func roundUpStep(minStep float64, unit units.Unit) float64 {
	if unit == units.ByteCount {
		return math.Exp2(math.Ceil(math.Log2(max(minStep, 1))))
	}
	if unit == "" && minStep > 1000 {
		const minute, hour, day = 60, 3600, 86400
		for _, seconds := range []float64{2, 5, 10, 15, 30, minute, 2 * minute, 5 * minute, 10 * minute, 30 * minute, hour, 2 * hour, 6 * hour, 12 * hour} {
			if seconds*1000 >= minStep {
				return seconds * 1000
			}
		}
		return math.Ceil(minStep/1000/day) * day * 1000
	}
	decade := math.Pow10(int(math.Floor(math.Log10(minStep))))
	for _, factor := range []float64{1, 2, 2.5, 5} {
		if factor*decade >= minStep && (factor != 2.5 || unit == units.Fraction) {
			return factor * decade
		}
	}
	return 10 * decade
}

// newVerticalAxis returns an axis from zero, or a power of ten, to a round value at or above the maximum.
func newVerticalAxis(p *Panel) axis {
	const maxSteps = 4
	lowest, highest := p.getYRange()
	if highest == 0 {
		lowest, highest = 1, 1
	}
	if p.Log {
		bottom := int(math.Floor(math.Log10(lowest)))
		decades := max(int(math.Ceil(math.Log10(highest)))-bottom, 1)
		a := axis{low: math.Pow10(bottom), high: math.Pow10(bottom + decades), isLog: true}
		for i := 0; i <= decades; i += (decades + maxSteps - 1) / maxSteps {
			a.ticks = append(a.ticks, math.Pow10(bottom+i))
		}
		return a
	}
	step := roundUpStep(highest/maxSteps, p.Unit)
	a := axis{high: math.Ceil(highest/step-0.05) * step} // exceeding a tick by up to 5% of a step does not add another step
	a.high = max(a.high, highest)
	for i := 0.0; i*step <= a.high; i++ {
		a.ticks = append(a.ticks, i*step)
	}
	return a
}

func newHorizontalAxis(p *Panel) axis {
	const maxSteps = 6
	a := axis{low: p.From, high: max(p.To, p.From+1), isLog: p.LogX && p.From > 0}
	if a.isLog {
		stride := math.Exp2(math.Ceil(math.Log2(a.high/a.low) / maxSteps))
		for tick := roundUpStep(a.low, p.XUnit); tick <= a.high; tick *= stride {
			a.ticks = append(a.ticks, tick)
		}
		return a
	}
	a.step = roundUpStep((a.high-a.low)/maxSteps, p.XUnit)
	for i := math.Ceil(a.low / a.step); i*a.step <= a.high; i++ {
		a.ticks = append(a.ticks, i*a.step)
	}
	return a
}

// formatTick returns the label of a tick. An empty unit is the time since the start of the run.
func (a *axis) formatTick(value float64, unit units.Unit) string {
	return cmp.Or(unit, units.Clock).FormatTick(value, a.step)
}
