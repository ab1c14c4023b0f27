package lesson

import (
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// MythSpec is the executable part of a myth.
type MythSpec struct {
	Experiment
	Scripts []Script `json:"scripts,omitempty"`
}

// Evidence is the result of running a myth.
type Evidence struct {
	Values      map[string]Value `json:"values"`
	Definitions []Definition     `json:"definitions"`
	Transcripts []Transcript     `json:"transcripts"`
}

// Run runs the scenario and the scripts to completion.
func (m MythSpec) Run() (evidence Evidence, err error) {
	if evidence.Values, err = m.measure(m.Scenario); err != nil {
		return evidence, err
	}
	evidence.Definitions = m.listDefinitions(m.Scenario)
	for _, script := range m.Scripts {
		transcript, err := script.run()
		if err != nil {
			return evidence, err
		}
		evidence.Transcripts = append(evidence.Transcripts, transcript)
	}
	return evidence, nil
}

// Script is a console session on its own server.
type Script struct {
	Scenario scenario.Scenario `json:"scenario"`
	// Each step is a command, and a line that its reply must contain.
	Steps [][2]string `json:"steps"`
}

// Transcript is a script with its actual replies.
type Transcript struct {
	Server    string     `json:"server"`
	Exchanges []Exchange `json:"exchanges"`
}

// Exchange is a command and its reply, as redis-cli prints it.
type Exchange struct {
	Command string `json:"command"`
	Reply   string `json:"reply"`
}

func (s Script) run() (Transcript, error) {
	run, err := sim.NewOpen(s.Scenario)
	if err != nil {
		return Transcript{}, err
	}
	server, _ := version.Lookup(s.Scenario.Server) // sim.NewOpen has validated the name
	transcript := Transcript{Server: server.Label}
	for _, step := range s.Steps {
		command, expected := step[0], step[1]
		reply := run.Do(command).String()
		if strings.Contains(command, "INFO") {
			reply = extractInfoLine(expected, reply)
		}
		transcript.Exchanges = append(transcript.Exchanges, Exchange{command, reply})
	}
	return transcript, nil
}

// extractInfoLine returns the line of an INFO reply that has the same field as expectedLine.
func extractInfoLine(expectedLine, info string) string {
	field, _, _ := strings.Cut(expectedLine, ":")
	for line := range strings.Lines(info) {
		if strings.HasPrefix(line, field+":") {
			return strings.TrimSpace(line)
		}
	}
	return ""
}
