package sim

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/detmath"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/workload"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// requestKind is what a request does.
type requestKind uint8

const (
	requestReadThrough requestKind = iota // GET, and SET after a miss
	requestRead
	requestWrite
	requestReadOrWrite
	requestRenew     // GETEX, and SET after a miss
	requestIncrement // INCR, and EXPIRE if the key is new
)

// source generates the requests of one stratum of a workload.
type source struct {
	stream         workload.Stream
	workload       scenario.Workload
	stratum        sourceStratum
	requestKind    requestKind
	group          server.GroupID
	baseKey        server.Key
	stringSpec     server.SyntheticString
	collectionKind datatype.Kind
	slotHasher     slotHasher
	hasTTL         bool
	// isInstant marks a bulk load that takes no time, and so delays no request.
	isInstant bool
	staleHits int64
}

// An instant load takes one nanosecond per key, so that a run can pause during it.
const instantRate = 1e9

func (r *Run) addSource(w scenario.Workload, group server.GroupID, p sourceStratum, seed detmath.Random) {
	r.sources = append(r.sources, source{stream: workload.New(buildStreamSpec(p.scaleWorkload(w)), seed), stratum: p, group: group})
	s := &r.sources[len(r.sources)-1]
	r.configureSource(s, w)
	if w.Preload > 0 {
		r.preload(s)
	}
}

func (r *Run) configureSource(s *source, w scenario.Workload) {
	s.workload, s.slotHasher, s.hasTTL = w, newSlotHasher(w.Prefix), s.stream.HasTTL()
	s.isInstant = w.Pattern == scenario.Bulk && w.Rate == 0
	s.stringSpec = server.SyntheticString{KeySize: uint32(w.KeySize), IsCounter: w.Pattern == scenario.Counters}
	s.collectionKind, _ = datatype.ParseKind(w.Type) // the scenario is validated, and an empty type means a string
	s.requestKind = map[string]requestKind{
		scenario.ReadThrough: requestReadThrough, scenario.Scan: requestReadThrough, scenario.Insert: requestWrite, scenario.Bulk: requestWrite,
		scenario.Mix: requestReadOrWrite, scenario.Sessions: requestRenew, scenario.Counters: requestIncrement,
	}[w.Pattern]
	for node := range r.nodes {
		s.selectDBAndGroup(node)
		s.baseKey = node.AddKeyRange(w.Prefix, int(w.KeySize), s.stratum.firstKeyNumber()+s.stratum.scaleWorkload(w).Keys+1) + server.Key(s.stratum.firstKeyNumber())
	}
}

func buildStreamSpec(w scenario.Workload) workload.Spec {
	spec := workload.Spec{
		Keys: w.Keys, Zipf: w.Zipf, FirstRank: w.FirstRank, RankStride: w.RankStride,
		Rate: w.Rate, Start: time.Duration(w.Start), Stop: time.Duration(w.Stop),
		TTLByRank: w.TTLByRank, Jitter: float64(w.TTLJitter), ExpireAt: time.Duration(w.ExpireAt),
		ChangesEvery: time.Duration(w.ChangesEvery),
	}
	switch {
	case w.Pattern == scenario.Insert:
		spec.Order = workload.AlwaysNew
	case w.Pattern == scenario.Scan && w.Repeat:
		spec.Order = workload.SequentialLoop
	case w.Pattern == scenario.Scan || w.Pattern == scenario.Bulk:
		spec.Order = workload.SequentialOnce
	}
	if w.Pattern == scenario.Bulk && w.Rate == 0 {
		spec.Rate = instantRate
	}
	if s := w.Shift; s != nil {
		spec.ShiftEvery, spec.ShiftBy = time.Duration(s.Every), float64(s.By)
	}
	if b := w.Burst; b != nil {
		spec.BurstEvery, spec.BurstLength, spec.BurstFactor = time.Duration(b.Every), time.Duration(b.Length), b.Factor
	}
	if wave := w.Wave; wave != nil {
		spec.WavePeriod, spec.WaveDepth = time.Duration(wave.Period), float64(wave.Depth)
	}
	sizes, ttls := w.Sizes, w.TTLs
	if len(sizes) == 0 {
		sizes = []scenario.SizeTier{{Size: w.ValueSize, Ratio: 1}}
	}
	if len(ttls) == 0 {
		ttls = []scenario.TTLTier{{TTL: w.TTL, Ratio: 1}}
	}
	for _, tier := range sizes {
		spec.Sizes = append(spec.Sizes, workload.Tier{Value: int64(tier.Size), Ratio: float64(tier.Ratio)})
	}
	for _, tier := range ttls {
		milliseconds := (time.Duration(tier.TTL) + time.Millisecond - 1).Milliseconds()
		spec.TTLs = append(spec.TTLs, workload.Tier{Value: milliseconds, Ratio: float64(tier.Ratio)})
	}
	return spec
}

// preload writes the keys that exist at time zero, up to maxmemory.
func (r *Run) preload(s *source) {
	loaded := 0
	for key := range s.stream.Preload(s.stratum.scaleWorkload(s.workload).Preload, s.requestKind == requestRenew) {
		node := r.shardOf(s, key.KeyNumber).primary.node
		if limit := node.Config().MaxMemory; limit > 0 && node.UsedMemory() > limit || loaded > scenario.MaxResidentKeys {
			break
		}
		expireAt := server.NoExpire
		if key.ExpireTimeMs > 0 {
			expireAt = node.UnixMilli() + key.ExpireTimeMs
		}
		id := s.store(node, node.Find(s.baseKey+server.Key(key.KeyNumber)), key.KeyNumber, expireAt)
		node.InitAccessMetadata(id, key.Age, key.Idle, key.UsesPerSecond)
		loaded++
	}
}

// Workloads returns the workloads as they are now, after any SIM WORKLOAD.
func (r *Run) Workloads() []scenario.Workload {
	var workloads []scenario.Workload
	for i := range r.sources {
		if !r.sources[i].stratum.isHot {
			workloads = append(workloads, r.sources[i].workload)
		}
	}
	return workloads
}
