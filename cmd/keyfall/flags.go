package main

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/keyfall-dev/keyfall/engine/app"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// A field flag overrides the scenario field of the same name, written in kebab case.
var fieldFlags = []struct{ flag, field, usage string }{
	{"server", "server", "the `SERVER` to model, such as redis-7.2 or valkey-9.1"},
	{"duration", "duration", "the simulated `TIME`, such as 90s or 1d"},
	{"interval", "interval", "the `TIME` between samples, such as 100ms"},
	{"seed", "seed", "the `NUMBER` that seeds all random number generators"},
	{"baseline-memory", "baselineMemory", "the used_memory of the idle server, in `BYTES`"},
	{"allocator-quantum", "allocatorQuantum", "the spacing of small size classes in `BYTES`: 8 upstream, 16 in Debian's build"},
	{"sample", "sample", "key sampling: simulate one key in `N`"},
}

// addFieldFlags adds the named field flags to cmd.
func addFieldFlags(cmd *cobra.Command, names ...string) {
	for _, f := range fieldFlags {
		if slices.Contains(names, f.flag) {
			cmd.Flags().String(f.flag, "", f.usage)
		}
	}
}

// applyFieldFlags copies the field flags that were set into s.
func applyFieldFlags(cmd *cobra.Command, s *scenario.Scenario) error {
	for _, f := range fieldFlags {
		if !cmd.Flags().Changed(f.flag) {
			continue
		}
		if err := s.SetField(f.field, cmd.Flag(f.flag).Value.String()); err != nil {
			return app.ToMessage(err).Under("--" + f.flag)
		}
	}
	return nil
}

func addConfigFlag(cmd *cobra.Command) {
	cmd.Flags().String("config", "", "read settings from `FILE`: a redis.conf, or saved CONFIG GET output")
}

// applyConfigFlag parses the file for the server of s, so it must be called after applyFieldFlags.
func applyConfigFlag(cmd *cobra.Command, s *scenario.Scenario) error {
	if !cmd.Flags().Changed("config") {
		return nil
	}
	file, err := readInputFile(cmd, cmd.Flag("config").Value.String())
	if err != nil {
		return err
	}
	notices, err := app.ApplyConfigFile(s, file)
	printNotices(cmd, notices...)
	return err
}

func addChartsFlag(cmd *cobra.Command) *[]string {
	return cmd.Flags().StringSlice("charts", nil, "the `CHARTS` to show, such as memory,hits,latency")
}

// enumFlag accepts one of a fixed set of values, so that a typo is reported before a long run.
type enumFlag struct {
	value   string
	choices []string
}

// addFormatFlag adds a --format flag whose default is formats[0].
func addFormatFlag(cmd *cobra.Command, formats []string) *enumFlag {
	format := &enumFlag{value: formats[0], choices: formats}
	cmd.Flags().Var(format, "format", "the output format")
	return format
}

func (f *enumFlag) String() string { return f.value }
func (f *enumFlag) Type() string   { return strings.Join(f.choices, "|") }

func (f *enumFlag) Set(value string) error {
	if f.value = strings.ToLower(value); !slices.Contains(f.choices, f.value) {
		return app.NewUnknownNameError(value, f.choices)
	}
	return nil
}
