// Command keyfall simulates Redis's expiration and eviction in virtual time.
//
// Results go to stdout; progress, notices and errors go to stderr.
package main

import (
	"fmt"
	"os"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/engine/app"
)

// commandConstructors has an entry for each subcommand, which its file adds with registerCommand.
var commandConstructors []func() *cobra.Command

func registerCommand(newCommand func() *cobra.Command) {
	commandConstructors = append(commandConstructors, newCommand)
}

func main() {
	if err := newRootCommand().Execute(); err != nil {
		fmt.Fprintln(os.Stderr, "keyfall:", app.EscapeLines(err.Error()))
		os.Exit(1)
	}
}

func newRootCommand() *cobra.Command {
	root := &cobra.Command{
		Use:           "keyfall",
		Short:         "A flight simulator for Redis memory: expiration and eviction in virtual time",
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	if build, ok := debug.ReadBuildInfo(); ok {
		root.Version = build.Main.Version
	}
	root.SetFlagErrorFunc(func(cmd *cobra.Command, err error) error {
		return fmt.Errorf("%w; see %s --help", err, cmd.CommandPath())
	})
	for _, newCommand := range commandConstructors {
		root.AddCommand(newCommand())
	}
	return root
}
