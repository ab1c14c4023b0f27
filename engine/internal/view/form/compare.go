package form

import (
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

var strategies = server.StrategyNames()

// CompareAll replaces the scenario's variants with one for every other
// "policy", "server" or "strategy". A variant that could not run, such as a
// server that lacks one of the settings, is omitted, and its error is returned.
//
// The variants ignore events that would override the compared value. The base run keeps them,
// so if there are any it loses its name, and its initial value gets a variant too.
func CompareAll(s scenario.Scenario, dimension string) (scenario.Scenario, []*message.Message, error) {
	server, settings, err := s.Settings()
	if err != nil {
		return s, nil, err
	}
	var candidates []scenario.Variant
	switch dimension {
	case "policy":
		if settings.MaxMemory == 0 && len(listAssignedValues(s, s.Events, []string{"config.maxmemory"})) == 0 {
			return s, nil, message.New("compare.noLimit", "eviction policies apply only with a memory limit; set maxmemory first")
		}
		s.Name = settings.Policy.Name
		for _, p := range config.Policies(server) {
			candidates = append(candidates, scenario.Variant{Name: p.Name, Config: scenario.Config{"maxmemory-policy": p.Name}})
		}
	case "server":
		s.Name = server.Label
		for _, v := range version.All() {
			candidates = append(candidates, scenario.Variant{Name: v.Label, Server: v.Name})
		}
	case "strategy":
		s.Name = s.WithDefaults().Strategy
		for _, name := range strategies {
			candidates = append(candidates, scenario.Variant{Name: name, Strategy: name})
		}
	default:
		return s, nil, message.NewUnknownName(dimension, []string{"policy", "server", "strategy"})
	}

	var omitted []*message.Message
	if s.Variants = nil; len(s.ListRunOverrides()[0]) > 0 {
		s.Name = ""
	}
	for _, candidate := range candidates {
		if candidate.Name == s.Name {
			continue
		}
		trial := s
		trial.Variants = append(trial.Variants, s.ProtectVariant(candidate))
		if err := trial.Validate(); err != nil {
			reason := message.FromError(err)
			_, reason.Path, _ = strings.Cut(reason.Path, ".") // removes variants[i], which is not in the result
			omitted = append(omitted, reason)
			continue
		}
		s = trial
	}
	return s, omitted, nil
}
