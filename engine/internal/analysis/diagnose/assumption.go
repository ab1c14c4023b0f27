package diagnose

import (
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/input/plaintext"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Assumption is a value that the scenario requires and the input lacks.
type Assumption struct {
	Name   string           `json:"name"`
	Value  string           `json:"value"`
	Reason *message.Message `json:"why"`
	// Corrected is true if the user supplied Value.
	Corrected bool `json:"corrected"`
}

// assumptionRecorder returns each assumed value, or the user's correction of it, and records the assumption.
type assumptionRecorder struct {
	corrections map[string]string
	assumptions []Assumption
	// err is the error for the first invalid correction.
	err error
}

func (r *assumptionRecorder) assumeText(name, assumed string, reason *message.Message) string {
	value, isCorrected := r.corrections[name]
	if value = strings.TrimSpace(value); !isCorrected {
		value = assumed
	}
	r.assumptions = append(r.assumptions, Assumption{name, value, reason, isCorrected})
	return value
}

func (r *assumptionRecorder) isCorrected(name string) bool {
	_, isCorrected := r.corrections[name]
	return isCorrected
}

// updateValue replaces an uncorrected assumption with its calibrated value.
func (r *assumptionRecorder) updateValue(name, value string) {
	for i := range r.assumptions {
		if r.assumptions[i].Name == name && !r.assumptions[i].Corrected {
			r.assumptions[i].Value = value
		}
	}
}

func (r *assumptionRecorder) recordError(name string, err error) {
	if r.err == nil && err != nil {
		m := message.FromError(err)
		m.Path = name
		r.err = m
	}
}

func formatDecimal(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }

func (r *assumptionRecorder) assumeNumber(name string, assumed, maxValue float64, reason *message.Message) float64 {
	text := r.assumeText(name, formatDecimal(min(assumed, maxValue)), reason)
	n, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(n) || n < 0 || n > maxValue {
		r.recordError(name, message.New("diagnose.number", `"{0}" is not a number from 0 to {1}`, plaintext.Truncate(text), formatDecimal(maxValue)))
		return assumed
	}
	return n
}

func (r *assumptionRecorder) assumeBytes(name string, assumed float64, reason *message.Message) float64 {
	n, err := config.ParseBytes(r.assumeText(name, formatDecimal(math.Round(assumed)), reason))
	r.recordError(name, err)
	return float64(n)
}

func (r *assumptionRecorder) assumeSeconds(name string, assumed float64, reason *message.Message) float64 {
	d, err := scenario.ParseDuration(r.assumeText(name, roundDuration(assumed).String(), reason))
	if err == nil && d <= 0 {
		err = message.New("diagnose.positive", "the duration must be greater than zero")
	}
	if r.recordError(name, err); err != nil {
		return assumed
	}
	return float64(d) / 1e9
}

// validateCorrectionNames records an error if a correction matches no assumption.
func (r *assumptionRecorder) validateCorrectionNames() {
	var names []string
	for _, assumption := range r.assumptions {
		names = append(names, assumption.Name)
	}
	for _, name := range slices.Sorted(maps.Keys(r.corrections)) {
		if !slices.Contains(names, name) && r.err == nil {
			r.err = message.NewUnknownName(name, names)
		}
	}
}

// roundDuration rounds to 3 significant digits, because an assumption is no more precise than that.
func roundDuration(seconds float64) scenario.Duration {
	const maxSeconds = 3650 * 86400
	unit := 1.0
	for _, larger := range [...]float64{60, 3600} {
		if seconds >= 100*larger {
			unit = larger
		}
	}
	milliseconds := max(math.Round(1000*unit*units.RoundSignificant(min(seconds, maxSeconds)/unit, 3)), 1)
	return scenario.Duration(milliseconds) * 1e6
}
