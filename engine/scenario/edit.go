package scenario

import (
	"cmp"
	"encoding/json/jsontext"
	"maps"
	"reflect"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// WithField returns the workload with one field changed and defaults filled
// in. The name may be nested, as in "burst.factor". Lists and objects are
// written as JSON, and null unsets any field. Fields that the change
// supersedes are unset: ttls by ttl, or zipf by a pattern that has no use for it.
func (w Workload) WithField(name, text string) (Workload, error) {
	raw := jsontext.Value(text)
	if !raw.IsValid(decodeOptions) {
		raw, _ = jsontext.AppendQuote(nil, text) // on error, invalid UTF-8 is replaced
	}
	changed, problem := w.applyPatch(Patch{name: raw})
	if problem == nil {
		changed = changed.withDefaults()
		problem = changed.validate()
	}
	if problem != nil {
		return w, problem
	}
	return changed, nil
}

func (w Workload) applyPatch(patch Patch) (Workload, *message.Message) {
	object := reflect.ValueOf(&w).Elem()
	for _, name := range slices.Sorted(maps.Keys(patch)) {
		if problem := patchField(object, name, patch); problem != nil {
			return w, problem
		}
	}
	for i := range workloadFields {
		f := &workloadFields[i]
		if patch["pattern"] != nil && patch[f.Name] == nil && !f.isUsedBy(cmp.Or(w.Pattern, ReadThrough)) {
			f.selectMember(object).SetZero()
		}
	}
	if patch["elements"] == nil && !w.isCollection() {
		w.Elements = 0
	}
	return w, nil
}

func patchField(object reflect.Value, path string, patch Patch) *message.Message {
	name, inner, nested := strings.Cut(path, ".")
	f, problem := findField(workloadFields, name)
	if problem != nil {
		return problem
	}
	if name == "name" {
		return message.New("scenario.rename", "a variant or an event cannot rename a workload").Under(name)
	}
	if nested && f.Kind != KindObject {
		return message.NewUnknownName(path, []string{name})
	}
	if nested {
		object = cloneStructPointer(f.selectMember(object))
		if f, problem = findField(f.Fields, inner); problem != nil {
			return problem.Under(name)
		}
	}
	if !patch[path].IsValid(decodeOptions) {
		return message.New("scenario.wantJSON", "invalid JSON value {0}", quoteValue(string(patch[path]))).Under(path)
	}
	for _, conflicting := range f.Replaces {
		if patch[conflicting] == nil {
			(&Field{Name: conflicting}).selectMember(object).SetZero()
		}
	}
	return newReader(patch[path]).readValue(path, f, f.selectMember(object))
}

// SetField parses text into one top-level scalar field, such as "duration". It validates only that field.
func (s *Scenario) SetField(name, text string) error {
	f, problem := findField(scenarioFields, name)
	if problem == nil && !f.isScalar() {
		problem = message.New("scenario.notSingle", "is not a scalar field").Under(name)
	} else if problem == nil {
		problem = f.setFromText(f.selectMember(reflect.ValueOf(s).Elem()), text)
	}
	if problem != nil {
		return problem
	}
	return nil
}
