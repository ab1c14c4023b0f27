package workload

import (
	"math"
	"slices"
	"testing"
	"time"
)

func takeRequests(s *Stream, until time.Duration) (all []Request) {
	for s.NextArrival < until {
		all = append(all, s.Take(until)...)
	}
	return all
}

func TestCountFollowsTheRate(t *testing.T) {
	for name, c := range map[string]struct {
		spec     Spec
		expected int
	}{
		"steady":     {Spec{Rate: 1000}, 60_000},
		"slow":       {Spec{Rate: 0.1}, 6},
		"none":       {Spec{}, 0},
		"start stop": {Spec{Rate: 300, Start: 10 * time.Second, Stop: 20 * time.Second}, 3000},
		"bursts":     {Spec{Rate: 100, BurstEvery: 10 * time.Second, BurstLength: time.Second, BurstFactor: 11}, 12_000},
		"wave":       {Spec{Rate: 100, WavePeriod: time.Minute, WaveDepth: 1}, 6000},
		"once":       {Spec{Rate: 1000, Order: SequentialOnce}, 500},
	} {
		c.spec.Keys = 500
		s := New(c.spec, 1)
		requests := takeRequests(&s, time.Minute)
		if math.Abs(float64(len(requests)-c.expected)) > 1 || s.SentCount() != uint64(len(requests)) {
			t.Errorf("%s: %d requests (%d sent), expected %d", name, len(requests), s.SentCount(), c.expected)
		}
		if !slices.IsSortedFunc(requests, func(a, b Request) int { return int(a.At - b.At) }) {
			t.Errorf("%s: arrivals are out of order", name)
		}
	}
}

func TestPopularityFollowsZipf(t *testing.T) {
	const keys, draws = 100_000, 1_000_000
	for _, exponent := range []float64{0, 0.7, 1, 1.5} {
		s := New(Spec{Rate: draws, Keys: keys, Zipf: exponent}, 1)
		counts := make([]float64, keys+1)
		for _, r := range takeRequests(&s, time.Second) {
			counts[r.KeyNumber]++
		}
		total := 0.0
		for rank := 1.0; rank <= keys; rank++ {
			total += math.Pow(rank, -exponent)
		}
		var actual, expected float64
		for rank := 1; rank <= keys; rank++ {
			actual, expected = actual+counts[rank]/draws, expected+math.Pow(float64(rank), -exponent)/total
			if math.Abs(actual-expected) > 0.002 {
				t.Fatalf("exponent %v: the top %d keys get %.4f of requests, expected %.4f", exponent, rank, actual, expected)
			}
		}
	}
}

func TestShiftMovesTheHottestKey(t *testing.T) {
	s := New(Spec{Rate: 1000, Keys: 100, Zipf: 10, ShiftEvery: time.Second, ShiftBy: 0.4}, 1)
	for second, expected := range []uint64{1, 41, 81, 21} {
		hottest := 0
		for _, r := range takeRequests(&s, time.Duration(second+1)*time.Second) {
			if r.KeyNumber == expected {
				hottest++
			}
		}
		if hottest < 990 {
			t.Errorf("second %d: key %d had %d of 1000 requests", second, expected, hottest)
		}
	}
}

func TestExpireTimes(t *testing.T) {
	s := New(Spec{Rate: 10_000, Order: AlwaysNew, TTLs: []Tier{{1000, 0.75}, {0, 0.25}}, Jitter: 0.1}, 1)
	var expireTimes []int64
	for _, r := range takeRequests(&s, time.Second) {
		if d := s.ExpireTimeMs(r, 50); d != 0 {
			expireTimes = append(expireTimes, d)
		}
	}
	if low, high := slices.Min(expireTimes), slices.Max(expireTimes); low < 950 || low > 955 || high > 1150 || high < 1145 {
		t.Errorf("expire times range from %d to %d, expected 950 to 1150", low, high)
	}
	if len(expireTimes) < 7350 || len(expireTimes) > 7650 {
		t.Errorf("%d of 10000 keys have a TTL, expected three quarters", len(expireTimes))
	}
	s = New(Spec{ExpireAt: time.Minute}, 1)
	if before, after := s.ExpireTimeMs(Request{}, 100), s.ExpireTimeMs(Request{}, 61_000); before != 60_000 || after != 120_000 {
		t.Errorf("a common expire time gave %d and then %d", before, after)
	}
}

func TestPreloadGivesDistinctLiveKeys(t *testing.T) {
	for name, spec := range map[string]Spec{
		"zipf":    {Rate: 100, Keys: 100_000, Zipf: 1},
		"all":     {Rate: 100, Keys: 5000, Zipf: 1.2},
		"inserts": {Rate: 10, Order: AlwaysNew},
	} {
		spec.TTLs = []Tier{{60_000, 1}}
		s, seen := New(spec, 1), map[uint64]bool{}
		for key := range s.Preload(5000, false) {
			if seen[key.KeyNumber] || key.ExpireTimeMs <= 0 || key.ExpireTimeMs > 60_000 || key.Idle > key.Age {
				t.Fatalf("%s: %+v", name, key)
			}
			seen[key.KeyNumber] = true
		}
		if len(seen) != 5000 {
			t.Errorf("%s: %d keys, expected 5000", name, len(seen))
		}
		if first := takeRequests(&s, 1)[0]; spec.Order == AlwaysNew && seen[first.KeyNumber] {
			t.Errorf("%s: the first insert reuses key %d", name, first.KeyNumber)
		}
	}
}
