package diagnose

import (
	"math"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

const (
	maxValueSize = 512 << 20
	// Above this key count a run is slow to start in a browser, so the scenario uses key sampling.
	maxUnsampledKeys = 2_000_000
)

// StartScenario is a scenario that starts in the server's steady state.
type StartScenario struct {
	Scenario    scenario.Scenario  `json:"scenario"`
	Assumptions []Assumption       `json:"guesses"`
	Comparisons []MetricComparison `json:"match"`
	Notes       []*message.Message `json:"notes"`
}

// MetricComparison has the value of one metric on the server and in the scenario.
type MetricComparison struct {
	Name     string `json:"name"`
	Server   string `json:"server"`
	Scenario string `json:"scenario"`
}

// buildStartScenario returns nil and adds a notice if no valid scenario can represent the server.
func (r *serverInput) buildStartScenario(corrections map[string]string, findings []Finding) (*StartScenario, error) {
	t := steadyStateReader{serverInput: r, assumptionRecorder: &assumptionRecorder{corrections: corrections}}
	t.readServer()
	t.readSize()
	t.readRates()
	t.readSettings()
	c, initial := t.assumeTraffic()
	samplingFactor := t.assumeSamplingFactor()
	if t.validateCorrectionNames(); t.err != nil {
		return nil, t.err
	}
	best, simulated, keyDivisor, err := c.calibrate(initial)
	s := t.buildScenario(best, t.runSeconds())
	s.Title, s.SamplingFactor = "From INFO", samplingFactor
	s.About = "Built from a server's INFO. Key count, memory and rates are the server's; popularity, TTLs and sizes are assumptions."
	s.Variants = t.buildFixVariants(findings)
	if err == nil {
		err = s.Validate()
	}
	if err != nil && len(corrections) == 0 {
		r.notices = append(r.notices, message.New("diagnose.noScenario", "No scenario could be built from these INFO values:"), message.FromError(err))
		return nil, nil
	}
	t.updateValue("valueSize", formatDecimal(math.Round(best.valueSize)))
	t.updateValue("ttl", roundDuration(best.ttl*t.meanLifetime()).String())
	if best.shortRatio > 0 {
		t.notes = append(t.notes, message.New("diagnose.note.short", "Assumed: {0} of new keys have a TTL of {1}, to match the server's expiration rate. Correcting ttl changes this.",
			units.FormatPercent(best.shortRatio), units.FormatSeconds(shortTTL*t.meanLifetime())))
	}
	if keyDivisor > 1 {
		t.notes = append(t.notes, message.New("diagnose.note.copy", "The scenario's metrics were measured with 1/{0} of the keys and scaled up.", keyDivisor))
	}
	if c.computeMaxError(simulated) > 0.1 {
		t.notes = append(t.notes, message.New("diagnose.note.apart", "With these assumptions, at least one metric differs from the server's by more than 10%."))
	}
	return &StartScenario{Scenario: s, Assumptions: t.assumptions, Comparisons: compareMetrics(t.steadyState, simulated), Notes: t.notes}, err
}

func (t *steadyStateReader) assumeTraffic() (calibration, trafficParameters) {
	c := calibration{steadyState: t.steadyState, isValueSizeFixed: t.isCorrected("valueSize"), isTTLFixed: t.isCorrected("ttl")}
	traffic := trafficParameters{keySize: 20, zipf: 1, ttl: 1, missFactor: 1}
	const overhead = 80 // approximate bytes per key for dict entries and object headers
	if t.bytesPerKey() < 150 {
		traffic.keySize = 12
	}
	traffic.keySize = t.assumeBytes("keySize", traffic.keySize, message.New("diagnose.guess.keySize", "INFO gives only the combined size of key name and value."))
	traffic.valueSize = min(t.assumeBytes("valueSize", min(max(t.bytesPerKey()-traffic.keySize-overhead, 1), maxValueSize),
		message.New("diagnose.guess.valueSize", "The mean size that gives the server's {0} per key, if all values are strings.", units.FormatBytes(t.bytesPerKey()))), maxValueSize)
	if t.inflow() > 0 && t.expires > 0 {
		traffic = t.assumeTTL(traffic)
	}
	if t.hits == 0 {
		return c, traffic
	}
	// A high Zipf exponent needs an implausible number of distinct keys to miss often, so a low hit rate
	// implies a lower exponent.
	for t.inflow() > 0 && t.computeRefillRate(traffic) > 0 && traffic.zipf > 0 && t.buildCacheModel(traffic).solveKeyCount(t.computeRefillRate(traffic)) > 30*t.turnoverKeys() {
		traffic.zipf = math.Round(10*traffic.zipf-1) / 10
	}
	traffic.zipf = t.assumeNumber("zipf", traffic.zipf, 3, message.New("diagnose.guess.zipf", "INFO does not show popularity. The number of distinct keys is fitted to the server's hit rate at this skew; sizing results depend on it."))
	return c, traffic
}

func (t *steadyStateReader) assumeTTL(traffic trafficParameters) trafficParameters {
	estimatedTTL := 2 * t.avgTTL / t.meanLifetime()
	switch {
	case t.evictions > 0:
		traffic.ttl = max(estimatedTTL, 1.2)
	case estimatedTTL > 1.3: // avg_ttl is too long for a single TTL to explain the expiration rate
		traffic.ttl = min(estimatedTTL, (1-maxShortRatio*shortTTL)/(1-maxShortRatio))
	}
	traffic.ttl = t.assumeSeconds("ttl", traffic.ttl*t.meanLifetime(), message.New("diagnose.guess.ttl", "INFO does not show the TTL distribution. Estimated from avg_ttl and the expiration rate.")) / t.meanLifetime()
	// Without jitter, a very small TTL change switches the cache from only expirations to only evictions.
	if t.evictions > 0 && t.expirations > t.evictions/4 {
		traffic.jitter = t.assumeNumber("ttlJitter", 0.5, 1, message.New("diagnose.guess.jitter", "The ratio by which TTLs vary in each direction. Keys are both expired and evicted, which suggests that TTLs vary."))
	}
	if t.evictions == 0 && traffic.ttl > 1.3 {
		traffic.shortRatio = min((traffic.ttl-1)/(traffic.ttl-shortTTL), maxShortRatio)
	}
	return traffic
}

func (t *steadyStateReader) assumeSamplingFactor() int {
	if t.keys <= maxUnsampledKeys {
		return 0
	}
	factor := 10.0
	for t.keys/factor > maxUnsampledKeys {
		factor *= 10
	}
	return int(t.assumeNumber("sample", factor, 10*factor, message.New("diagnose.guess.sample", "Key sampling: the run simulates 1 in this many of the {0} {0|key|keys}. Set 1 to simulate all keys.", units.FormatNumber(t.keys))))
}

// buildFixVariants returns a variant for each distinct fix in findings.
func (t *steadyStateReader) buildFixVariants(findings []Finding) []scenario.Variant {
	var variants []scenario.Variant
	for _, f := range findings {
		name := f.fix.name + " " + f.fix.value
		if f.fix.name != "" && f.Severity != severityNote && t.server.Name == t.model.Name &&
			!slices.ContainsFunc(variants, func(v scenario.Variant) bool { return v.Name == name }) {
			variants = append(variants, scenario.Variant{Name: name, Config: scenario.Config{f.fix.name: f.fix.value}})
		}
	}
	return variants
}

func compareMetrics(server, simulated steadyState) []MetricComparison {
	newRow := func(name string, format func(float64) string, server, simulated float64) MetricComparison {
		return MetricComparison{name, format(server), format(simulated)}
	}
	rows := []MetricComparison{
		newRow("keys", units.FormatNumber, server.keys, math.Round(simulated.keys)),
		newRow("used_memory", units.FormatBytes, server.memory, simulated.memory),
		newRow("expired_keys/s", units.FormatNumber, server.expirations, simulated.expirations),
		newRow("evicted_keys/s", units.FormatNumber, server.evictions, simulated.evictions),
	}
	if reads := server.hits + server.misses; reads > 0 {
		rows = append(rows, newRow("hits / (hits + misses)", units.FormatPercent, server.hits/reads, simulated.hits/reads))
	}
	return rows
}
