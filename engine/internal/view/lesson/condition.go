package lesson

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// lookupFunc returns the value of a measurement or a control, or false if there is no such name.
// A value that the run cannot provide has the number NaN.
type lookupFunc func(name string) (Value, bool)

// evaluateCondition evaluates comparisons joined by "and" and "or", of which "and" has the higher precedence.
func evaluateCondition(condition string, lookup lookupFunc) (isTrue bool, _ error) {
	for alternative := range strings.SplitSeq(condition, " or ") {
		isAlternativeTrue := true
		for comparison := range strings.SplitSeq(alternative, " and ") {
			isComparisonTrue, err := evaluateComparison(comparison, lookup)
			if err != nil {
				return false, fmt.Errorf("condition %q: %w", condition, err)
			}
			isAlternativeTrue = isAlternativeTrue && isComparisonTrue
		}
		isTrue = isTrue || isAlternativeTrue
	}
	return isTrue, nil
}

// evaluateComparison evaluates a chain such as "10% < dead < 2 before", in which adjacent operands are multiplied,
// or compares a control with one of its choices: "strategy = hybrid". A comparison with NaN is false.
func evaluateComparison(comparison string, lookup lookupFunc) (bool, error) {
	if name, choice, ok := strings.Cut(comparison, " = "); ok {
		value, isKnown := lookup(name)
		if _, isNumeric := parseOperand(choice, lookup); isKnown && value.isControl && !isNumeric && !strings.Contains(choice, " ") {
			return value.Text == choice, nil
		}
	}
	operands, operators := []float64{1}, []string(nil)
	expectsOperand := true
	for word := range strings.FieldsSeq(comparison) {
		if isOperator := word == "<" || word == ">" || word == "="; isOperator && !expectsOperand {
			operands, operators, expectsOperand = append(operands, 1), append(operators, word), true
			continue
		}
		number, ok := parseOperand(word, lookup)
		if !ok {
			return false, fmt.Errorf(`invalid operand %q: expected a name from "figures", a control, a number, a percentage or a duration`, word)
		}
		operands[len(operands)-1] *= number
		expectsOperand = false
	}
	if expectsOperand || len(operators) == 0 {
		return false, fmt.Errorf("invalid comparison %q: expected operands separated by <, > or =", comparison)
	}
	for i, operator := range operators {
		if !compareNumbers(operands[i], operator, operands[i+1]) {
			return false, nil
		}
	}
	return true, nil
}

func compareNumbers(x float64, operator string, y float64) bool {
	switch operator {
	case "<":
		return x < y
	case ">":
		return x > y
	default:
		const relativeTolerance = 1e-12 // the rounding error of a product
		return math.Abs(x-y) <= relativeTolerance*math.Abs(y)
	}
}

func parseOperand(word string, lookup lookupFunc) (float64, bool) {
	if value, ok := lookup(word); ok {
		return value.Number, true
	}
	if duration, err := scenario.ParseDuration(word); err == nil {
		return time.Duration(duration).Seconds(), true
	}
	digits, isPercent := strings.CutSuffix(word, "%")
	number, err := strconv.ParseFloat(digits, 64)
	if isPercent {
		number /= 100
	}
	return number, err == nil
}

// partitionConditions returns the indexes of the true conditions and the text of the false ones.
func partitionConditions(conditions []string, lookup lookupFunc) (trueIndexes []int, falseConditions []string, _ error) {
	for i, condition := range conditions {
		isTrue, err := evaluateCondition(condition, lookup)
		switch {
		case err != nil:
			return nil, nil, err
		case isTrue:
			trueIndexes = append(trueIndexes, i)
		default:
			falseConditions = append(falseConditions, condition)
		}
	}
	return trueIndexes, falseConditions, nil
}
