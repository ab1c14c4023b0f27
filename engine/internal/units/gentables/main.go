// Command gentables writes the number formats of package units as JSON, for the page to apply.
// With -cases it writes seeded values with their formatted text instead, for the page's test.
package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"flag"
	"log"
	"math"
	"math/rand/v2"
	"os"
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/internal/units"
)

// tableUnits lists every unit except Clock, which is not defined by a table.
var tableUnits = []units.Unit{
	units.ByteCount, units.Count, units.Rate, units.Fraction, units.Ratio,
	units.DurationSeconds, units.DurationMillis, units.DurationMicros,
}

func main() {
	outputPath := flag.String("output", "", "write to this file instead of standard output")
	writeCases := flag.Bool("cases", false, "write test cases instead of the tables")
	flag.Parse()

	document := buildTables()
	if *writeCases {
		document = buildCases()
	}
	data, err := json.Marshal(document, json.Deterministic(true), jsontext.WithIndent("  "))
	if err != nil {
		log.Fatal(err)
	}
	data = append(data, '\n')
	if *outputPath == "" {
		_, err = os.Stdout.Write(data)
	} else {
		err = os.WriteFile(*outputPath, data, 0o644)
	}
	if err != nil {
		log.Fatal(err)
	}
}

func buildTables() any {
	formats := map[units.Unit]map[string]units.NumberFormat{}
	for _, unit := range tableUnits {
		formats[unit] = map[string]units.NumberFormat{"value": unit.ValueFormat(), "tick": unit.TickFormat()}
	}
	return map[string]any{"missing": units.Missing, "formats": formats}
}

type testCase struct {
	Unit units.Unit `json:"unit"`
	// Value is a string because JSON has no NaN.
	Value string  `json:"value"`
	Step  float64 `json:"step"`
	Text  string  `json:"text"`
	Tick  string  `json:"tick"`
}

func buildCases() any {
	random := rand.New(rand.NewPCG(1, 2))
	steps := []float64{0.5, 1, 5, 10, 50, 100, 500, 1000, 60e3, 1800e3, 3600e3, 86400e3}
	var cases []testCase
	for _, unit := range append(tableUnits, units.Clock) {
		for _, magnitude := range buildMagnitudes(unit, random) {
			for _, value := range []float64{magnitude, -magnitude} {
				step := steps[random.IntN(len(steps))]
				cases = append(cases, testCase{unit, strconv.FormatFloat(value, 'g', -1, 64), step, unit.Format(value), unit.FormatTick(value, step)})
			}
		}
	}
	return cases
}

// buildMagnitudes returns the rounding and scale boundaries of unit, their neighbors, and random values.
func buildMagnitudes(unit units.Unit, random *rand.Rand) []float64 {
	magnitudes := []float64{0, math.NaN(), math.Inf(1)}
	addWithNeighbors := func(value float64) {
		magnitudes = append(magnitudes, math.Nextafter(value, 0), value, math.Nextafter(value, math.Inf(1)))
	}
	for _, scale := range unit.TickFormat().Scales {
		if scale.Min > 0 {
			addWithNeighbors(scale.Min)
		}
		for _, scaled := range []float64{0.125, 0.995, 1, 1.005, 1.125, 9.995, 12.25, 99.95, 100.5, 101.5, 999.5, 1000, 1023.9, 60e3, 3600e3} {
			addWithNeighbors(scaled * scale.Divisor / scale.Multiplier)
		}
	}
	for range 300 {
		value := math.Pow(10, 22*random.Float64()-7)
		magnitudes = append(magnitudes, value, units.RoundSignificant(value, 4)) // one in ten of the latter is a decimal tie
	}
	return magnitudes
}
