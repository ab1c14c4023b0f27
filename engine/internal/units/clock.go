package units

import (
	"fmt"
	"strconv"
)

const (
	millisPerMinute = 60_000
	millisPerHour   = 3_600_000
)

// FormatClock formats a time since the start of the run as 4:12 or 1:04:12,
// with the seconds truncated to decimalPlaces (0 to 3).
func FormatClock(millis float64, decimalPlaces int) string {
	switch {
	case !isFinite(millis):
		return Missing
	case millis < 0:
		return "-" + FormatClock(-millis, decimalPlaces)
	}
	whole := int64(millis)
	hours, minutes := whole/millisPerHour, whole/millisPerMinute%60
	text := strconv.FormatInt(minutes, 10)
	if hours > 0 {
		text = fmt.Sprintf("%d:%02d", hours, minutes)
	}
	text += fmt.Sprintf(":%02d", whole/1000%60)
	if decimalPlaces > 0 {
		text += fmt.Sprintf(".%03d", whole%1000)[:1+decimalPlaces]
	}
	return text
}

// formatClockTick shows only the digits that differ between ticks stepMillis apart.
func formatClockTick(millis, stepMillis float64) string {
	switch {
	case millis == 0 || !isFinite(millis):
		return Count.Format(millis)
	case stepMillis >= millisPerHour:
		return Count.Format(millis/millisPerHour) + " h"
	}
	decimalPlaces := 0
	for limit := 1000.0; limit > 1 && stepMillis < limit; limit /= 10 {
		decimalPlaces++
	}
	return FormatClock(millis, decimalPlaces)
}
