package server

import (
	"slices"
	"time"
)

// A connection's buffers are trimmed after it has been idle this long.
const clientIdleTimeout = 2 * time.Second

// clients tracks the memory of client connections. It counts towards maxmemory, so it can cause evictions.
type clients struct {
	extraCount   int64 // connections beyond the one in the baseline
	bytes        int64
	buffers      []clientBuffer
	evictedCount int64
}

// clientBuffer is client memory that is released at releaseAt.
type clientBuffer struct {
	bytes     int64
	releaseAt time.Duration
}

func (c *clients) connectedCount() int64 { return c.extraCount + 1 }

func (n *Node) addClientBytes(bytes int64) {
	n.clients.bytes += bytes
	n.usedMemory += bytes
}

func (n *Node) addClientBuffer(bytes int64, d time.Duration) {
	n.addClientBytes(bytes)
	n.clients.buffers = append(n.clients.buffers, clientBuffer{bytes, n.now + d})
}

// SetClients opens or closes connections until there are count, and at least
// one. New connections start with full-sized buffers unless they are idle.
func (n *Node) SetClients(count int64, idle bool) {
	added := max(count-1, 0) - n.clients.extraCount
	n.clients.extraCount += added
	n.addClientBytes(added * n.version.IdleClientBytes)
	if added > 0 && !idle {
		n.addClientBuffer(added*(n.version.NewClientBytes-n.version.IdleClientBytes), clientIdleTimeout)
	}
}

// HoldOutputBuffer models a client that leaves bytes of replies unread for duration d. It returns false if
// maxmemory-clients evicts the client instead.
func (n *Node) HoldOutputBuffer(bytes int64, d time.Duration) bool {
	// Redis raises any lower limit to this, so that small clients can always connect.
	const minLimit = 128 << 10
	limit := n.config.MaxMemoryClients
	if limit < 0 {
		limit = n.config.MaxMemory / 100 * -limit
	}
	if limit > 0 && n.clients.bytes+bytes > max(limit, minLimit) {
		n.clients.evictedCount++
		return false
	}
	n.addClientBuffer(bytes, d)
	n.BeginCommand()
	return true
}

func (n *Node) releaseClientBuffers() {
	if len(n.clients.buffers) == 0 {
		return
	}
	n.clients.buffers = slices.DeleteFunc(n.clients.buffers, func(b clientBuffer) bool {
		if b.releaseAt <= n.now {
			n.addClientBytes(-b.bytes)
		}
		return b.releaseAt <= n.now
	})
}
