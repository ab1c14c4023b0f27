package report

import (
	"slices"

	"github.com/keyfall-dev/keyfall/engine/sim"
)

// Direction says which values of a statistic are better. It is empty if neither is.
type Direction string

// The directions.
const (
	Higher Direction = "higher"
	Lower  Direction = "lower"
)

// statisticsByDirection omits counts that are not a goal in themselves. For example, noeviction
// has the fewest evicted_keys only because it rejects writes.
var statisticsByDirection = map[Direction][]string{
	Higher: {"hit_rate", "keyspace_hits"},
	Lower: {
		"used_memory", "used_memory_peak", "used_memory_rss", "mem_fragmentation_ratio", "bookkeeping_bytes_peak",
		"dead_bytes_mean", "dead_bytes_peak", "dead_keys", "dead_share_mean", "expiry_lag_p50_s", "expiry_lag_p99_s",
		"expired_time_cap_reached_count", "rejected_writes", "keyspace_misses", "stale_hit_share", "backend_rate",
		"response_mean_ms", "cpu_sweep_share", "cpu_eviction_share", "expire_cycle_cpu_milliseconds",
		"latency_p50_us", "latency_p99_us_peak", "latency_max_us_peak", "stall_max_us_peak",
		"shard_commands_share", "shard_memory_share",
	},
}

func getDirection(statisticID string) Direction {
	for direction, ids := range statisticsByDirection {
		if slices.Contains(ids, statisticID) {
			return direction
		}
	}
	return ""
}

// markBestCells marks each cell that displays the best value, unless all do.
// A run that ended early covers a shorter time, so it is not ranked.
func (row *Row) markBestCells(summaries []Summary) {
	var ranked []*Cell
	var best *Cell
	for i := range row.Cells {
		cell, stop := &row.Cells[i], summaries[i].Stop
		if cell.Value == nil || stop != "" && stop != sim.Finished {
			continue
		}
		ranked = append(ranked, cell)
		if best == nil || row.Better == Higher && *cell.Value > *best.Value || row.Better == Lower && *cell.Value < *best.Value {
			best = cell
		}
	}
	if row.Better == "" || !slices.ContainsFunc(ranked, func(cell *Cell) bool { return cell.Text != best.Text }) {
		return
	}
	for _, cell := range ranked {
		cell.IsBest = cell.Text == best.Text
	}
}
