package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/cmd/keyfall/site"
	"github.com/keyfall-dev/keyfall/engine/app"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// printNotices writes messages that are not part of the result to stderr.
func printNotices[T any](cmd *cobra.Command, notices ...T) {
	for _, notice := range notices {
		cmd.PrintErrln("keyfall:", app.EscapeText(fmt.Sprint(notice)))
	}
}

// printReport writes the notices after the results, so that they do not scroll out of view.
func printReport(cmd *cobra.Command, r *app.Report) error {
	err := r.Write(cmd.OutOrStdout())
	printNotices(cmd, r.Notices()...)
	return err
}

func printHTMLFile(cmd *cobra.Command, s scenario.Scenario) error {
	assets, err := site.LoadHTMLAssets()
	if err != nil {
		return fmt.Errorf("--format html: %w", err)
	}
	page, err := app.BuildHTMLFile(assets, s)
	if err == nil {
		_, err = cmd.OutOrStdout().Write(page)
	}
	return err
}

func printScenario(cmd *cobra.Command, s scenario.Scenario) error {
	document, err := s.Format()
	if err == nil {
		_, err = cmd.OutOrStdout().Write(document)
	}
	return err
}
