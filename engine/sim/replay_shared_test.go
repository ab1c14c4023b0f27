//go:build shared

package sim

import (
	"compress/gzip"
	"io"
	"math"
	"os"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/input/trace"
	"github.com/keyfall-dev/keyfall/engine/metrics"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

const sharedInputs = "../../../shared/inputs/"

func readShopDay(t *testing.T) []byte {
	t.Helper()
	file, err := os.Open(sharedInputs + "shop-day.csv.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	text, err := gzip.NewReader(file)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(text)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// The sliding and unlimited hit rates are published at https://github.com/cache2k/cache2k/issues/39.
func TestShopDayGivesTheKnownHitRates(t *testing.T) {
	data := readShopDay(t)
	for _, c := range []struct {
		ttl     time.Duration
		sliding bool
		percent float64
	}{{0, false, 86.72}, {300, false, 34.71}, {3600, false, 63.70}, {3300, true, 70.09}, {3600, true, 71.03}} {
		options := trace.Options{TTL: scenario.Duration(c.ttl * time.Second), Sliding: c.sliding}
		s := mustReplay(t, scenario.Scenario{}, options, data).Run().Series()
		actual := 100 * s.Last(metrics.KeyspaceHits) / 66319
		t.Logf("TTL %v, sliding %v: %.2f%%", options.TTL, c.sliding, actual)
		if math.Abs(actual-c.percent) > 0.1 || s.Last(metrics.Requests) != 66319 {
			t.Errorf("expected %.2f%% of 66,319 reads", c.percent)
		}
	}
}

func TestMetaRowsRepeatByTheirCount(t *testing.T) {
	data, err := os.ReadFile(sharedInputs + "meta-kvcache.csv")
	if err != nil {
		t.Fatal(err)
	}
	r := mustReplay(t, scenario.Scenario{}, trace.Options{}, data).Run()
	s := r.Series()
	if reads := s.Last(metrics.KeyspaceHits) + s.Last(metrics.KeyspaceMisses); s.Last(metrics.Requests) != 691 || reads != 678 || r.Now() != 8*time.Second {
		t.Errorf("%v requests and %v reads in %v", s.Last(metrics.Requests), reads, r.Now())
	}
}
