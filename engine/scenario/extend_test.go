package scenario

import "testing"

func TestExtendToKeepsTheSamplingFactor(t *testing.T) {
	s := Scenario{Duration: 10 * second, Workloads: []Workload{{Pattern: Insert, Rate: 100_000}}}
	if extended, err := s.ExtendTo(minute); err != nil || extended.Duration != minute || extended.SamplingFactor != 0 {
		t.Errorf("6 million keys: duration %v, sampling factor %d, error %v", extended.Duration, extended.SamplingFactor, err)
	}
	if _, err := s.ExtendTo(hour); err == nil {
		t.Error("360 million keys: expected an error instead of a switch to key sampling")
	}
}
