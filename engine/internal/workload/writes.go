package workload

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
)

// Tier is one value of a discrete distribution, and the ratio of keys that have it.
type Tier struct {
	Value int64
	Ratio float64
}

// distribution holds tiers with cumulative ratios; the last is 1.
type distribution []Tier

func newDistribution(tiers []Tier) distribution {
	m, total, sum := distribution{}, 0.0, 0.0
	for _, tier := range tiers {
		total += tier.Ratio
	}
	for _, tier := range tiers {
		sum += tier.Ratio
		m = append(m, Tier{tier.Value, sum / total})
	}
	if len(m) == 0 {
		return distribution{{Ratio: 1}}
	}
	return m
}

func (m distribution) quantile(fraction float64) int64 {
	i := 0
	for i < len(m)-1 && fraction >= m[i].Ratio {
		i++
	}
	return m[i].Value
}

// ValueSize returns the size of a key's value, which is the same for every write.
func (s *Stream) ValueSize(number uint64) int64 {
	if len(s.sizes) == 1 {
		return s.sizes[0].Value
	}
	return s.sizes.quantile(detmath.ToUnitInterval(s.seeds.sizes.At(number)))
}

// HasTTL reports whether any write sets an expire time.
func (s *Stream) HasTTL() bool { return s.spec.ExpireAt > 0 || len(s.ttls) > 1 || s.ttls[0].Value > 0 }

// ExpireTimeMs returns the expire time set by a write that runs at nowMs, or 0 for none. Both are
// in milliseconds since the start of the run. A key's TTL tier is fixed; the jitter is drawn for
// each request.
func (s *Stream) ExpireTimeMs(r Request, nowMs int64) int64 {
	if s.spec.ExpireAt == 0 {
		if ttl := s.drawTTL(r); ttl > 0 {
			return nowMs + ttl
		}
		return 0
	}
	expireTime := s.applyJitter(r, s.spec.ExpireAt.Milliseconds())
	if expireTime <= nowMs { // the expire time is periodic, like midnight
		period := max(s.spec.ExpireAt.Milliseconds(), 1)
		expireTime += ((nowMs-expireTime)/period + 1) * period
	}
	return expireTime
}

func (s *Stream) drawTTL(r Request) int64 {
	ttl := s.ttls[0].Value
	if keys := uint64(s.spec.Keys); s.spec.TTLByRank {
		rank := (r.KeyNumber - 1 + keys - s.shiftAt(r.At)) % keys
		ttl = s.ttls.quantile(float64(rank) / float64(keys))
	} else if len(s.ttls) > 1 {
		ttl = s.ttls.quantile(detmath.ToUnitInterval(s.seeds.ttls.At(r.KeyNumber)))
	}
	return s.applyJitter(r, ttl)
}

func (s *Stream) applyJitter(r Request, milliseconds int64) int64 {
	if s.spec.Jitter == 0 || milliseconds == 0 {
		return milliseconds
	}
	offset := float64(2*detmath.ToUnitInterval(s.seeds.jitter.At(r.hash()))) - 1
	return max(milliseconds+int64(float64(milliseconds)*s.spec.Jitter*offset), 1)
}

func (r Request) hash() uint64 { return uint64(r.At) + r.KeyNumber<<40 + r.KeyNumber }

// DrawFraction returns a number in [0, 1) that depends only on the seed, the request and
// decisionID. Each decision, such as whether the request is a write, has its own ID.
func (s *Stream) DrawFraction(r Request, decisionID uint64) float64 {
	return detmath.ToUnitInterval((s.seeds.chance + detmath.Random(decisionID)).At(r.hash()))
}

// HasSourceChanged reports whether a key's source data changed between writeTime and now.
func (s *Stream) HasSourceChanged(number uint64, writeTime, now time.Duration) bool {
	period := uint64(s.spec.ChangesEvery)
	sinceChange := (uint64(now) + s.seeds.changes.At(number)>>2) % period
	return sinceChange < uint64(now-writeTime)
}
