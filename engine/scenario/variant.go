package scenario

import (
	"cmp"
	"encoding/json/jsontext"
	"maps"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// Variant is an additional run of the same requests with some fields overridden.
type Variant struct {
	Name     string `json:"name,omitzero"`
	Server   string `json:"server,omitzero"`
	Strategy string `json:"strategy,omitzero"`
	Config   Config `json:"config,omitempty"`
	// TTL and TTLJitter apply to all workloads. They are pointers so that a variant can set them to zero.
	TTL       *Duration        `json:"ttl,omitzero"`
	TTLJitter *Ratio           `json:"ttlJitter,omitzero"`
	Replica   *Replica         `json:"replica,omitzero"`
	Workloads map[string]Patch `json:"workloads,omitempty"`
	// Events run in addition to the scenario's events.
	Events []Event `json:"events,omitempty"`
	// IgnoreOverrides omits from this run the events' assignments to the values that the variant sets.
	IgnoreOverrides bool `json:"ignoreOverrides,omitzero"`
}

// Patch maps workload field names to new JSON values, with the semantics of WithField.
type Patch map[string]jsontext.Value

// Runs returns the base run and then each variant as a plain scenario: with a
// Name, with its defaults, and without variants. The scenario must be valid.
func (s Scenario) Runs() []Scenario {
	s = s.WithDefaults()
	variants := s.Variants
	s.Variants = nil
	runs := []Scenario{s}
	for _, v := range variants {
		run, _ := s.applyVariant(v) // Validate reports the error
		runs = append(runs, run)
	}
	return runs
}

// applyVariant applies a variant to a scenario that has its defaults.
func (s Scenario) applyVariant(v Variant) (Scenario, *message.Message) {
	s.Name, s.Variants = v.Name, nil
	s.Server, s.Strategy = cmp.Or(v.Server, s.Server), cmp.Or(v.Strategy, s.Strategy)
	s.Replica = cmp.Or(v.Replica, s.Replica)
	s.Config = s.Config.withOverrides(v.Config, s.Server)
	s.Events = slices.Concat(s.Events, v.Events)
	s.Workloads = slices.Clone(s.Workloads)
	for i := range s.Workloads {
		w := &s.Workloads[i]
		if v.TTL != nil {
			w.TTL, w.TTLs, w.ExpireAt = *v.TTL, nil, 0
		}
		if v.TTLJitter != nil {
			w.TTLJitter = *v.TTLJitter
		}
	}
	for _, name := range slices.Sorted(maps.Keys(v.Workloads)) {
		i, problem := s.findWorkload(name)
		if problem != nil {
			return s, problem.Under("workloads")
		}
		w, problem := s.Workloads[i].applyPatch(v.Workloads[name])
		if problem == nil {
			s.Workloads[i] = w.withDefaults()
			problem = s.Workloads[i].validate()
		}
		if problem != nil {
			return s, problem.Under(name).Under("workloads")
		}
	}
	if v.IgnoreOverrides {
		s.Events = s.RemoveAssignments(s.Events, s.ListVariantPaths(v)...)
	}
	return s, nil
}

func (s Scenario) findWorkload(name string) (int, *message.Message) {
	var names []string
	for i, w := range s.Workloads {
		if w.Name == name {
			return i, nil
		}
		names = append(names, w.Name)
	}
	return 0, message.NewUnknownName(name, names)
}

// withOverrides returns c with changes applied. The two may use different aliases or letter case for a setting.
func (c Config) withOverrides(changes Config, serverName string) Config {
	server, err := version.Lookup(serverName)
	if err != nil || len(changes) == 0 {
		return c
	}
	changed := map[string]bool{}
	for name := range changes {
		setting, _ := config.Find(server, name)
		changed[setting.Name] = true
	}
	merged := maps.Clone(changes)
	for name, value := range c {
		if setting, _ := config.Find(server, name); !changed[setting.Name] {
			merged[name] = value
		}
	}
	return merged
}
