package server

import (
	"math/bits"
	"time"
)

// Eight bins per power of two keep a quantile's relative error within about 6%.
const (
	binBits  = 3
	binCount = 64 << binBits
)

// Histogram counts durations in logarithmic bins.
type Histogram struct {
	Max  time.Duration
	bins [binCount]int64
}

// Add counts one duration, which must not be negative.
func (h *Histogram) Add(d time.Duration) {
	shift := uint(bits.Len64(uint64(d)|1<<binBits) - (binBits + 1))
	h.bins[(shift<<binBits+uint(uint64(d)>>(shift&63)))%binCount]++
	if d > h.Max { // a rarely taken branch is cheaper than max
		h.Max = d
	}
}

// Merge adds the counts of another histogram.
func (h *Histogram) Merge(other *Histogram) {
	for i, count := range &other.bins {
		h.bins[i] += count
	}
	h.Max = max(h.Max, other.Max)
}

// Count returns the number of durations added.
func (h *Histogram) Count() (count int64) {
	for _, c := range &h.bins {
		count += c
	}
	return count
}

// Bin is the number of durations from From up to, but not including, To.
type Bin struct {
	From, To time.Duration
	Count    int64
}

func binLowerBound(i int) time.Duration {
	shift := max(i>>binBits-1, 0)
	return time.Duration(i-shift<<binBits) << shift
}

// Bins returns the bins that are not empty, shortest first.
func (h *Histogram) Bins() []Bin {
	var bins []Bin
	for i, count := range &h.bins {
		if count > 0 {
			bins = append(bins, Bin{binLowerBound(i), binLowerBound(i + 1), count})
		}
	}
	return bins
}

// Mean returns the mean of the bins' midpoints, or 0 if the histogram is empty.
func (h *Histogram) Mean() time.Duration {
	var sum float64
	for i, count := range &h.bins {
		if count > 0 {
			sum += float64(float64(count) * float64(h.binMidpoint(i)))
		}
	}
	return time.Duration(sum / float64(max(h.Count(), 1)))
}

func (h *Histogram) binMidpoint(i int) time.Duration {
	return min((binLowerBound(i)+binLowerBound(i+1))/2, h.Max)
}

// Quantile returns the duration at a quantile from 0 to 1, or 0 if the histogram is empty.
func (h *Histogram) Quantile(quantile float64) time.Duration {
	rank := int64(quantile * float64(h.Count()))
	for i, count := range &h.bins {
		if rank -= count; rank < 0 {
			return h.binMidpoint(i)
		}
	}
	return h.Max
}
