package app

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// These methods implement createEngine, in web/src/engine/engine.ts.
func serverMethods() []Method {
	return []Method{
		newMethod("server.open", (*Session).openServer),
		newBinaryMethod("server.executeBatch", (*Session).executeBatch),
		newMethod("server.advance", (*Session).advanceServer),
		newMethod("server.configure", (*Session).configureServer),
		newMethod("server.stepCycle", (*Session).stepCycle),
		newMethod("server.stepEviction", (*Session).stepEviction),
		newMethod("server.getInfo", (*Session).getInfo),
	}
}

type openServerRequest struct {
	// Options is the argument of createEngine, which is parsed as a scenario.
	Options jsontext.Value `json:"options"`
}

func (s *Session) openServer(request openServerRequest) (empty, error) {
	parsed, err := scenario.Parse(request.Options)
	if err == nil {
		s.serverRun, err = sim.NewOpen(parsed)
	}
	return empty{}, err
}

// These bytes never occur in UTF-8, so they terminate the parts of a batch.
const (
	endOfArgument = 0xfd + iota
	endOfArguments
	endOfLine
)

// executeBatch runs the commands in body, each of which is a line or a list of arguments.
// Decoding them from JSON would cost more than running them.
func (s *Session) executeBatch(_ empty, body []byte) (replies []wireReply, _ []byte, _ error) {
	var args [][]byte
	start := 0
	for offset, b := range body {
		switch b {
		case endOfArgument:
			args = append(args, body[start:offset])
		case endOfArguments:
			replies, args = append(replies, wireReply(s.serverRun.DoArgs(args))), args[:0]
		case endOfLine:
			replies = append(replies, wireReply(s.serverRun.Do(string(body[start:offset]))))
		default:
			continue
		}
		start = offset + 1
	}
	return replies, nil, nil
}

// wireReply is a command's reply. An integer that JavaScript cannot represent exactly is sent as text.
type wireReply command.Reply

// MarshalJSONTo implements [json.MarshalerTo]. scripts/gentypes has the corresponding TypeScript type.
func (r wireReply) MarshalJSONTo(encoder *jsontext.Encoder) error {
	const maxSafeInteger = 1<<53 - 1
	switch r.Kind {
	case command.KindNil:
		return encoder.WriteToken(jsontext.Null)
	case command.KindError:
		return json.MarshalEncode(encoder, map[string]string{"error": r.Text})
	case command.KindInt:
		if r.Int > maxSafeInteger || r.Int < -maxSafeInteger {
			return json.MarshalEncode(encoder, map[string]string{"integer": strconv.FormatInt(r.Int, 10)})
		}
		return encoder.WriteToken(jsontext.Int(r.Int))
	case command.KindArray:
		items := make([]wireReply, len(r.Items))
		for i, item := range r.Items {
			items[i] = wireReply(item)
		}
		return json.MarshalEncode(encoder, items)
	default:
		return encoder.WriteToken(jsontext.String(r.Text))
	}
}

type advanceServerRequest struct {
	// Milliseconds is text, because JSON would encode NaN and Infinity as null.
	Milliseconds string `json:"milliseconds"`
}

// advanceServer returns the time since the server started.
func (s *Session) advanceServer(request advanceServerRequest) (milliseconds, error) {
	run := s.serverRun
	delta, err := strconv.ParseFloat(request.Milliseconds, 64)
	if err != nil || run.Do("SIM ADVANCE "+strconv.FormatFloat(delta, 'f', 6, 64)+"ms").Failed() {
		return 0, message.New("server.advance", "advance: invalid duration {0}: expected a number of milliseconds from 0 to 30 days", request.Milliseconds)
	}
	if run.Done() {
		notices := run.Notices()
		return 0, notices[len(notices)-1]
	}
	return toMilliseconds(run.Now()), nil
}

type configureServerRequest struct {
	// Settings has pairs of a name and a value, in the order in which to apply them.
	Settings [][2]string `json:"settings"`
}

// configureServer validates every setting first, so that an error changes nothing.
func (s *Session) configureServer(request configureServerRequest) (empty, error) {
	node := s.serverRun.Node()
	candidate := *node.Config()
	for _, pair := range request.Settings {
		if setting, _ := config.Find(node.Version(), pair[0]); setting.StartOnly {
			return empty{}, node.Configure(pair[0], pair[1]) // returns the error for an immutable setting
		}
		if err := candidate.Set(pair[0], pair[1]); err != nil {
			return empty{}, err
		}
	}
	for _, pair := range request.Settings {
		if err := node.Configure(pair[0], pair[1]); err != nil {
			return empty{}, err
		}
	}
	return empty{}, nil
}

type stepCycleRequest struct {
	// Kind is the caller's argument, not yet validated.
	Kind string `json:"kind"`
}

// cycleReport describes the keys that one active expire cycle examined and deleted, and why it stopped.
type cycleReport struct {
	server.CycleReport
	// Batches has the first batches, or is null if there were none. A long cycle has more: see BatchCount.
	Batches *[]server.Batch `json:"batches"`
}

func (s *Session) stepCycle(request stepCycleRequest) (cycleReport, error) {
	if kinds := []string{string(server.SlowCycle), string(server.FastCycle)}; !slices.Contains(kinds, request.Kind) {
		return cycleReport{}, message.NewUnknownName(request.Kind, kinds).Under("stepCycle")
	}
	r := s.serverRun.Node().StepCycle(server.CycleKind(request.Kind))
	return cycleReport{r, toNullable(r.Batches)}, nil
}

// evictionReport describes how one key was selected for eviction.
type evictionReport struct {
	server.EvictionReport
	// Sampled is null if no key was sampled.
	Sampled *[]server.Candidate `json:"sampled"`
	// Pool has the best candidate first. It is null if the policy uses no pool.
	Pool *[]server.Candidate `json:"pool"`
}

func (s *Session) stepEviction(empty) (evictionReport, error) {
	r := s.serverRun.Node().StepEviction()
	return evictionReport{r, toNullable(r.Sampled), toNullable(r.Pool)}, nil
}

// toNullable makes a nil slice encode as null, as the JavaScript API specifies.
func toNullable[T any](items []T) *[]T {
	if items == nil {
		return nil
	}
	return &items
}

func (s *Session) getInfo(empty) (server.Info, error) { return s.serverRun.Node().Info(), nil }
