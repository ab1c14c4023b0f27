package scenario

import (
	"slices"
	"testing"
)

func TestListAssignments(t *testing.T) {
	s := mustParse(t, `{"workloads": [{"name": "cart"}, {"pattern": "insert"}]}`)
	for line, expected := range map[string][]Assignment{
		"GET maxmemory":                         nil,
		"config set HZ 5 maxmemory 1mb":         {{"config.hz", "5"}, {"config.maxmemory", "1mb"}},
		"CONFIG SET hash-max-ziplist-entries 9": {{"config.hash-max-listpack-entries", "9"}},
		"SIM SHARD 2 CONFIG SET hz 5":           {{"config.hz", "5"}},
		"DEBUG SET-ACTIVE-EXPIRE 0":             {{"strategy", "0"}},
		"SIM CLIENTS 300":                       {{"clients", "300"}},
		"SIM WORKLOAD insert burst.factor 3":    {{"workloads.1.burst.factor", "3"}},
	} {
		if actual := s.ListAssignments(Event{Command: line}); !slices.Equal(actual, expected) {
			t.Errorf("%s: got %v, expected %v", line, actual, expected)
		}
	}
}

func TestRemoveAssignmentsKeepsOtherSettings(t *testing.T) {
	events := []Event{
		{Command: "config set HZ 5"},
		{Command: "SIM REPLICA CONFIG SET hz 5 maxmemory 1mb", Every: second},
		{Command: "config  set maxmemory 2mb"},
		{Command: "SIM CLIENTS 3"},
		{Command: "GET hz"},
	}
	expected := []Event{{Command: "SIM REPLICA CONFIG SET maxmemory 1mb", Every: second}, events[2], events[4]}
	if actual := (Scenario{}).RemoveAssignments(events, "config.hz", "clients"); !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}
