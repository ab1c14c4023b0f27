package app

import (
	"github.com/keyfall-dev/keyfall/engine/internal/view/form"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

type describeEventRequest struct {
	Scenario scenario.Scenario `json:"scenario"`
	// RunIndex is 0 for an event of the scenario, and i+1 for an event of variant i.
	RunIndex int `json:"runIndex"`
	// Event is the event to edit. Without it, the form is for a new event at Time.
	Event *scenario.Event `json:"event,omitzero"`
	Time  milliseconds    `json:"time"`
}

func (*Session) describeEvent(request describeEventRequest) (form.EventForm, error) {
	event := scenario.Event{At: scenario.Duration(request.Time.toDuration())}
	if request.Event != nil {
		event = *request.Event
	}
	return form.NewEventForm(request.Scenario.Runs()[request.RunIndex], event)
}

type parseEventRequest struct {
	Scenario scenario.Scenario `json:"scenario"`
	RunIndex int               `json:"runIndex"`
	Input    form.EventInput   `json:"input"`
	// Event is the event that is edited, if any.
	Event scenario.Event `json:"event,omitzero"`
}

// parseEvent returns an error whose path is the invalid field of Input.
func (*Session) parseEvent(request parseEventRequest) (scenario.Event, error) {
	return request.Input.Parse(request.Scenario, request.RunIndex, request.Event)
}
