package form

import (
	"maps"
	"math"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// ratioMember is the JSON name of a tier's ratio.
const ratioMember = "share"

// tierEditor edits a workload's TTL or size tiers, and keeps the sum of their ratios constant.
type tierEditor struct {
	workload, inactive object
	list               scenario.Field
}

// applyEdit takes the path below the list, and reports whether it is valid for the operation.
func (e tierEditor) applyEdit(edit Edit, path []string) bool {
	tiers, _ := e.workload[e.list.Name].([]any)
	index, isValidIndex := parseIndex(path, 0, len(tiers))
	switch {
	case edit.Operation == AddItem && len(path) == 0:
		e.addTier(tiers)
	case edit.Operation == RemoveItem && isValidIndex:
		e.removeTier(tiers, index)
	case edit.Operation == SetValue && isValidIndex && len(path) == 2:
		if path[1] == ratioMember {
			balanceRatios(tiers, index, edit.Text)
		}
		return setField(tiers[index].(object), object{}, e.list.Fields, path[1:], edit.Text)
	default:
		return false
	}
	return true
}

// scalarField is the workload's field for a single value, such as ttl for ttls.
func (e tierEditor) scalarField() scenario.Field { return findWorkloadField(e.list.Replaces[0]) }

// valueMember is the JSON name of a tier's TTL or size.
func (e tierEditor) valueMember() string { return e.list.Fields[0].Name }

// addTier splits the last tier in two. Without tiers, it restores those that a single value replaced, or splits that value.
func (e tierEditor) addTier(tiers []any) {
	if len(tiers) == 0 {
		first, scalar := object{ratioMember: 1.0}, e.scalarField()
		if value, ok := e.workload[scalar.Name]; ok {
			first[e.valueMember()] = value
		} else if scalar.Default != "" {
			first[e.valueMember()] = scalar.Default
		}
		for _, name := range e.list.Replaces {
			delete(e.inactive, name)
			moveMember(e.workload, e.inactive, name)
		}
		if moveMember(e.inactive, e.workload, e.list.Name) {
			return
		}
		tiers = []any{first}
	}
	last := tiers[len(tiers)-1].(object)
	setRatio(last, getRatio(last)/2)
	e.workload[e.list.Name] = append(tiers, maps.Clone(last))
}

// removeTier gives the tier's ratio to the tier before it, which reverses addTier. A single remaining tier becomes the scalar field.
func (e tierEditor) removeTier(tiers []any, index int) {
	if len(tiers) > 1 {
		removedRatio := getRatio(tiers[index].(object))
		tiers = slices.Delete(tiers, index, index+1)
		neighbor := tiers[max(index-1, 0)].(object)
		setRatio(neighbor, getRatio(neighbor)+removedRatio)
	}
	if e.workload[e.list.Name] = tiers; len(tiers) > 1 {
		return
	}
	delete(e.workload, e.list.Name)
	scalar := e.scalarField()
	delete(e.inactive, scalar.Name)
	if value, ok := tiers[0].(object)[e.valueMember()]; ok {
		e.workload[scalar.Name] = value
	} else {
		restoreReplacedField(e.workload, e.inactive, scalar)
	}
}

// balanceRatios adjusts the other tiers, from the last one backward, for a change of the ratio at index to text.
// It leaves invalid text to validation.
func balanceRatios(tiers []any, index int, text string) {
	ratio, err := scenario.ParseRatio(text)
	if text != "" && err != nil {
		return
	}
	excess := ratio - getRatio(tiers[index].(object))
	for i, tier := range slices.Backward(tiers) {
		if i != index {
			decrease := min(excess, getRatio(tier.(object)))
			setRatio(tier.(object), getRatio(tier.(object))-decrease)
			excess -= decrease
		}
	}
}

func getRatio(tier object) float64 {
	ratio, _ := tier[ratioMember].(float64)
	return ratio
}

// setRatio rounds away the floating-point error of a sum.
func setRatio(tier object, ratio float64) {
	const precision = 1e12
	tier[ratioMember] = min(math.Round(ratio*precision)/precision, 1)
}
