package form

import (
	"strings"
	"testing"
)

func TestResetStaleNames(t *testing.T) {
	const effortVariant = `"config":{"active-expire-effort":"1","hz":"10"},"variants":[{"config":{"active-expire-effort":"10"}}]`
	for _, c := range []struct{ fields, oldText, newText, expectedNames string }{
		{`"name":"effort 1",` + effortVariant, `effort":"1"`, `effort":"5"`, "base,variant 1"},
		{`"name":"defaults",` + effortVariant, `effort":"1"`, `effort":"5"`, "base,variant 1"},
		{`"name":"effort 1",` + effortVariant, `"hz":"10"`, `"hz":"20"`, "effort 1,variant 1"},
		{`"name":"production",` + effortVariant, `effort":"1"`, `effort":"5"`, "production,variant 1"},
		{`"name":"redis-7.2","server":"redis-7.2"`, `"server":"redis-7.2"`, `"server":"redis-6.2"`, "base"},
		{`"variants":[{"name":"hz 20","events":[{"at":"1s","command":"CONFIG SET hz 20"}]}]`, "SET hz 20", "SET hz 30", "base,variant 1"},
	} {
		document := "{" + c.fields + "}"
		var names []string
		for _, run := range ResetStaleNames(mustParse(t, document), mustParse(t, strings.Replace(document, c.oldText, c.newText, 1))).Runs() {
			names = append(names, run.Name)
		}
		if actual := strings.Join(names, ","); actual != c.expectedNames {
			t.Errorf("%s, edited to %s: names %s, expected %s", document, c.newText, actual, c.expectedNames)
		}
	}
}

func TestCompareAllHasUnmodifiedRunForEachValue(t *testing.T) {
	s := mustParse(t, `{"events":[{"at":"1s","command":"CONFIG SET maxmemory 8mb maxmemory-policy allkeys-lfu"},{"at":"2s","command":"DEBUG SET-ACTIVE-EXPIRE 0"}]}`)
	for dimension, expectedCount := range map[string]int{"policy": 10, "strategy": 5} {
		compared, omitted, err := CompareAll(s, dimension)
		if err != nil || len(omitted) > 0 || len(compared.Variants) != expectedCount || len(compared.Events) != 2 {
			t.Fatalf("%s: %+v, omitted %v, error %v; expected %d variants and both events", dimension, compared, omitted, err, expectedCount)
		}
		if labels := labelRunOverrides(compared); len(labels) != 1 || labels["base"].Suffix == "" {
			t.Errorf("%s: override labels %v, expected one for the base run", dimension, labels)
		}
	}
}
