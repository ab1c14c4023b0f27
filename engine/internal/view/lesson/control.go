package lesson

import (
	"cmp"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/internal/view/form"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

const staleReadsControl = "replica.staleReads"

// controlValues has the values of a scenario's controls at time zero. Controls have
// the names that the page uses: "hz", "strategy", "replica.staleReads", "product.ttl".
type controlValues struct {
	scenario scenario.Scenario
	byPath   map[string]form.Value
}

func readControls(s scenario.Scenario) controlValues {
	return controlValues{s, form.NewState(s).Values}
}

// findPath returns the form path of a control, or "" if the scenario has no such control.
func (c controlValues) findPath(name string) string {
	owner, field, _ := strings.Cut(name, ".")
	switch index := findWorkload(c.scenario, owner); {
	case config.IsModelled(name):
		return "config." + name
	case index >= 0 && field != "":
		return "workloads." + strconv.Itoa(index) + "." + field
	case slices.ContainsFunc(scenario.Fields(), func(f scenario.Field) bool { return f.Name == owner }):
		return name
	default:
		return ""
	}
}

// getText returns a control's value as a user would type it, or "" if it is not set.
func (c controlValues) getText(name string) string { return c.byPath[c.findPath(name)].Text }

// getValue returns a control's value as an operand. A control that the scenario lacks,
// or that an event assigns, has no single value: its number is NaN and it equals no choice.
func (c controlValues) getValue(name string) Value {
	path := c.findPath(name)
	assignsControl := func(event scenario.Event) bool {
		return slices.ContainsFunc(c.scenario.ListAssignments(event), func(a scenario.Assignment) bool { return a.Path == path })
	}
	if path == "" || slices.ContainsFunc(scenario.ResolveTransactions(c.scenario.Events), assignsControl) {
		return Value{Number: math.NaN()}
	}
	value := c.byPath[path]
	_, err := strconv.Atoi(value.Text)
	switch isZero := value.Text == ""; { // the form omits a zero value
	case isZero && name == staleReadsControl:
		value.Text = "no"
	case isZero && strings.HasSuffix(name, ".ttl"): // not a TTL of 0, but no TTL or a list of tiers
	case isZero || err == nil:
		value.Text = units.FormatNumber(value.Number)
	}
	return Value{Number: value.Number, Text: value.Text}
}

func findWorkload(s scenario.Scenario, name string) int {
	return slices.Index(s.WorkloadNames(), name)
}

// SetControl returns a copy of s in which the control has the value text from time zero. Empty text unsets it.
func SetControl(s scenario.Scenario, name, text string) (_ scenario.Scenario, err error) {
	owner, field, _ := strings.Cut(name, ".")
	switch index := findWorkload(s, owner); {
	case config.IsModelled(name):
		settings := scenario.Config{}
		maps.Copy(settings, s.Config)
		settings[name], s.Config = text, settings
	case index >= 0:
		s.Workloads = slices.Clone(s.Workloads)
		s.Workloads[index], err = s.Workloads[index].WithField(field, cmp.Or(text, "null"))
	case name == staleReadsControl && s.Replica != nil:
		replica := *s.Replica
		replica.StaleReads, s.Replica = text == "yes", &replica
	default:
		err = s.SetField(name, cmp.Or(text, "0"))
	}
	if err != nil {
		return s, err
	}
	return s, s.Validate()
}

// resetControl returns current with the control at its value in original, and whether the two differ in anything else.
func resetControl(current, original controlValues, name string) (baseline scenario.Scenario, hasOtherEdits bool) {
	// Setting a control can replace other fields, as "ttl" replaces "ttls". So the
	// comparison sets it in both scenarios, and a workload is restored as a whole.
	text := current.getText(name)
	expected, expectedErr := SetControl(original.scenario, name, text)
	actual, actualErr := SetControl(current.scenario, name, text)
	if cmp.Or(expectedErr, actualErr) != nil {
		return current.scenario, true
	}
	if formatRunInputs(expected) == formatRunInputs(actual) {
		return original.scenario, false
	}
	owner, _, _ := strings.Cut(name, ".")
	if i, j := findWorkload(actual, owner), findWorkload(expected, owner); min(i, j) >= 0 && reflect.DeepEqual(actual.Workloads[i], expected.Workloads[j]) {
		actual.Workloads[i] = original.scenario.Workloads[j]
		return actual, true
	}
	if baseline, err := SetControl(current.scenario, name, original.getText(name)); err == nil {
		return baseline, true
	}
	return current.scenario, true
}

// formatRunInputs returns a text that is equal for scenarios that differ only in their description or view.
func formatRunInputs(s scenario.Scenario) string {
	s = s.WithDefaults()
	s.Title, s.About, s.Credit, s.Name, s.View = "", "", "", "", nil
	text, _ := s.Format() // a valid scenario has no value that fails to encode
	return string(text)
}
