package inspect

import (
	"math"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/metrics"
)

func sumLayers(f Frame, layers ...Layer) (sum float64) {
	for _, cell := range f.Cells {
		for _, layer := range layers {
			sum += float64(cell[layer])
		}
	}
	return sum
}

func TestMapCountsEveryKeyAndRemoval(t *testing.T) {
	for _, server := range []string{"redis-5.0", "redis-6.2", "redis-7.2", "redis-8.8", "valkey-9.1"} {
		run := runUntil(t, shopScenario+`, "server": "`+server+`"`, 0)
		var m Map
		var frame Frame
		removed := map[Layer]float64{}
		for ; frame.Now < 20_000; run.AdvanceTo(run.Now() + 250*time.Millisecond) {
			frame = m.Frame(run, FrameRequest{})
			for _, layer := range []Layer{ExpiredActively, ExpiredLazily, Evicted} {
				removed[layer] += sumLayers(frame, layer)
			}
		}
		for metric, actual := range map[*metrics.Metric]float64{
			metrics.Keys: sumLayers(frame, Live, Dead), metrics.DeadKeys: sumLayers(frame, Dead),
			metrics.ExpiredActively: removed[ExpiredActively], metrics.ExpiredLazily: removed[ExpiredLazily], metrics.EvictedKeys: removed[Evicted],
		} {
			if expected := run.Series().Last(metric.In(metrics.WorkloadScope("product"))); actual != expected || expected == 0 {
				t.Errorf("%s: the map has %s %v, expected %v", server, metric.ID(), actual, expected)
			}
		}
	}
}

func TestPausedMapKeepsItsRemovals(t *testing.T) {
	run := runUntil(t, shopScenario, 10*time.Second)
	var m Map
	m.Frame(run, FrameRequest{})
	executeCommands(t, run, "FLUSHDB")
	deleted := sumLayers(m.Frame(run, FrameRequest{}), Deleted)
	if again := sumLayers(m.Frame(run, FrameRequest{}), Deleted); deleted == 0 || again != deleted {
		t.Errorf("%v keys deleted, and %v in the next frame", deleted, again)
	}
	run.AdvanceTo(run.Now() + time.Millisecond)
	if left := sumLayers(m.Frame(run, FrameRequest{}), Deleted); left != 0 {
		t.Errorf("%v deletions remain after the run advanced", left)
	}
}

func TestMapReportsPartialRemovals(t *testing.T) {
	for paused, partial := range map[bool]bool{false: true, true: false} {
		run := runUntil(t, shopScenario, 0)
		var m Map
		m.Frame(run, FrameRequest{Paused: paused})
		run.AdvanceTo(time.Hour)
		f := m.Frame(run, FrameRequest{})
		if missed := sumLayers(f, Evicted) < run.Series().Last(metrics.EvictedKeys.In(metrics.WorkloadScope("product"))); f.IsPartial != partial || missed != partial {
			t.Errorf("paused %v: partial is %v, and missed %v", paused, f.IsPartial, missed)
		}
	}
}

const largeScenario = `"duration": "1m", "events": [{"at": "0s", "command": "DEBUG SET-ACTIVE-EXPIRE 0"}], "workloads": [
	{"name": "k", "pattern": "bulk", "keys": 400000, "ttls": [{"ttl": "1s", "share": 0.2}, {"ttl": "1h", "share": 0.5}, {"share": 0.3}]}]`

func TestLargeMapIsEstimatedFromASample(t *testing.T) {
	for _, server := range []string{"redis-7.0", "redis-8.8", "valkey-9.1"} {
		run := runUntil(t, largeScenario+`, "server": "`+server+`"`, 30*time.Second)
		f := new(Map).Frame(run, FrameRequest{})
		if f.BucketStride < 16 || f.StackHeight != 0 || len(f.Cells)*f.BucketsPerCell != f.Buckets {
			t.Fatalf("%s: %d cells of %d buckets, from 1 in %d", server, len(f.Cells), f.BucketsPerCell, f.BucketStride)
		}
		for layer, expected := range map[Layer]float64{Dead: 80_000, Live: 200_000, Persistent: 120_000} {
			if actual := sumLayers(f, layer); math.Abs(actual/expected-1) > 0.05 {
				t.Errorf("%s: layer %d has %v keys, expected about %v", server, layer, actual, expected)
			}
		}
	}
}

