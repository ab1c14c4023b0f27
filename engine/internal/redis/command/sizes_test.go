package command_test

import (
	"fmt"
	"math"
	"strconv"
	"strings"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

// batch is a command sent count times, with %d counting up.
type batch struct {
	count  int
	format string
}

func filler(size int) string { return strings.Repeat("v", size) }

// Each case builds the key k. A real server's dict depends on its hash seed, so hashtable and skiplist encodings
// have a tolerance of 3%.
var sizeCases = []struct {
	name    string
	batches []batch
}{
	{"small hash", []batch{{10, "HSET k field%03d " + filler(16)}}},
	{"hash of numbers", []batch{{400, "HSET k %[1]d %[1]d000"}}},
	{"large hash", []batch{{1000, "HSET k field%03d " + filler(16)}}},
	{"hash of long values", []batch{{900, "HSET k field%03d " + filler(150)}}},
	{"hash in mid-rehash", []batch{{2100, "HSET k field%04d v"}}},
	{"hash rehashed by reads", []batch{{2100, "HSET k field%04d v"}, {3000, "HGET k absent%d"}}},
	{"emptied hash", []batch{{4000, "HSET k field%04d " + filler(100)}, {3650, "HDEL k field%04d"}, {3000, "HGET k absent%d"}}},
	{"narrow intset", []batch{{300, "SADD k %d"}}},
	{"wide intset", []batch{{300, "SADD k %d"}, {1, "SADD k 500000000%d"}}},
	{"small set", []batch{{10, "SADD k member%02d"}}},
	{"large set", []batch{{4000, "SADD k member%04d"}}},
	{"set in mid-rehash", []batch{{4300, "SADD k member%04d"}}},
	{"small sorted set", []batch{{100, "ZADD k %[1]d.1 member%[1]d"}}},
	{"large sorted set", []batch{{4000, "ZADD k %[1]d member%04[1]d"}}},
	{"sorted set in mid-rehash", []batch{{4300, "ZADD k %[1]d member%04[1]d"}}},
	{"short list", []batch{{10, "RPUSH k item%d"}}},
	{"long list", []batch{{3000, "LPUSH k item%04d" + filler(70)}}},
	{"drained queue", []batch{{3000, "RPUSH k item%04d"}, {2900, "LREM k 1 item%04d"}}},
	{"appended string", []batch{{100, "APPEND k line%d"}}},
	{"bitmap", []batch{{100, "SETBIT k 1%d00 1"}}},
}

func TestValueSizesMatchARealServer(t *testing.T) {
	realserver.ForEach(t, func(t *testing.T, binary string) {
		server := realserver.StartForTest(t, binary, "--lazyfree-lazy-user-del", "no", "--slowlog-log-slower-than", "-1")
		for _, sizeCase := range sizeCases {
			m := newMatchingModel(t, server)
			for _, b := range sizeCase.batches {
				m.load(b.count, b.format)
				for i := range b.count {
					sendCommand(t, server, fmt.Sprintf(b.format, i))
				}
			}
			encoding := sendCommand(t, server, "OBJECT ENCODING k").Text
			actual := m.node.MemoryUsage(m.node.Find(m.node.Key([]byte("k"))))
			expected, tolerance := measureFreedBytes(t, server, "DEL k"), 0.0
			if encoding == "hashtable" || encoding == "skiplist" {
				tolerance = 0.03
			}
			if m.expect("OBJECT ENCODING k", `"`+encoding+`"`); math.Abs(float64(actual-expected)) > tolerance*float64(expected) {
				t.Errorf("%s takes %d bytes; real %d", sizeCase.name, actual, expected)
			}
		}
	})
}

// measureFreedBytes sends a transaction, so that serverCron cannot trim a buffer between the measurements.
func measureFreedBytes(t *testing.T, server *realserver.Server, line string) int64 {
	for _, queued := range []string{"MULTI", "INFO memory", "INFO memory", line, "INFO memory"} {
		sendCommand(t, server, queued)
	}
	replies := sendCommand(t, server, "EXEC").Items
	used := func(i int) int64 {
		_, rest, _ := strings.Cut(replies[i].Text, "used_memory:")
		bytes, err := strconv.ParseInt(strings.Fields(rest)[0], 10, 64)
		if err != nil {
			t.Fatal(err)
		}
		return bytes
	}
	return used(1) - used(3)
}

func TestEstimateMatchesBuiltCollection(t *testing.T) {
	formats := map[datatype.Kind]string{
		datatype.KindHash: "HSET k f%07d " + filler(20), datatype.KindList: "RPUSH k v%019d",
		datatype.KindSet: "SADD k v%019d", datatype.KindSortedSet: "ZADD k 1 v%019d",
	}
	forEachVersion(t, server.Options{}, func(t *testing.T, m model, _ *version.Version) {
		for kind, format := range formats {
			for _, count := range []int{10, 3500} {
				m.do("DEL k")
				m.load(count, format)
				for range count { // lookups, to end the last rehash
					m.do([]string{"", "HEXISTS k x", "LLEN k", "SISMEMBER k x", "ZSCORE k x"}[kind])
				}
				built := m.node.Value(m.node.Find(m.node.Key([]byte("k")))).Collection
				bytes, effort, encoding := datatype.Estimate(m.node.EncodingRules(), kind, int64(count), 20)
				if encoding != built.Encoding() || effort != built.FreeEffort() || math.Abs(float64(bytes)/float64(built.Bytes())-1) > 0.01 {
					t.Errorf("%v of %d: estimated %s, %d bytes, effort %d; built %s, %d, %d",
						kind, count, encoding, bytes, effort, built.Encoding(), built.Bytes(), built.FreeEffort())
				}
			}
		}
	})
}
