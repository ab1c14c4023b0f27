package sim

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/internal/workload"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// commandSender sends the requests of a run's workloads as Redis commands to a
// clone of the run's node. The clone starts with the same hash seed, random
// stream and serverCron phase, so the two nodes can be compared exactly.
type commandSender struct {
	t         *testing.T
	node      *server.Node
	client    *command.Client
	workloads []scenario.Workload
	streams   []workload.Stream
	hasGetEx  bool
}

func newCommandSender(t *testing.T, run *Run) *commandSender {
	node := run.Node().Clone()
	c := &commandSender{t: t, node: node, client: command.NewClient(node), workloads: run.Workloads()}
	c.hasGetEx = slices.Contains(command.Names(node.Version()), "GETEX")
	for i := range run.sources {
		c.streams = append(c.streams, run.sources[i].stream)
	}
	return c
}

// execute runs one command. OOM is the only error reply that it accepts.
func (c *commandSender) execute(args ...any) command.Reply {
	var encoded [][]byte
	for _, arg := range args {
		encoded = append(encoded, fmt.Append(nil, arg))
	}
	reply := c.client.Do(encoded)
	if reply.Failed() && reply.Text != server.ErrOutOfMemory.Error() {
		c.t.Fatalf("%v: %s", args, reply.Text)
	}
	return reply
}

// advanceTo sends every request that arrives before end, in order of time and then of workload.
func (c *commandSender) advanceTo(end time.Duration) {
	type arrival struct {
		workloadIndex int
		request       workload.Request
	}
	var arrivals []arrival
	for i := range c.streams {
		for stream := &c.streams[i]; stream.NextArrival < end; {
			for _, request := range stream.Take(end) {
				arrivals = append(arrivals, arrival{i, request})
			}
		}
	}
	slices.SortStableFunc(arrivals, func(a, b arrival) int { return int(a.request.At - b.request.At) })
	for _, a := range arrivals {
		c.node.AdvanceTo(a.request.At)
		c.sendRequest(&c.workloads[a.workloadIndex], &c.streams[a.workloadIndex], a.request)
	}
	c.node.AdvanceTo(end)
}

func (c *commandSender) sendRequest(w *scenario.Workload, stream *workload.Stream, request workload.Request) {
	c.client.Select(w.DB)
	key, value := fmt.Sprint(w.Prefix, ":", request.KeyNumber), strings.Repeat("v", int(stream.ValueSize(request.KeyNumber)))
	nowMs := request.At.Milliseconds()
	ttlMs := stream.ExpireTimeMs(request, nowMs) - nowMs
	set := func() {
		if ttlMs > 0 {
			c.execute("SET", key, value, "PX", ttlMs)
		} else {
			c.execute("SET", key, value)
		}
	}
	switch {
	case w.Pattern == scenario.Counters:
		c.incrementCounter(key, ttlMs)
	case w.Pattern == scenario.Sessions:
		if !c.renewSession(key, ttlMs) {
			set()
		}
	case w.Pattern == scenario.Insert, w.Pattern == scenario.Bulk, stream.DrawFraction(request, drawWrite) < float64(w.Writes):
		set()
		if w.Rewrite != nil && stream.DrawFraction(request, drawRewrite) < float64(w.Rewrite.Ratio) {
			if w.Rewrite.KeepTTL {
				c.execute("SET", key, value, "KEEPTTL")
			} else {
				c.execute("SET", key, value)
			}
		}
	default:
		if c.execute("GET", key).Kind == command.KindNil && (w.Pattern != scenario.Mix || w.Refill) {
			set()
		}
	}
}

// incrementCounter sends INCR, and PEXPIRE if the key is new. Generated traffic
// creates a counter in one write, with no eviction or second LFU increment in
// between, so under a policy that evicts the equivalent is SET PX.
func (c *commandSender) incrementCounter(key string, ttlMs int64) {
	id := c.node.Find(c.node.Key([]byte(key)))
	if isNew := id == 0 || c.node.IsDead(id); isNew && c.node.Config().Policy.Order != config.OrderNone {
		c.execute("SET", key, 1, "PX", ttlMs)
	} else if c.execute("INCR", key).Int == 1 {
		c.execute("PEXPIRE", key, ttlMs)
	}
}

// renewSession sends GETEX and reports whether it hit. On a server without GETEX,
// TYPE and PEXPIRE have the same effect: one hit and one LRU or LFU update.
func (c *commandSender) renewSession(key string, ttlMs int64) (isHit bool) {
	if c.hasGetEx {
		return c.execute("GETEX", key, "PX", ttlMs).Kind != command.KindNil
	}
	return c.execute("TYPE", key).Text == "string" && c.execute("PEXPIRE", key, ttlMs).Int == 1
}

// trafficCase is one workload pattern, as fields of a scenario's workload.
type trafficCase struct {
	name, fields string
	// needsFixedDicts marks a pattern whose commands look a key up more often than
	// generated traffic does: a refill's SET, or PEXPIRE. Each lookup takes a rehash
	// step, so the two paths are identical only while no dict is rehashing.
	needsFixedDicts bool
}