func TestZoomedFrameListsKeys(t *testing.T) {
	run := runUntil(t, largeScenario, 30*time.Second)
	var m Map
	whole := m.Frame(run, FrameRequest{Mark: "k:17"})
	request := FrameRequest{Zoom: ZoomPosition, Mark: "k:17"}
	request.Cell = -1
	for position := whole.MarkedCell * whole.BucketsPerCell; request.Cell < 0 && position < (whole.MarkedCell+1)*whole.BucketsPerCell; position += zoomedKeyCount / 2 {
		request.At = float64(position) / float64(whole.Buckets)
		request.Cell = m.Frame(run, request).MarkedCell
	}
	f := m.Frame(run, request)
	var named Cell
	found := false
	for _, key := range f.CellKeys {
		named[key.Layer]++
		found = found || key.Name == "k:17"
	}
	if !found || f.BucketsPerCell != 1 || f.BucketStride != 1 || named != f.Cells[request.Cell] {
		t.Errorf("cell %d has %+v", request.Cell, f.CellKeys)
	}
}

func TestZoomedFrameFollowsCursor(t *testing.T) {
	run := runUntil(t, shopScenario, 5*time.Second)
	var m Map
	firsts := map[int]bool{}
	for i := range 50 {
		run.AdvanceTo(run.Now() + 100*time.Millisecond)
		f := m.Frame(run, FrameRequest{Zoom: ZoomCursor, Paused: i%2 == 0})
		if firsts[f.FirstPosition] = true; (*f.Cursor < 0 || *f.Cursor > zoomedKeyCount) && int(*f.Cursor)+f.FirstPosition != 0 {
			t.Fatalf("the cursor is at cell %v", *f.Cursor)
		}
	}
	if len(firsts) < 5 {
		t.Errorf("the zoomed frame stayed at %v", firsts)
	}
}

func TestMapResolvesTarget(t *testing.T) {
	var m Map
	f := m.Frame(runUntil(t, clusterScenario, time.Second), FrameRequest{Shard: 9, Replica: true})
	if f.Target != (Target{Shard: 2}) || f.Shards != 3 {
		t.Errorf("in a cluster: %+v of %d shards", f.Target, f.Shards)
	}
	run := runUntil(t, shopScenario+`, "replica": {}, "events": [{"at": "0s", "command": "CONFIG SET maxmemory 0"}]`, 5*time.Second)
	f = m.Frame(run, FrameRequest{Replica: true, DB: 99})
	if f.Target != (Target{Replica: true}) || !f.HasReplica || len(f.Databases) != 2 || f.Cursor != nil {
		t.Errorf("on the replica: %+v, databases %v, cursor %v", f.Target, f.Databases, f.Cursor)
	}
	executeCommands(t, run, "SIM PROMOTE", "FLUSHDB")
	if f = m.Frame(run, FrameRequest{Replica: true, DB: -1}); f.Target != (Target{DB: 2}) || f.HasReplica || f.Cursor == nil {
		t.Errorf("after a failover: %+v, cursor %v", f.Target, f.Cursor)
	}
}

func BenchmarkFrame(b *testing.B) {
	run := runUntil(b, `"duration": "1m", "workloads": [{"name": "k", "pattern": "bulk", "keys": 1000000, "ttl": "1h"}]`, time.Minute)
	var m Map
	for b.Loop() {
		m.Frame(run, FrameRequest{})
	}
}
