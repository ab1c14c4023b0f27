package main

import (
	"slices"
	"testing"
)

// listChoices depends on the name and the JSON of an app method, which the compiler does not check.
func TestListChoicesFindsFieldsAndSettings(t *testing.T) {
	for name, expected := range map[string]string{"server": "valkey-9.1", "strategy": "hybrid", "maxmemory-policy": "volatile-ttl"} {
		if choices := listChoices(name); !slices.Contains(choices, expected) {
			t.Errorf("%s: choices %v do not include %q", name, choices, expected)
		}
	}
}
