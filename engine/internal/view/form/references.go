package form

import (
	"reflect"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// copyReferences returns edited with the events and variants of original, updated for the workloads that
// were renamed and for the one at removedIndex (-1 for none). It drops a variant that changed only that workload.
func copyReferences(original, edited scenario.Scenario, removedIndex int) scenario.Scenario {
	oldNames, newNames := original.WorkloadNames(), edited.WorkloadNames()
	if removedIndex >= 0 {
		oldNames = slices.Delete(oldNames, removedIndex, removedIndex+1)
	}
	newNameByOld := map[string]string{}
	for i, oldName := range oldNames {
		newNameByOld[oldName] = newNames[i]
		// The default key prefix is the name, so a rename must not separate or merge keys that are shared.
		if w := &edited.Workloads[i]; w.Prefix == "" && newNames[i] != oldName &&
			(isPrefixUsed(original, oldName, oldName) || isPrefixUsed(original, newNames[i], oldName)) {
			w.Prefix = oldName
		}
	}

	edited.Events = renameInEvents(original.Events, newNameByOld)
	for _, variant := range original.Variants {
		wasEmpty, patches := isEmptyVariant(variant), variant.Workloads
		variant.Events, variant.Workloads = renameInEvents(variant.Events, newNameByOld), nil
		for oldName, patch := range patches {
			if newName, ok := newNameByOld[oldName]; ok {
				if variant.Workloads == nil {
					variant.Workloads = map[string]scenario.Patch{}
				}
				variant.Workloads[newName] = patch
			}
		}
		if wasEmpty || !isEmptyVariant(variant) {
			edited.Variants = append(edited.Variants, variant)
		}
	}
	return edited
}

// renameInEvents drops the events of a workload that is not in newNameByOld. An unaffected event keeps its text.
func renameInEvents(events []scenario.Event, newNameByOld map[string]string) (renamed []scenario.Event) {
	for _, event := range events {
		if action, ok := event.Action().(scenario.SetWorkloadField); ok {
			newName, exists := newNameByOld[action.Workload]
			if !exists {
				continue
			}
			if newName != action.Workload {
				action.Workload = newName
				event.Command = action.String()
			}
		}
		renamed = append(renamed, event)
	}
	return renamed
}

// isPrefixUsed reports whether an event, or a workload other than exceptWorkload, accesses keys with the prefix.
func isPrefixUsed(s scenario.Scenario, prefix, exceptWorkload string) bool {
	return slices.ContainsFunc(s.Runs(), func(run scenario.Scenario) bool {
		return slices.ContainsFunc(run.Events, func(e scenario.Event) bool { return strings.Contains(e.Command, prefix+":") }) ||
			slices.ContainsFunc(run.Workloads, func(w scenario.Workload) bool {
				return w.Name != exceptWorkload && w.Prefix == prefix
			})
	})
}

func isEmptyVariant(v scenario.Variant) bool {
	return reflect.DeepEqual(v, scenario.Variant{Name: v.Name, IgnoreOverrides: v.IgnoreOverrides})
}
