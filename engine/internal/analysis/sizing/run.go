package sizing

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/sim"
)

// RunWorkloads runs one trial of a scenario's own workloads.
func (search *Search) RunWorkloads(t Trial) (Result, error) {
	s := search.buildScenario(t)
	run, err := sim.New(s)
	if err != nil {
		return Result{}, err
	}
	run.AdvanceTo(time.Duration(s.Duration))
	return search.Measure(t, run), nil
}

// NewReplay prepares one trial of a trace. The caller writes the trace to it, and then calls Measure.
func (search *Search) NewReplay(t Trial) (*sim.Replay, error) {
	options := *search.trace
	options.TTL = t.scaleTTL(options.TTL)
	return sim.NewReplay(search.buildScenario(t), options)
}
