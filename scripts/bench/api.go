package main

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

// measureAPIs measures SETs of new keys through each interface that takes single commands.
func (b *bench) measureAPIs() {
	printHeading("SET of a new key (thousands per second)", "Interface", "Keyfall", "redis-server", "Ratio")
	server := must(realserver.Start(b.redis))
	defer server.Kill()
	newServerBenchmark := func(calls, batch int) func() float64 {
		return func() float64 {
			must(server.Do("FLUSHALL"))
			return measureSeconds(func() {
				for i := range calls {
					if exitOnError(server.Send("SET", "key:"+strconv.Itoa(i), "value")); (i+1)%batch == 0 {
						must(server.Do(""))
					}
				}
			})
		}
	}
	printComparison := func(name string, calls, batch int, keyfall func() float64) {
		t := b.measureBest(keyfall, newServerBenchmark(calls, batch))
		printRow(name, fmt.Sprintf("%.0f", float64(calls)/t[0]/1e3), fmt.Sprintf("%.0f", float64(calls)/t[1]/1e3), formatSpeedup(t[0], t[1]))
	}
	const batchedCallCount, singleCallCount, pipelineLength = 500_000, 20_000, 1000
	printComparison("Go `Set`, against a pipeline", batchedCallCount, pipelineLength, func() float64 {
		node := must(engine.New(engine.Options{}))
		return measureSeconds(func() {
			for i := range batchedCallCount {
				exitOnError(node.Set("key:"+strconv.Itoa(i), "value", 0))
			}
		})
	})
	var script strings.Builder
	for i := range batchedCallCount {
		fmt.Fprintf(&script, "SET key:%d value\n", i)
	}
	printComparison("`keyfall console` from a pipe, against a pipeline", batchedCallCount, pipelineLength, func() float64 {
		console := exec.Command(b.keyfall, "console")
		console.Stdin = strings.NewReader(script.String())
		return measureSeconds(func() { exitOnError(console.Run()) })
	})
	printComparison("JavaScript `batch`, against a pipeline", batchedCallCount, pipelineLength, b.browser.newJobBenchmark(job{Calls: batchedCallCount, Batch: pipelineLength}))
	printComparison("JavaScript `await set`, against round trips", singleCallCount, 1, b.browser.newJobBenchmark(job{Calls: singleCallCount, Batch: 1}))
}
