package main

import (
	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/engine/app"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

func init() { registerCommand(newReplayCommand) }

func newReplayCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "replay FILE",
		Short: "Replay a MONITOR capture or a cache trace",
		Long: `Replay a MONITOR capture or a cache trace on an empty server. Time zero is its first request.

FILE is the output of redis-cli monitor, a CSV trace in the format of Twitter, Meta or libCacheSim,
any table with a key column, or one key per line. It may be compressed with gzip or zstd; - is stdin.`,
		Example: `  keyfall replay capture.txt --config redis.conf --server redis-7.2
  keyfall replay views.csv.gz --refill --value-size 2kb --ttl 5m --format csv
  keyfall replay log.tsv --columns key=3,time=1`,
		Args: cobra.ExactArgs(1),
	}
	addFieldFlags(cmd, "server", "duration", "interval", "seed", "baseline-memory", "allocator-quantum", "sample")
	addTraceFlags(cmd)
	format := addFormatFlag(cmd, app.ListReportFormats())
	addConfigFlag(cmd)
	charts := addChartsFlag(cmd)
	summarize := cmd.Flags().Bool("summarize", false, "print a scenario with the trace's traffic statistics but no key names, and compare it with the replay")
	cmd.MarkFlagsMutuallyExclusive("summarize", "format")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s := newTraceScenario()
		if err := applyFieldFlags(cmd, &s); err != nil {
			return err
		}
		if err := applyConfigFlag(cmd, &s); err != nil {
			return err
		}
		if err := app.SelectCharts(&s, *charts, "--charts"); err != nil {
			return err
		}
		options, err := parseTraceFlags(cmd)
		if err != nil {
			return err
		}
		size := getFileSize(args[0])
		replay, err := app.ReplayTrace(app.ReplayRequest{
			Scenario: s, Options: options, Summarize: *summarize, Rewindable: size >= 0,
			Feed: func(replay *sim.Replay) error {
				progress := newProgressBar("replaying", size)
				defer progress.Finish() //nolint:errcheck // it only clears the bar
				return feedTraceFile(cmd, args[0], replay, progress)
			},
		})
		if err != nil {
			return err
		}
		if *summarize {
			return printTraceSummary(cmd, replay)
		}
		return printReport(cmd, replay.BuildReport(format.value))
	}
	return cmd
}

func printTraceSummary(cmd *cobra.Command, replay *app.Replay) error {
	summary, err := replay.Summarize()
	if err != nil {
		return err
	}
	printNotices(cmd, append(summary.Notices, summary.Comparison)...)
	return printScenario(cmd, summary.Scenario)
}
