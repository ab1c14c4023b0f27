package sim_test

import (
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

func TestRequestsAreThoseThatTheRunExecutes(t *testing.T) {
	s, err := scenario.Parse([]byte(`{"duration": "2s", "workloads": [
		{"name": "read", "rate": 20000, "keys": 5000, "zipf": 1, "valueSize": 30},
		{"name": "write", "pattern": "insert", "rate": 7000, "valueSize": 50, "ttl": "1h"}]}`))
	if err != nil {
		t.Fatal(err)
	}
	run, err := sim.New(s)
	if err != nil {
		t.Fatal(err)
	}

	expectedTTL := map[string]time.Duration{"read": 0, "write": time.Hour}
	keysRead := map[uint64]bool{}
	var readCount, writeCount int
	var previousTime time.Duration
	for request := range run.Requests() {
		if request.Time < previousTime || request.TTL != expectedTTL[request.Workload.Name] || request.ValueSize != int64(request.Workload.ValueSize) {
			t.Fatalf("unexpected request %+v after time %v", request, previousTime)
		}
		previousTime = request.Time
		if request.Workload.Name == "read" {
			keysRead[request.KeyNumber] = true
			readCount++
		} else {
			writeCount++
		}
	}

	run.AdvanceTo(2 * time.Second)
	for metric, expected := range map[*metrics.Metric]int{
		metrics.Keys: len(keysRead) + writeCount, metrics.KeyspaceMisses: len(keysRead), metrics.KeyspaceHits: readCount - len(keysRead),
	} {
		if actual := run.Series().Last(metric); actual != float64(expected) || expected == 0 {
			t.Errorf("%s: the run has %v, but its requests give %d", metric.ID(), actual, expected)
		}
	}
}
