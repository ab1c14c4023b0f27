package scenario

import (
	"cmp"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// Event is a Redis or SIM command that runs at a given time, once or periodically.
type Event struct {
	At      Duration `json:"at"`
	Command string   `json:"command"`
	Every   Duration `json:"every,omitzero"`
	// Until is the exclusive end of the repetition; zero repeats until the run ends.
	Until Duration `json:"until,omitzero"`
	// Console sends the command on the console's connection. All other events share a second connection, so
	// MULTI, WATCH and SELECT on one do not affect the other.
	Console bool `json:"console,omitzero"`
	// Fails marks a command that is expected to fail. It is not validated, and its error produces no notice.
	Fails bool `json:"fails,omitzero"`
}

// Action parses the event's command. A caller that needs it repeatedly keeps the result.
func (e Event) Action() Action { return ParseAction(e.Command) }

// validateAllEvents checks the scenario's events once on each server, and each variant's own on its server.
func (s Scenario) validateAllEvents() *message.Message {
	if problem := s.validateEvents(s.Events); problem != nil {
		return problem
	}
	base, checked := s.Server, map[string]bool{s.Server: true}
	for i, v := range s.Variants {
		s.Server = cmp.Or(v.Server, base)
		problem := s.validateEvents(v.Events)
		if problem == nil && !checked[s.Server] {
			checked[s.Server], problem = true, s.validateEvents(s.Events)
		}
		if problem != nil {
			return problem.Under(indexPath("variants", i))
		}
	}
	return nil
}

func (s Scenario) validateEvents(events []Event) *message.Message {
	server, err := version.Lookup(s.Server)
	if err != nil {
		return message.FromError(err).Under("server")
	}
	scratch := config.Default(server)
	for i, e := range events {
		problem := e.validateTimes()
		if problem == nil && !e.Fails {
			problem = prefixPath("command", s.validateAction(e.Action(), server, &scratch))
		}
		if problem != nil {
			return problem.Under(indexPath("events", i))
		}
	}
	return nil
}

func (e Event) validateTimes() *message.Message {
	switch {
	case e.Every > 0 && e.Every < millisecond:
		return checkWholeMilliseconds(e.Every).Under("every")
	case e.Until != 0 && e.Every == 0:
		return message.New("scenario.untilAlone", `applies only to a repeating event; add "every"`).Under("until")
	case e.Until != 0 && e.Until <= e.At:
		return newNotAfterError(e.Until, e.At).Under("until")
	}
	return nil
}

// validateAction reports the errors that do not depend on the state of the run.
// Of the SIM commands it checks only a workload's name: a document with any other invalid SIM event is valid in format 1.
func (s Scenario) validateAction(action Action, server *version.Version, settings *config.Config) *message.Message {
	switch a := action.(type) {
	case InvalidLine:
		return message.FromError(a.Err)
	case SetWorkloadField:
		_, problem := s.findWorkload(a.Workload)
		return problem
	case RedisAction:
		return validateRedisAction(a, server, settings)
	}
	return nil
}

func validateRedisAction(action RedisAction, server *version.Version, settings *config.Config) *message.Message {
	if len(action.Arguments()) == 0 {
		return message.New("scenario.noCommand", "an event requires a command")
	}
	if reply, ok := command.Check(server, action.Arguments()); !ok {
		return message.New("scenario.refusedCommand", "{0} rejects this command: {1}", server.Label, reply.Text)
	}
	if configSet, ok := action.(ConfigSet); ok {
		for name, value := range configSet.Settings() {
			if err := settings.Set(name, value); err != nil {
				return message.FromError(err)
			}
		}
	}
	return nil
}
