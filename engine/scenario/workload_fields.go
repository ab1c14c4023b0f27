package scenario

import "github.com/keyfall-dev/keyfall/engine/internal/redis/datatype"

// The patterns that select keys by popularity, and those that write values of a configurable size.
var (
	zipfPatterns  = []string{ReadThrough, Mix, Sessions, Counters}
	sizedPatterns = []string{ReadThrough, Insert, Mix, Sessions, Bulk, Scan}
)

// Redis's own limit on a string.
const maxValueSize = 512 << 20

var tierRatioField = Field{Name: "share", Label: "Ratio", Kind: KindRatio, Max: 1,
	Help: "The fraction of keys in this tier. The tiers must sum to 100%."}

var workloadFields = []Field{
	{Name: "name", Label: "Name", Kind: KindText, Max: maxNameLength,
		Help: "The workload's label. By default, its pattern."},
	{Name: "pattern", Label: "Pattern", Kind: KindChoice, Default: ReadThrough,
		Choices: []string{ReadThrough, Insert, Mix, Sessions, Counters, Bulk, Scan},
		Help:    "What each request does."},
	{Name: "rate", Label: "Requests per second", Kind: KindNumber, Max: 1e9,
		Help: "Excludes refills after a miss. At 0 a bulk load is instantaneous, and other patterns send nothing."},
	{Name: "keys", Label: "Keys", Kind: KindInt, Min: 1, Max: MaxKeyNames, Default: "100000",
		Patterns: []string{ReadThrough, Mix, Sessions, Counters, Bulk, Scan},
		Help:     "The number of distinct keys that requests access."},
	{Name: "zipf", Label: "Zipf exponent", Kind: KindNumber, Max: 10, Patterns: zipfPatterns,
		Help: "The skew of key popularity: 0 is uniform, and about 1 is typical of a cache."},
	{Name: "shift", Label: "Shifting popularity", Kind: KindObject, Patterns: zipfPatterns,
		Help: "Periodically changes which keys are popular.", Fields: []Field{
			{Name: "every", Label: "Every", Kind: KindDuration, Min: 0.001, Max: maxRunSeconds, Default: "1m",
				Help: "The time between shifts."},
			{Name: "by", Label: "By", Kind: KindRatio, Min: 1e-9, Max: 1, Default: "10%",
				Help: "The offset of each shift, as a fraction of the keys."},
		}},
	{Name: "repeat", Label: "Repeat", Kind: KindBool, Patterns: []string{Scan},
		Help: "Starts again after the last key."},
	{Name: "keySize", Label: "Key size", Kind: KindBytes, Min: 1, Max: 65535, Default: "20",
		Help: "The length of a key's name."},
	{Name: "valueSize", Label: "Value size", Kind: KindBytes, Min: 1, Max: maxValueSize, Default: "100",
		Patterns: sizedPatterns, Replaces: []string{"sizes"},
		Help: "The length of a string, or of each element of a collection."},
	{Name: "sizes", Label: "Size distribution", Kind: KindList, Max: MaxTiers, Patterns: sizedPatterns, Replaces: []string{"valueSize"},
		Help: "Several value sizes, each for a fraction of the keys.", Fields: []Field{
			{Name: "size", Label: "Size", Kind: KindBytes, Max: maxValueSize, Help: "The value size of this tier."},
			tierRatioField,
		}},
	{Name: "type", Label: "Type", Kind: KindChoice, Default: "string", Patterns: sizedPatterns,
		Choices: datatype.WorkloadTypeNames(),
		Help:    "The type of each value."},
	{Name: "elements", Label: "Elements", Kind: KindInt, Max: 1e8, Patterns: sizedPatterns,
		Help: "The number of elements in each collection, 100 by default. Does not apply to strings."},
	{Name: "ttl", Label: "TTL", Kind: KindDuration, Max: maxTTLSeconds, Replaces: []string{"ttls", "deadline"},
		Help: "The time from a write until the key expires. Without a TTL, keys never expire."},
	{Name: "ttlJitter", Label: "TTL jitter", Kind: KindRatio, Max: 1,
		Help: "Varies each TTL uniformly by up to this fraction in either direction."},
	{Name: "ttls", Label: "TTL distribution", Kind: KindList, Max: MaxTiers, Replaces: []string{"ttl", "deadline"},
		Help: "Several TTLs, each for a fraction of the keys.", Fields: []Field{
			{Name: "ttl", Label: "TTL", Kind: KindDuration, Max: maxTTLSeconds, Help: "The TTL of this tier. Without one its keys never expire."},
			tierRatioField,
		}},
	{Name: "ttlByHeat", Label: "Tiers by popularity", Kind: KindBool, Patterns: zipfPatterns,
		Help: "Assigns the TTL tiers in order of popularity: the first tier goes to the most popular keys."},
	{Name: "deadline", Label: "Fixed expire time", Kind: KindDuration, Max: maxTTLSeconds, Replaces: []string{"ttl", "ttls"},
		Help: "All keys expire at this time since the start of the run."},
	{Name: "writes", Label: "Write ratio", Kind: KindRatio, Max: 1, Patterns: []string{Mix},
		Help: "The fraction of requests that are writes. The rest are reads."},
	{Name: "refill", Label: "Refill on a miss", Kind: KindBool, Patterns: []string{Mix},
		Help: "A read that misses also writes the key."},
	{Name: "rewrite", Label: "Rewrites", Kind: KindObject, Patterns: []string{Insert},
		Help: "Immediately overwrites some new keys with a SET that has no TTL.", Fields: []Field{
			{Name: "share", Label: "Ratio", Kind: KindRatio, Max: 1, Help: "The fraction of new keys that are overwritten."},
			{Name: "keepTtl", Label: "KEEPTTL", Kind: KindBool, Help: "The second SET keeps the TTL."},
		}},
	{Name: "index", Label: "Index", Kind: KindText, Max: maxNameLength, Patterns: []string{Insert},
		Help: "Adds each new key's name to this sorted set, which has no TTL."},
	{Name: "preload", Label: "Preloaded keys", Kind: KindInt, Max: MaxKeyNames,
		Help: "The number of keys that exist at time zero, with a steady-state age distribution."},
	{Name: "changesEvery", Label: "Source changes every", Kind: KindDuration, Max: maxTTLSeconds,
		Help: "The mean time between changes to one key's source data. Enables the stale hit metric."},
	{Name: "prefix", Label: "Key prefix", Kind: KindText, Max: maxNameLength,
		Help: "Keys are named prefix:1, prefix:2 and so on; the default prefix is the workload's name. Workloads with the same prefix use the same keys. It may contain a {hash tag}."},
	{Name: "db", Label: "Database", Kind: KindInt, Max: maxDatabase,
		Help: "The database that holds the keys."},
	{Name: "start", Label: "Start", Kind: KindDuration, Max: maxRunSeconds,
		Help: "When the requests begin."},
	{Name: "stop", Label: "Stop", Kind: KindDuration, Max: maxRunSeconds,
		Help: "When the requests end. By default, at the end of the run."},
	{Name: "burst", Label: "Bursts", Kind: KindObject,
		Help: "Periodically multiplies the rate for a fixed duration.", Fields: []Field{
			{Name: "every", Label: "Every", Kind: KindDuration, Min: 0.001, Max: maxRunSeconds, Default: "1m",
				Help: "The time from one burst to the next."},
			{Name: "length", Label: "Length", Kind: KindDuration, Min: 0.001, Max: maxRunSeconds, Default: "5s",
				Help: "How long a burst lasts."},
			{Name: "factor", Label: "Factor", Kind: KindNumber, Min: 0.001, Max: 1e6, Default: "5",
				Help: "The rate multiplier during a burst."},
		}},
	{Name: "wave", Label: "Daily wave", Kind: KindObject,
		Help: "Varies the rate periodically around its mean.", Fields: []Field{
			{Name: "period", Label: "Period", Kind: KindDuration, Min: 1, Max: maxRunSeconds, Default: "1d",
				Help: "The time from one peak to the next."},
			{Name: "depth", Label: "Depth", Kind: KindRatio, Min: 0.001, Max: 1, Default: "50%",
				Help: "The amplitude, as a fraction of the mean rate."},
		}},
}
