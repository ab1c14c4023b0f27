package sim

import (
	"bytes"
	"fmt"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// BenchmarkReplay replays requests for a million keys of Zipf popularity, with memory for a tenth of them.
func BenchmarkReplay(b *testing.B) {
	const requests, perSecond, keys = 4_000_000, 20_000, 1_000_000
	for name, line := range map[string]string{
		"table":   "%d.%06d,key:%d,100\n",
		"capture": `1767225%03d.%06d [0 192.0.2.21:50412] "GET" "key:%d"` + "\n",
		"writes":  `1767225%03d.%06d [0 192.0.2.21:50412] "SET" "key:%d" "a value of some length" "EX" "60"` + "\n",
	} {
		b.Run(name, func(b *testing.B) {
			random, text := rand.New(rand.NewPCG(1, 2)), bytes.NewBufferString("time,key,size\n")
			for i := range requests {
				fmt.Fprintf(text, line, i/perSecond, i%perSecond*50, int(math.Pow(keys, random.Float64())))
			}
			s := scenario.Scenario{Config: scenario.Config{"maxmemory": "17mb", "maxmemory-policy": "allkeys-lru"}}
			for b.Loop() {
				mustReplay(b, s, trace.Options{Refill: new(name == "table")}, text.Bytes())
			}
			b.ReportMetric(float64(b.N)*requests/b.Elapsed().Seconds(), "requests/s")
		})
	}
}
