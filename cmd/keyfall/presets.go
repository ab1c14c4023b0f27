package main

import (
	"fmt"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func init() { registerCommand(newPresetsCommand) }

func newPresetsCommand() *cobra.Command {
	return &cobra.Command{
		Use:               "presets [SCENARIO]",
		Short:             "List the presets, or print a preset or link as a scenario file",
		Example:           "  keyfall presets\n  keyfall presets shop > shop.json",
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 0 {
				return printPresets(cmd)
			}
			s, err := loadScenario(cmd, args[0])
			if err != nil {
				return err
			}
			return printScenario(cmd, s)
		},
	}
}

func printPresets(cmd *cobra.Command) error {
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	for _, entry := range scenario.Presets() {
		fmt.Fprintf(table, "%s\t%s\t%s\n", entry.Name, entry.Group, entry.Title)
	}
	return table.Flush()
}
