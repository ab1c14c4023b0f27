package main

import (
	"bufio"
	"encoding/binary"
	"fmt"
	"io"
	"log"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

func (b *bench) measurePeers() {
	printHeading("Zipf 1.0 read-through with maxmemory for 10% of the keys (millions of requests per second)",
		"Policy, keys", "Go API", "`keyfall run`", "Chromium", "libCacheSim", "redis-server",
		"`run` ÷ libCacheSim", "Chromium ÷ libCacheSim", "Chromium ÷ redis-server")
	for _, keyCount := range keyCounts {
		trace := b.writeTrace("zipf.bin", keyCount, b.requestCount, "", writeBinaryRequest)
		for _, policy := range []string{"lru", "lfu"} {
			s := newStandardScenario("allkeys-"+policy, keyCount, b.requestCount)
			t := b.measureBest(newNativeBenchmark(s), b.newCLIBenchmark(s), b.browser.newRunBenchmark(s), b.newLibCacheSimBenchmark(trace, "oracleGeneral", policy, keyCount/10),
				func() float64 { return b.measureRealServer("allkeys-"+policy, keyCount) })
			printRow(fmt.Sprintf("%s, %d", strings.ToUpper(policy), keyCount),
				formatMillions(b.requestCount, t[0]), formatMillions(b.requestCount, t[1]), formatMillions(b.requestCount, t[2]), formatMillions(b.requestCount, t[3]),
				formatMillions(b.requestCount, t[4]), formatSpeedup(t[1], t[3]), formatSpeedup(t[2], t[3]), formatSpeedup(t[2], t[4]))
		}
	}
}

// newProcessBenchmark measures the wall time of program, with GOMAXPROCS=1.
func (b *bench) newProcessBenchmark(program string, args ...string) func() float64 {
	return func() float64 {
		cmd := exec.Command(must(filepath.Abs(program)), args...)
		cmd.Dir, cmd.Env = b.temporaryDirectory, append(os.Environ(), "GOMAXPROCS=1")
		return measureSeconds(func() {
			if output, err := cmd.CombinedOutput(); err != nil {
				log.Fatalf("%s: %v\n%s", cmd, err, output)
			}
		})
	}
}

func (b *bench) newCLIBenchmark(s scenario.Scenario) func() float64 {
	return b.newProcessBenchmark(b.keyfall, "run", must(scenario.Link("http://localhost/", s)))
}

func (b *bench) newLibCacheSimBenchmark(trace, format, algorithm string, objects int, options ...string) func() float64 {
	if b.cachesim == "" {
		return func() float64 { return 0 }
	}
	args := []string{trace, format, algorithm, strconv.Itoa(objects), "--ignore-obj-size=1", "--num-thread=1"}
	return b.newProcessBenchmark(b.cachesim, append(args, options...)...)
}

func (b *bench) writeTrace(name string, keyCount, requestCount int, header string, write func(*bufio.Writer, sim.GeneratedRequest)) string {
	file := must(os.Create(filepath.Join(b.temporaryDirectory, name)))
	out := bufio.NewWriter(file)
	must(out.WriteString(header))
	for request := range generateStandardRequests(keyCount, requestCount) {
		write(out, request)
	}
	exitOnError(out.Flush())
	exitOnError(file.Close())
	return file.Name()
}

// writeBinaryRequest writes libCacheSim's fastest format: time, id, size and next access (unknown).
func writeBinaryRequest(out *bufio.Writer, r sim.GeneratedRequest) {
	record := binary.LittleEndian.AppendUint32(out.AvailableBuffer(), uint32(r.Time.Seconds()))
	record = binary.LittleEndian.AppendUint64(record, r.KeyNumber)
	record = binary.LittleEndian.AppendUint32(record, valueSize)
	must(out.Write(binary.LittleEndian.AppendUint64(record, 1<<64-1)))
}

// measureRealServer returns a real server's CPU seconds for b.requestCount, extrapolated from
// at most maxRequestCount. Each pipeline of GETs is followed by the SETs for its misses.
func (b *bench) measureRealServer(policy string, keyCount int) float64 {
	const pipelineLength, maxRequestCount = 1000, 2_000_000
	server := must(realserver.Start(b.redis, "--maxmemory-policy", policy))
	defer server.Kill()
	must(server.Do("CONFIG", "SET", "maxmemory", computeMaxMemory(server.Name, keyCount/10)))
	conn := must(net.Dial("tcp", server.Addr()))
	defer func() { exitOnError(conn.Close()) }()
	in, out := bufio.NewReaderSize(conn, 1<<20), bufio.NewWriterSize(conn, 1<<20)
	value, count := strings.Repeat("x", valueSize), min(b.requestCount, maxRequestCount)

	var names []string
	before := getCPUSeconds(server)
	for request := range generateStandardRequests(keyCount, count) {
		name := formatKey(request.KeyNumber)
		must(fmt.Fprintf(out, "*2\r\n$3\r\nGET\r\n$%d\r\n%s\r\n", keySize, name))
		if names = append(names, name); len(names) < pipelineLength {
			continue
		}
		exitOnError(out.Flush())
		refills := 0
		for _, name := range names {
			if must(in.ReadSlice('\n'))[1] != '-' {
				must(in.Discard(valueSize + len("\r\n")))
				continue
			}
			must(fmt.Fprintf(out, "*3\r\n$3\r\nSET\r\n$%d\r\n%s\r\n$%d\r\n%s\r\n", keySize, name, valueSize, value))
			refills++
		}
		exitOnError(out.Flush())
		must(io.CopyN(io.Discard, in, int64(refills*len("+OK\r\n"))))
		names = names[:0]
	}
	return (getCPUSeconds(server) - before) * float64(b.requestCount) / float64(count)
}

func getCPUSeconds(server *realserver.Server) float64 {
	info := must(server.Info("cpu"))
	return must(strconv.ParseFloat(info["used_cpu_sys"], 64)) + must(strconv.ParseFloat(info["used_cpu_user"], 64))
}
