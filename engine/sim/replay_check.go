package sim

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// NewReplayCheck returns a Replay that validates its requests without executing them. Its Write and Close return
// the errors that those of [NewReplay] would, at the speed of the parser.
func NewReplayCheck(s scenario.Scenario, options trace.Options) (*Replay, error) {
	p, err := NewReplay(s, options)
	if err != nil {
		return nil, err
	}
	p.keySampler = nil
	p.reader, err = trace.NewReader(options, p.checkRequest)
	return p, err
}

func (p *Replay) checkRequest(q *trace.Request) error {
	if p.run == nil {
		if err := p.startRun(); err != nil {
			return err
		}
	}
	switch duration := time.Duration(p.scenario.Duration); {
	case duration > 0 && q.Time >= duration:
		p.run.Finish()
		return errRunEnded
	case q.Time > p.maxTime:
		return p.newSampleLimitError()
	case q.Op == trace.Command && !p.connections[0].client.Select(q.DB):
		return p.newDatabaseError(&p.connections[0], q.DB)
	}
	return nil
}
