package main

import (
	"fmt"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func init() { registerCommand(newLinkCommand) }

func newLinkCommand() *cobra.Command {
	var base string
	cmd := &cobra.Command{
		Use:               "link SCENARIO",
		Short:             "Print a link that contains the whole scenario",
		Long:              "Print a link that contains the whole scenario. Nothing is uploaded.\n\n" + scenarioHelp,
		Example:           "  keyfall link sale.json --base https://example.com/keyfall/",
		Args:              requireOneScenario,
		ValidArgsFunction: completeScenario,
		RunE: func(cmd *cobra.Command, args []string) error {
			baseURL, err := url.Parse(base)
			if err != nil || baseURL.Host == "" || baseURL.Scheme != "http" && baseURL.Scheme != "https" {
				return fmt.Errorf("--base: invalid URL %q: expected one that starts with http:// or https://", base)
			}
			s, err := loadScenario(cmd, args[0])
			if err != nil {
				return err
			}
			link, err := scenario.Link(baseURL.String(), s)
			if err != nil {
				return err
			}
			_, err = fmt.Fprintln(cmd.OutOrStdout(), link)
			if !cmd.Flags().Changed("base") {
				printNotices(cmd, "this link opens only on a machine that runs keyfall serve; to share it, pass the URL of a hosted copy as --base, or use keyfall run --format html")
			}
			return err
		},
	}
	cmd.Flags().StringVar(&base, "base", "http://127.0.0.1:8080/", "the `URL` of the playground")
	return cmd
}
