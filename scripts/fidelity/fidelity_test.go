package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

// No key expires or is evicted, so the counts must be equal regardless of send delays.
const timingIndependentScenario = `{"duration": "1s", "interval": "250ms", "workloads": [
	{"pattern": "bulk", "keys": 3000, "ttl": "1h"},
	{"pattern": "scan", "prefix": "bulk", "rate": 900, "keys": 3000, "start": "100ms"},
	{"name": "read", "db": 1, "rate": 900, "keys": 500, "zipf": 1, "sizes": [{"size": 20, "share": 0.5}, {"size": 300, "share": 0.5}]},
	{"pattern": "sessions", "rate": 900, "keys": 500, "ttl": "1h"},
	{"pattern": "counters", "rate": 900, "keys": 500, "ttl": "1h"}],
	"events": [{"at": "500ms", "command": "DEL nothing"}, {"command": "SIM SCAN COUNT 5", "every": "100ms"}]}`

func TestRealServerReceivesTheSameRequests(t *testing.T) {
	realserver.ForEach(t, func(t *testing.T, binary string) {
		s, err := scenario.Parse([]byte(timingIndependentScenario))
		if err != nil {
			t.Fatal(err)
		}
		c, err := compareWithServer(s, binary)
		if err != nil {
			t.Fatal(err)
		}
		for _, metric := range []*metrics.Metric{metrics.Time, metrics.Keys, metrics.KeyspaceHits, metrics.KeyspaceMisses} {
			if !slices.Equal(c.real[metric], c.model[metric]) || slices.Max(c.real[metric]) == 0 {
				t.Errorf("%s: real %v, simulated %v", metric.ID(), c.real[metric], c.model[metric])
			}
		}
		svg := c.renderSVG()
		if lineCount := strings.Count(svg, "<polyline"); lineCount != 2*len(panels) || strings.Contains(svg, "NaN") || strings.Contains(svg, "%!") {
			t.Errorf("expected %d lines with valid coordinates in:\n%s", 2*len(panels), svg)
		}
	})
}

func TestUnsupportedScenariosAreRejected(t *testing.T) {
	for _, name := range []string{"replica", "cluster", "big-keys", "connections", "shorter-ttl"} {
		if s, err := scenario.Preset(name); err != nil || checkSupported(s.WithDefaults()) == nil {
			t.Errorf("preset %s: expected it to load and be rejected; load error: %v", name, err)
		}
	}
}
