// Package diagnose converts a real server's INFO and configuration to findings with evidence, and to a
// scenario that models the server.
//
// A check that lacks a field is skipped and reported as skipped: a missing value is never treated as zero.
// Each value that the scenario requires and the input lacks is a named Assumption.
package diagnose

import (
	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// InputFile is one file, or one pasted text.
type InputFile struct {
	Name string
	Data []byte
}

// Diagnosis is the result of analysing the input files.
type Diagnosis struct {
	// Heading names the server and the time that the rates cover.
	Heading  *message.Message   `json:"heading"`
	Facts    []Fact             `json:"facts"`
	Settings []Fact             `json:"settings"`
	Notices  []*message.Message `json:"notices"`
	Verdict  *message.Message   `json:"verdict"`
	Healthy  bool               `json:"healthy"`
	// Config is the settings that were read, in the form of a scenario's.
	Config map[string]string `json:"config"`
	// Findings is sorted by decreasing severity.
	Findings []Finding      `json:"findings"`
	Start    *StartScenario `json:"start"`
}

// Diagnose analyses files, which may contain INFO and configuration in any order. corrections replaces the
// starting scenario's assumptions, by name.
func Diagnose(files []InputFile, corrections map[string]string) (*Diagnosis, error) {
	r, err := readInputs(files)
	if err != nil {
		return nil, err
	}
	d := &Diagnosis{Heading: r.formatHeading(), Facts: r.listFacts(), Settings: r.listSettingFacts(), Config: r.settings, Findings: r.runChecks()}
	d.Verdict, d.Healthy = r.summarizeFindings(d.Findings)
	d.Start, err = r.buildStartScenario(corrections, d.Findings)
	d.Notices = r.notices
	return d, err
}
