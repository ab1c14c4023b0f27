// Command bench measures Keyfall through its public interfaces, and libCacheSim
// and redis-server in the same run, and prints the tables of docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"strings"
	"time"
)

// bench holds the options and the resources of all sections.
type bench struct {
	keyfall, cachesim, redis  string
	requestCount, repeatCount int
	temporaryDirectory        string
	browser                   *browser
}

type section struct {
	name string
	run  func(*bench)
}

func main() {
	sections := []section{
		{"peers", (*bench).measurePeers}, {"replay", (*bench).measureReplays}, {"variety", (*bench).measureVariants},
		{"quiet", (*bench).measureIdleDay}, {"memory", (*bench).measureMemory}, {"scaling", (*bench).measureScaling}, {"api", (*bench).measureAPIs},
	}
	b := &bench{}
	flag.StringVar(&b.keyfall, "keyfall", "bin/keyfall", "path of the keyfall binary")
	flag.StringVar(&b.cachesim, "cachesim", "", "libCacheSim's cachesim; without it those columns stay empty")
	flag.StringVar(&b.redis, "redis", "redis-server", "path of a real server")
	flag.IntVar(&b.requestCount, "requests", 10_000_000, "requests in each run")
	flag.IntVar(&b.repeatCount, "repeats", 3, "each result is the best of this many runs")
	sectionNames := flag.String("only", "", "comma-separated sections to run: peers, replay, variety, quiet, memory, scaling, api")
	flag.Parse()

	runtime.GOMAXPROCS(1)
	b.temporaryDirectory = must(os.MkdirTemp("", "keyfall-bench"))
	b.browser = startBrowser()
	for _, s := range sections {
		if *sectionNames == "" || strings.Contains(*sectionNames, s.name) {
			s.run(b)
		}
	}
	b.browser.close()
	exitOnError(os.RemoveAll(b.temporaryDirectory))
}

func exitOnError(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	exitOnError(err)
	return value
}

// measureBest returns the minimum seconds of each benchmark. Runs are interleaved, so that changes in machine load affect all of them.
func (b *bench) measureBest(benchmarks ...func() float64) []float64 {
	seconds := make([]float64, len(benchmarks))
	for round := range b.repeatCount {
		for i, run := range benchmarks {
			if s := run(); round == 0 || s < seconds[i] {
				seconds[i] = s
			}
		}
	}
	return seconds
}

func measureSeconds(work func()) float64 {
	start := time.Now()
	work()
	return time.Since(start).Seconds()
}

func printHeading(title string, columns ...string) {
	fmt.Printf("\n### %s\n\n", title)
	printRow(columns...)
	fmt.Println("|---|" + strings.Repeat("--:|", len(columns)-1))
}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

// formatMillions formats a rate in millions per second. seconds is 0 for a benchmark that is unavailable.
func formatMillions(count int, seconds float64) string {
	if seconds == 0 {
		return "–"
	}
	return fmt.Sprintf("%.3g", float64(count)/seconds/1e6)
}

// formatSpeedup formats peerSeconds / seconds.
func formatSpeedup(seconds, peerSeconds float64) string {
	if peerSeconds == 0 {
		return "–"
	}
	return fmt.Sprintf("%.2f×", peerSeconds/seconds)
}
