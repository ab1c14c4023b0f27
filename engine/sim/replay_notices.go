package sim

import (
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
)

// Notices lists the values that were assumed because the trace lacks them, and the input that was skipped. The
// run has its own notices.
func (p *Replay) Notices() []*message.Message {
	if p.run == nil {
		return nil
	}
	notices := slices.Concat(p.describeAssumptions(), p.reader.Notices())
	if names := p.formatSkippedCommands(false); names != "" {
		notices = append(notices, message.New("replay.notModelled", "these commands are not modelled, and had no effect: {0}", names))
	}
	if names := p.formatSkippedCommands(true); names != "" {
		notices = append(notices, message.New("replay.unknownCommands", "these commands do not exist on {0}, and had no effect: {1}", p.run.scenario.Server, names))
	}
	if p.recordsMisses && p.recordedHits+p.recordedMisses > 0 {
		notices = append(notices, message.New("replay.production",
			"judging by the recorded value sizes, {0} of these reads hit in production and {1} missed; a replay starts from an empty cache",
			units.FormatNumber(float64(p.recordedHits)), units.FormatNumber(float64(p.recordedMisses))))
	}
	return notices
}

// Totals summarizes the requests so far. It is nil before the first.
func (p *Replay) Totals() *message.Message {
	if p.run == nil {
		return nil
	}
	s := p.run.Series()
	requests, hits, misses := units.FormatNumber(s.Last(metrics.Requests)), s.Last(metrics.KeyspaceHits), s.Last(metrics.KeyspaceMisses)
	if hits+misses == 0 {
		return message.New("replay.noReads", "{0} {0|request, which is not a read|requests, none of them reads}", requests)
	}
	return message.New("replay.totals", "{0} {0|request|requests}: {1} {1|hit|hits} and {2} {2|miss|misses}, a hit rate of {3}",
		requests, units.FormatNumber(hits), units.FormatNumber(misses), units.FormatPercent(hits/(hits+misses)))
}

func (p *Replay) describeAssumptions() (notices []*message.Message) {
	format, options := p.reader.Format(), &p.options
	if !format.HasTimes && options.Rate == 0 {
		notices = append(notices, message.New("replay.assumedRate",
			"the trace has no timestamps, so {0} {0|request per second is|requests per second are} assumed; set the rate in Replay options", units.FormatNumber(trace.DefaultRate)).
			ForCommandLine("the trace has no timestamps, so {0} {0|request per second is|requests per second are} assumed (--rate)"))
	}
	if !format.HasRefills && options.Refill == nil {
		notices = append(notices, message.New("replay.assumedRefill",
			"the trace has no refills, so each miss is followed by a write; turn that off in Replay options").
			ForCommandLine("the trace has no refills, so each miss is followed by a write (--refill=false turns that off)"))
	}
	if !format.HasSizes && options.ValueSize == nil {
		notices = append(notices, message.New("replay.assumedSize",
			"the trace has no sizes, so values of {0} {0|byte|bytes} are assumed; set the value size in Replay options", trace.DefaultValueSize).
			ForCommandLine("the trace has no sizes, so values of {0} {0|byte|bytes} are assumed (--value-size)"))
	}
	if !format.HasTTLs && options.TTL == 0 {
		notices = append(notices, message.New("replay.assumedTTL", "the trace has no TTLs, so nothing expires; set a TTL in Replay options").
			ForCommandLine("the trace has no TTLs, so nothing expires (--ttl)"))
	}
	if format.HasTTLs && options.TTL != 0 && !p.refills && !options.Sliding || format.HasSizes && options.ValueSize != nil && (format.Kind != trace.KindMonitor || !p.refills) {
		notices = append(notices, message.New("replay.ownFigures", "the trace has its own sizes or TTLs, so the given ones were ignored"))
	}
	return notices
}

// formatSkippedCommands lists the commands that had no effect, as "XADD ×12, AUTH ×1".
func (p *Replay) formatSkippedCommands(unknown bool) string {
	var all []command.Skipped
	for _, s := range p.connections {
		for _, skipped := range s.client.Skipped() {
			// These commands cannot be routed by key, so they went either to every shard or to only one.
			if i := slices.IndexFunc(all, func(other command.Skipped) bool { return other.Name == skipped.Name }); i >= 0 {
				all[i].Count = max(all[i].Count, skipped.Count)
			} else if skipped.Unknown == unknown {
				all = append(all, skipped)
			}
		}
	}
	names := make([]string, len(all))
	for i, skipped := range all {
		names[i] = skipped.Name + " ×" + units.FormatNumber(float64(skipped.Count))
	}
	return strings.Join(names, ", ")
}
