package lesson

import (
	"math"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func TestEvaluateCondition(t *testing.T) {
	lookup := newMapLookup(map[string]Value{
		"dead": {Number: 0.15}, "stall": {Number: 0.025}, "missing": {Number: math.NaN()}, "strategy": {Text: "hybrid", isControl: true},
	})
	for condition, expected := range map[string]bool{
		"10% < dead < 20%": true, "10% < dead < 15%": false, "stall = 25ms": true, "dead > 7 stall": false, "dead > 5 stall": true,
		"missing < 1": false, "missing > 1": false, "missing = missing": false, "strategy = hybrid": true, "strategy = timers": false,
		"dead > 1 or stall < 1": true, "dead > 1 and stall < 1": false, "dead < 1 or dead > 1 and stall > 1": true,
	} {
		if actual, err := evaluateCondition(condition, lookup); actual != expected || err != nil {
			t.Errorf("%s: got %v and error %v, expected %v", condition, actual, err, expected)
		}
	}
	for _, condition := range []string{"", "dead", "dead <", "< dead", "dead < < 1", "alive < 1", "dead = alive", "dead < 1 or alive < 1"} {
		if _, err := evaluateCondition(condition, lookup); err == nil {
			t.Errorf("%q is accepted", condition)
		}
	}
}

func newMapLookup(values map[string]Value) lookupFunc {
	return func(name string) (Value, bool) {
		value, ok := values[name]
		return value, ok
	}
}

func TestMeasurementNames(t *testing.T) {
	s, err := scenario.Parse([]byte(`{"duration": "2s", "workloads": [{"name": "a", "rate": 100, "keys": 10}]}`))
	if err != nil {
		t.Fatal(err)
	}
	measure := func(m Measurement) (Value, error) {
		values, err := Experiment{s, map[string]Measurement{"x": m}}.measure(s)
		return values["x"], err
	}
	for expected, m := range map[string]Measurement{
		`figures.x: unknown name "evicted_key"; did you mean "evicted_keys"?`: {Of: "evicted_key"},
		`did you mean "cycle_budget"?`:                                        {Of: "cycle_budgt"},
		`did you mean "keyspace_misses"?`:                                     {Of: "keyspace_hits", Per: []string{"keyspace_mises"}},
		`did you mean "workload:a"?`:                                          {Of: "workload:b/keys"},
		`did not record "stale_hits"`:                                         {Of: "stale_hits"},
		`is not within the run`:                                               {Of: "keys", To: scenario.Duration(time.Minute)},
		`undefined in this run`:                                               {Of: "eviction_age_median"},
		`take: unknown name "means"`:                                          {Of: "keys", Take: "means"},
	} {
		if value, err := measure(m); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%+v: got %v and error %v, expected an error with %s", m, value, err, expected)
		}
	}
	if value, err := measure(Measurement{Of: "evicted_keys"}); err != nil || value.Number != 0 {
		t.Errorf("evicted_keys: got %v and error %v, expected 0", value, err)
	}
	derived, derivedErr := measure(Measurement{Of: "hit_rate"})
	explicit, explicitErr := measure(Measurement{Of: "keyspace_hits", Per: []string{"keyspace_hits", "keyspace_misses"}})
	if derived != explicit || derived.Number < 0.9 || derivedErr != nil || explicitErr != nil {
		t.Errorf("hit_rate is %v (error %v), and hits per read is %v (error %v)", derived, derivedErr, explicit, explicitErr)
	}
}
