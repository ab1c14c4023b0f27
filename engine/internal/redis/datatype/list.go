package datatype

import (
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// KindList identifies a List.
const KindList Kind = 2

func init() {
	registerKind(KindList, descriptor{
		name:     "list",
		create:   func(r Rules) Collection { return newList(r) },
		estimate: estimateList,
	})
}

// quicklistNode is one listpack or ziplist of a list.
type quicklistNode struct{ count, entryBytes int64 }

// List is a list.
type List struct {
	layout
	items deque[Element]
	nodes deque[quicklistNode]
	// isQuicklist is false while the list is a single listpack, which requires version.ListListpack.
	isQuicklist bool
	nodeBytes   int64
}

func newList(r Rules) *List {
	return &List{layout: layout{r.Version, r.Quantum}, isQuicklist: !r.Version.Has(version.ListListpack)}
}

// Kind returns KindList.
func (l *List) Kind() Kind { return KindList }

// Len is the number of items.
func (l *List) Len() int { return len(l.items.all()) }

// Bytes returns the value's allocated bytes, excluding the object header.
func (l *List) Bytes() int64 {
	if l.isQuicklist {
		return l.quicklistHeaderSize() + l.nodeBytes
	}
	return l.Round(l.listpackHeaderSize() + l.headNode().entryBytes)
}

var _ Underreported = (*List)(nil)

// UnreportedBytes returns the part of Bytes that MEMORY USAGE omits.
func (l *List) UnreportedBytes() (bytes int64) {
	for _, n := range l.nodes.all() {
		bytes += l.unreportedRounding(l.listpackHeaderSize() + n.entryBytes)
	}
	if l.isQuicklist && !l.usesZiplist() { // the list's header and each node's header are reported at their requested size
		bytes += (1 + l.FreeEffort()) * (l.Round(quicklistStructSize) - quicklistStructSize)
	}
	return bytes
}

// FreeEffort is the number of nodes.
func (l *List) FreeEffort() int64 { return int64(max(1, len(l.nodes.all()))) }

// Encoding returns the reply of OBJECT ENCODING.
func (l *List) Encoding() string {
	if l.isQuicklist {
		return "quicklist"
	}
	return "listpack"
}

// Clone returns an independent copy.
func (l *List) Clone() Collection {
	return &List{l.layout, l.items.clone(), l.nodes.clone(), l.isQuicklist, l.nodeBytes}
}

// All is a view of the items, valid until the next write.
func (l *List) All() []Element { return l.items.all() }

// Push adds an item at one end.
func (l *List) Push(r Rules, end End, item Element) {
	if l.Len() == 0 || !l.canInsert(r, *l.nodes.at(end), item) {
		l.isQuicklist = l.isQuicklist || !l.canInsert(r, l.headNode(), item)
		l.nodes.push(end, quicklistNode{})
	}
	l.resizeNode(l.nodes.at(end), 1, l.listpackEntrySize(item))
	l.items.push(end, item)
}

// Pop removes the item at one end of a list that is not empty.
func (l *List) Pop(r Rules, end End) Element {
	item := l.items.pop(end)
	l.resizeNode(l.nodes.at(end), -1, -l.listpackEntrySize(item))
	if l.nodes.at(end).count == 0 {
		l.nodes.pop(end)
	}
	l.convertToListpackIfSmall(r)
	return item
}

// Replace overwrites the i-th item.
func (l *List) Replace(r Rules, i int, item Element) {
	nodeIndex, _ := l.findNode(i)
	target := &l.nodes.all()[nodeIndex]
	l.isQuicklist = l.isQuicklist || !l.canInsert(r, *target, item)
	l.resizeNode(target, 0, l.listpackEntrySize(item)-l.listpackEntrySize(l.All()[i]))
	l.All()[i] = item
	l.convertToListpackIfSmall(r)
}

// Insert puts an item in front of the i-th, or last if i is Len. A full node is split there.
func (l *List) Insert(r Rules, i int, item Element) {
	if i == 0 || i == l.Len() {
		l.Push(r, i == 0, item)
		return
	}
	nodeIndex, first := l.findNode(i - 1)
	if target := &l.nodes.all()[nodeIndex]; !l.canInsert(r, *target, item) {
		l.isQuicklist = true
		var moved quicklistNode
		for _, later := range l.All()[i : first+int(target.count)] {
			moved = quicklistNode{moved.count + 1, moved.entryBytes + l.listpackEntrySize(later)}
		}
		l.resizeNode(target, -moved.count, -moved.entryBytes)
		nodeIndex++
		l.nodes.insert(nodeIndex, quicklistNode{})
		l.resizeNode(&l.nodes.all()[nodeIndex], moved.count, moved.entryBytes)
	}
	l.resizeNode(&l.nodes.all()[nodeIndex], 1, l.listpackEntrySize(item))
	l.items.insert(i, item)
}

// Remove deletes up to limit occurrences of item, starting at the end from, and returns their count.
func (l *List) Remove(r Rules, from End, item Element, limit int) (removed int) {
	type visitedNode struct {
		quicklistNode
		items []Element
	}
	var visited []visitedNode
	for removed < limit && l.Len() > 0 {
		p := visitedNode{quicklistNode: l.nodes.pop(from)}
		for range p.count {
			if next := l.items.pop(from); removed < limit && next.Equal(item) {
				l.resizeNode(&p.quicklistNode, -1, -l.listpackEntrySize(next))
				removed++
			} else {
				p.items = append(p.items, next)
			}
		}
		if p.count > 0 {
			visited = append(visited, p)
		}
	}
	for _, p := range slices.Backward(visited) {
		l.nodes.push(from, p.quicklistNode)
		for _, kept := range slices.Backward(p.items) {
			l.items.push(from, kept)
		}
	}
	if removed > 0 {
		l.convertToListpackIfSmall(r)
	}
	return removed
}

func (l *List) headNode() quicklistNode {
	if l.Len() == 0 {
		return quicklistNode{}
	}
	return *l.nodes.at(Head)
}

// findNode returns the node that holds the i-th item, and the index of that node's first item.
func (l *List) findNode(i int) (nodeIndex, first int) {
	for nodes := l.nodes.all(); first+int(nodes[nodeIndex].count) <= i; nodeIndex++ {
		first += int(nodes[nodeIndex].count)
	}
	return nodeIndex, first
}

func (l *List) resizeNode(n *quicklistNode, count, entryBytes int64) {
	if n.count > 0 {
		l.nodeBytes -= l.quicklistNodeSize(n.entryBytes)
	}
	*n = quicklistNode{n.count + count, n.entryBytes + entryBytes}
	if n.count > 0 {
		l.nodeBytes += l.quicklistNodeSize(n.entryBytes)
	}
}

// nodeLimit reads list-max-listpack-size. A limit by count still caps a node at 8 KiB.
func nodeLimit(r Rules) (count, bytes int64) {
	if fill := r.Config.ListSize; fill < 0 {
		return 1 << 16, 2048 << min(-fill, 5)
	}
	return max(1, r.Config.ListSize), 8192
}

// canInsert estimates an item's size from its text length and an assumed header size, as the server does.
func (l *List) canInsert(r Rules, n quicklistNode, item Element) bool {
	size := item.Len()
	switch {
	case l.usesZiplist():
		size = ziplistStringSize(size)
	case l.isQuicklist:
		size += 8
	}
	maxCount, maxBytes := nodeLimit(r)
	return n.count < maxCount && l.listpackHeaderSize()+n.entryBytes+size <= maxBytes
}

// convertToListpackIfSmall converts at half the limit, so that a list near the limit does not convert repeatedly.
func (l *List) convertToListpackIfSmall(r Rules) {
	if !l.isQuicklist || !l.version.Has(version.ListListpack) || len(l.nodes.all()) != 1 {
		return
	}
	maxCount, maxBytes := nodeLimit(r)
	if only := l.headNode(); r.Config.ListSize < 0 {
		l.isQuicklist = l.listpackHeaderSize()+only.entryBytes > maxBytes/2
	} else {
		l.isQuicklist = only.count > maxCount/2 || l.listpackHeaderSize()+only.entryBytes > maxBytes
	}
}

// estimateList fills one node, and assumes that the others are the same.
func estimateList(r Rules, count int64, item Element) (bytes, effort int64, encoding string) {
	l, size := newList(r), layout{r.Version, r.Quantum}.listpackEntrySize(item)
	fillNode := func() (n quicklistNode) {
		for n.count < count && l.canInsert(r, n, item) {
			n = quicklistNode{n.count + 1, n.entryBytes + size}
		}
		return n
	}
	if all := fillNode(); !l.isQuicklist && all.count == count {
		return l.Round(l.listpackHeaderSize() + all.entryBytes), 1, l.Encoding()
	}
	l.isQuicklist = true
	perNode := max(1, fillNode().count)
	effort, bytes = count/perNode, l.quicklistHeaderSize()+count/perNode*l.quicklistNodeSize(perNode*size)
	if rest := count % perNode; rest > 0 {
		effort, bytes = effort+1, bytes+l.quicklistNodeSize(rest*size)
	}
	return bytes, effort, l.Encoding()
}
