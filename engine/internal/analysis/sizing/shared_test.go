//go:build shared

package sizing

import (
	"compress/gzip"
	"io"
	"math"
	"os"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Each value uses exactly 4 MiB, so each size corresponds to a key count, plus 2mb for the server's baseline.
func TestExactLRUOnShopTrace(t *testing.T) {
	options := trace.Options{ValueSize: new(scenario.Bytes(4<<20 - 10))}
	search, err := New(scenario.Scenario{Version: 1}, &options, Request{Policies: []string{"allkeys-lru"}, Sizes: []string{"2002mb", "4002mb", "8002mb"}})
	if err != nil {
		t.Fatal(err)
	}
	report, err := search.RunTrials(2, func(trial Trial) (Result, error) {
		file, err := os.Open("../../../../../shared/inputs/shop-day.csv.gz")
		if err != nil {
			return Result{}, err
		}
		defer file.Close()
		text, err := gzip.NewReader(file)
		if err != nil {
			return Result{}, err
		}
		replay, err := search.NewReplay(trial)
		if err != nil {
			return Result{}, err
		}
		if _, err := io.Copy(replay, text); err != nil {
			return Result{}, err
		}
		if err := replay.Close(); err != nil {
			return Result{}, err
		}
		return search.Measure(trial, replay.Run()), nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for i, expected := range []float64{53.76, 65.26, 75.68} {
		if actual := 100 * *report.Curve.Lines[0].HitRates[i]; math.Abs(actual-expected) > 0.005 {
			t.Errorf("at %d bytes exact LRU hits %.3f%%, expected %.2f%%", report.Curve.Sizes[i], actual, expected)
		}
	}
}
