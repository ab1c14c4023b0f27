package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/keyfall-dev/keyfall/engine/app"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func init() { registerCommand(newConsoleCommand) }

const maxConsoleLineBytes = 64 << 20

func newConsoleCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "console [SCENARIO]",
		Short: "Run Redis commands on a simulated server",
		Long: "Run Redis commands on a simulated server, interactively or from stdin. Replies are printed as by\n" +
			"redis-cli --no-raw. Time advances only with SIM ADVANCE 150ms; HELP lists the commands.\n" +
			"With a scenario, the server uses its settings, and its workloads and events run as time advances.\n\n" + scenarioHelp,
		Example:           `  printf 'SET cart socks EX 1\nSIM ADVANCE 2s\nGET cart\n' | keyfall console`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: completeScenario,
		RunE:              runConsole,
	}
	addFieldFlags(cmd, "server", "seed", "baseline-memory", "allocator-quantum")
	return cmd
}

func runConsole(cmd *cobra.Command, args []string) (err error) {
	var s scenario.Scenario
	if len(args) > 0 {
		if s, err = loadScenario(cmd, args[0]); err != nil {
			return err
		}
	}
	if err := applyFieldFlags(cmd, &s); err != nil {
		return err
	}
	console, err := app.NewConsole(s)
	if err != nil {
		return err
	}
	if isTerminal(os.Stdin) && isTerminal(os.Stdout) {
		return runInteractiveConsole(cmd, console)
	}
	return runPipedConsole(cmd, console)
}

// runPipedConsole executes the lines of stdin. After an invalid line it continues, and returns the first error at the end.
func runPipedConsole(cmd *cobra.Command, console *app.Console) error {
	out := bufio.NewWriter(cmd.OutOrStdout())
	lines := bufio.NewScanner(transform.NewReader(flushingReader{cmd.InOrStdin(), out}, unicode.BOMOverride(transform.Nop)))
	lines.Buffer(nil, maxConsoleLineBytes)
	var firstErr error
	lineNumber := 1
	for ; lines.Scan(); lineNumber++ {
		err := console.Execute(out, lines.Text())
		printNotices(cmd, console.TakeNotices()...)
		if errors.Is(err, app.ErrQuit) {
			break
		}
		if err != nil && firstErr == nil {
			firstErr = app.ToMessage(err).InFile("stdin").AtLine(lineNumber)
		}
	}
	err := lines.Err()
	if errors.Is(err, bufio.ErrTooLong) {
		err = fmt.Errorf("stdin: line %d: length exceeds the limit of %v", lineNumber, scenario.Bytes(maxConsoleLineBytes))
	}
	return errors.Join(firstErr, err, out.Flush())
}

// flushingReader flushes the replies before it blocks on input, so that another program can wait for each reply.
type flushingReader struct {
	in      io.Reader
	replies *bufio.Writer
}

func (r flushingReader) Read(p []byte) (int, error) {
	if err := r.replies.Flush(); err != nil {
		return 0, err
	}
	return r.in.Read(p)
}