var trafficCases = []trafficCase{
	{"insert", `"pattern": "insert"`, false},
	{"rewrite", `"pattern": "insert", "rewrite": {"share": 0.2}`, false},
	{"keepttl", `"pattern": "insert", "rewrite": {"share": 0.5, "keepTtl": true}`, false},
	{"bulk", `"pattern": "bulk", "keys": 2000`, false},
	{"mix", `"pattern": "mix", "keys": 300, "zipf": 0.5, "writes": "70%"`, false},
	{"mix-refill", `"pattern": "mix", "keys": 300, "writes": "30%", "refill": true`, true},
	{"read-through", `"pattern": "read-through", "keys": 300, "zipf": 0.5`, true},
	{"scan", `"pattern": "scan", "keys": 300, "repeat": true`, true},
	{"sessions", `"pattern": "sessions", "keys": 300, "zipf": 0.5`, true},
	{"counters", `"pattern": "counters", "keys": 300`, true},
}

// generateScenario draws the seed, database, rates, sizes and TTL of one case. A
// second workload reads the same keys, so that every pattern has lazy expirations.
//
// Generated requests queue for the simulated thread and commands do not, so every
// CPU cost is 1 ns: both paths then see the same millisecond.
func (c trafficCase) generateScenario(serverName, policyName string, random *rand.Rand) string {
	db, keySize := random.IntN(3), 10+random.IntN(40)
	sizes := fmt.Sprintf(`"sizes": [{"size": %d, "share": 0.5}, {"size": %d, "share": 0.5}],`, 1+random.IntN(60), 60+random.IntN(300))
	if c.name == "counters" {
		sizes = ""
	}
	filler := ""
	if c.needsFixedDicts {
		// With 520 to 820 keys, Redis's dicts stay at 1024 buckets and Valkey's at 128.
		filler = fmt.Sprintf(`, {"name": "filler", "db": %d, "pattern": "mix", "rate": 0, "keys": 520, "preload": 520, "valueSize": 1, "ttl": "24h"}`, db)
	}
	return fmt.Sprintf(`{"server": %q, "seed": %d, "duration": "5s", "interval": "500ms", "config": {"maxmemory-policy": %q},
		"costs": {"command": "1ns", "wake": "1ns", "expire": "1ns", "evict": "1ns", "free": "1ns"}, "workloads": [
		{"name": "key", %s, "db": %d, "keySize": %d, %s "rate": %f, "start": "301234us", "ttl": "%dms", "ttlJitter": "80%%"},
		{"name": "reader", "prefix": "key", "pattern": "mix", "db": %[5]d, "keySize": %[6]d, "keys": 300, "rate": %[10]f, "start": "302345us"}%s]}`,
		serverName, random.Uint32(), policyName, c.fields, db, keySize, sizes, 100+50*random.Float64(), 600+random.IntN(400), 150+50*random.Float64(), filler)
}

func TestGeneratedTrafficEqualsCommands(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	for _, v := range version.All() {
		for _, policy := range config.Policies(v) {
			for _, c := range trafficCases {
				if c.name == "keepttl" && v.Name == "redis-5.0" { // its SET has no KEEPTTL
					continue
				}
				document := c.generateScenario(v.Name, policy.Name, random)
				t.Run(v.Name+"/"+policy.Name+"/"+c.name, func(t *testing.T) { compareTrafficWithCommands(t, document) })
			}
		}
	}
}

// compareTrafficWithCommands runs a scenario on both paths: without a memory
// limit for its first half, and then with maxmemory below used_memory.
func compareTrafficWithCommands(t *testing.T, document string) {
	t.Parallel()
	t.Log(document)
	s, err := scenario.Parse([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	run, err := New(s)
	if err != nil {
		t.Fatal(err)
	}
	node, sender := run.Node(), newCommandSender(t, run)
	for !run.Done() {
		run.AdvanceTo(run.Now() + time.Duration(s.Interval))
		sender.advanceTo(run.Now())
		actual, expected := node.Info(), sender.node.Info()
		expected.Commands = actual.Commands // one request may be two commands
		if !reflect.DeepEqual(actual, expected) {
			t.Fatalf("INFO differs at %v\ngenerated: %+v\ncommands:  %+v", run.Now(), actual, expected)
		}
		if run.Now() == time.Duration(s.Duration)/2 {
			maxMemory := actual.UsedMemory - (actual.UsedMemory-node.Version().IdleBytes)/10
			run.Do(fmt.Sprint("CONFIG SET maxmemory ", maxMemory))
			sender.execute("CONFIG", "SET", "maxmemory", maxMemory)
		}
	}
	if actual, expected := listKeys(node, s.Workloads[0].DB), listKeys(sender.node, s.Workloads[0].DB); !slices.Equal(actual, expected) {
		t.Errorf("the keys differ\ngenerated: %v\ncommands:  %v", actual, expected)
	}

	stats := node.Stats()
	counts := map[string]int64{"hits": stats.Hits, "misses": stats.Misses(), "lazy expirations": stats.ExpiredLazily, "active expirations": stats.ExpiredActively}
	if node.Config().Policy.Order == config.OrderNone {
		counts["rejected writes"] = stats.RejectedWrites
	} else {
		counts["evictions"] = stats.Evicted
	}
	for name, count := range counts {
		if count == 0 {
			t.Errorf("the scenario produced no %s", name)
		}
	}
}

type keyState struct {
	key        server.Key
	expireTime int64
}

// listKeys returns the keys of one database in bucket order, dead keys included.
func listKeys(node *server.Node, db int) (keys []keyState) {
	view := node.NewBucketView(db)
	for position := range view.BucketCount() {
		for _, id := range view.AppendKeys(nil, position) {
			keys = append(keys, keyState{node.KeyOf(id), node.ExpireTime(id)})
		}
	}
	return keys
}
