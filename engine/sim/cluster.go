package sim

import (
	"bytes"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
)

const hashSlotCount = 16384

// crc16 continues the XMODEM checksum that Redis Cluster uses.
func crc16(sum uint16, data []byte) uint16 {
	for _, b := range data {
		x := sum>>8 ^ uint16(b)
		x ^= x >> 4
		sum = sum<<8 ^ x<<12 ^ x<<5 ^ x
	}
	return sum
}

// findHashTag returns the text between the first { and the next }, if there is any.
func findHashTag(name []byte) ([]byte, bool) {
	_, rest, _ := bytes.Cut(name, []byte("{"))
	tag, _, closed := bytes.Cut(rest, []byte("}"))
	return tag, closed && len(tag) > 0
}

// HashSlot returns a key's slot in a cluster, as CLUSTER KEYSLOT does.
func HashSlot(name []byte) int {
	if tag, ok := findHashTag(name); ok {
		name = tag
	}
	return int(crc16(0, name) % hashSlotCount)
}

// shardOfSlot assigns each shard an equal range of hash slots.
func (r *Run) shardOfSlot(id int) *shard { return &r.shards[id*len(r.shards)/hashSlotCount] }

// slotHasher computes the hash slots of a workload's keys without formatting their names.
type slotHasher struct {
	sum        uint16 // of the hash tag, or else of "prefix:"
	hasHashTag bool
}

func newSlotHasher(prefix string) slotHasher {
	if tag, ok := findHashTag([]byte(prefix)); ok {
		return slotHasher{crc16(0, tag), true}
	}
	return slotHasher{sum: crc16(0, []byte(prefix+":"))}
}

func (s slotHasher) hashSlot(number uint64) int {
	if s.hasHashTag {
		return int(s.sum % hashSlotCount)
	}
	var digits [20]byte
	return int(crc16(s.sum, strconv.AppendUint(digits[:0], number, 10)) % hashSlotCount)
}

// routeCommand sends a command to the shard that owns its first key. A command without a key goes to every
// shard: counts are summed, key lists are concatenated, and otherwise the first reply is returned.
func (r *Run) routeCommand(client clientID, args [][]byte, selectNode func(*shard) instance) command.Reply {
	if len(r.shards) == 1 {
		return selectNode(&r.shards[0]).execute(client, args)
	}
	if name, ok := command.FirstKey(args); ok {
		return selectNode(r.shardOfSlot(HashSlot(name))).execute(client, args)
	}
	if client == consoleClient && bytes.EqualFold(args[0], []byte("EXEC")) {
		var clients []*command.Client
		for i := range r.shards {
			clients = append(clients, selectNode(&r.shards[i]).clients[client])
		}
		command.PropagateAbort(clients)
	}
	reply := selectNode(&r.shards[0]).execute(client, args)
	for i := range r.shards[1:] {
		other := selectNode(&r.shards[i+1]).execute(client, args)
		switch strings.ToUpper(string(args[0])) {
		case "DBSIZE":
			reply.Int += other.Int
		case "KEYS", "EXEC":
			reply.Items = append(reply.Items, other.Items...)
		}
	}
	return reply
}
