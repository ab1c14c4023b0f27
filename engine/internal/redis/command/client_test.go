package command_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

// expect runs pairs of a command and its expected reply, in transcript syntax.
func (m model) expect(pairs ...string) {
	m.t.Helper()
	for pair := range slices.Chunk(pairs, 2) {
		if actual := m.do(pair[0]); !matchesExpected(actual, pair[1]) {
			m.t.Errorf("%.80s returned %.200s, expected %s", pair[0], actual, pair[1])
		}
	}
}

func TestUnmodelledCommandsAreCountedByName(t *testing.T) {
	m := newModel(t, server.Options{Server: "redis-6.2"})
	m.expect(
		"xadd s * a 1", "ERR Keyfall does not model XADD",
		"XADD s * a 2", "ERR Keyfall does not model XADD",
		"MEMORY doctor", "ERR Keyfall does not model MEMORY DOCTOR",
		`CONFIG SET save ""`, "ERR Keyfall does not model CONFIG SET SAVE",
		"EXPIRETIME k", "ERR unknown command `EXPIRETIME`…",
		`"GE\x1bT" k`, "ERR unknown command `GE\\x1bT`…",
	)
	expected := []command.Skipped{
		{Name: "XADD", Count: 2}, {Name: "CONFIG SET SAVE", Count: 1}, {Name: "EXPIRETIME", Count: 1, Unknown: true},
		{Name: `GE\X1BT`, Count: 1, Unknown: true}, {Name: "MEMORY DOCTOR", Count: 1},
	}
	if actual := m.client.Skipped(); !slices.Equal(actual, expected) {
		t.Errorf("skipped %v", actual)
	}
}

func TestEveryCommandOfARealServerIsKnown(t *testing.T) {
	realserver.ForEach(t, func(t *testing.T, binary string) {
		server := realserver.StartForTest(t, binary)
		m := newMatchingModel(t, server)
		var names []string
		for _, described := range sendCommand(t, server, "COMMAND").Items {
			name := described.Items[0].Text
			names = append(names, strings.ToUpper(name))
			reply, _ := command.Check(m.node.Version(), [][]byte{[]byte(name)})
			// These two names only reject HTTP requests.
			if strings.HasPrefix(reply.Text, "ERR unknown command") && name != "post" && name != "host:" {
				t.Errorf("%s is reported as unknown", name)
			}
		}
		for _, name := range command.Names(m.node.Version()) {
			if !slices.Contains(names, name) {
				t.Errorf("the real server has no %s", name)
			}
		}
	})
}

func TestRedis5LacksLaterCommandsAndOptions(t *testing.T) {
	newModel(t, server.Options{Server: "redis-5.0"}).expect(
		"GETEX k", "ERR unknown command…",
		"SET k v KEEPTTL", "ERR syntax error",
		"SET k v GET", "ERR syntax error",
		"ZADD z GT 1 a", "ERR syntax error",
		"SCAN 0 TYPE string", "ERR syntax error",
		"LPOP l 2", "ERR wrong number of arguments…",
		"SET k v PX 100 NX", "OK",
	)
}

func TestShortCommandsHaveBoundedCost(t *testing.T) {
	m := newModel(t, server.Options{})
	m.expect(
		"SETRANGE big 536870911 x", "536870912",
		"APPEND big x", "ERR string exceeds maximum allowed size…",
		"SETRANGE big 9223372036854775807 x", "ERR string exceeds maximum allowed size…",
		"GET big", "ERR Keyfall keeps only the length…",
		"MEMORY USAGE big", "536870912..700000000",
		"SADD s a", "1",
		"SRANDMEMBER s -9223372036854775808", "ERR Keyfall returns at most…",
		"SPOP s 9223372036854775807", `1) "a"`,
		"SET "+strings.Repeat("a", 5000)+" v", "OK",
		"KEYS "+strings.Repeat("a*", 500)+"b", "(empty array)",
		"KEYS "+strings.Repeat("?", 1025), "ERR Keyfall accepts patterns of up to…",
	)
}

