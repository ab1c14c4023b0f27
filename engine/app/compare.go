package app

import (
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/view/form"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

type compareAllRequest struct {
	Scenario scenario.Scenario `json:"scenario"`
	Subject  string            `json:"subject"`
}

type compareAllResponse struct {
	// Scenario has a variant for each value of the subject.
	Scenario scenario.Scenario `json:"scenario"`
	// Omitted explains each value that has no variant.
	Omitted []*message.Message `json:"omitted,omitempty"`
}

func (*Session) compareAll(request compareAllRequest) (compareAllResponse, error) {
	s, omitted, err := form.CompareAll(request.Scenario, request.Subject)
	return compareAllResponse{s, omitted}, err
}

type protectVariantRequest struct {
	Scenario scenario.Scenario `json:"scenario"`
	Index    int               `json:"index"`
}

// protectVariant returns the variant at Index, changed so that no event overrides its values.
func (*Session) protectVariant(request protectVariantRequest) (scenario.Variant, error) {
	return request.Scenario.ProtectVariant(request.Scenario.Variants[request.Index]), nil
}
