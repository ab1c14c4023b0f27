package sim

import (
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func TestSamplingDoesNotAllocate(t *testing.T) {
	s, err := scenario.Parse([]byte(`{"shards": 2, "replica": {}, "fragmentation": true, "backendLatency": "1ms", "config": {"appendonly": "yes"},
		"workloads": [{"rate": 100, "keys": 100, "changesEvery": "1s"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	r, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	r.AdvanceTo(time.Second)
	allocations := testing.AllocsPerRun(100, func() {
		r.now += time.Millisecond
		r.sample()
	})
	if allocations != 0 {
		t.Errorf("a sample makes %v allocations, expected 0", allocations)
	}
}
