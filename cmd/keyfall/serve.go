package main

import (
	"fmt"
	"net"
	"net/http"
	"time"

	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/cmd/keyfall/site"
)

func init() { registerCommand(newServeCommand) }

func newServeCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Serve the playground, and print its URL",
		Args:  cobra.NoArgs,
	}
	addr := cmd.Flags().String("addr", "127.0.0.1:8080", "`HOST:PORT` to listen on; port 0 selects a free port")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		handler, err := site.NewHandler()
		if err != nil {
			return err
		}
		listener, err := new(net.ListenConfig).Listen(cmd.Context(), "tcp", *addr)
		if err != nil {
			return fmt.Errorf("%w; choose another HOST:PORT with --addr", err)
		}
		fmt.Fprintf(cmd.OutOrStdout(), "http://%s/\n", listener.Addr())
		printNotices(cmd, "serving the playground; Ctrl-C stops it")
		server := http.Server{Handler: handler, ReadHeaderTimeout: 10 * time.Second}
		return server.Serve(listener)
	}
	return cmd
}
