package app

import (
	"slices"
	"strings"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/view/form"
	"github.com/keyfall-dev/keyfall/engine/internal/view/help"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

func commandMethods() []Method {
	return []Method{
		newMethod("run.executeCommand", (*Session).executeCommand),
		newMethod("run.reviseEvents", (*Session).reviseRun),
		newMethod("run.completeCommand", (*Session).completeCommand),
	}
}

type executeCommandRequest struct {
	Run      runID             `json:"run"`
	Scenario scenario.Scenario `json:"scenario"`
	Line     string            `json:"line"`
	// IsConsole means that the user typed the line. A control's command uses the connection of the scenario's events.
	IsConsole bool `json:"isConsole,omitzero"`
}

type executeCommandResponse struct {
	// Segments is the reply, as redis-cli prints it.
	Segments []sim.Segment `json:"segments"`
	Failed   bool          `json:"failed"`
	// Loaded is the revised scenario, if the command was recorded as an event or extended the run.
	Loaded *loadedScenario `json:"loaded,omitzero"`
	// Seek is the time to which the page must then move every run.
	Seek milliseconds `json:"seek"`
}

func newCommandResponse(reply sim.Reply, seek time.Duration) executeCommandResponse {
	if reply.Segments == nil {
		reply.Segments = []sim.Segment{{Literal: reply.String()}}
	}
	return executeCommandResponse{Segments: reply.Segments, Failed: reply.Failed(), Seek: toMilliseconds(seek)}
}

// executeCommand runs a console line at the current time, and records it as an event if it has any effect.
func (s *Session) executeCommand(request executeCommandRequest) (executeCommandResponse, error) {
	timeline := s.runs[request.Run].timeline
	run := timeline.Run()
	now := run.Now()
	event := scenario.Event{At: scenario.Duration(now), Command: request.Line, Console: request.IsConsole}
	switch action := event.Action().(type) {
	case scenario.Advance:
		return advancePlayhead(run, request.Scenario, action.Duration), nil
	case scenario.ShowHelp:
		return newCommandResponse(sim.NewHelpReply(), now), nil
	case scenario.RedisAction:
		if reply, isHelp := help.Execute(run.Node().Version(), action.Arguments()); isHelp {
			return newCommandResponse(reply, now), nil
		}
		if reply, ok := run.Precheck(action); !ok && request.IsConsole {
			if !run.IsConsoleInTransaction() {
				return newCommandResponse(sim.Reply{Reply: reply}, now), nil
			}
			event.Fails = true
		}
	}

	edited := request.Scenario
	edited.Events = append(slices.Clip(edited.Events), event)
	if err := edited.Validate(); err != nil {
		problem := message.FromError(err)
		if _, inner, found := strings.Cut(problem.Path, ".command"); found {
			problem.Path = strings.TrimPrefix(inner, ".") // the user typed a command, not an event
		}
		return executeCommandResponse{}, problem
	}
	s.runs[request.Run].observation = nil
	reply, recorded := timeline.Do(event)
	response := newCommandResponse(reply, now)
	if recorded != nil {
		edited.Events[len(edited.Events)-1] = *recorded
		response.Loaded = new(newLoadedScenario(edited))
	}
	return response, nil
}

// advancePlayhead responds to SIM ADVANCE. A target after the end of document extends its duration.
func advancePlayhead(run *sim.Run, document scenario.Scenario, delta scenario.Duration) executeCommandResponse {
	now, err := run.Now(), sim.CheckAdvance(delta)
	if notices := run.Notices(); err == nil && run.Done() && run.Stop() != sim.Finished {
		err = notices[len(notices)-1] // the reason for the early stop
	}
	target := now + time.Duration(delta)
	response := newCommandResponse(sim.Reply{Reply: command.OK()}, target)
	if err == nil && target > time.Duration(run.Scenario().Duration) {
		if document, err = document.ExtendTo(scenario.Duration(target)); err == nil {
			response.Loaded = new(newLoadedScenario(document))
		}
	}
	if err != nil {
		return newCommandResponse(sim.NewErrorReply(err), now)
	}
	return response
}

type reviseRunRequest struct {
	Run      runID             `json:"run"`
	Scenario scenario.Scenario `json:"scenario"`
}

// reviseRun applies the scenario of an executeCommandResponse to a run.
func (s *Session) reviseRun(request reviseRunRequest) (empty, error) {
	run := s.runs[request.Run]
	run.observation = nil
	run.timeline.Revise(request.Scenario.Runs()[run.index])
	return empty{}, nil
}

type completeCommandRequest struct {
	Run  runID  `json:"run"`
	Line string `json:"line"`
}

// completeCommand returns the completed lines. A replay accepts no commands, so it has none.
func (s *Session) completeCommand(request completeCommandRequest) ([]string, error) {
	timeline := s.runs[request.Run].timeline
	if timeline == nil {
		return nil, nil
	}
	return form.Complete(timeline.Scenario(), request.Line), nil
}
