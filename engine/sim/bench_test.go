package sim

import (
	"fmt"
	"math"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// `make profile` records the PGO profile from these benchmarks. `make bench` has the comparisons with peers.

func BenchmarkPresets(b *testing.B) {
	for b.Loop() {
		for _, entry := range scenario.Presets() {
			s, _ := scenario.Preset(entry.Name)
			r, err := New(s)
			if err != nil {
				b.Fatal(err)
			}
			r.Step(math.MaxInt64, 2_000_000)
		}
	}
}

// BenchmarkReadThrough's operation is one request.
func BenchmarkReadThrough(b *testing.B) {
	const rate, bytesPerKey = 100_000, 170
	for _, policy := range []string{"allkeys-lru", "allkeys-lfu"} {
		for _, keys := range []int{100_000, 1_000_000} {
			b.Run(fmt.Sprint(policy, "/", keys), func(b *testing.B) {
				r := startTestRun(b, fmt.Sprintf(`{"duration": "1d", "interval": "1s", "config": {"maxmemory": %d, "maxmemory-policy": %q},
					"workloads": [{"rate": %d, "keys": %d, "zipf": 1}]}`, 785_328+keys/10*bytesPerKey, policy, rate, keys))
				b.ResetTimer()
				r.AdvanceTo(time.Duration(b.N) * time.Second / rate)
				b.ReportMetric(r.Series().Last(metrics.Keys), "keys")
				b.ReportMetric(100*r.Series().Last(metrics.KeyspaceHits)/float64(b.N), "%hits")
			})
		}
	}
}

// BenchmarkIdleDay's operation is one serverCron over a million keys with a TTL.
func BenchmarkIdleDay(b *testing.B) {
	r := startTestRun(b, `{"duration": "30d", "workloads": [{"pattern": "bulk", "keys": 1000000, "ttl": "40d"}]}`)
	r.AdvanceTo(time.Minute)
	b.ResetTimer()
	r.AdvanceTo(r.Now() + time.Duration(b.N)*100*time.Millisecond)
}
