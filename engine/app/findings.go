package app

import (
	"github.com/keyfall-dev/keyfall/engine/internal/analysis/findings"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/view/form"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func findingMethods() []Method {
	return []Method{
		newMethod("findings.explainRun", (*Session).explainRun),
		newMethod("findings.findIneffectiveSettings", (*Session).findIneffectiveSettings),
	}
}

type explainRunRequest struct {
	Run runID `json:"run"`
	openRunRequest
}

type explainRunResponse struct {
	findings.Finding
	// FixLabel is the name of the fix, if it is translatable.
	FixLabel *message.Message `json:"fixLabel,omitempty"`
}

// explainRun returns nil if the run has not started, or if the scenario no longer has its variant.
func (s *Session) explainRun(request explainRunRequest) (*explainRunResponse, error) {
	run := s.runs[request.Run].observeRun()
	if run == nil || request.Index > len(request.Scenario.Variants) {
		return nil, nil
	}
	response := &explainRunResponse{Finding: findings.ExplainRun(request.Scenario, request.Index, run)}
	if response.Fix != nil {
		response.FixLabel = form.LabelScenario(request.Scenario).LabelRunName(response.Fix.Name)
	}
	return response, nil
}

type ineffectiveSettingsRequest struct {
	Scenario scenario.Scenario `json:"scenario"`
	// IsReplay means that the requests come from a trace instead of the scenario's workloads.
	IsReplay bool `json:"isReplay"`
}

// findIneffectiveSettings maps each setting that has no effect to the reason.
func (*Session) findIneffectiveSettings(request ineffectiveSettingsRequest) (map[string]*message.Message, error) {
	return findings.FindIneffectiveSettings(request.Scenario, request.IsReplay), nil
}
