package command_test

import (
	"encoding/csv"
	"flag"
	"fmt"
	"maps"
	"math"
	"os"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
)

const memoryRecordingsPath = "../../../../scripts/fidelity/memory.csv"

// All recordings together take about 100 million SETs. The default is odd, because rows alternate between no TTL and a TTL.
var recordingStride = flag.Int("recording-stride", 19, "check every Nth row of memory.csv; make score-memory checks all")

// memoryRecording is one row of memory.csv, by column name: the growth of a
// real server's used_memory after loading keys with one name length, value and TTL.
type memoryRecording map[string]string

func TestBytesPerKeyAreWithinOnePercentOfTheRecordings(t *testing.T) {
	recordingsByServer := loadMemoryRecordings(t)
	for _, serverName := range slices.Sorted(maps.Keys(recordingsByServer)) {
		t.Run(serverName, func(t *testing.T) {
			t.Parallel()
			var maxError float64
			for _, recording := range recordingsByServer[serverName] {
				growth, encoding := recording.simulateLoad(t)
				relativeError := math.Abs(float64(growth)/float64(recording.parseInt(t, "growth")) - 1)
				if relativeError > 0.01 || encoding != recording["encoding"] {
					t.Errorf("got encoding %s and growth %d, expected %v", encoding, growth, recording)
				}
				maxError = max(maxError, relativeError)
			}
			t.Logf("%s: %d recordings, maximum error %.2f%%", serverName, len(recordingsByServer[serverName]), 100*maxError)
		})
	}
}

func loadMemoryRecordings(t *testing.T) map[string][]memoryRecording {
	t.Helper()
	file, err := os.Open(memoryRecordingsPath)
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	rows, err := csv.NewReader(file).ReadAll()
	if err != nil || len(rows) < 2 {
		t.Fatalf("%s: %d rows, error %v", memoryRecordingsPath, len(rows), err)
	}
	recordingsByServer := map[string][]memoryRecording{}
	for chunk := range slices.Chunk(rows[1:], *recordingStride) {
		row, recording := chunk[0], memoryRecording{}
		for index, name := range rows[0] {
			recording[name] = row[index]
		}
		recordingsByServer[recording["server"]] = append(recordingsByServer[recording["server"]], recording)
	}
	return recordingsByServer
}

func (r memoryRecording) parseInt(t *testing.T, column string) int {
	t.Helper()
	value, err := strconv.Atoi(r[column])
	if err != nil {
		t.Fatalf("column %s: %v", column, err)
	}
	return value
}

// simulateLoad writes the recording's keys to a new node, and returns the growth of used_memory and the values' encoding.
func (r memoryRecording) simulateLoad(t *testing.T) (growth int64, encoding string) {
	t.Helper()
	options := server.Options{Server: r["server"], Config: map[string]string{"hz": "500", "maxmemory-policy": r["policy"]}}
	if r["policy"] != "noeviction" {
		options.Config["maxmemory"] = "8gb"
	}
	if r["server"] == "redis-7.0" { // Debian's build
		options.Quantum = 16
	}
	node, err := server.New(options)
	if err != nil {
		t.Fatal(err)
	}
	client := command.NewReplayClient(node)

	value := r["value"]
	if r["value_kind"] == "length" {
		value = strings.Repeat("x", r.parseInt(t, "value"))
	}
	args := [][]byte{[]byte("SET"), nil, []byte(value)}
	if r.parseInt(t, "ttl") == 1 {
		args = append(args, []byte("EX"), []byte("86400"))
	}
	baseline, digitCount := node.UsedMemory(), r.parseInt(t, "key_bytes")-1
	for index := range r.parseInt(t, "keys") {
		args[1] = fmt.Appendf(args[1][:0], "k%0*d", digitCount, index)
		client.Do(args)
	}
	node.Advance(time.Second) // completes the last rehash
	return node.UsedMemory() - baseline, node.Encoding(node.RandomKey())
}
