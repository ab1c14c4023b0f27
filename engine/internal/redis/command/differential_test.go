package command_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

var sequences = flag.Int("sequences", 20, "random command sequences to compare with each real server")

const stepsPerSequence = 500

// After every command, the reply and the counters of hits, misses and expired
// keys must be those of the real server. Under LFU with a log factor of 0,
// OBJECT FREQ counts touches exactly, so those are compared too.
func TestRandomSequencesMatchARealServer(t *testing.T) {
	g := readGrammar(t)
	realserver.ForEach(t, func(t *testing.T, binary string) {
		t.Parallel()
		for seed := range uint64(*sequences) {
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
				server := realserver.StartForTest(t, binary)
				c := comparison{t: t, server: server, model: newMatchingModel(t, server)}
				c.send("DEBUG SET-ACTIVE-EXPIRE 0", "CONFIG SET maxmemory 8gb")
				if c.usesLFU = seed%2 == 1; c.usesLFU {
					c.send("CONFIG SET lfu-log-factor 0", "CONFIG SET lfu-decay-time 0", "CONFIG SET maxmemory-policy allkeys-lfu")
				}
				random := rand.New(rand.NewPCG(seed, 0))
				for range stepsPerSequence {
					c.send(g.step(random)...)
				}
				if err := c.model.node.Verify(); err != nil {
					t.Error(err)
				}
			})
		}
	})
}

type comparison struct {
	t      *testing.T
	server *realserver.Server
	model  model
	// usesLFU is set under LFU, where a low limit would evict at random.
	usesLFU bool
	inMulti bool
	queued  []string
	history []string
}

func (c *comparison) send(lines ...string) {
	for _, line := range lines {
		switch {
		case line == "SLEEP":
			time.Sleep(3 * time.Millisecond)
			c.model.node.Advance(3 * time.Millisecond)
		case line == "CONFIG SET maxmemory 1" && c.usesLFU:
		case strings.HasPrefix(line, "ZRANGESTORE") && c.server.Name == "redis-6.2": // it can crash 6.2.6
		default:
			c.history = append(c.history, line)
			c.compare(line)
		}
	}
}

func (c *comparison) compare(line string) {
	actual, expected := c.model.do(line), sendCommand(c.t, c.server, line)
	if strings.HasPrefix(line, "MEMORY USAGE") && expected.Kind == command.KindInt && c.isSampled(strings.Fields(line)[2]) {
		expected.Int = actual.Int
	}
	if !c.repliesMatch(line, actual, expected) {
		c.fail("replied %s\nreal    %s", actual, expected)
	}
	switch {
	case expected.Text == "QUEUED":
		c.queued = append(c.queued, line)
	case line == "MULTI" && !expected.Failed():
		c.inMulti, c.queued = true, nil
	case line == "EXEC", line == "DISCARD":
		c.inMulti = false
	}
	if !c.inMulti {
		c.compareCounters()
	}
}

// isSampled reports whether a real server's MEMORY USAGE of a key depends on randomness, or on the history of its nodes.
func (c *comparison) isSampled(name string) bool {
	id := c.model.node.Find(c.model.node.Key([]byte(name)))
	if id == 0 {
		return false
	}
	return slices.Contains([]string{"hashtable", "skiplist", "quicklist"}, c.model.node.Encoding(id))
}

func (c *comparison) compareCounters() {
	stats, err := c.server.Info("stats")
	if err != nil {
		c.t.Fatal(err)
	}
	info := c.model.node.ServerInfo()
	actual := fmt.Sprint(info.Hits, info.Misses, info.ExpiredKeys)
	if expected := stats["keyspace_hits"] + " " + stats["keyspace_misses"] + " " + stats["expired_keys"]; actual != expected {
		c.fail("hits, misses and expired keys are %s; real %s", actual, expected)
	}
}

func (c *comparison) fail(format string, args ...any) {
	last := c.history[len(c.history)-1]
	c.t.Logf("after:\n%s", strings.Join(c.history[:len(c.history)-1], "\n"))
	c.t.Fatalf("command %d: %s\n%s", len(c.history), last, fmt.Sprintf(format, args...))
}

// repliesMatch compares two replies, ignoring the parts that depend on the clock, the hash seed or a random
// number.
func (c *comparison) repliesMatch(line string, actual, expected command.Reply) bool {
	if line == "EXEC" && len(expected.Items) > 0 && len(actual.Items) == len(expected.Items) {
		for i, queued := range c.queued {
			if !c.repliesMatch(queued, actual.Items[i], expected.Items[i]) {
				return false
			}
		}
		return true
	}
	name, _, _ := strings.Cut(line, " ")
	return normalizeReply(line, actual).String() == normalizeReply(line, alignClock(name, actual, expected)).String()
}

func normalizeReply(line string, r command.Reply) command.Reply {
	if r.Kind != command.KindArray && r.Kind != command.KindBulk {
		return r
	}
	r.Items = slices.Clone(r.Items)
	switch name, _, _ := strings.Cut(line, " "); name {
	case "KEYS", "SMEMBERS", "SUNION", "SINTER", "SDIFF", "HKEYS", "HVALS":
		return sortItems(r, 1)
	case "HGETALL", "CONFIG":
		return sortItems(r, 2)
	case "SCAN", "SSCAN", "HSCAN", "ZSCAN":
		paired := name == "ZSCAN" || name == "HSCAN" && !strings.Contains(line, "NOVALUES")
		r.Items[1] = sortItems(r.Items[1], map[bool]int{false: 1, true: 2}[paired])
	case "TIME", "RANDOMKEY", "SPOP", "SRANDMEMBER", "HRANDFIELD", "ZRANDMEMBER":
		return command.Status(fmt.Sprint("kind ", r.Kind, " with items: ", len(r.Items)))
	}
	return r
}

// alignClock lets a time differ by a minute, since only the real clock runs. The grammar's expire times are further apart.
func alignClock(name string, actual, expected command.Reply) command.Reply {
	minute := map[string]int64{"TTL": 60, "EXPIRETIME": 60, "PTTL": 60_000, "PEXPIRETIME": 60_000}[name]
	if actual.Int >= 0 && expected.Int >= 0 && max(actual.Int-expected.Int, expected.Int-actual.Int) < minute {
		expected.Int = actual.Int
	}
	return expected
}

func sortItems(r command.Reply, width int) command.Reply {
	groups := slices.Collect(slices.Chunk(r.Items, width))
	slices.SortFunc(groups, func(a, b []command.Reply) int { return strings.Compare(a[0].Text, b[0].Text) })
	r.Items = slices.Concat(groups...)
	return r
}
