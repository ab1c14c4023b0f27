package form

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Operation is the kind of an Edit.
type Operation string

// The operations of an Edit.
const (
	// SetValue sets the value at Path to Text. Empty text restores the default, and a switch takes "yes" or "no".
	SetValue Operation = "set"
	// AddItem appends to the list at Path: the workloads, or a workload's tiers.
	AddItem Operation = "add"
	// RemoveItem removes the workload, tier or variant at Path.
	RemoveItem Operation = "remove"
	// RemoveAssignment removes the change that the event at Path makes to the value whose path is Text.
	RemoveAssignment Operation = "removeAssignment"
)

// Edit is one input to a form. It changes the scenario from time zero.
type Edit struct {
	Operation Operation `json:"operation"`
	// Path has the syntax of the keys of State.Values.
	Path string `json:"path"`
	Text string `json:"text,omitzero"`
}

// Draft is a scenario that is being edited.
type Draft struct {
	Scenario scenario.Scenario `json:"scenario"`
	// Inactive is an encoded inactiveValues, which the page stores and does not read.
	Inactive jsontext.Value `json:"inactive,omitzero"`
}

// inactiveValues holds the fields that an edit has made inapplicable, such as zipf after a change to the
// insert pattern. A valid scenario cannot contain them. The reverse edit restores them.
type inactiveValues struct {
	Scenario object `json:"scenario"`
	// Workloads is indexed like the scenario's workloads.
	Workloads []object `json:"workloads"`
}

// object is a decoded JSON object. Its scalars may be text, which scenario.Parse converts and validates.
type object = map[string]any

// ApplyEdit returns the draft after edit, or the validation error of the result. It does not modify draft.
func ApplyEdit(draft Draft, edit Edit) (Draft, error) {
	var err error
	switch path := strings.Split(edit.Path, "."); {
	case edit.Operation == RemoveAssignment || path[0] == "variants":
		draft.Scenario, err = removeOverride(draft.Scenario, edit, path)
	case path[0] == "config" && len(path) == 2:
		draft.Scenario = setSetting(draft.Scenario, path[1], edit.Text)
	default:
		draft, err = editFields(draft, edit, path)
	}
	if err != nil {
		return draft, err
	}
	return draft, draft.Scenario.Validate()
}

func setSetting(s scenario.Scenario, name, text string) scenario.Scenario {
	server, _, _ := s.Settings() // s is valid
	settings := scenario.Config{}
	for otherName, value := range s.Config {
		if setting, _ := config.Find(server, otherName); setting.Name != name {
			settings[otherName] = value
		}
	}
	if text != "" {
		settings[name] = text
	}
	s.Config = settings
	return s
}

// removeOverride applies the Removal of an Override.
func removeOverride(s scenario.Scenario, edit Edit, path []string) (scenario.Scenario, error) {
	run, events := s, &s.Events
	if path[0] == "variants" {
		index, ok := parseIndex(path, 1, len(s.Variants))
		if !ok {
			return s, newPathError(edit)
		}
		s.Variants = slices.Clone(s.Variants)
		if edit.Operation == RemoveItem {
			if s.Variants = slices.Delete(s.Variants, index, index+1); len(s.Variants) == 0 {
				s.Name = ""
			}
			return s, nil
		}
		run, events = s.Runs()[index+1], &s.Variants[index].Events
	}
	index, ok := parseIndex(path, len(path)-1, len(*events))
	if !ok {
		return s, newPathError(edit)
	}
	*events = slices.Concat((*events)[:index], run.RemoveAssignments((*events)[index:index+1], edit.Text), (*events)[index+1:])
	return s, nil
}

// editFields edits the scenario's own fields or its workloads, and then updates the references to the workloads.
func editFields(draft Draft, edit Edit, path []string) (Draft, error) {
	original := draft.Scenario
	draft.Scenario.Events, draft.Scenario.Variants = nil, nil
	var document object
	if err := convertJSON(draft.Scenario, &document); err != nil {
		return draft, err
	}
	inactive := decodeInactiveValues(draft.Inactive, len(original.Workloads))
	removedIndex, isValidPath := -1, false
	if path[0] == "workloads" {
		editor := workloadListEditor{document: document, names: original.WorkloadNames(), inactive: &inactive}
		removedIndex, isValidPath = editor.applyEdit(edit, path[1:])
	} else if edit.Operation == SetValue {
		isValidPath = setField(document, inactive.Scenario, scenario.Fields(), path, edit.Text)
	}
	if !isValidPath {
		return draft, newPathError(edit)
	}
	var edited scenario.Scenario
	if err := convertJSON(document, &edited); err != nil {
		return draft, message.FromError(err)
	}
	encodedInactive, err := json.Marshal(inactive)
	return Draft{copyReferences(original, edited, removedIndex), encodedInactive}, err
}

// setField sets the field at path in parent, and reports whether fields describes such a field.
func setField(parent, inactive object, fields []scenario.Field, path []string, text string) bool {
	field, name := findField(fields, path[0]), path[0]
	_, wasSet := parent[name]
	switch {
	case field.Name == "":
		return false
	case len(path) > 1:
		child, _ := parent[name].(object)
		if child == nil {
			child = object{}
		}
		parent[name] = child
		return setField(child, object{}, field.Fields, path[1:], text)
	case field.Kind == scenario.KindObject && text == "yes":
		if !wasSet && !moveMember(inactive, parent, name) {
			parent[name] = object{}
		}
	case field.Kind == scenario.KindObject:
		moveMember(parent, inactive, name)
	case text == "":
		delete(parent, name)
		if wasSet {
			restoreReplacedField(parent, inactive, field)
		}
	default:
		parent[name] = text
		delete(inactive, name)
		for _, replaced := range field.Replaces {
			moveMember(parent, inactive, replaced)
		}
	}
	return true
}

// restoreReplacedField restores at most one of the fields that field replaces, because they are mutually exclusive.
func restoreReplacedField(parent, inactive object, field scenario.Field) {
	for _, name := range field.Replaces {
		if moveMember(inactive, parent, name) {
			return
		}
	}
}

// moveMember reports whether source had the member.
func moveMember(source, destination object, name string) bool {
	value, ok := source[name]
	if ok {
		destination[name] = value
		delete(source, name)
	}
	return ok
}

// decodeInactiveValues returns values that have a non-nil map for the scenario and for each workload.
func decodeInactiveValues(encoded jsontext.Value, workloadCount int) inactiveValues {
	values := inactiveValues{Scenario: object{}}
	_ = json.Unmarshal(encoded, &values) // encoded is empty before the first edit
	for len(values.Workloads) < workloadCount {
		values.Workloads = append(values.Workloads, object{})
	}
	return values
}

// findField returns the zero Field for an unknown name.
func findField(fields []scenario.Field, name string) scenario.Field {
	if i := slices.IndexFunc(fields, func(f scenario.Field) bool { return f.Name == name }); i >= 0 {
		return fields[i]
	}
	return scenario.Field{}
}

// parseIndex parses path[position] as an index into a list of the given length.
func parseIndex(path []string, position, length int) (index int, ok bool) {
	if position >= len(path) {
		return 0, false
	}
	index, err := strconv.Atoi(path[position])
	return index, err == nil && index >= 0 && index < length
}

func convertJSON(source, destination any) error {
	encoded, err := json.Marshal(source, jsontext.AllowInvalidUTF8(true), json.Deterministic(true))
	if err != nil {
		return err
	}
	return json.Unmarshal(encoded, destination)
}

func newPathError(edit Edit) error {
	return message.New("form.unknownPath", "is not in the scenario; an earlier edit may have removed it").Under(edit.Path)
}
