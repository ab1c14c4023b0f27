package main

import (
	"bufio"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/sim"
)

func (b *bench) measureReplays() {
	printHeading("Replay of the standard case from a file, whole process (millions of lines per second)",
		"File, keys", "`keyfall replay`", "Chromium", "libCacheSim, CSV", "`replay` ÷ libCacheSim", "Chromium ÷ libCacheSim")
	lineCount := b.requestCount / 2
	for _, keyCount := range keyCounts {
		csv := b.writeCSV("zipf.csv", keyCount, lineCount)
		peer := b.newLibCacheSimBenchmark(csv, "csv", "lru", keyCount/10, "-t", "time-col=1, obj-id-col=2, obj-size-col=3, has-header=true")
		for _, file := range [][2]string{{"CSV", csv}, {"MONITOR", b.writeCapture(keyCount, lineCount)}} {
			t := b.measureBest(b.newReplayBenchmark(file[1], keyCount), b.browser.newReplayBenchmark(file[1], computeMaxMemory("redis-8.8", keyCount/10)), peer)
			printRow(fmt.Sprintf("%s, %d", file[0], keyCount),
				formatMillions(lineCount, t[0]), formatMillions(lineCount, t[1]), formatMillions(lineCount, t[2]), formatSpeedup(t[0], t[2]), formatSpeedup(t[1], t[2]))
		}
	}
}

func (b *bench) writeCSV(name string, keyCount, lineCount int) string {
	return b.writeTrace(name, keyCount, lineCount, "time,key,size\n", func(out *bufio.Writer, r sim.GeneratedRequest) {
		must(fmt.Fprintf(out, "%d,%s,%d\n", int(r.Time.Seconds()), formatKey(r.KeyNumber), valueSize))
	})
}

// writeCapture makes every fourth command a SET, which approximates the refills of a read-through cache.
func (b *bench) writeCapture(keyCount, lineCount int) string {
	const epoch = 1_767_225_600
	value, written := strings.Repeat("x", valueSize), 0
	return b.writeTrace("capture.txt", keyCount, lineCount, "OK\n", func(out *bufio.Writer, r sim.GeneratedRequest) {
		must(fmt.Fprintf(out, "%d.%06d [0 127.0.0.1:50000] ", epoch+int(r.Time.Seconds()), r.Time.Microseconds()%1e6))
		if written++; written%4 == 0 {
			must(fmt.Fprintf(out, "%q %q %q\n", "SET", formatKey(r.KeyNumber), value))
		} else {
			must(fmt.Fprintf(out, "%q %q\n", "GET", formatKey(r.KeyNumber)))
		}
	})
}

func (b *bench) newReplayBenchmark(file string, keyCount int) func() float64 {
	conf := filepath.Join(b.temporaryDirectory, fmt.Sprintf("%d.conf", keyCount))
	exitOnError(os.WriteFile(conf, []byte("maxmemory-policy allkeys-lru\nmaxmemory "+computeMaxMemory("redis-8.8", keyCount/10)+"\n"), 0o600))
	return b.newProcessBenchmark(b.keyfall, "replay", file, "--config", conf)
}
