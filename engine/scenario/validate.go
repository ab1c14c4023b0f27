package scenario

import (
	"math"
	"reflect"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// Validate returns the first error in the scenario or its variants: a value out of
// range, conflicting fields, a setting that the server version lacks, or a size
// that exceeds the limits of a browser tab.
func (s Scenario) Validate() error {
	if problem := s.validate(); problem != nil {
		return problem
	}
	return nil
}

func (s Scenario) validate() *message.Message {
	if problem := checkRanges(scenarioFields, reflect.ValueOf(s)); problem != nil {
		return problem
	}
	s = s.WithDefaults()
	if s.AllocatorQuantum != 8 && s.AllocatorQuantum != 16 {
		return message.New("scenario.quantum", "must be 8 or 16").Under("allocatorQuantum")
	}
	if problem := checkWholeMilliseconds(s.Interval); problem != nil {
		return problem.Under("interval")
	}
	names := map[string]bool{}
	for i, w := range s.Workloads {
		if problem := w.validate(); problem != nil {
			return problem.Under(indexPath("workloads", i))
		}
		if problem := reserveName(names, w.Name); problem != nil {
			return problem.Under(indexPath("workloads", i))
		}
	}
	if problem := s.validateRun(); problem != nil {
		return problem
	}
	if problem := s.validateVariants(); problem != nil {
		return problem
	}
	return s.validateAllEvents() // last, so that thousands of events do not delay a size error
}

func (s Scenario) validateVariants() *message.Message {
	names := map[string]bool{s.Name: true}
	for i, v := range s.Variants {
		run, problem := s.applyVariant(v)
		if problem == nil {
			problem = reserveName(names, v.Name)
		}
		if problem == nil {
			problem = run.validateRun()
		}
		if problem != nil {
			return problem.Under(indexPath("variants", i))
		}
	}
	return s.checkTotalSize()
}

// validateRun checks the constraints that depend on the server version and settings, which a variant may change.
func (s Scenario) validateRun() *message.Message {
	_, settings, err := s.Settings()
	if err != nil {
		return message.FromError(err)
	}
	for i, w := range s.Workloads {
		path := indexPath("workloads", i) + ".db"
		if s.Shards > 0 && w.DB > 0 {
			return message.New("scenario.clusterDB", "a cluster has only database 0").Under(path)
		}
		if int64(w.DB) >= settings.Databases {
			return message.New("scenario.range", "{0} is not between {1} and {2}", w.DB, 0, settings.Databases-1).Under(path)
		}
	}
	return s.checkRunSize()
}

func reserveName(usedNames map[string]bool, name string) *message.Message {
	if usedNames[name] {
		return message.New("scenario.nameTaken", "the name {0} is already in use", quoteValue(name)).Under("name")
	}
	usedNames[name] = true
	return nil
}

// checkRanges reports the first value that is set and outside its field's range.
func checkRanges(fields []Field, object reflect.Value) *message.Message {
	for i := range fields {
		f := &fields[i]
		v := f.selectMember(object)
		if isUnset(v) {
			continue
		}
		v = reflect.Indirect(v)
		if problem := f.checkRange(v); problem != nil {
			return problem.Under(f.Name)
		}
		if f.Kind == KindObject {
			if problem := checkRanges(f.Fields, v); problem != nil {
				return problem.Under(f.Name)
			}
		}
		for j := 0; f.Kind == KindList && j < v.Len(); j++ {
			if problem := checkRanges(f.Fields, v.Index(j)); problem != nil {
				return problem.Under(indexPath(f.Name, j))
			}
		}
	}
	return nil
}

// validate checks the constraints between the fields of a workload whose defaults are filled in.
func (w Workload) validate() *message.Message {
	object := reflect.ValueOf(w)
	for i := range workloadFields {
		f := &workloadFields[i]
		if isUnset(f.selectMember(object)) {
			continue
		}
		if !f.isUsedBy(w.Pattern) {
			return message.New("scenario.unusedField", "does not apply to the {0} pattern; it applies to {1}", w.Pattern, strings.Join(f.Patterns, ", ")).Under(f.Name)
		}
		if conflicting := f.findConflictingField(object); conflicting != "" {
			return message.New("scenario.rivals", "{0} and {1} are mutually exclusive; remove one", f.Name, conflicting).Under(f.Name)
		}
	}
	switch {
	case w.Elements > 0 && !w.isCollection():
		return message.New("scenario.stringElements", `a string has no elements; set "type" to hash, list, set or zset`).Under("elements")
	case w.Keys > 0 && w.Preload > w.Keys:
		return message.New("scenario.preload", "{0} exceeds the workload's {1} {1|key|keys}", w.Preload, w.Keys).Under("preload")
	case w.Stop != 0 && w.Stop <= w.Start:
		return newNotAfterError(w.Stop, w.Start).Under("stop")
	case w.Burst != nil && w.Burst.Length > w.Burst.Every:
		return message.New("scenario.burst", "the burst length {0} exceeds its period, {1}", w.Burst.Length, w.Burst.Every).Under("burst.length")
	case w.TTL > 0 && w.TTL < millisecond:
		return checkWholeMilliseconds(w.TTL).Under("ttl")
	}
	return w.validateTiers()
}

func (w Workload) validateTiers() *message.Message {
	var sizes, ttls Ratio
	for _, tier := range w.Sizes {
		sizes += tier.Ratio
	}
	for i, tier := range w.TTLs {
		if ttls += tier.Ratio; tier.TTL > 0 && tier.TTL < millisecond {
			return checkWholeMilliseconds(tier.TTL).Under(indexPath("ttls", i) + ".ttl")
		}
	}
	if problem := checkRatioSum(len(w.Sizes), sizes); problem != nil {
		return problem.Under("sizes")
	}
	return prefixPath("ttls", checkRatioSum(len(w.TTLs), ttls))
}

func checkRatioSum(tiers int, sum Ratio) *message.Message {
	const tolerance = 0.0101 // accepts three tiers of 33%
	if tiers > 0 && math.Abs(float64(sum)-1) > tolerance {
		return message.New("scenario.shares", "the ratios sum to {0}; expected 100%", sum)
	}
	return nil
}

func checkWholeMilliseconds(d Duration) *message.Message {
	if d%millisecond != 0 {
		return message.New("scenario.milliseconds", "{0} is not a whole number of milliseconds", d)
	}
	return nil
}

func newNotAfterError(end, start Duration) *message.Message {
	return message.New("scenario.notAfter", "{0} is not after the start, {1}", end, start)
}
