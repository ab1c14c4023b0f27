package scenario

import (
	"cmp"
	"maps"
	"reflect"
	"slices"
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

const defaultElements = 100

// WithDefaults returns a copy of the scenario with every default filled in.
func (s Scenario) WithDefaults() Scenario {
	fillDefaults(scenarioFields, reflect.ValueOf(&s).Elem(), "")
	if s.Interval == 0 {
		s.Interval = s.chooseInterval()
	}
	s.Workloads, s.Variants = slices.Clone(s.Workloads), slices.Clone(s.Variants)
	for i := range s.Workloads {
		s.Workloads[i].Name = s.resolveWorkloadName(i)
		s.Workloads[i] = s.Workloads[i].withDefaults()
	}
	if s.SamplingFactor == 0 {
		s.SamplingFactor = s.chooseSamplingFactor()
	}
	for i := range s.Variants {
		s.Variants[i].Name = cmp.Or(s.Variants[i].Name, "variant "+strconv.Itoa(i+1))
	}
	return s
}

// resolveWorkloadName returns the name of workload i. The default is its pattern, with a numeric suffix if that name is in use.
func (s Scenario) resolveWorkloadName(i int) string {
	w := s.Workloads[i]
	name := cmp.Or(w.Pattern, ReadThrough)
	if slices.ContainsFunc(s.Workloads, func(other Workload) bool { return other.Name == name }) {
		name += "-" + strconv.Itoa(i+1)
	}
	return cmp.Or(w.Name, name)
}

func (w Workload) withDefaults() Workload {
	fillDefaults(workloadFields, reflect.ValueOf(&w).Elem(), cmp.Or(w.Pattern, ReadThrough))
	w.Prefix = cmp.Or(w.Prefix, w.Name)
	if w.isCollection() && w.Elements == 0 {
		w.Elements = defaultElements
	}
	return w
}

func (w Workload) isCollection() bool { return w.Type != "" && w.Type != "string" }

func fillDefaults(fields []Field, object reflect.Value, pattern string) {
	for i := range fields {
		f := &fields[i]
		switch v := f.selectMember(object); {
		case f.Kind == KindObject && !v.IsNil():
			fillDefaults(f.Fields, cloneStructPointer(v), pattern)
		case f.Default != "" && v.IsZero() && f.isUsedBy(pattern) && f.findConflictingField(object) == "":
			if problem := f.setFromText(v, f.Default); problem != nil {
				panic(problem)
			}
		}
	}
}

// cloneStructPointer points v at a copy of its struct, or at a new struct, so that a write through v changes no other scenario.
func cloneStructPointer(v reflect.Value) reflect.Value {
	clone := reflect.New(v.Type().Elem())
	if !v.IsNil() {
		clone.Elem().Set(v.Elem())
	}
	v.Set(clone)
	return clone.Elem()
}

// findConflictingField returns the name of a field that is set in object and is mutually exclusive with f, or "".
func (f *Field) findConflictingField(object reflect.Value) string {
	for _, name := range f.Replaces {
		if !isUnset((&Field{Name: name}).selectMember(object)) {
			return name
		}
	}
	return ""
}

// chooseInterval returns 1s for a duration from 1m to 1d, which preserves one-second peaks,
// unless the samples of all variants would then exceed MaxSampleValues.
func (s Scenario) chooseInterval() Duration {
	if s.Duration <= 10*second {
		return 10 * millisecond
	}
	if s.Duration < minute {
		return 100 * millisecond
	}
	s.Replica = &Replica{} // a variant may add a replica
	for _, s.Interval = range []Duration{second, 5 * second, 10 * second, 30 * second, minute, 5 * minute, 15 * minute, hour} {
		if s.Duration/s.Interval <= day/second && s.estimateSampleValues()*float64(1+len(s.Variants)) <= MaxSampleValues {
			break
		}
	}
	return s.Interval
}

func (s Scenario) serverName() string { return cmp.Or(s.Server, version.Default) }

// Settings returns the scenario's server, and that server's defaults with Config applied.
func (s Scenario) Settings() (*version.Version, config.Config, error) {
	server, err := version.Lookup(s.Server)
	if err != nil {
		return nil, config.Config{}, message.FromError(err).Under("server")
	}
	settings := config.Default(server)
	isSpecified := map[string]bool{}
	for _, name := range slices.Sorted(maps.Keys(s.Config)) {
		if err := settings.Set(name, s.Config[name]); err != nil {
			return nil, config.Config{}, message.FromError(err).Under("config")
		}
		setting, _ := config.Find(server, name)
		if isSpecified[setting.Name] {
			return nil, config.Config{}, message.New("scenario.twice", "is specified more than once").Under(name).Under("config")
		}
		isSpecified[setting.Name] = true
	}
	return server, settings, nil
}
