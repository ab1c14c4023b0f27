package scenario

// ExtendTo returns a valid scenario whose duration is at least end, or the limit that this would exceed.
// The run is the same up to the previous duration, although an automatic interval may become longer.
func (s Scenario) ExtendTo(end Duration) (Scenario, error) {
	previous := s.WithDefaults()
	if end <= previous.Duration {
		return s, nil
	}
	s.Duration = end
	// An automatic sampling factor grows with the duration, and another factor would simulate other keys.
	if s.WithDefaults().SamplingFactor != previous.SamplingFactor {
		s.SamplingFactor = max(previous.SamplingFactor, 1)
	}
	return s, s.Validate()
}
