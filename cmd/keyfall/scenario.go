package main

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/engine/app"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

const scenarioHelp = `SCENARIO is a JSON file, - for stdin, a share link, or the name of a preset (see keyfall presets).`

// loadScenario reads a command's SCENARIO argument. A file takes precedence over a preset of the same name.
func loadScenario(cmd *cobra.Command, arg string) (scenario.Scenario, error) {
	if arg == "-" {
		return readScenario(cmd.InOrStdin(), "stdin")
	}
	info, err := os.Stat(arg)
	switch {
	case err == nil && !info.IsDir():
		file, err := os.Open(arg)
		if err != nil {
			return scenario.Scenario{}, err
		}
		defer file.Close()
		return readScenario(file, arg)
	case scenario.IsLink(arg):
		return scenario.Decode(arg)
	case !strings.ContainsAny(arg, `./\`):
		s, err := scenario.Preset(arg)
		if err != nil {
			return s, app.ToMessage(err).Under("no such file or preset")
		}
		return s, nil
	case err == nil:
		err = errors.New("is a directory")
	case errors.Is(err, fs.ErrNotExist):
		err = errors.New("no such file")
	}
	return scenario.Scenario{}, app.ToMessage(err).InFile(arg)
}

func readScenario(r io.Reader, name string) (s scenario.Scenario, err error) {
	data, err := io.ReadAll(io.LimitReader(r, scenario.MaxDocumentBytes+1))
	if err == nil {
		s, err = scenario.Parse(data)
	}
	if err != nil {
		return s, app.ToMessage(err).InFile(name)
	}
	return s, nil
}

// completeScenario adds the preset names to the shell's file name completions.
func completeScenario(*cobra.Command, []string, string) ([]cobra.Completion, cobra.ShellCompDirective) {
	var names []cobra.Completion
	for _, preset := range scenario.Presets() {
		names = append(names, preset.Name)
	}
	return names, cobra.ShellCompDirectiveDefault
}

func requireOneScenario(cmd *cobra.Command, args []string) error {
	if len(args) != 1 {
		return errors.New(cmd.Name() + " requires exactly one SCENARIO. " + scenarioHelp)
	}
	return nil
}
