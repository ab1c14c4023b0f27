package command_test

import (
	"errors"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// TestMain makes the properties repeatable. Pass -rapid.seed=0 to try new cases.
func TestMain(m *testing.M) {
	if err := errors.Join(flag.Set("rapid.seed", "1"), flag.Set("rapid.nofailfile", "true")); err != nil {
		panic(err)
	}
	m.Run()
}

// referenceModel predicts a node's replies and counters from the commands that it
// sends and from the node's removal events, each of which it checks.
type referenceModel struct {
	t      *rapid.T
	node   *server.Node
	client *command.Client
	keys   map[string]referenceEntry
	counts referenceCounts
	// mayEvict is whether the current command or time step began over maxmemory. As in Redis, eviction then
	// counts only the bytes of its victims, so it may continue below maxmemory if a rehash ends meanwhile.
	mayEvict bool
}

type referenceEntry struct {
	value      string
	expireTime int64
}

type referenceCounts struct {
	hits, misses, lazyExpirations, activeExpirations, evictions, rejectedWrites int64
}

func newReferenceModel(t *rapid.T) *referenceModel {
	v := rapid.SampledFrom(version.All()).Draw(t, "server")
	node, err := server.New(server.Options{
		Server: v.Name, Seed: rapid.Uint64().Draw(t, "seed"),
		Strategy: rapid.SampledFrom(server.Strategies()).Draw(t, "strategy"),
		Config: map[string]string{
			"maxmemory-policy": rapid.SampledFrom(config.Policies(v)).Draw(t, "policy").Name,
			"maxmemory":        fmt.Sprint(v.IdleBytes + rapid.Int64Range(1000, 30_000).Draw(t, "freeBytes")),
		},
	})
	if err != nil {
		t.Fatal(err)
	}
	m := &referenceModel{t: t, node: node, client: command.NewClient(node), keys: map[string]referenceEntry{}}
	node.Watch(m.checkRemoval)
	return m
}

func (m *referenceModel) isDead(e referenceEntry) bool {
	return e.expireTime != server.NoExpire && m.node.UnixMilli() > e.expireTime
}

func (m *referenceModel) isOverMaxMemory() bool {
	return m.node.UsedMemory() > m.node.Config().MaxMemory
}

func (m *referenceModel) isEvictable(e referenceEntry) bool {
	policy := m.node.Config().Policy
	return policy.Order != config.OrderNone && (!policy.Volatile || e.expireTime != server.NoExpire)
}

func (m *referenceModel) hasEvictableKey() bool {
	for _, e := range m.keys {
		if m.isEvictable(e) {
			return true
		}
	}
	return false
}

// isEvictionGuaranteed reports whether an eviction must find a victim. Some servers
// give up when a sample of a sparse dict is empty, although keys are evictable.
func (m *referenceModel) isEvictionGuaranteed() bool {
	mayGiveUp := m.node.Version().Has(version.EvictionStopsOnEmptySample) && m.node.Config().Policy.Order != config.OrderRandom
	return m.hasEvictableKey() && !mayGiveUp
}

func (m *referenceModel) checkRemoval(event server.Event) {
	switch event.Kind {
	case server.ExpiredLazily:
		m.counts.lazyExpirations++
	case server.ExpiredActively:
		m.counts.activeExpirations++
	case server.Evicted:
		m.counts.evictions++
	default:
		return
	}
	key := m.node.Name(event.ID)
	switch e, exists := m.keys[key]; {
	case !exists:
		m.t.Fatalf("%s was removed, but does not exist", key)
	case event.Kind != server.Evicted && !m.isDead(e):
		m.t.Fatalf("%s expired at %d, but its expire time is %d", key, m.node.UnixMilli(), e.expireTime)
	case event.Kind == server.Evicted && !m.isEvictable(e):
		m.t.Fatalf("%s evicted %s, whose expire time is %d", m.node.Config().Policy.Name, key, e.expireTime)
	case event.Kind == server.Evicted && !m.mayEvict:
		m.t.Fatalf("%s was evicted at used_memory %d, below maxmemory", key, m.node.UsedMemory())
	}
	delete(m.keys, key)
}

// execute runs a command, and checks the eviction that must precede it.
func (m *referenceModel) execute(format string, args ...any) command.Reply {
	line := fmt.Sprintf(format, args...)
	m.mayEvict = m.isOverMaxMemory()
	mustEvict, evictionsBefore := m.mayEvict && m.isEvictionGuaranteed(), m.counts.evictions
	words, _ := command.Split(line) // there are no quotes
	reply := m.client.Do(words)
	if mustEvict && m.counts.evictions == evictionsBefore {
		m.t.Fatalf("%.20s ran over maxmemory without an eviction", line)
	}
	return reply
}

// findLiveEntry returns a key's entry after a command that looked the key up, and so must have deleted it if it was dead.
func (m *referenceModel) findLiveEntry(key string) (e referenceEntry, exists bool) {
	if e, exists = m.keys[key]; m.isDead(e) {
		m.t.Fatalf("%s is dead, but its lookup did not delete it", key)
	}
	return e, exists
}

func (m *referenceModel) checkBooleanReply(commandName, key string, reply command.Reply, expected bool) {
	if reply.Failed() || (reply.Int == 1) != expected {
		m.t.Fatalf("%s %s replied %s, expected %v", commandName, key, reply, expected)
	}
}

// setKey checks that SET is rejected if and only if the node is over maxmemory and evicts too little.
func (m *referenceModel) setKey(key string, e referenceEntry, options string) {
	mustReject := m.isOverMaxMemory() && !m.hasEvictableKey()
	reply := m.execute("SET %s %s %s", key, e.value, options)
	switch {
	case !reply.Failed() && mustReject:
		m.t.Fatalf("SET %s succeeded over maxmemory with no key to evict", key)
	case !reply.Failed():
		m.findLiveEntry(key)
		m.keys[key] = e
	case reply.Text != server.ErrOutOfMemory.Error() || !m.isOverMaxMemory() || m.isEvictionGuaranteed():
		m.t.Fatalf("SET %s replied %s at used_memory %d; evictable keys: %v", key, reply, m.node.UsedMemory(), m.hasEvictableKey())
	default:
		m.counts.rejectedWrites++
	}
}

func (m *referenceModel) buildActions() map[string]func(*rapid.T) {
	const keyCount = 120
	keyIndexes, durationsMs := rapid.IntRange(0, keyCount-1), rapid.Int64Range(1, 400)
	// forKeyRange repeats an action for consecutive keys, so that it meets live, dead and absent ones.
	forKeyRange := func(t *rapid.T, action func(key string)) {
		first := keyIndexes.Draw(t, "first")
		for i := range rapid.IntRange(1, 40).Draw(t, "count") {
			action(fmt.Sprint("k", (first+i)%keyCount))
		}
	}
	return map[string]func(*rapid.T){
		"set": func(t *rapid.T) {
			e, options := referenceEntry{value: strings.Repeat("v", rapid.IntRange(1, 300).Draw(t, "size"))}, ""
			if ttlMs := durationsMs.Draw(t, "ttl"); rapid.Bool().Draw(t, "hasTTL") {
				e.expireTime, options = m.node.UnixMilli()+ttlMs, fmt.Sprint("PX ", ttlMs)
			}
			forKeyRange(t, func(key string) { m.setKey(key, e, options) })
		},
		"get": func(t *rapid.T) {
			forKeyRange(t, func(key string) {
				reply := m.execute("GET %s", key)
				e, exists := m.findLiveEntry(key)
				if reply.Text != e.value || (reply.Kind != command.KindNil) != exists {
					t.Fatalf("GET %s replied %s, expected %q", key, reply, e.value)
				}
				if exists {
					m.counts.hits++
				} else {
					m.counts.misses++
				}
			})
		},
		"expire": func(t *rapid.T) {
			ttlMs := durationsMs.Draw(t, "ttl")
			forKeyRange(t, func(key string) {
				reply := m.execute("PEXPIRE %s %d", key, ttlMs)
				e, exists := m.findLiveEntry(key)
				if m.checkBooleanReply("PEXPIRE", key, reply, exists); exists {
					m.keys[key] = referenceEntry{e.value, m.node.UnixMilli() + ttlMs}
				}
			})
		},
		"persist": func(t *rapid.T) {
			forKeyRange(t, func(key string) {
				reply := m.execute("PERSIST %s", key)
				e, exists := m.findLiveEntry(key)
				if m.checkBooleanReply("PERSIST", key, reply, e.expireTime != server.NoExpire); exists {
					m.keys[key] = referenceEntry{value: e.value}
				}
			})
		},
		"del": func(t *rapid.T) {
			forKeyRange(t, func(key string) {
				reply := m.execute("DEL %s", key)
				_, exists := m.findLiveEntry(key)
				m.checkBooleanReply("DEL", key, reply, exists)
				delete(m.keys, key)
			})
		},
		"advance": func(t *rapid.T) {
			m.mayEvict = m.isOverMaxMemory()
			m.node.Advance(time.Duration(durationsMs.Draw(t, "ms")) * time.Millisecond)
		},
		"": m.checkCounters,
	}
}

func (m *referenceModel) checkCounters(t *rapid.T) {
	if err := m.node.Verify(); err != nil {
		t.Fatal(err)
	}
	var deadCount, expiresCount int64
	for _, e := range m.keys {
		if e.expireTime != server.NoExpire {
			expiresCount++
		}
		if m.isDead(e) {
			deadCount++
		}
	}
	info, stats := m.node.Info(), m.node.Stats()
	if actual, expected := [...]int64{info.Keys, info.Expires, info.DeadKeys}, [...]int64{int64(len(m.keys)), expiresCount, deadCount}; actual != expected {
		t.Fatalf("keys, expires and dead_keys are %v, expected %v", actual, expected)
	}
	if actual := (referenceCounts{info.Hits, info.Misses, stats.ExpiredLazily, stats.ExpiredActively, info.EvictedKeys, info.RejectedWrites}); actual != m.counts {
		t.Fatalf("the counters are %+v, expected %+v", actual, m.counts)
	}
}

// requireOccurred fails a property whose generated cases never reached one of the situations that it is about.
func requireOccurred(t *testing.T, counts map[string]int64) {
	t.Helper()
	for name, count := range counts {
		if count == 0 {
			t.Errorf("no generated case had %s", name)
		}
	}
}

// No command sees a dead key, only dead keys expire, eviction and OOM errors follow maxmemory and the policy, and every counter is exact.
func TestExpirationAndEvictionMatchReferenceModel(t *testing.T) {
	totals := map[string]int64{}
	rapid.Check(t, func(t *rapid.T) {
		m := newReferenceModel(t)
		t.Repeat(m.buildActions())
		totals["hits"] += m.counts.hits
		totals["misses"] += m.counts.misses
		totals["lazy expirations"] += m.counts.lazyExpirations
		totals["active expirations"] += m.counts.activeExpirations
		totals["evictions"] += m.counts.evictions
		totals["rejected writes"] += m.counts.rejectedWrites
	})
	requireOccurred(t, totals)
}

// listExpireTimes returns the expire time of every key, dead keys included. A Key is unique across databases.
func listExpireTimes(node *server.Node) map[server.Key]int64 {
	expireTimes := map[server.Key]int64{}
	for _, keyspace := range node.Info().Keyspace {
		view := node.NewBucketView(keyspace.DB)
		for position := range view.BucketCount() {
			for _, id := range view.AppendKeys(nil, position) {
				expireTimes[node.KeyOf(id)] = node.ExpireTime(id)
			}
		}
	}
	return expireTimes
}

// A replay client stores no text, but must produce the same keys, expire times, counters and used_memory.
func TestReplayClientMatchesRegularClient(t *testing.T) {
	g := readGrammar(t)
	// These depend on the text: on the order among equal scores, on a pattern, or on comparing values.
	needsText := []string{"LEX", "RANK", "ZPOP", "ZMPOP", "ZRANGESTORE", "MATCH", " IF", "DELIFEQ", "SETBIT", "SETRANGE", "APPEND", "FLOAT"}
	totals := map[string]int64{}
	rapid.Check(t, func(property *rapid.T) {
		options := server.Options{Server: rapid.SampledFrom(version.Names()).Draw(property, "server")}
		regular, replay := newModel(t, options), newModel(t, options)
		replay.client = command.NewReplayClient(replay.node)
		random := rand.New(rand.NewPCG(rapid.Uint64().Draw(property, "seed"), 0))
		for range 50 {
			line := g.expand("$queueable", random)
			if random.IntN(8) == 0 { // the grammar's own TTLs are too long to elapse
				line = g.expand("PEXPIRE $any {5|20|50}", random)
			}
			if slices.ContainsFunc(needsText, func(word string) bool { return strings.Contains(line, word) }) {
				continue
			}
			// A replay client does not validate a read's arguments.
			if regular.client.Clone(regular.node.Clone()).Do(split(t, line)).Failed() {
				continue
			}
			for _, m := range []model{regular, replay} {
				m.do(line)
				m.node.Advance(5 * time.Millisecond)
			}
			if actual, expected := replay.node.Info(), regular.node.Info(); !reflect.DeepEqual(actual, expected) {
				property.Fatalf("after %s, INFO of the replay is\n%+v, expected\n%+v", line, actual, expected)
			}
			if actual, expected := listExpireTimes(replay.node), listExpireTimes(regular.node); !maps.Equal(actual, expected) {
				property.Fatalf("after %s, the expire times of the replay are %v, expected %v", line, actual, expected)
			}
		}
		stats := replay.node.Stats()
		totals["hits"] += stats.Hits
		totals["misses"] += stats.Misses()
		totals["lazy expirations"] += stats.ExpiredLazily
		totals["active expirations"] += stats.ExpiredActively
	})
	requireOccurred(t, totals)
}

// No command may panic or leave the node's accounting inconsistent. The node is
// verified after each one, because a later write or FLUSHALL can hide an error.
func FuzzCommands(f *testing.F) {
	g, random := readGrammar(f), rand.New(rand.NewPCG(1, 0))
	for selector := range uint8(60) {
		var lines []string
		for range 12 {
			lines = append(lines, g.step(random)...)
		}
		f.Add(selector, strings.Join(lines, "\n"))
	}
	f.Fuzz(func(t *testing.T, selector uint8, script string) {
		names := version.Names()
		m := newModel(t, server.Options{Server: names[int(selector/2)%len(names)]})
		if selector%2 == 1 {
			m.client = command.NewReplayClient(m.node)
		}
		for line := range strings.Lines(script) {
			if args, err := command.Split(line); err == nil {
				_ = m.client.Do(args).String()
				m.node.Advance(time.Millisecond)
			}
			if err := m.node.Verify(); err != nil {
				t.Fatalf("after %q: %v", line, err)
			}
		}
	})
}
