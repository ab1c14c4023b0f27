package main

import (
	"encoding/json"
	"io"
	"os"
	"os/exec"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// browser is the browser.ts process. It reads one job per line, as JSON, and prints its duration in seconds.
type browser struct {
	node    *exec.Cmd
	jobs    io.WriteCloser
	results *json.Decoder
}

type job struct {
	Scenario *scenario.Scenario `json:"scenario,omitempty"`
	// If Calls is set, the job sends that many commands through the JavaScript API, Batch per call.
	Calls int `json:"calls,omitempty"`
	Batch int `json:"batch,omitempty"`
}

func startBrowser() *browser {
	b := &browser{node: exec.Command("node", "scripts/bench/browser.ts")}
	b.node.Stderr = os.Stderr
	b.jobs, b.results = must(b.node.StdinPipe()), json.NewDecoder(must(b.node.StdoutPipe()))
	exitOnError(b.node.Start())
	return b
}

func (b *browser) newJobBenchmark(j job) func() float64 {
	return func() (seconds float64) {
		exitOnError(json.NewEncoder(b.jobs).Encode(j))
		exitOnError(b.results.Decode(&seconds))
		return seconds
	}
}

func (b *browser) newRunBenchmark(s scenario.Scenario) func() float64 {
	return b.newJobBenchmark(job{Scenario: &s})
}

func (b *browser) close() {
	exitOnError(b.jobs.Close())
	exitOnError(b.node.Wait())
}

func (b *browser) newReplayBenchmark(file, maxMemory string) func() float64 {
	return func() float64 {
		var result struct{ Seconds float64 }
		node := exec.Command("node", "scripts/bench/replay.ts", file, "maxmemory="+maxMemory, "maxmemory-policy=allkeys-lru")
		node.Stderr = os.Stderr
		exitOnError(json.Unmarshal(must(node.Output()), &result))
		return result.Seconds
	}
}
