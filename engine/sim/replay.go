package sim

import (
	"errors"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/workload"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Replay is a run whose requests come from a capture or a trace. Write the file to it in chunks of any size,
// and then Close it.
//
// Time zero is the first request. The run ends with the last request, unless the scenario has a duration. The
// scenario's workloads are ignored.
type Replay struct {
	scenario scenario.Scenario
	options  trace.Options
	reader   *trace.Reader
	run      *Run
	// connections holds a connection to each shard's primary.
	connections []connection
	// keySampler is nil without key sampling.
	keySampler *keySampler
	// maxTime is the time at which the sample count would exceed its limit.
	maxTime time.Duration

	refills bool
	// lastWrites is non-nil only if refills repeat the trace's own writes.
	lastWrites map[server.Key]lastWrite
	// recordsMisses is set if the trace records whether each read hit in production.
	recordsMisses                bool
	recordedHits, recordedMisses int64

	onBegin []func(*Run)
	// currentRequest is the request being executed, for Watch.
	currentRequest *trace.Request
}

// errRunEnded stops the reader when the run has ended.
var errRunEnded = errors.New("the run has ended")

// NewReplay prepares a replay on the scenario's server, with its settings and events.
func NewReplay(s scenario.Scenario, options trace.Options) (*Replay, error) {
	s.Workloads, s.Variants = nil, nil
	if err := s.Validate(); err != nil {
		return nil, err
	}
	p := &Replay{scenario: s, options: options}
	if s.SamplingFactor > 1 {
		p.keySampler = &keySampler{factor: uint64(s.SamplingFactor), seed: s.Seed}
	}
	var err error
	p.reader, err = trace.NewReader(options, p.replayRequest)
	return p, err
}

// Scenario returns the scenario as it was given, without its workloads and variants.
func (p *Replay) Scenario() scenario.Scenario { return p.scenario }

// Run returns the run so far. It is nil until the first request has been read.
func (p *Replay) Run() *Run { return p.run }

// Done reports whether the run has ended, after which the rest of the file is ignored.
func (p *Replay) Done() bool { return p.run != nil && p.run.Done() }

// Write executes the requests in the next chunk of the file.
func (p *Replay) Write(chunk []byte) (int, error) {
	if p.Done() {
		return len(chunk), nil
	}
	if s := p.keySampler; s != nil && s.hotKeys == nil {
		if s.prefix = append(s.prefix, chunk...); len(s.prefix) < hotKeyScanBytes {
			return len(chunk), nil
		}
		return len(chunk), p.finishHotKeyScan()
	}
	if n, err := p.reader.Write(chunk); !errors.Is(err, errRunEnded) {
		return n, err
	}
	return len(chunk), nil
}

// Close executes any buffered requests, and ends the run.
func (p *Replay) Close() error {
	if err := p.finishHotKeyScan(); err != nil || p.Done() {
		return err
	}
	if err := p.reader.Close(); err != nil && !errors.Is(err, errRunEnded) {
		return err
	}
	p.currentRequest = nil
	p.run.AdvanceTo(time.Duration(p.scenario.Duration))
	p.run.Finish()
	return nil
}

func (p *Replay) startRun() (err error) {
	end, epoch := workload.Never, p.scenario.Epoch*1000
	if p.scenario.Duration > 0 {
		end = time.Duration(p.scenario.Duration)
	}
	if p.reader.Epoch() > 0 {
		epoch = p.reader.Epoch().Milliseconds()
	}
	if p.run, err = startRun(p.scenario, end, epoch); err != nil {
		return err
	}
	p.maxTime = workload.Never
	if interval := time.Duration(p.scenario.Interval); end == workload.Never && interval > 0 && interval < time.Minute {
		p.maxTime = interval * time.Duration(scenario.MaxSampleValues/len(p.run.Series().Columns))
	}
	for i := range p.run.shards {
		node := p.run.shards[i].primary.node
		p.connections = append(p.connections, connection{node, command.NewReplayClient(node)})
	}
	for node := range p.run.nodes {
		node.SelectGroup(defaultGroup, server.Unsampled)
	}
	p.run.sampler.keySampler = p.keySampler
	format := p.reader.Format()
	p.refills, p.recordsMisses = p.options.ShouldRefill(format), format.RecordsMisses()
	if p.refills && format.HasRefills {
		p.lastWrites = map[server.Key]lastWrite{}
	}
	for _, callback := range p.onBegin {
		callback(p.run)
	}
	return nil
}

func (p *Replay) newSampleLimitError() error {
	return message.New("replay.tooManySamples", "interval {0} exceeds the sample limit at this time; increase interval",
		p.scenario.Interval).AtLine(p.reader.Line())
}

func (p *Replay) replayRequest(q *trace.Request) error {
	if p.run == nil {
		if err := p.startRun(); err != nil {
			return err
		}
	}
	r := p.run
	if q.Time > r.now {
		if q.Time > p.maxTime {
			return p.newSampleLimitError()
		}
		p.currentRequest = nil
		r.AdvanceTo(q.Time)
	}
	p.currentRequest = q
	if r.requestsUntilSizeCheck--; r.requestsUntilSizeCheck < 0 && r.stop == "" {
		r.requestsUntilSizeCheck = requestsPerSizeCheck
		if r.checkSize(); r.stop != "" {
			r.sample()
		}
	}
	switch {
	case r.stop != "":
		return errRunEnded
	case q.Op == trace.Command:
		r.sampler.replayedRequests++
		return p.replayCommand(q)
	}
	r.sampler.replayedRequests += int64(q.Count)
	p.replayRow(q)
	return nil
}
