package scenario

// The patterns of requests that a workload can send.
const (
	ReadThrough = "read-through"
	Insert      = "insert"
	Mix         = "mix"
	Sessions    = "sessions"
	Counters    = "counters"
	Bulk        = "bulk"
	Scan        = "scan"
)

// Workload is one generated stream of requests. Fields describes each field,
// and says which patterns use it.
type Workload struct {
	Name    string `json:"name,omitzero"`
	Pattern string `json:"pattern,omitzero"`
	Prefix  string `json:"prefix,omitzero"`
	DB      int    `json:"db,omitzero"`
	// Rate is requests per second. At zero a bulk load is instantaneous, and other patterns send nothing.
	Rate      float64    `json:"rate,omitzero"`
	Keys      int64      `json:"keys,omitzero"`
	Zipf      float64    `json:"zipf,omitzero"`
	Shift     *Shift     `json:"shift,omitzero"`
	Repeat    bool       `json:"repeat,omitzero"`
	KeySize   Bytes      `json:"keySize,omitzero"`
	ValueSize Bytes      `json:"valueSize,omitzero"`
	Sizes     []SizeTier `json:"sizes,omitempty"`
	Type      string     `json:"type,omitzero"`
	Elements  int64      `json:"elements,omitzero"`
	TTL       Duration   `json:"ttl,omitzero"`
	TTLJitter Ratio      `json:"ttlJitter,omitzero"`
	TTLs      []TTLTier  `json:"ttls,omitempty"`
	TTLByRank bool       `json:"ttlByHeat,omitzero"`
	ExpireAt  Duration   `json:"deadline,omitzero"`
	Writes    Ratio      `json:"writes,omitzero"`
	Refill    bool       `json:"refill,omitzero"`
	Rewrite   *Rewrite   `json:"rewrite,omitzero"`
	Index     string     `json:"index,omitzero"`
	Preload   int64      `json:"preload,omitzero"`
	// ChangesEvery is the mean time between changes to one key's source data.
	ChangesEvery Duration `json:"changesEvery,omitzero"`
	Start        Duration `json:"start,omitzero"`
	Stop         Duration `json:"stop,omitzero"`
	Burst        *Burst   `json:"burst,omitzero"`
	Wave         *Wave    `json:"wave,omitzero"`

	// In a sampled run, key n has the popularity of rank FirstRank + n*RankStride.
	FirstRank  int64 `json:"-"`
	RankStride int64 `json:"-"`
}

// Shift periodically rotates the popularity ranks by a fraction of the keys.
type Shift struct {
	Every Duration `json:"every,omitzero"`
	By    Ratio    `json:"by,omitzero"`
}

// SizeTier is one tier of a value size distribution. The ratios sum to 1.
type SizeTier struct {
	Size  Bytes `json:"size,omitzero"`
	Ratio Ratio `json:"share,omitzero"`
}

// TTLTier is one tier of a TTL distribution. Keys in a tier without a TTL never expire.
type TTLTier struct {
	TTL   Duration `json:"ttl,omitzero"`
	Ratio Ratio    `json:"share,omitzero"`
}

// Rewrite immediately overwrites a fraction of new keys with a SET that has no TTL.
type Rewrite struct {
	Ratio   Ratio `json:"share,omitzero"`
	KeepTTL bool  `json:"keepTtl,omitzero"`
}

// Burst multiplies the rate by Factor for Length in each period of Every.
type Burst struct {
	Every  Duration `json:"every,omitzero"`
	Length Duration `json:"length,omitzero"`
	Factor float64  `json:"factor,omitzero"`
}

// Wave varies the rate periodically around its mean, like daily traffic.
type Wave struct {
	Period Duration `json:"period,omitzero"`
	Depth  Ratio    `json:"depth,omitzero"`
}
