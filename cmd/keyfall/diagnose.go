package main

import (
	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/engine/app"
)

func init() { registerCommand(newDiagnoseCommand) }

func newDiagnoseCommand() *cobra.Command {
	var corrections map[string]string
	cmd := &cobra.Command{
		Use:   "diagnose FILE...",
		Short: "Read INFO and configuration; print findings and a starting scenario",
		Long: `Read a server's INFO, redis.conf or CONFIG GET output, in any order; - is stdin.
Print the parsed values, the findings, and a scenario that models the server.
With two INFO replies at least a minute apart, rates are current instead of lifetime averages.`,
		Example: `  redis-cli INFO ALL | keyfall diagnose -
  keyfall diagnose before.txt after.txt redis.conf --set zipf=0.8 --format scenario > server.json`,
		Args: cobra.MinimumNArgs(1),
	}
	cmd.Flags().StringToStringVar(&corrections, "set", nil, "correct an assumption, as `NAME=VALUE`")
	format := addFormatFlag(cmd, app.ListDiagnosisFormats())
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		var files []app.InputFile
		for _, arg := range args {
			file, err := readInputFile(cmd, arg)
			if err != nil {
				return err
			}
			files = append(files, file)
		}
		diagnosis, err := app.Diagnose(files, corrections)
		if err != nil {
			return err
		}
		printNotices(cmd, diagnosis.Notices...)
		notices, err := app.WriteDiagnosis(cmd.OutOrStdout(), format.value, diagnosis)
		printNotices(cmd, notices...)
		return err
	}
	return cmd
}
