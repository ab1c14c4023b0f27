package scenario

import (
	"slices"
	"testing"
)

const overriddenWorkloads = `"duration":"1m","workloads":[{"name":"cart","ttl":"10s"}]`

func parseFields(t *testing.T, fields string) Scenario {
	t.Helper()
	s, err := Parse([]byte(`{` + overriddenWorkloads + `,` + fields + `}`))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func listOverrideSuffixes(s Scenario) (suffixes []string) {
	for _, overrides := range s.ListRunOverrides() {
		suffixes = append(suffixes, FormatOverrideSuffix(overrides))
	}
	return suffixes
}

func TestProtectVariantRemovesEveryOverride(t *testing.T) {
	for _, c := range []struct{ variant, command, expectedSuffix string }{
		{`"config":{"maxmemory":"8mb"}`, "config set MaxMemory 4mb", " → 4mb"},
		{`"config":{"hash-max-ziplist-entries":"5"}`, "CONFIG SET hash-max-listpack-entries 7", " → 7"},
		{`"config":{"hz":"20"}`, "SIM SHARD 1 CONFIG SET hz 30", " → 30"},
		{`"ttl":"5s"`, "SIM WORKLOAD cart ttl 1s", " → 1s"},
		{`"ttl":"5s"`, "SIM WORKLOAD cart deadline 40s", " → 40s"},
		{`"ttlJitter":0.5`, "SIM WORKLOAD cart ttlJitter 10%", " → 10%"},
		{`"workloads":{"cart":{"rate":5}}`, "SIM WORKLOAD cart rate 7", " → 7"},
		{`"strategy":"timers"`, "DEBUG SET-ACTIVE-EXPIRE 0", " → " + LazyOnly},
		{`"config":{"maxmemory":"8mb"}`, "CONFIG SET maxmemory 8388608", ""},
		{`"config":{"maxmemory":"8mb"}`, "CONFIG SET hz 30", ""},
		{`"strategy":"timers"`, "DEBUG SET-ACTIVE-EXPIRE 1", ""},
	} {
		s := parseFields(t, `"events":[{"at":"10s","command":"`+c.command+`"}],"variants":[{`+c.variant+`}]`)
		if actual := listOverrideSuffixes(s)[1]; actual != c.expectedSuffix || len(s.Runs()[1].Events) != 1 {
			t.Errorf("%s with %s: suffix %q and events %v, expected %q and the event", c.variant, c.command, actual, s.Runs()[1].Events, c.expectedSuffix)
		}
		s.Variants[0] = s.ProtectVariant(s.Variants[0])
		if s.Variants[0].IgnoreOverrides != (c.expectedSuffix != "") || listOverrideSuffixes(s)[1] != "" || len(s.Runs()[0].Events) != 1 {
			t.Errorf("%s with %s: protected variant %+v has the suffix %q", c.variant, c.command, s.Variants[0], listOverrideSuffixes(s)[1])
		}
	}
}

func TestIgnoreOverridesKeepsOtherAssignments(t *testing.T) {
	s := parseFields(t, `"events":[{"at":"10s","command":"CONFIG SET hz 30 maxmemory 4mb"}],"variants":[{"config":{"hz":"20"},"ignoreOverrides":true}]`)
	if actual := s.Runs()[1].Events; len(actual) != 1 || actual[0].Command != "CONFIG SET maxmemory 4mb" {
		t.Errorf("the variant's events are %v, expected only the assignment of maxmemory", actual)
	}
}

func TestListRunOverrides(t *testing.T) {
	for fields, expected := range map[string][]string{
		// The base run is named after its policy.
		`"name":"noeviction","events":[{"at":"1s","command":"CONFIG SET maxmemory-policy allkeys-lfu"}]`: {" → allkeys-lfu"},
		// The variant's own event restores its value at the same time.
		`"events":[{"at":"1s","command":"CONFIG SET hz 1"}],"variants":[{"config":{"hz":"20"},"events":[{"at":"1s","command":"CONFIG SET hz 20"}]}]`: {" → 1", ""},
		// The event is after the end of the run.
		`"events":[{"at":"2m","command":"CONFIG SET hz 1"}],"variants":[{"config":{"hz":"20"}}]`: {"", ""},
	} {
		if actual := listOverrideSuffixes(parseFields(t, fields)); !slices.Equal(actual, expected) {
			t.Errorf("%s: suffixes %q, expected %q", fields, actual, expected)
		}
	}
}
