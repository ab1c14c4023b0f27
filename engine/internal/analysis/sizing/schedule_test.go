package sizing

import (
	"testing"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func TestLimitWorkersUsesPeakSimulatedKeys(t *testing.T) {
	for _, test := range []struct {
		results  []Result
		expected int
	}{
		{nil, 8},
		{[]Result{{PeakKeys: 0, SamplingFactor: 1}, {PeakKeys: scenario.MaxTotalKeys / 4, SamplingFactor: 1}}, 4},
		{[]Result{{PeakKeys: scenario.MaxTotalKeys * 5, SamplingFactor: 10}}, 2},
		{[]Result{{PeakKeys: scenario.MaxTotalKeys * 2, SamplingFactor: 1}}, 1},
	} {
		if actual := LimitWorkers(8, test.results); actual != test.expected {
			t.Errorf("LimitWorkers(8, %+v) = %d, expected %d", test.results, actual, test.expected)
		}
	}
}
