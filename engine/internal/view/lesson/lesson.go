// Package lesson computes the content of a lesson or a myth: the numbers in its text, the answer
// to its question, which of its claims a run supports, and the replies in its console scripts.
// The files are in web/lessons and web/myths, and CONTRIBUTING.md describes them.
package lesson

import (
	"cmp"
	"errors"
	"maps"
	"math"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Spec is the executable part of a lesson.
type Spec struct {
	Experiment
	// Premises are conditions that the question presupposes. If one is false, no choice is correct and no claim is supported.
	Premises []string `json:"premises,omitempty"`
	// Choices has a condition for each answer to the question.
	Choices []string `json:"choices"`
	// ExplainedChoice is the index of the answer that the explanation is written for.
	ExplainedChoice int `json:"explainedChoice"`
	// Checks are the conditions of the explanation.
	Checks  []string `json:"checks"`
	Control Control  `json:"knob"`
}

// Control is the setting or field that the reader changes after answering.
type Control struct {
	Name string `json:"name"`
	// To is the suggested value.
	To string `json:"to"`
	// Watch names the measurement that is shown beside the control.
	Watch string `json:"watch"`
	// Checks are the conditions of the conclusion. A name with baselinePrefix refers to the baseline.
	Checks []string `json:"checks"`
}

const baselinePrefix = "baseline."

// Evaluation is what a lesson may state about one scenario.
type Evaluation struct {
	Current Outcome `json:"current"`
	// Baseline is the outcome of the same scenario with the control at the lesson's value. It is nil if that is its value.
	Baseline *Outcome `json:"baseline,omitzero"`
	// HasOtherEdits means that the scenario differs from the lesson's in more than the control.
	HasOtherEdits         bool         `json:"hasOtherEdits"`
	IsConclusionSupported bool         `json:"isConclusionSupported"`
	Definitions           []Definition `json:"definitions"`
	// Cache is the cache for the next evaluation of the same lesson.
	Cache Cache `json:"cache"`

	falseChecks []string
}

// Outcome is the result of one scenario.
type Outcome struct {
	// ControlText is the control's value as a user would type it, or "" if it is not set.
	ControlText string `json:"controlText"`
	// Values has the measurements and the control, by name. It omits those that the scenario cannot provide.
	Values map[string]Value `json:"values"`
	// Answer is the index of the only choice whose condition is true, or nil.
	Answer                 *int `json:"answer,omitzero"`
	IsExplanationSupported bool `json:"isExplanationSupported"`

	lookup                     lookupFunc
	falsePremises, falseChecks []string
}

// Cache holds the measurements of scenarios that were already simulated, keyed by formatRunInputs.
type Cache map[string]map[string]Value

// Evaluate measures current, which is the lesson's scenario or any edit of it, and evaluates the lesson's conditions.
func (l Spec) Evaluate(current scenario.Scenario, cache Cache) (Evaluation, error) {
	err := cmp.Or(l.Scenario.Validate(), current.Validate())
	if err != nil {
		return Evaluation{}, err
	}
	original, controls := readControls(l.Scenario), readControls(current)
	evaluator := evaluator{Spec: l, original: original, previousCache: cache, cache: Cache{}}
	baseline, hasOtherEdits := resetControl(controls, original, l.Control.Name)
	result := Evaluation{HasOtherEdits: hasOtherEdits, Definitions: l.listDefinitions(current), Cache: evaluator.cache}
	if result.Current, err = evaluator.computeOutcome(current); err != nil {
		return result, err
	}
	isControlChanged := result.Current.ControlText != original.getText(l.Control.Name)
	if !isControlChanged || formatRunInputs(baseline) == formatRunInputs(current) {
		return result, nil
	}
	baselineOutcome, err := evaluator.computeOutcome(baseline)
	if err != nil {
		return result, err
	}
	result.Baseline = &baselineOutcome
	_, result.falseChecks, err = partitionConditions(l.Control.Checks, func(name string) (Value, bool) {
		if name, ok := strings.CutPrefix(name, baselinePrefix); ok {
			return baselineOutcome.lookup(name)
		}
		return result.Current.lookup(name)
	})
	// An event that assigns the control makes the comparison with the baseline meaningless.
	_, hasControlValue := result.Current.Values[l.Control.Name]
	result.IsConclusionSupported = hasControlValue && len(result.falseChecks)+len(result.Current.falsePremises) == 0
	return result, err
}

type evaluator struct {
	Spec
	original             controlValues
	previousCache, cache Cache
}

func (e evaluator) computeOutcome(s scenario.Scenario) (Outcome, error) {
	controls, key := readControls(s), formatRunInputs(s)
	measured, ok := e.previousCache[key]
	if !ok {
		measured, _ = e.measure(s) // an edit may remove what a measurement needs, and its value is then omitted
	}
	e.cache[key] = measured

	outcome := Outcome{ControlText: controls.getText(e.Control.Name), Values: maps.Clone(measured), lookup: e.newLookup(measured, controls)}
	if value := controls.getValue(e.Control.Name); !math.IsNaN(value.Number) {
		outcome.Values[e.Control.Name] = value
	}
	_, falsePremises, premisesErr := partitionConditions(e.Premises, outcome.lookup)
	trueChoices, _, choicesErr := partitionConditions(e.Choices, outcome.lookup)
	_, falseChecks, checksErr := partitionConditions(e.Checks, outcome.lookup)
	outcome.falsePremises, outcome.falseChecks = falsePremises, falseChecks
	if len(falsePremises) == 0 && len(trueChoices) == 1 {
		outcome.Answer = &trueChoices[0]
		outcome.IsExplanationSupported = trueChoices[0] == e.ExplainedChoice && len(falseChecks) == 0
	}
	return outcome, errors.Join(premisesErr, choicesErr, checksErr)
}

// newLookup resolves the lesson's measurements, and the controls that the lesson's own scenario has.
func (e evaluator) newLookup(measured map[string]Value, controls controlValues) lookupFunc {
	return func(name string) (Value, bool) {
		if value, ok := measured[name]; ok {
			return value, true
		}
		if _, ok := e.Measurements[name]; ok {
			return Value{Number: math.NaN()}, true
		}
		if e.original.findPath(name) == "" {
			return Value{}, false
		}
		value := controls.getValue(name)
		value.isControl = true
		return value, true
	}
}
