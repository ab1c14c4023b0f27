package workload

import (
	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
)

// zipfSampler draws keys from a Zipf distribution in constant time and a few kilobytes, for any
// number of keys. Keys of nearly equal rank form a band, within which the draw is uniform;
// Walker's alias method selects the band.
type zipfSampler struct {
	bands      []band
	aliasTable []aliasEntry
}

// A band's width is at most its rank divided by bandsPerRank, so that at exponent 1 no key's
// probability is off by more than 1.6%. Each of the first 64 keys has its own band.
const bandsPerRank = 32

type band struct {
	firstKey, keyCount uint64
	probability        float64 // that a request selects this band
}

// aliasEntry is one entry of the alias table: an equal part of all requests, divided between two bands.
type aliasEntry struct {
	threshold uint64 // out of 1<<32
	choices   [2]struct{ first, keys uint64 }
}

func newZipfSampler(spec *Spec) *zipfSampler {
	p, total := &zipfSampler{}, 0.0
	stride := float64(max(spec.RankStride, 1))
	for first, keys := uint64(1), uint64(max(spec.Keys, 1)); first <= keys; {
		rank := float64(spec.FirstRank) + float64(float64(first-1)*stride) + 1
		// The limit of 1<<28 keeps a draw from 32 random bits nearly uniform over the band.
		width := min(max(uint64(rank/stride/bandsPerRank), 1), keys-first+1, 1<<28)
		if spec.Zipf == 0 {
			width = min(keys-first+1, 1<<28)
		}
		weight := float64(float64(width) * detmath.Pow(rank+float64(float64(width-1)*stride/2), -spec.Zipf))
		p.bands = append(p.bands, band{first, width, weight})
		first, total = first+width, total+weight
	}
	for i := range p.bands {
		p.bands[i].probability /= total
	}
	p.buildAliasTable()
	return p
}

// buildAliasTable completes each entry whose band is underfull with probability from an overfull band.
func (p *zipfSampler) buildAliasTable() {
	p.aliasTable = make([]aliasEntry, len(p.bands))
	weights := make([]float64, len(p.bands))
	var underfull, overfull []int
	assign := func(entry, choice, band int) {
		s := &p.aliasTable[entry].choices[choice]
		s.first, s.keys = p.bands[band].firstKey, p.bands[band].keyCount
	}
	for i, b := range p.bands {
		assign(i, 0, i)
		assign(i, 1, i)
		if weights[i] = float64(b.probability * float64(len(p.bands))); weights[i] < 1 {
			underfull = append(underfull, i)
		} else {
			overfull = append(overfull, i)
		}
	}
	for ; len(underfull) > 0 && len(overfull) > 0; underfull = underfull[1:] {
		small, large := underfull[0], overfull[0]
		p.aliasTable[small].threshold = uint64(weights[small] * (1 << 32))
		assign(small, 1, large)
		if weights[large] -= 1 - weights[small]; weights[large] < 1 {
			underfull, overfull = append(underfull, large), overfull[1:]
		}
	}
}

// drawKeys sets the key numbers of a batch whose first request has index firstIndex in the stream.
// The loop is branch-free, to avoid mispredictions.
func (p *zipfSampler) drawKeys(batch []Request, random detmath.Random, firstIndex uint64) {
	table := p.aliasTable
	for i := range batch {
		bits := random.At(firstIndex + uint64(i))
		scaled := bits >> 32 * uint64(len(table))
		c := &table[scaled>>32]
		choice := &c.choices[(c.threshold-1-scaled&(1<<32-1))>>63]
		batch[i].KeyNumber = choice.first + bits&(1<<32-1)*choice.keys>>32
	}
}
