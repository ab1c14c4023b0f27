package diagnose

import "github.com/keyfall-dev/keyfall/engine/internal/detmath"

// ttlSearch finds the TTLs that give a full cache the expected ratio of expirations to evictions.
//
// One parameter, position, orders the candidates by increasing expiration ratio. Below 0, the TTL is longer
// than initialTTL, the estimate from avg_ttl. From 0 to maxShortRatio, position is the ratio of short-lived
// keys, and the other keys have initialTTL. Above maxShortRatio, the TTL decreases.
type ttlSearch struct {
	initialTTL, maxShortRatio float64
	isTTLFixed                bool

	position, stepFactor float64
	// lower and upper are the latest probes with too few and too many expirations.
	lower, upper *probe
}

type probe struct {
	position, residual float64
	age                int
}

// ttlSlope is the change in log(TTL) per unit of position.
const ttlSlope = 3

// newTTLSearch takes the TTL estimated from avg_ttl, and the ratio of turnover keys that have a TTL.
func newTTLSearch(ttl, volatileRatio float64, isTTLFixed bool) ttlSearch {
	// Above this ratio of short-lived keys, the number of keys with a TTL cannot match the server's.
	ratioLimit := min(max(ttl-volatileRatio, 0)/max(ttl-shortTTL, 1), volatileRatio/shortTTL, maxShortRatio)
	return ttlSearch{initialTTL: ttl, maxShortRatio: ratioLimit, isTTLFixed: isTTLFixed, stepFactor: 1}
}

// resumeAt sets the position from the result of an earlier search.
func (s *ttlSearch) resumeAt(ttl, shortRatio float64) {
	s.position = shortRatio - detmath.Log(ttl/s.initialTTL)/ttlSlope
}

// advance takes the actual and expected expiration ratios of the last candidate, and returns the next candidate.
func (s *ttlSearch) advance(actual, expected float64) (ttl, shortRatio float64) {
	sameSide, otherSide := &s.lower, &s.upper
	if actual >= expected {
		sameSide, otherSide = otherSide, sameSide
	}
	*sameSide = &probe{position: s.position, residual: actual - expected}
	// The other traffic parameters also change between rounds, so old probes are discarded.
	if old := *otherSide; old != nil {
		if old.age++; old.age > 2 {
			*otherSide, s.stepFactor = nil, 1
		}
	}
	switch {
	case s.lower != nil && s.upper != nil:
		fraction := min(max(s.lower.residual/(s.lower.residual-s.upper.residual), 0.2), 0.8)
		s.position = s.lower.position + float64(fraction*(s.upper.position-s.lower.position))
	case actual < expected && s.position < s.maxShortRatio:
		s.position += float64(s.stepFactor * (expected - actual))
	default: // the expiration ratio is about inversely proportional to the TTL
		s.position -= s.stepFactor * detmath.Log(computeClampedRatio(actual, expected)) / ttlSlope
	}
	s.stepFactor *= 1.5
	if s.isTTLFixed {
		s.position = min(max(s.position, 0), s.maxShortRatio)
	}
	shortRatio = min(max(s.position, 0), s.maxShortRatio)
	return s.initialTTL * detmath.Exp(ttlSlope*min(max(shortRatio-s.position, -3), 3)), shortRatio
}
