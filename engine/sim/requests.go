package sim

import (
	"cmp"
	"iter"
	"slices"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/workload"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// GeneratedRequest is one request of a workload.
type GeneratedRequest struct {
	// Time is the arrival time since the start of the run.
	Time     time.Duration
	Workload *scenario.Workload
	// KeyNumber identifies the key among those with the workload's prefix, from 1.
	KeyNumber uint64
	// ValueSize and TTL apply if the request writes the key. A TTL of 0 is none.
	ValueSize int64
	TTL       time.Duration
}

// Requests returns the workloads' remaining requests in time order, so that the same traffic can be
// sent to a real server or written to a trace. It does not change the run, and ignores future events.
func (r *Run) Requests() iter.Seq[GeneratedRequest] {
	return func(yield func(GeneratedRequest) bool) {
		sources, end := slices.Clone(r.sources), time.Duration(r.scenario.Duration)
		var batch []GeneratedRequest
		for {
			start := workload.Never
			for i := range sources {
				start = min(start, sources[i].stream.NextArrival)
			}
			if start >= end {
				return
			}
			batch = batch[:0]
			for i := range sources {
				batch = sources[i].appendRequests(batch, min(start+requestMergeWindow, end))
			}
			slices.SortStableFunc(batch, func(a, b GeneratedRequest) int { return cmp.Compare(a.Time, b.Time) })
			for _, request := range batch {
				if !yield(request) {
					return
				}
			}
		}
	}
}

// requestMergeWindow is the span of arrival times that Requests buffers and sorts at once.
const requestMergeWindow = 100 * time.Microsecond

// appendRequests takes the requests that arrive before limit from the stream of s, and appends them to batch.
func (s *source) appendRequests(batch []GeneratedRequest, limit time.Duration) []GeneratedRequest {
	for s.stream.NextArrival < limit {
		for _, request := range s.stream.Take(limit) {
			nowMs := request.At.Milliseconds()
			batch = append(batch, GeneratedRequest{
				Time: request.At, Workload: &s.workload, KeyNumber: request.KeyNumber, ValueSize: s.stream.ValueSize(request.KeyNumber),
				TTL: time.Duration(max(s.stream.ExpireTimeMs(request, nowMs)-nowMs, 0)) * time.Millisecond,
			})
		}
	}
	return batch
}
