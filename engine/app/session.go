package app

import (
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/inspect"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// Session is the state of one engine instance of the page. It is not safe for concurrent use.
type Session struct {
	now      func() time.Time
	handlers map[string]handler

	runs      map[runID]*sessionRun
	lastRunID runID
	// plotBuffer is reused by each plot response.
	plotBuffer []float64
	// The page shows one keyspace map, so all runs share its buffers.
	keyspaceMap inspect.Map
	// A key history has its own session, so that it neither slows the displayed run nor retains memory afterwards.
	keyHistory *inspect.KeyHistory
	// serverRun is the server of the JavaScript API. Each createEngine call has its own session.
	serverRun *sim.Run
}

// NewSession returns a session that serves the methods of the given groups.
// now is the host's wall clock. It limits and measures the time of a call, and never affects a simulation.
func NewSession(now func() time.Time, groups ...[]Method) *Session {
	s := &Session{now: now, handlers: map[string]handler{}, runs: map[runID]*sessionRun{}}
	for _, method := range slices.Concat(groups...) {
		if s.handlers[method.name] != nil {
			panic("duplicate handler for " + method.name)
		}
		s.handlers[method.name] = method.handler
	}
	return s
}

// CoreMethods returns the methods that load, run, edit and inspect a scenario, and those of the JavaScript API.
// A binary links only the groups that it passes to [NewSession]; the others are
// [ImportMethods], [TraceMethods], [SizingMethods] and [ExportMethods].
func CoreMethods() []Method {
	return slices.Concat(scenarioMethods(), starterMethods(), formMethods(), runMethods(), commandMethods(), plotMethods(), summaryMethods(),
		inspectMethods(), keyHistoryMethods(), findingMethods(), lessonMethods(), serverMethods(), nameMethods())
}

// Call decodes the JSON request, runs the named method and encodes its response.
// If failed is true, response is the error as a Message. Call panics if the method is not registered.
//
// Call does not retain body. responseBody is valid until the next call.
func (s *Session) Call(method string, request, body []byte) (response, responseBody []byte, failed bool) {
	handle := s.handlers[method]
	if handle == nil {
		panic("no handler for " + method)
	}
	response, responseBody, err := handle(s, request, body)
	if err != nil {
		response, _ = encodeJSON(message.FromError(err)) // strings and an integer always encode
		return response, nil, true
	}
	return response, responseBody, false
}

// measureSince returns the wall time since start.
func (s *Session) measureSince(start time.Time) milliseconds {
	return toMilliseconds(s.now().Sub(start))
}
