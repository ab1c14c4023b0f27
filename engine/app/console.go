package app

import (
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/view/help"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// ErrQuit is returned by [Console.Execute] for QUIT and EXIT.
var ErrQuit = errors.New("the console was closed")

// Console runs redis-cli lines on one simulated server. Time advances only with SIM ADVANCE.
type Console struct {
	run *sim.Run
	// noticeCount is the number of the run's notices that TakeNotices has returned.
	noticeCount int
}

// NewConsole starts the server of s, with its workloads and events but without its variants.
func NewConsole(s scenario.Scenario) (*Console, error) {
	s.Variants, s.Interval = nil, 0
	run, err := sim.NewOpen(s)
	if err != nil {
		return nil, err
	}
	return &Console{run: run}, nil
}

// ServerLabel returns the display name of the server, such as "Redis 8.8".
func (c *Console) ServerLabel() string { return c.run.Node().Version().Label }

// FormatPrompt returns a prompt with the server's name, the connection's state and the virtual time.
func (c *Console) FormatPrompt() string {
	return fmt.Sprintf("%s%s %v> ", c.run.Node().Version().Name, c.run.FormatConsoleState(), scenario.Duration(c.run.Now()))
}

// Execute runs one line, and writes the reply to out as redis-cli --no-raw does.
// It returns an error only for a line that cannot be split into arguments, or [ErrQuit].
func (c *Console) Execute(out io.Writer, line string) error {
	args, err := command.Split(line)
	switch {
	case err != nil:
		fmt.Fprintln(out, "Invalid argument(s)") // as redis-cli does, so that each line has one reply
		return err
	case len(args) == 0:
		return nil
	case strings.EqualFold(string(args[0]), "quit") || strings.EqualFold(string(args[0]), "exit"):
		return ErrQuit
	}
	if reply, isHelp := help.Execute(c.run.Node().Version(), args); isHelp {
		fmt.Fprintln(out, reply)
	} else {
		fmt.Fprintln(out, c.run.DoArgs(args))
	}
	return nil
}

// TakeNotices returns the notices that were added since the previous call.
func (c *Console) TakeNotices() []*message.Message {
	notices := c.run.Notices()
	added := notices[min(c.noticeCount, len(notices)):]
	c.noticeCount += len(added)
	return added
}

// ListNextWords returns the words that can follow the complete words in prefix.
func (c *Console) ListNextWords(prefix string) (words []string) {
	serverVersion := c.run.Node().Version()
	switch strings.ToUpper(strings.Join(strings.Fields(prefix), " ")) {
	case "":
		return append(command.Names(serverVersion), "SIM", "HELP")
	case "HELP", "?":
		return help.ListTopics(serverVersion)
	case "SIM", "HELP SIM":
		for _, subcommand := range scenario.SimSubcommands() {
			words = append(words, subcommand.Name)
		}
	case "CONFIG GET", "CONFIG SET":
		for _, setting := range config.Settings(serverVersion) {
			words = append(words, setting.Name)
		}
	}
	return words
}
