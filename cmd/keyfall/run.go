package main

import (
	"runtime"

	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/engine/app"
)

func init() { registerCommand(newRunCommand) }

func newRunCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:               "run SCENARIO",
		Short:             "Run a scenario and its variants",
		Long:              "Run a scenario and its variants, and print a summary, the samples or charts.\nThe html format is the playground as one file, which opens on the scenario and runs offline.\n\n" + scenarioHelp,
		Example:           "  keyfall run shop\n  keyfall run sale.json --duration 1h --format csv > sale.csv\n  keyfall run sale.json --format html > sale.html",
		Args:              requireOneScenario,
		ValidArgsFunction: completeScenario,
	}
	addFieldFlags(cmd, "server", "duration", "interval", "seed", "baseline-memory", "allocator-quantum", "sample")
	format := addFormatFlag(cmd, append(app.ListReportFormats(), app.HTMLFormat))
	charts := addChartsFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		s, err := loadScenario(cmd, args[0])
		if err != nil {
			return err
		}
		if err := applyFieldFlags(cmd, &s); err != nil {
			return err
		}
		if err := app.SelectCharts(&s, *charts, "--charts"); err != nil {
			return err
		}
		if err := s.Validate(); err != nil {
			return err
		}
		if format.value == app.HTMLFormat {
			return printHTMLFile(cmd, s)
		}
		const progressSteps = 1e9
		progress := newProgressBar("running", progressSteps)
		report, err := app.RunScenario(s, format.value, runtime.GOMAXPROCS(0), func(fraction float64) {
			_ = progress.Add64(int64(fraction * progressSteps)) // a failure to draw must not stop the run
		})
		if _ = progress.Finish(); err != nil {
			return err
		}
		return printReport(cmd, report)
	}
	return cmd
}