func TestSyntheticCollectionHasLengthButNoMembers(t *testing.T) {
	m := newModel(t, server.Options{})
	name := []byte("big")
	m.node.SetValue(0, m.node.Key(name), name, server.Value{Collection: m.node.NewSyntheticCollection(datatype.KindHash, 1e6, 10)}, server.NoExpire)
	m.expect(
		"HLEN big", "1000000",
		"TYPE big", "hash",
		"HSET big a b", "ERR Keyfall keeps only the length and size…",
		"LLEN big", "WRONGTYPE…",
		"UNLINK big", "1",
	)
}

func TestCloneHasIndependentTransaction(t *testing.T) {
	m := newModel(t, server.Options{})
	m.expect("SELECT 3", "OK", "RPUSH l a", "1", "MULTI", "OK", "RPUSH l b", "QUEUED")
	node := m.node.Clone()
	clone := model{t, node, m.client.Clone(node)}
	m.expect("RPUSH l c", "QUEUED", "EXEC", "1) 2 2) 3")
	clone.expect("EXEC", "1) 2", "LRANGE l 0 -1", `1) "a" 2) "b"`)
}

func TestCollectionScanReturnsEveryRemainingMember(t *testing.T) {
	m := newModel(t, server.Options{})
	m.load(1000, "SADD s member:%d")
	seen := map[string]bool{}
	for cursor, step := "0", 0; step == 0 || cursor != "0"; step++ {
		reply := m.do("SSCAN s " + cursor)
		cursor = reply.Items[0].Text
		for _, member := range itemTexts(reply.Items[1]) {
			seen[member] = true
		}
		m.do(fmt.Sprint("SREM s member:", 7*step))
	}
	for _, member := range itemTexts(m.do("SMEMBERS s")) {
		if !seen[member] {
			t.Errorf("%s was missed", member)
		}
	}
}

func TestFirstKey(t *testing.T) {
	for line, expected := range map[string]string{"get k": "k", "MEMORY USAGE k": "k", "BLMPOP 0 1 k LEFT": "k", "PING k": "", "GET": ""} {
		if actual, found := command.FirstKey(split(t, line)); string(actual) != expected || found != (expected != "") {
			t.Errorf("%s returned %q", line, actual)
		}
	}
}

func newReplayFixture(t testing.TB) (*command.Client, [][][]byte) {
	m := newModel(t, server.Options{Server: version.Default})
	var commands [][][]byte
	for i := range 200 {
		for _, format := range []string{
			"GET product:%d", "GET absent:%d", "SET product:%d " + strings.Repeat("v", 100) + " EX 60", "DEL product:%d", "setex product:%d 60 v",
			"INCR rate:%d", "EXPIRE rate:%d 30", "HSET session:%d seen now", "HGETALL session:%d", "MGET product:%d absent",
		} {
			commands = append(commands, split(t, fmt.Sprintf(format, i)))
		}
	}
	return command.NewReplayClient(m.node), commands
}

func TestReplayOfCommonCommandsDoesNotAllocate(t *testing.T) {
	client, commands := newReplayFixture(t)
	if allocations := testing.AllocsPerRun(3, func() {
		for _, args := range commands {
			client.Do(args)
		}
	}); allocations > 0 {
		t.Errorf("%d commands made %.0f allocations", len(commands), allocations)
	}
}

func BenchmarkReplay(b *testing.B) {
	client, commands := newReplayFixture(b)
	for i := 0; b.Loop(); i++ {
		client.Do(commands[i%len(commands)])
	}
}

func TestDocsListEveryCommand(t *testing.T) {
	reference, err := os.ReadFile("../../../../docs/commands.md")
	if err != nil {
		t.Fatal(err)
	}
	for _, v := range version.All() {
		for _, name := range command.Names(v) {
			if !strings.Contains(string(reference), "`"+name+"`") {
				t.Errorf("%s of %s is missing", name, v.Name)
			}
		}
	}
}
