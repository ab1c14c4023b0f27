package sim

import (
	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

// KeyEvent is one effect of a trace's request on a key. It is valid only during the callback.
type KeyEvent struct {
	server.Event
	Node *server.Node
	// Name and KeySize are those of the request's first key.
	Name    []byte
	KeySize int
	// Weight is the number of keys that this key represents under key sampling.
	Weight int
}

// OnBegin calls callback when the run has been created, before its first request.
func (p *Replay) OnBegin(callback func(*Run)) { p.onBegin = append(p.onBegin, callback) }

// Watch calls watcher with every effect of the requests. Call it before the first Write.
func (p *Replay) Watch(watcher func(KeyEvent)) {
	p.OnBegin(func(r *Run) {
		for i := range r.shards {
			p.watchNode(r.shards[i].primary.node, watcher)
		}
	})
}

func (p *Replay) watchNode(node *server.Node, watcher func(KeyEvent)) {
	node.Watch(func(e server.Event) {
		q := p.currentRequest
		if q == nil {
			return
		}
		use := KeyEvent{Event: e, Node: node, Name: q.Key, KeySize: q.KeySize, Weight: 1}
		if q.Op == trace.Command {
			use.Name, _ = command.FirstKey(q.Args)
			use.KeySize = len(use.Name)
		}
		if p.keySampler != nil {
			if stratum, _ := p.keySampler.stratumOf(use.Name); stratum == server.Sampled {
				use.Weight = p.scenario.SamplingFactor
			}
		}
		watcher(use)
	})
}
