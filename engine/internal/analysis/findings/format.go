package findings

import (
	"strings"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/metrics"
)

// Rates and ratios are rounded to significantDigits, because they are means over a window.
const significantDigits = 2

// formatCount is exact, so that a count equals the one in INFO and on the charts.
func formatCount(n float64) string { return units.FormatNumber(n) }

func formatRounded(n float64) string {
	return units.FormatNumber(units.RoundSignificant(n, significantDigits))
}

func formatPercent(ratio float64) string {
	if ratio > 0.99 && ratio < 1 {
		return units.FormatPercent(ratio)
	}
	return units.FormatPercent(units.RoundSignificant(ratio, significantDigits))
}

func formatSeconds(s float64) string {
	return units.FormatSeconds(units.RoundSignificant(s, significantDigits))
}

func formatMicroseconds(us float64) string { return formatSeconds(us / 1e6) }

// formatTime formats a time since the start of the run as 1:30 or 1:30.25.
func formatTime(t time.Duration) string {
	return strings.TrimSuffix(strings.TrimRight(units.FormatClock(float64(t.Milliseconds()), 3), "0"), ".")
}

// formatTimeRange formats the start and end of w as 1:30–2:00.
func formatTimeRange(w metrics.Window) string {
	formatMillis := func(ms float64) string { return formatTime(time.Duration(ms * float64(time.Millisecond))) }
	if w.Seconds() == 0 {
		return formatMillis(w.Last(metrics.Time))
	}
	return formatMillis(w.First(metrics.Time)) + "–" + formatMillis(w.Last(metrics.Time))
}

func formatHitRate(w metrics.Window) string {
	return formatPercent(metrics.ZeroIfUndefined(w.Delta(metrics.HitRate)))
}
