package form

import (
	"slices"
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

var workloadFields = findField(scenario.Fields(), "workloads").Fields

func findWorkloadField(name string) scenario.Field { return findField(workloadFields, name) }

// workloadListEditor edits the workloads of a decoded scenario.
type workloadListEditor struct {
	document object
	// names has the workloads' names before the edit, including default names.
	names    []string
	inactive *inactiveValues
}

// applyEdit takes the path below "workloads". removedIndex is -1 unless the edit removes a workload.
func (e workloadListEditor) applyEdit(edit Edit, path []string) (removedIndex int, isValidPath bool) {
	workloads, _ := e.document["workloads"].([]any)
	if len(path) == 0 {
		e.document["workloads"] = append(workloads, e.createWorkload())
		return -1, edit.Operation == AddItem
	}
	index, ok := parseIndex(path, 0, len(workloads))
	if !ok {
		return -1, false
	}
	if len(path) == 1 {
		e.document["workloads"] = slices.Delete(workloads, index, index+1)
		e.inactive.Workloads = slices.Delete(e.inactive.Workloads, index, index+1)
		return index, edit.Operation == RemoveItem
	}

	workload, inactive := workloads[index].(object), e.inactive.Workloads[index]
	switch field := findWorkloadField(path[1]); {
	case field.Kind == scenario.KindList:
		return -1, tierEditor{workload, inactive, field}.applyEdit(edit, path[2:])
	case field.Name == "pattern":
		exchangePatternFields(workload, inactive, edit.Text)
		// The default name is the pattern, which must not duplicate another workload's name.
		if workload["name"] == nil && slices.Contains(e.names, edit.Text) {
			workload["name"] = e.names[index]
		}
	case field.Name == "type" && (edit.Text == "" || edit.Text == field.Default):
		moveMember(workload, inactive, "elements")
	case field.Name == "type" && workload["elements"] == nil:
		moveMember(inactive, workload, "elements")
	}
	return -1, edit.Operation == SetValue && setField(workload, inactive, workloadFields, path[1:], edit.Text)
}

func (e workloadListEditor) createWorkload() object {
	for number := len(e.names) + 1; ; number++ {
		if name := "workload" + strconv.Itoa(number); !slices.Contains(e.names, name) {
			return object{"name": name, "rate": 1000, "zipf": 1, "ttl": "30s"}
		}
	}
}

// exchangePatternFields deactivates the fields that newPattern does not use, and restores those that it adds.
func exchangePatternFields(workload, inactive object, newPattern string) {
	oldPattern, _ := workload["pattern"].(string)
	for _, field := range workloadFields {
		switch wasUsed, isUsed := isUsedByPattern(field, oldPattern), isUsedByPattern(field, newPattern); {
		case wasUsed && !isUsed:
			delete(inactive, field.Name)
			moveMember(workload, inactive, field.Name)
		case isUsed && !wasUsed:
			moveMember(inactive, workload, field.Name)
		}
	}
}

func isUsedByPattern(field scenario.Field, pattern string) bool {
	if pattern == "" {
		pattern = scenario.ReadThrough
	}
	return len(field.Patterns) == 0 || slices.Contains(field.Patterns, pattern)
}
