package form

import (
	"strings"
	"testing"
)

func newSetEdit(path, text string) Edit { return Edit{SetValue, path, text} }
func newAddEdit(path string) Edit       { return Edit{Operation: AddItem, Path: path} }
func newRemoveEdit(path string) Edit    { return Edit{Operation: RemoveItem, Path: path} }

// checkEdits applies edits to the scenario in document, passing each draft through JSON as the page does.
func checkEdits(t *testing.T, document, expectedDocument string, edits ...Edit) {
	t.Helper()
	draft := Draft{Scenario: mustParse(t, document)}
	for _, edit := range edits {
		edited, err := ApplyEdit(draft, edit)
		if draft = (Draft{}); err == nil {
			err = convertJSON(edited, &draft)
		}
		if err != nil {
			t.Fatalf("%v: %v", edit, err)
		}
	}
	actual, _ := draft.Scenario.Format()
	if expected, _ := mustParse(t, expectedDocument).Format(); string(actual) != string(expected) {
		t.Errorf("%v gives %s, expected %s", edits, actual, expected)
	}
}

func TestReverseEditRestoresTheScenario(t *testing.T) {
	const document = `{"replica": {"lag": "2s"}, "workloads": [
		{"name": "a", "pattern": "mix", "keys": 500000, "preload": 200000, "zipf": 0.9, "writes": 0.2, "type": "hash", "elements": 7,
			"valueSize": 300, "ttl": "30s", "burst": {"factor": 3}},
		{"name": "b", "deadline": "1m"},
		{"name": "c", "ttls": [{"ttl": "1s", "share": 0.7}, {"share": 0.3}]}]}`
	for _, edits := range [][]Edit{
		{newSetEdit("workloads.0.pattern", "insert"), newSetEdit("workloads.0.pattern", "counters"), newSetEdit("workloads.0.pattern", "mix")},
		{newSetEdit("workloads.0.type", "string"), newSetEdit("workloads.0.type", "hash")},
		{newSetEdit("workloads.0.burst", "no"), newSetEdit("workloads.0.burst", "yes")},
		{newSetEdit("replica", "no"), newSetEdit("replica", "yes")},
		{newSetEdit("workloads.0.deadline", "1m"), newSetEdit("workloads.0.deadline", "")},
		{newSetEdit("workloads.2.ttl", "1m"), newAddEdit("workloads.2.ttls")},
		{newSetEdit("config.hz", "50"), newSetEdit("config.hz", "")},
		{newAddEdit("workloads.0.ttls"), newAddEdit("workloads.0.ttls"), newRemoveEdit("workloads.0.ttls.2"), newRemoveEdit("workloads.0.ttls.0")},
		{newAddEdit("workloads.0.sizes"), newRemoveEdit("workloads.0.sizes.1")},
		{newAddEdit("workloads.1.ttls"), newRemoveEdit("workloads.1.ttls.1")},
		{newAddEdit("workloads.2.ttls"), newRemoveEdit("workloads.2.ttls.2")},
		{newAddEdit("workloads"), newRemoveEdit("workloads.3")},
	} {
		checkEdits(t, document, document, edits...)
	}
}

func TestInactiveValuesFollowTheirWorkload(t *testing.T) {
	checkEdits(t, `{"workloads": [{"name": "a"}, {"name": "b", "zipf": 1.2}]}`, `{"workloads": [{"name": "b", "pattern": "mix", "zipf": 1.2}]}`,
		newSetEdit("workloads.1.pattern", "insert"), newRemoveEdit("workloads.0"), newSetEdit("workloads.0.pattern", "mix"))
}

func TestTierRatioIsBalancedByTheOtherTiers(t *testing.T) {
	const document = `{"workloads": [{"ttls": [{"share": 0.5}, {"share": 0.3}, {"share": 0.2}]}]}`
	checkEdits(t, document, `{"workloads": [{"ttls": [{"share": 0.9}, {"share": 0.1}, {}]}]}`, newSetEdit("workloads.0.ttls.0.share", "90%"))
	checkEdits(t, document, `{"workloads": [{"ttls": [{"share": 0.5}, {"share": 0.4}, {"share": 0.1}]}]}`, newSetEdit("workloads.0.ttls.2.share", "10%"))
}

func TestWorkloadEditUpdatesItsReferences(t *testing.T) {
	const document = `{"workloads": [{"name": "cart"}, {"pattern": "insert"}],
		"events": [{"command": "sim workload cart ttl 5s"}, {"command": "sim workload insert rate 5"}],
		"variants": [{"workloads": {"cart": {"rate": 1}}}, {"ttl": "1s", "events": [{"command": "SIM WORKLOAD cart rate 2"}]}]}`
	checkEdits(t, document, `{"workloads": [{"name": "my cart"}, {"pattern": "insert"}],
		"events": [{"command": "SIM WORKLOAD \"my cart\" ttl 5s"}, {"command": "sim workload insert rate 5"}],
		"variants": [{"workloads": {"my cart": {"rate": 1}}}, {"ttl": "1s", "events": [{"command": "SIM WORKLOAD \"my cart\" rate 2"}]}]}`,
		newSetEdit("workloads.0.name", "my cart"))
	checkEdits(t, document, `{"workloads": [{"pattern": "mix"}], "events": [{"command": "SIM WORKLOAD mix rate 5"}], "variants": [{"ttl": "1s"}]}`,
		newRemoveEdit("workloads.0"), newSetEdit("workloads.0.pattern", "mix"))
}

func TestRenameKeepsSharedKeys(t *testing.T) {
	checkEdits(t, `{"workloads": [{"name": "a"}, {"name": "b", "prefix": "a"}]}`,
		`{"workloads": [{"name": "c", "prefix": "a"}, {"name": "b", "prefix": "a"}]}`, newSetEdit("workloads.0.name", "c"))
	checkEdits(t, `{"workloads": [{"name": "a"}], "events": [{"command": "DEL a:1"}]}`,
		`{"workloads": [{"name": "c", "prefix": "a"}], "events": [{"command": "DEL a:1"}]}`, newSetEdit("workloads.0.name", "c"))
}

func TestPatternEditDoesNotDuplicateADefaultName(t *testing.T) {
	checkEdits(t, `{"workloads": [{"pattern": "mix"}, {"pattern": "insert"}]}`,
		`{"workloads": [{"pattern": "mix"}, {"name": "insert", "pattern": "mix"}]}`, newSetEdit("workloads.1.pattern", "mix"))
}

func TestInvalidEditIsRejected(t *testing.T) {
	draft := Draft{Scenario: mustParse(t, `{"workloads": [{"name": "a"}, {"name": "b", "ttls": [{"share": 0.5}, {"share": 0.5}]}]}`)}
	for edit, expected := range map[Edit]string{
		newSetEdit("workloads.0.ttl", "soon"):           `workloads[0].ttl: invalid duration "soon"`,
		newSetEdit("workloads.0.name", "b"):             `workloads[1].name: the name "b" is already in use`,
		newSetEdit("workloads.1.ttls.0.share", "150%"):  "workloads[1].ttls[0].share: 150% is not between",
		newSetEdit("config.active-expire-effort", "11"): "config.active-expire-effort: 11 is not between",
		newRemoveEdit("workloads.2"):                    "workloads.2: is not in the scenario",
		newRemoveEdit("variants.0"):                     "variants.0: is not in the scenario",
	} {
		if _, err := ApplyEdit(draft, edit); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%v: got %v, expected %q", edit, err, expected)
		}
	}
}
