package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"runtime"
	"slices"

	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/engine/app"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

func init() { registerCommand(newSweepCommand) }

func newSweepCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "sweep {SCENARIO | --trace FILE}",
		Short: "Find hit rate against maxmemory and policy, and the settings for a target",
		Long: `Run one workload under many settings, on all cores. Print hit rate against maxmemory for each
policy and for exact LRU. With a target, also print the redis.conf lines that meet it.

` + scenarioHelp + "\nWith --trace, the requests come from FILE, and SCENARIO supplies only the server and its settings.",
		Example: `  keyfall sweep shop --hit-rate 80%
  keyfall sweep sessions.json --dead 5%
  keyfall sweep --trace day.csv.gz --value-size 2kb --ttl 1h --format svg > sizes.svg`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeScenario,
	}
	var request app.SizingRequest
	flags := cmd.Flags()
	flags.StringVar(&request.HitRate, "hit-rate", "", "find the minimum maxmemory for this hit `RATIO`, such as 95%")
	flags.StringVar(&request.Dead, "dead", "", "find the TTL, hz and active-expire-effort that keep dead keys (expired, not yet reclaimed) below this `RATIO` of key memory, such as 5%")
	flags.StringSliceVar(&request.Policies, "policy", nil, "the eviction `POLICIES` to try (default: all)")
	flags.StringSliceVar(&request.Sizes, "maxmemory", nil, "the `SIZES` to try, such as 64mb,128mb (default: up to the workload's peak memory)")
	flags.IntVar(&request.Seeds, "seeds", app.DefaultSeedCount, "the `NUMBER` of seeds on which a recommendation must hold")
	flags.StringVar(&request.WarmUp, "warm-up", "", "the `RATIO` of each run that is not measured (default: 50%, or 0 for a trace)")
	tracePath := flags.String("trace", "", "read the requests from this capture or trace `FILE`")
	addFieldFlags(cmd, "server", "duration", "seed", "baseline-memory", "allocator-quantum", "sample")
	addConfigFlag(cmd)
	addTraceFlags(cmd)
	format := addFormatFlag(cmd, app.ListReportFormats())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := loadSizingScenario(cmd, args, *tracePath)
		if err != nil {
			return err
		}
		search, err := newSizingSearch(cmd, s, *tracePath, request)
		if err != nil {
			return err
		}
		progress := newProgressBar("runs", -1)
		r, err := search.Run(runtime.GOMAXPROCS(0), func() { _ = progress.Add(1) }) // a failure to draw must not stop the search
		if _ = progress.Finish(); err != nil {
			return err
		}
		err = search.WriteReport(cmd.OutOrStdout(), format.value, r)
		printNotices(cmd, r.Notices...)
		return err
	}
	return cmd
}

func loadSizingScenario(cmd *cobra.Command, args []string, tracePath string) (s scenario.Scenario, err error) {
	switch {
	case len(args) > 0:
		s, err = loadScenario(cmd, args[0])
	case tracePath != "":
		s = newTraceScenario()
	default:
		err = errors.New("expected a SCENARIO or --trace FILE; see keyfall sweep --help")
	}
	if err != nil {
		return s, err
	}
	if err := applyFieldFlags(cmd, &s); err != nil {
		return s, err
	}
	if err := applyConfigFlag(cmd, &s); err != nil {
		return s, err
	}
	return s, s.Validate()
}

func newSizingSearch(cmd *cobra.Command, s scenario.Scenario, tracePath string, request app.SizingRequest) (*app.SizingSearch, error) {
	options, err := parseTraceFlags(cmd)
	if err != nil {
		return nil, err
	}
	if tracePath == "" {
		if index := slices.IndexFunc(traceFlagNames, cmd.Flags().Changed); index >= 0 {
			return nil, fmt.Errorf("--%s requires --trace; without a trace, set the value in the scenario", traceFlagNames[index])
		}
		return app.NewSizingSearch(s, request)
	}
	if info, err := os.Stat(tracePath); tracePath == "-" || err == nil && !info.Mode().IsRegular() {
		return nil, fmt.Errorf("--trace: %q must be a regular file, because each trial reads it again", tracePath)
	}
	return app.NewTraceSizingSearch(s, request, options, func(replay *sim.Replay) error {
		return feedTraceFile(cmd, tracePath, replay, io.Discard)
	})
}
