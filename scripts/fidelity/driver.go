package main

import (
	"errors"
	"fmt"
	"iter"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/gomodule/redigo/redis"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

// maxPipelineLength bounds the client buffers, which count in used_memory.
const maxPipelineLength = 256

// comparedMetrics are INFO fields with the same name, except keys, which is the sum over all databases.
var comparedMetrics = []*metrics.Metric{
	metrics.UsedMemory, metrics.Keys, metrics.ExpiredKeys, metrics.EvictedKeys, metrics.KeyspaceHits, metrics.KeyspaceMisses,
}

// curves holds each metric's value at every sample.
type curves map[*metrics.Metric][]float64

// driver sends a run's requests and events to a real server in real time, in 1 ms batches.
// The same connection sends INFO, so each sample includes exactly the requests before its time.
type driver struct {
	server     *realserver.Server
	scenario   scenario.Scenario
	requests   iter.Seq[sim.GeneratedRequest]
	db         int
	scanCursor string

	samples curves
	// sendDelays has the delay of each batch relative to its scheduled time.
	sendDelays []time.Duration
}

// newDriver requires a run that is still at time 0.
func newDriver(server *realserver.Server, run *sim.Run) *driver {
	return &driver{server: server, scenario: run.Scenario(), requests: run.Requests(), scanCursor: "0", samples: curves{}}
}

// checkSupported rejects a scenario that one connection to one standalone server cannot reproduce.
func checkSupported(s scenario.Scenario) error {
	if s.Replica != nil || s.Shards > 0 || s.Strategy != scenario.Hybrid || s.Clients > 0 || s.SamplingFactor > 1 {
		return errors.New("replica, shards, clients, sample and strategies other than hybrid are not supported on a real server")
	}
	for _, w := range s.Workloads {
		if w.Pattern == scenario.Mix || w.Elements > 0 || w.Preload > 0 || w.Index != "" || w.Rewrite != nil {
			return fmt.Errorf("workload %q: the mix pattern, collections, preload, index and rewrite are not supported on a real server", w.Name)
		}
	}
	for _, event := range s.Events {
		switch event.Action().(type) {
		case scenario.RedisAction, scenario.ContinueScan:
		default:
			return fmt.Errorf("event %q: SIM SCAN is the only SIM command that is supported on a real server", event.Command)
		}
	}
	return nil
}

func (d *driver) runScenario() error {
	nextRequest, stop := iter.Pull(d.requests)
	defer stop()
	request, hasRequest := nextRequest()
	events := slices.Clone(d.scenario.Events)
	start, end := time.Now(), time.Duration(d.scenario.Duration)
	for now := time.Duration(0); now <= end; now += time.Millisecond {
		time.Sleep(time.Until(start.Add(now)))
		d.sendDelays = append(d.sendDelays, time.Since(start)-now)
		batches := map[string][]sim.GeneratedRequest{}
		for ; hasRequest && request.Time < now; request, hasRequest = nextRequest() {
			batches[request.Workload.Name] = append(batches[request.Workload.Name], request)
		}
		for _, w := range d.scenario.Workloads {
			for requests := range slices.Chunk(batches[w.Name], maxPipelineLength) {
				if err := d.sendRequests(&w, requests); err != nil {
					return err
				}
			}
		}
		if now%time.Duration(d.scenario.Interval) == 0 || now == end {
			if err := d.recordSample(now); err != nil {
				return err
			}
		}
		if err := d.sendEvents(events, now); err != nil {
			return err
		}
	}
	return nil
}

// sendEvents executes the events scheduled at or before now, and advances their At fields.
func (d *driver) sendEvents(events []scenario.Event, now time.Duration) error {
	for i := range events {
		for event := &events[i]; time.Duration(event.At) <= now; {
			if err := d.executeAction(event.Action()); err != nil {
				return err
			}
			if event.At += event.Every; event.Every == 0 || event.Until != 0 && event.At >= event.Until {
				event.At = math.MaxInt64
			}
		}
	}
	return nil
}

func (d *driver) selectDB(db int) (err error) {
	if db != d.db {
		d.db = db
		_, err = d.server.Do("SELECT", db)
	}
	return err
}

// sendRequests pipelines each request's first command, and then the follow-up commands that the replies require.
func (d *driver) sendRequests(w *scenario.Workload, requests []sim.GeneratedRequest) error {
	if err := d.selectDB(w.DB); err != nil {
		return err
	}
	var plans []commandPlan
	var firstCommands, followUps [][]any
	for _, request := range requests {
		key := fmt.Sprintf("%s:%0*d", w.Prefix, max(int(w.KeySize)-len(w.Prefix)-1, 1), request.KeyNumber)
		if len(key) > int(w.KeySize) {
			return fmt.Errorf("workload %q: key %q is longer than keySize %d; increase keySize", w.Name, key, w.KeySize)
		}
		plan := planCommands(w.Pattern, key, request.ValueSize, request.TTL.Milliseconds())
		plans, firstCommands = append(plans, plan), append(firstCommands, plan.first)
	}
	replies, err := d.sendPipeline(firstCommands)
	if err != nil {
		return err
	}
	for i, reply := range replies {
		if plans[i].followUp != nil && reply == plans[i].triggerReply {
			followUps = append(followUps, plans[i].followUp)
		}
	}
	_, err = d.sendPipeline(followUps)
	return err
}

// commandPlan is one request as an application sends it: first, and then followUp if the reply is triggerReply.
type commandPlan struct {
	first, followUp []any
	// triggerReply is nil for a miss.
	triggerReply any
}

// planCommands treats a ttlMs of 0 as no TTL.
func planCommands(pattern, key string, valueSize, ttlMs int64) commandPlan {
	var ttlArgs []any
	if ttlMs > 0 {
		ttlArgs = []any{"PX", ttlMs}
	}
	set := append([]any{"SET", key, strings.Repeat("x", int(valueSize))}, ttlArgs...)
	switch {
	case pattern == scenario.Insert || pattern == scenario.Bulk:
		return commandPlan{first: set}
	case pattern == scenario.Counters && ttlMs > 0:
		return commandPlan{first: []any{"INCR", key}, followUp: []any{"PEXPIRE", key, ttlMs}, triggerReply: int64(1)}
	case pattern == scenario.Counters:
		return commandPlan{first: []any{"INCR", key}}
	case pattern == scenario.Sessions:
		return commandPlan{first: append([]any{"GETEX", key}, ttlArgs...), followUp: set}
	}
	return commandPlan{first: []any{"GET", key}, followUp: set}
}

// sendPipeline returns the replies to commands. An OOM reply is a valid result; any other error reply is an error.
func (d *driver) sendPipeline(commands [][]any) ([]any, error) {
	if len(commands) == 0 {
		return nil, nil
	}
	for _, args := range commands {
		if err := d.server.Send(args[0].(string), args[1:]...); err != nil {
			return nil, err
		}
	}
	replies, err := redis.Values(d.server.Do(""))
	for _, reply := range replies {
		if errorReply, ok := reply.(redis.Error); ok && !strings.HasPrefix(string(errorReply), "OOM") {
			return nil, errorReply
		}
	}
	return replies, err
}

func (d *driver) executeAction(action scenario.Action) error {
	var args redis.Args
	scan, isScan := action.(scenario.ContinueScan)
	if isScan {
		args = redis.Args{"SCAN", d.scanCursor}.AddFlat(scan.Options)
	} else {
		words := action.(scenario.RedisAction).Arguments()
		args = redis.Args{string(words[0])}.AddFlat(words[1:])
	}
	if err := d.selectDB(0); err != nil {
		return err
	}
	replies, err := d.sendPipeline([][]any{args})
	if err == nil && isScan {
		d.scanCursor, err = redis.String(replies[0].([]any)[0], nil)
	}
	return err
}

func (d *driver) recordSample(now time.Duration) error {
	info, err := d.server.Info("default")
	if err != nil {
		return err
	}
	info["keys"] = strconv.Itoa(realserver.CountKeys(info))
	for _, metric := range comparedMetrics {
		value, err := strconv.ParseFloat(info[metric.ID()], 64)
		if err != nil {
			return fmt.Errorf("INFO %s: %w", metric.ID(), err)
		}
		d.samples[metric] = append(d.samples[metric], value)
	}
	d.samples[metrics.Time] = append(d.samples[metrics.Time], float64(now.Milliseconds()))
	return nil
}
