package tracesummary

import (
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
)

// tier is one value of a discrete distribution, with its weight.
type tier struct{ value, weight float64 }

// mergeTiers merges adjacent tiers, those with the closest values and lowest weights first, until at most
// maxTiers remain. The values must be positive and sorted.
func mergeTiers(tiers []tier, maxTiers int, mergeValues func(a, b tier) float64) []tier {
	for len(tiers) > maxTiers {
		closest, minLoss := 0, 0.0
		for i, b := range tiers[1:] {
			a := tiers[i]
			distance := detmath.Log(b.value / a.value)
			if loss := a.weight * b.weight / (a.weight + b.weight) * distance * distance; i == 0 || loss < minLoss {
				closest, minLoss = i, loss
			}
		}
		a, b := tiers[closest], tiers[closest+1]
		tiers = slices.Replace(tiers, closest, closest+2, tier{mergeValues(a, b), a.weight + b.weight})
	}
	return tiers
}

func computeMean(a, b tier) float64 {
	return (float64(a.value*a.weight) + float64(b.value*b.weight)) / (a.weight + b.weight)
}

func computeGeometricMean(a, b tier) float64 {
	return detmath.Exp(computeMean(tier{detmath.Log(a.value), a.weight}, tier{detmath.Log(b.value), b.weight}))
}

// The fit converges well within this many iterations.
const fitIterations = 300

// fitPopularity finds tiers of equally popular keys that reproduce the group's distribution of gaps between
// accesses. These gaps determine the hit rate for any TTL or LRU cache size; a Zipf distribution does not
// if accesses are bursty.
//
// traceLength is in the units of clock. A tier's value is the accesses per key per unit of clock, and its
// weight is its ratio of all accesses.
func fitPopularity(group *prefixGroup, clock int, traceLength float64, maxTiers int) []tier {
	var tiers []tier
	var observed []float64
	for _, count := range append(group.gaps[clock][:], group.firstAccesses) {
		observed = append(observed, float64(count)/float64(group.accesses))
	}
	// At the minimum rate, 1 access in 256 is a repeat. At the maximum rate, one key receives all accesses.
	for rate := 1 / (128 * traceLength); rate <= float64(group.accesses)/traceLength; rate *= 2 {
		tiers = append(tiers, tier{rate, 1})
	}
	tiers = mergeTiers(fitWeights(tiers, observed, traceLength), maxTiers, computeGeometricMean)
	return fitWeights(tiers, observed, traceLength)
}

// fitWeights finds the maximum-likelihood weights by expectation-maximisation, and removes tiers with
// negligible weight.
func fitWeights(tiers []tier, observed []float64, traceLength float64) []tier {
	probabilities := make([][]float64, len(tiers))
	for i, t := range tiers {
		probabilities[i] = computeGapProbabilities(t.value, traceLength)
	}
	for range fitIterations {
		weights := make([]float64, len(tiers))
		for bin, frequency := range observed {
			total := 0.0
			for i, t := range tiers {
				total += float64(t.weight * probabilities[i][bin])
			}
			for i := 0; i < len(tiers) && total > 0; i++ {
				weights[i] += tiers[i].weight * probabilities[i][bin] * frequency / total
			}
		}
		for i := range tiers {
			tiers[i].weight = weights[i]
		}
	}
	return slices.DeleteFunc(tiers, func(t tier) bool { return t.weight < 1e-3 })
}

// computeGapProbabilities returns the probability of each gap bin, followed by that of a first access, for
// a key with Poisson accesses at rate during traceLength.
func computeGapProbabilities(rate, traceLength float64) []float64 {
	probabilities, previousTail := make([]float64, gapBinCount+1), 1.0
	for bin := range gapBinCount {
		gap := min(float64(int64(1)<<bin), traceLength)
		idleProbability := detmath.Exp(-min(rate*gap, 700))
		// The previous access cannot precede the start of the trace.
		tail := ((1-idleProbability)/rate + float64((traceLength-gap)*idleProbability)) / traceLength
		probabilities[bin], previousTail = max(previousTail-tail, 0), tail
	}
	probabilities[gapBinCount] = previousTail
	return probabilities
}
