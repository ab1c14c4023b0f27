package sim

import "github.com/keyfall-dev/keyfall/engine/internal/redis/server"

// ShardCount returns the number of primaries, which is 1 without a cluster.
func (r *Run) ShardCount() int { return len(r.shards) }

// ShardOf returns the shard that owns a key, counted from 0.
func (r *Run) ShardOf(name []byte) int {
	owner := r.shardOfSlot(HashSlot(name))
	shard := 0
	for &r.shards[shard] != owner {
		shard++
	}
	return shard
}

// Nodes returns a shard's primary and its replica, which the caller must not modify. The replica is nil if
// there is none, or if it has been promoted.
func (r *Run) Nodes(shard int) (primary, replica *server.Node) {
	return r.shards[shard].primary.node, r.shards[shard].replica.node
}
