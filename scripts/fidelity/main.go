// Command fidelity runs a scenario on a redis-server that it starts on loopback
// and on the model, and compares their curves.
package main

import (
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"strconv"
	"time"

	"github.com/keyfall-dev/keyfall/engine/app"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

func main() {
	binary := flag.String("server", "redis-server", "the server's `binary`")
	duration := flag.String("duration", "", "overrides the scenario's `duration`")
	svgPath := flag.String("picture", "fidelity.svg", "the SVG `file` to write")
	flag.Parse()
	if err := runCommand(flag.Arg(0), *binary, *duration, *svgPath); err != nil {
		fmt.Fprintln(os.Stderr, "fidelity:", app.EscapeLines(err.Error()))
		os.Exit(1)
	}
}

func runCommand(scenarioName, binary, duration, svgPath string) error {
	s, err := loadScenario(scenarioName)
	if err == nil && duration != "" {
		err = s.SetField("duration", duration)
	}
	if err != nil {
		return err
	}
	fmt.Fprintf(os.Stderr, "Running %v of %s in real time.\n", s.WithDefaults().Duration, scenarioName)
	c, err := compareWithServer(s, binary)
	if err != nil {
		return err
	}
	if err := os.WriteFile(svgPath, []byte(c.renderSVG()), 0o644); err != nil {
		return err
	}
	fmt.Printf("%s\nThe charts are in %s.\n\n", c.formatCaption(), svgPath)
	return c.writeTable(os.Stdout)
}

// loadScenario reads the file name, or the preset name if there is no such file.
func loadScenario(name string) (scenario.Scenario, error) {
	data, err := os.ReadFile(name)
	if errors.Is(err, fs.ErrNotExist) {
		return scenario.Preset(name)
	} else if err != nil {
		return scenario.Scenario{}, err
	}
	return scenario.Parse(data)
}

// compareWithServer runs s without its variants. The model receives only the
// server's version, allocator quantum and baseline memory.
func compareWithServer(s scenario.Scenario, binary string) (c comparison, err error) {
	s.Variants = nil
	if err := checkSupported(s.WithDefaults()); err != nil {
		return c, err
	}
	var flags []string
	for name, value := range s.Config {
		flags = append(flags, "--"+name, value)
	}
	server, err := realserver.Start(binary, flags...)
	if err != nil {
		return c, err
	}
	defer func() { err = errors.Join(err, server.Stop()) }()
	if server.Quantum == 0 {
		return c, fmt.Errorf("%s is not built with jemalloc, the only allocator that Keyfall models", binary)
	}
	baseline, err := measureBaselineMemory(server)
	if err != nil {
		return c, err
	}
	s.Server, s.AllocatorQuantum, s.BaselineMemory = server.Name, server.Quantum, baseline
	model, err := sim.New(s)
	if err != nil {
		return c, err
	}
	d := newDriver(server, model)
	if err := d.runScenario(); err != nil {
		return c, err
	}
	model.AdvanceTo(time.Duration(model.Scenario().Duration))
	if notices := model.Notices(); len(notices) > 0 {
		return c, notices[0]
	}
	c = comparison{scenario: model.Scenario(), real: d.samples, model: curves{}, sendDelays: d.sendDelays}
	for metric := range d.samples {
		c.model[metric] = model.Series().Values(metric)
	}
	return c, nil
}

// measureBaselineMemory sends INFO twice, because the first INFO allocates memory.
func measureBaselineMemory(server *realserver.Server) (scenario.Bytes, error) {
	if _, err := server.Info("default"); err != nil {
		return 0, err
	}
	time.Sleep(250 * time.Millisecond) // until serverCron has trimmed the connection's buffers
	info, err := server.Info("default")
	if err != nil {
		return 0, err
	}
	usedMemory, err := strconv.ParseInt(info["used_memory"], 10, 64)
	return scenario.Bytes(usedMemory), err
}
