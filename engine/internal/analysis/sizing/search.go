// Package sizing finds the memory that a cache needs, and the settings that limit its dead keys, by running
// one workload under many settings.
//
// Planning is separate from execution. Plan takes the available results and returns the pending trials; the
// caller runs them on any number of cores or workers, and calls Plan again. The report does not depend on
// the order of the results.
package sizing

import (
	"cmp"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// The default and the limits for a Request.
const (
	DefaultSeedCount = 3
	maxSeedCount     = 50
	maxSizeCount     = 100
)

// Request has the unparsed parameters of a search.
type Request struct {
	// Policies defaults to all policies of the server version.
	Policies []string `json:"policies,omitempty"`
	// Sizes are values of maxmemory. By default, they range up to the workload's peak memory.
	Sizes []string `json:"sizes,omitempty"`
	// HitRate is the target for which to find the minimum maxmemory.
	HitRate string `json:"hitRate,omitzero"`
	// Dead is the maximum ratio of key memory that dead keys may use. If it is set without HitRate, Sizes or
	// Policies, the report has no curve.
	Dead  string `json:"dead,omitzero"`
	Seeds int    `json:"seeds,omitzero"`
	// WarmUp is the initial ratio of each run that is excluded from measurement. The default is 50% for a
	// scenario and 0 for a trace.
	WarmUp string `json:"warmUp,omitzero"`
}

// Search is a validated Request for one scenario.
type Search struct {
	scenario scenario.Scenario
	// trace is nil if the requests come from the scenario's workloads.
	trace    *trace.Options
	server   *version.Version
	settings config.Config

	policies                              []string
	sizes                                 []int64
	minHitRate, maxDeadRatio, warmUpRatio float64
	seedCount                             int
}

// New validates request for the valid scenario s, ignoring its variants. If traceOptions is not nil, the
// requests come from a trace.
func New(s scenario.Scenario, traceOptions *trace.Options, request Request) (*Search, error) {
	search := &Search{trace: traceOptions, seedCount: cmp.Or(request.Seeds, DefaultSeedCount)}
	var err error
	if search.server, search.settings, err = s.Settings(); err != nil {
		return nil, err
	}
	search.scenario = s.Runs()[0]
	if traceOptions != nil { // without a duration, a replay lasts as long as its trace
		search.scenario.Duration, search.scenario.Interval, search.scenario.Workloads = s.Duration, 0, nil
	}
	if search.seedCount < 1 || search.seedCount > maxSeedCount {
		return nil, message.New("sizing.seeds", "{0} is not between 1 and {1}", request.Seeds, maxSeedCount).Under("seeds")
	}
	if request.WarmUp == "" && traceOptions == nil {
		request.WarmUp = "50%"
	}
	for _, field := range [...]struct {
		name, text  string
		destination *float64
	}{{"hit-rate", request.HitRate, &search.minHitRate}, {"dead", request.Dead, &search.maxDeadRatio}, {"warm-up", request.WarmUp, &search.warmUpRatio}} {
		if field.text == "" {
			continue
		}
		*field.destination, err = scenario.ParseRatio(field.text)
		if err != nil || *field.destination >= 1 || *field.destination < 0 || *field.destination == 0 && field.destination != &search.warmUpRatio {
			return nil, message.New("sizing.share", `invalid ratio "{0}": expected a value between 0 and 100%; write it as 0.95 or 95%`, field.text).Under(field.name)
		}
	}
	if request.Dead != "" && request.HitRate == "" && len(request.Sizes)+len(request.Policies) == 0 {
		return search, nil
	}
	if err := search.parsePolicies(request.Policies); err != nil {
		return nil, err
	}
	return search, search.parseSizes(request.Sizes)
}

func (search *Search) parsePolicies(names []string) error {
	if len(names) == 0 {
		for _, p := range config.Policies(search.server) {
			names = append(names, p.Name)
		}
		slices.Sort(names)
	}
	for _, name := range names {
		check := search.settings
		if err := check.Set("maxmemory-policy", strings.TrimSpace(name)); err != nil {
			return err
		}
		if !slices.Contains(search.policies, check.Policy.Name) {
			search.policies = append(search.policies, check.Policy.Name)
		}
	}
	return nil
}

func (search *Search) parseSizes(texts []string) error {
	if len(texts) > maxSizeCount {
		return message.New("sizing.sizes", "too many sizes; the maximum is {0}", maxSizeCount).Under("maxmemory")
	}
	for _, text := range texts {
		size, err := config.ParseBytes(strings.TrimSpace(text))
		if err == nil && size == 0 {
			err = message.New("sizing.zero", "0 means no limit, which is always tested; specify sizes greater than 0")
		}
		if err == nil {
			err = search.buildScenario(Trial{Policy: search.policies[0], MaxMemory: size}).Validate()
		}
		if err != nil {
			m := message.FromError(err)
			m.Path = "maxmemory"
			return m
		}
		search.sizes = append(search.sizes, size)
	}
	slices.Sort(search.sizes)
	search.sizes = slices.Compact(search.sizes)
	return nil
}
