package workload

import (
	"math"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
)

// waveStepsPerPeriod is the number of rate changes in one wave period: one every five minutes for a day.
const waveStepsPerPeriod = 288

// schedule spaces requests evenly over a segment: a time range in which the stream's parameters are constant.
type schedule struct {
	start, end time.Duration
	intervalNs float64 // nanoseconds between requests
	// The next request arrives position*intervalNs after start; remaining requests are left in the segment.
	position  float64
	remaining int64
}

func (p *schedule) nextArrival() time.Duration {
	if p.remaining == 0 {
		return p.end
	}
	return p.timeAt(p.position)
}

func (p *schedule) timeAt(position float64) time.Duration {
	return min(p.start+time.Duration(position*p.intervalNs), p.end-1)
}

func (p *schedule) setArrivalTimes(batch []Request) {
	position := p.position
	for i := range batch {
		batch[i].At = p.timeAt(position)
		position++
	}
	p.position = position
	p.remaining -= int64(len(batch))
}

// startNextSegment carries over the fractional interval, so that the request count matches the rate exactly.
func (p *schedule) startNextSegment(spec *Spec) {
	if p.intervalNs > 0 {
		p.position = max(p.position-float64(p.end-p.start)/p.intervalNs, 0)
	}
	rate, end := spec.rateAt(p.end)
	p.start, p.end, p.intervalNs = p.end, end, 0
	if rate > 0 {
		p.intervalNs = float64(time.Second) / max(rate, 1e-9)
		p.remaining = int64(max(math.Ceil(float64(p.end-p.start)/p.intervalNs-p.position), 0))
	}
}

// rateAt returns the rate at t, and the end of the segment that contains t.
func (spec *Spec) rateAt(t time.Duration) (rate float64, until time.Duration) {
	if spec.Rate == 0 || spec.Stop > 0 && t >= spec.Stop {
		return 0, Never
	}
	// A segment is at most a day long, so that a float64 represents its nanoseconds exactly.
	rate, until = spec.Rate, t+24*time.Hour
	if spec.Stop > 0 {
		until = min(until, spec.Stop)
	}
	if every := spec.ShiftEvery; every > 0 {
		until = min(until, t.Truncate(every)+every)
	}
	if every := spec.BurstEvery; every > 0 {
		end := spec.Start + (t - spec.Start).Truncate(every) + every
		if begin := end - spec.BurstLength; t < begin {
			until = min(until, begin)
		} else {
			rate, until = rate*spec.BurstFactor, min(until, end)
		}
	}
	if spec.WavePeriod > 0 {
		step := max(spec.WavePeriod/waveStepsPerPeriod, 1)
		middle := t.Truncate(step) + step/2
		rate *= 1 - float64(spec.WaveDepth*detmath.CosTurns(float64(middle)/float64(spec.WavePeriod)))
		until = min(until, t.Truncate(step)+step)
	}
	return rate, until
}
