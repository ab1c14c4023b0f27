package main

import (
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/engine/app"
)

// openInput opens a FILE argument, where "-" is stdin, and returns the name to use in messages.
func openInput(cmd *cobra.Command, arg string) (source io.ReadCloser, name string, err error) {
	if arg == "-" {
		return io.NopCloser(cmd.InOrStdin()), "stdin", nil
	}
	source, err = os.Open(arg)
	return source, arg, err
}

// readInputFile reads a FILE argument that has INFO output or configuration.
func readInputFile(cmd *cobra.Command, arg string) (app.InputFile, error) {
	source, name, err := openInput(cmd, arg)
	if err != nil {
		return app.InputFile{}, err
	}
	defer source.Close()
	return app.ReadInputFile(name, source)
}

// getFileSize returns -1 if the size is unknown.
func getFileSize(name string) int64 {
	if info, err := os.Stat(name); err == nil && info.Mode().IsRegular() && info.Size() > 0 {
		return info.Size()
	}
	return -1
}
