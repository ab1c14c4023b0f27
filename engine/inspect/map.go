package inspect

import (
	"math"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// Layer is a category of keys that a cell counts, and its index in a Cell.
type Layer int

// The layers, in stacking order. Removals are those since the run last advanced, so a paused run keeps them.
const (
	Dead       Layer = iota
	Live             // with a TTL
	Persistent       // live, without a TTL
	ExpiredActively
	ExpiredLazily
	Evicted
	Deleted
	layerCount
)

// LayerName identifies a Layer on the page, which does not depend on their order.
type LayerName string

// The names of the layers.
const (
	nameDead            LayerName = "dead"
	nameLive            LayerName = "live"
	namePersistent      LayerName = "persistent"
	nameExpiredActively LayerName = "expiredActively"
	nameExpiredLazily   LayerName = "expiredLazily"
	nameEvicted         LayerName = "evicted"
	nameDeleted         LayerName = "deleted"
)

var layerNames = [layerCount]LayerName{
	Dead: nameDead, Live: nameLive, Persistent: namePersistent,
	ExpiredActively: nameExpiredActively, ExpiredLazily: nameExpiredLazily, Evicted: nameEvicted, Deleted: nameDeleted,
}

// Cell counts the keys of adjacent buckets.
type Cell [layerCount]uint32

// These sizes are in keys, so that Valkey's larger buckets give the same map.
const (
	maxIndividualKeys = 2048
	zoomedKeyCount    = 256
	minKeysPerCell    = 8
	// Reading a key is a cache miss or two, so this many take a few milliseconds.
	maxKeysRead = 32768
)

// An aggregated cell needs more pixels than a cell of individual keys, to show its ratios.
const (
	maxAggregatedCells = 512
	maxIndividualCells = 1024
)

// Zoom selects the part of a database that a frame shows.
type Zoom string

// The zoom modes.
const (
	ZoomWhole    Zoom = "whole"
	ZoomCursor   Zoom = "cursor"
	ZoomPosition Zoom = "place"
)

// FrameRequest selects the content of a frame.
type FrameRequest struct {
	Target
	Zoom Zoom `json:"zoom"`
	// At is the center of the ZoomPosition view, as a ratio of the bucket count.
	At float64 `json:"at,omitzero"`
	// Cell is the index of the cell whose keys to list, or negative.
	Cell int `json:"cell"`
	// Mark is the name of a key to highlight.
	Mark string `json:"mark,omitzero"`
	// Paused means that the run is being stepped, so more events can be recorded until the next frame.
	Paused bool `json:"paused"`
}

// Frame is a snapshot of one database, as cells in the scan order of the active expire cycle.
type Frame struct {
	Target Target  `json:"target"`
	Now    float64 `json:"now"`
	// The other targets that the run has.
	Shards     int   `json:"shards"`
	HasReplica bool  `json:"hasReplica"`
	Databases  []int `json:"databases"`

	Keys    int64 `json:"keys"`
	Buckets int   `json:"buckets"`
	// Layers names the counts of a cell, from its bottom to its top.
	Layers []LayerName `json:"layers"`
	// Cells start at the bucket position FirstPosition, and each covers BucketsPerCell buckets.
	Cells          []Cell `json:"-"`
	FirstPosition  int    `json:"first"`
	BucketsPerCell int    `json:"span"`
	// StackHeight is the number of individual keys that a cell must fit, or 0 if keys are aggregated.
	StackHeight int `json:"stack"`
	// BucketStride is above 1 if the key counts are estimated from every BucketStride-th bucket.
	BucketStride int `json:"oneIn"`
	// IsPartial means that more keys were removed than the cells count.
	IsPartial bool `json:"partial"`
	// Cursor is the scan cursor in cells from the first, and may be out of range. It is nil if the database has none.
	Cursor *float64 `json:"cursor"`
	// MarkedCell is the cell of the request's Mark, or negative.
	MarkedCell int `json:"marked"`
	// CellKeys lists the keys of the request's Cell in layer order, unless keys are aggregated.
	CellKeys []CellKey `json:"residents"`
}

// CellKey is one key on the map.
type CellKey struct {
	Name  string           `json:"name"`
	Layer Layer            `json:"layer"`
	State *message.Message `json:"state"`
}

// Map builds frames of a run. It watches the node of its last frame for removals.
type Map struct {
	removals removalTracker
	ids      []server.EntryID
}

// Frame describes the run as it is now.
func (m *Map) Frame(run *sim.Run, request FrameRequest) Frame {
	target, node := request.resolve(run)
	_, replica := run.Nodes(target.Shard)
	view := node.NewBucketView(target.DB)
	f := Frame{
		Layers: layerNames[:], Target: target, Now: toMilliseconds(run.Now()), Shards: run.ShardCount(), HasReplica: replica != nil,
		Databases: listDatabases(node, target.DB), Keys: node.Keyspace(target.DB).Keys, Buckets: view.BucketCount(), MarkedCell: -1,
	}
	f.computeLayout(&view, request)
	m.countKeys(&f, node, &view)
	m.removals.collect(node, target.DB, request.Paused)
	f.IsPartial = m.removals.isPartial
	for _, removed := range m.removals.collected {
		if cell := f.findCell(view.PositionOf(removed.key)); cell >= 0 {
			f.Cells[cell][removed.layer]++
		}
	}
	if position, ok := view.Cursor(); ok {
		f.Cursor = new(float64(position-f.FirstPosition) / float64(f.BucketsPerCell))
	}
	if name := parseName(request.Mark); request.Mark != "" && resolveDatabase(run, name, target.DB) == target.DB {
		if shard, key := locateKey(run, target, name); shard == target.Shard {
			f.MarkedCell = f.findCell(view.PositionOf(key))
		}
	}
	if f.StackHeight > 0 && request.Cell >= 0 && request.Cell < len(f.Cells) {
		f.listCellKeys(node, &view, request.Cell)
	}
	return f
}

func (f *Frame) computeLayout(view *server.BucketView, request FrameRequest) {
	visibleBuckets, size := f.Buckets, view.BucketSize()
	if request.Zoom == ZoomCursor || request.Zoom == ZoomPosition {
		visibleBuckets = min(visibleBuckets, zoomedKeyCount/size)
		f.FirstPosition = findZoomStart(view, request, visibleBuckets)
	}
	cells := min(visibleBuckets*size/minKeysPerCell, maxAggregatedCells)
	if visibleBuckets*size <= maxIndividualKeys {
		cells = min(visibleBuckets, maxIndividualCells)
		// Chain lengths follow a Poisson distribution: few exceed this in a full dict.
		full := float64(visibleBuckets * size / cells)
		f.StackHeight = int(full + 3*math.Sqrt(full))
	}
	f.Cells, f.BucketsPerCell, f.BucketStride = make([]Cell, cells), visibleBuckets/cells, max(visibleBuckets*size/maxKeysRead, 1)
}

func findZoomStart(view *server.BucketView, request FrameRequest, visibleBuckets int) int {
	const rowCount = 8
	rowLength, buckets := max(visibleBuckets/rowCount, 1), view.BucketCount()
	first := int(request.At*float64(buckets)) - visibleBuckets/2
	if cursor, ok := view.Cursor(); ok && request.Zoom == ZoomCursor {
		// During playback the view moves by whole pages. When paused, it shows as many of the examined buckets as fit.
		examined := (cursor + buckets - 1) % buckets
		if first = examined / visibleBuckets * visibleBuckets; request.Paused {
			first = examined - visibleBuckets + 2*rowLength
		}
	}
	return min(max(first/rowLength*rowLength, 0), buckets-visibleBuckets)
}

// findCell returns the cell of a bucket position, or -1 if the position is outside the frame.
func (f *Frame) findCell(position int) int {
	if position < f.FirstPosition || position >= f.FirstPosition+len(f.Cells)*f.BucketsPerCell {
		return -1
	}
	return (position - f.FirstPosition) / f.BucketsPerCell
}

// countKeys reads the same buckets in every frame, so that the estimates do not flicker.
func (m *Map) countKeys(f *Frame, node *server.Node, view *server.BucketView) {
	for i := range f.Cells {
		m.ids = m.ids[:0]
		for offset := 0; offset < f.BucketsPerCell; offset += f.BucketStride {
			m.ids = view.AppendKeys(m.ids, f.FirstPosition+i*f.BucketsPerCell+offset)
		}
		for _, id := range m.ids {
			f.Cells[i][classifyKey(node, id)] += uint32(f.BucketStride)
		}
	}
}

func classifyKey(node *server.Node, id server.EntryID) Layer {
	switch {
	case node.IsDead(id):
		return Dead
	case node.ExpireTime(id) == server.NoExpire:
		return Persistent
	}
	return Live
}

func (f *Frame) listCellKeys(node *server.Node, view *server.BucketView, cell int) {
	var ids []server.EntryID
	for offset := range f.BucketsPerCell {
		ids = view.AppendKeys(ids, f.FirstPosition+cell*f.BucketsPerCell+offset)
	}
	// A chain has its newest key first, and a stack has it last.
	slices.Reverse(ids)
	for layer := range layerCount {
		for _, id := range ids {
			if classifyKey(node, id) == layer {
				f.CellKeys = append(f.CellKeys, CellKey{formatName(node.Name(id)), layer, describeKeyState(node, id)})
			}
		}
	}
}

func describeKeyState(node *server.Node, id server.EntryID) *message.Message {
	switch expireAt, hasTTL := getExpireAt(node, id); {
	case !hasTTL:
		return message.New("inside.permanent", "no TTL")
	case node.IsDead(id):
		return message.New("inside.deadFor", "dead for {0}", formatDuration(node.Now()-expireAt))
	default:
		return message.New("inside.left", "{0} left", formatDuration(expireAt-node.Now()))
	}
}
