package version

// Feature names one mechanism that some servers have and others lack. The model
// tests features with Version.Has and never compares release numbers.
type Feature uint8

// The features. Each comment describes a server that has the feature.
const (
	// Always is set on every server. As the zero value it marks a command or a setting as unconditional.
	Always Feature = iota

	// Expiration.

	// ActiveExpireEffort: the active-expire-effort setting scales the active expire cycle.
	ActiveExpireEffort
	// DynamicHz: the dynamic-hz setting raises hz with the number of clients.
	DynamicHz
	// ExpireSkipsEmptyDatabases: a database without volatile keys does not count toward a cycle's database quota.
	ExpireSkipsEmptyDatabases
	// ExpireStopsAtCursorEnd: a cycle leaves a database when its cursor wraps to 0.
	ExpireStopsAtCursorEnd
	// ExpireResetsSparseCursor: a cycle resets the cursor of an expires dict that is too sparse to scan.
	ExpireResetsSparseCursor
	// ExpireHalvedBucketLimit: a batch visits at most 10 buckets for each key that it is to examine, not 20.
	ExpireHalvedBucketLimit
	// ActiveExpireAtExactTime: a cycle deletes a key at its expire time, 1 ms before a lookup would.
	ActiveExpireAtExactTime
	// DeferredAverageTTL: avg_ttl is updated once for several batches, in floating point.
	DeferredAverageTTL
	// PastExpireCountsAsExpired: deleting a key by giving it an expire time in the past increments expired_keys.
	PastExpireCountsAsExpired
	// SetDiscardsExpiredValue: SET with an absolute expire time in the past stores nothing.
	SetDiscardsExpiredValue
	// DiscardedSetCountsAsExpired: such a SET increments expired_keys, whether or not the key existed.
	DiscardedSetCountsAsExpired

	// Eviction and lazy freeing.

	// EvictionTenacity: the maxmemory-eviction-tenacity setting limits the duration of one round of eviction.
	EvictionTenacity
	// EvictionAfterConfigSet: eviction starts when CONFIG SET leaves used_memory above maxmemory, without a further command.
	EvictionAfterConfigSet
	// EvictionStopsOnEmptySample: eviction fails when a sparse dict yields no sample, although candidates remain.
	EvictionStopsOnEmptySample
	// ReservoirSampling: dictGetSomeKeys samples the whole of the last chain instead of truncating it.
	ReservoirSampling
	// MaxMemorySamplesLimit: maxmemory-samples is at most 64.
	MaxMemorySamplesLimit
	// LRMPolicies: maxmemory-policy accepts allkeys-lrm and volatile-lrm.
	LRMPolicies
	// ClientEviction: the maxmemory-clients setting and the evicted_clients field exist.
	ClientEviction
	// RenameResetsLRU: RENAME and MOVE initialize the LRU/LFU field instead of preserving it.
	RenameResetsLRU
	// ExistsDoesNotTouch: EXISTS does not update the LRU/LFU field.
	ExistsDoesNotTouch
	// LazyUserDel: the lazyfree-lazy-user-del setting exists.
	LazyUserDel
	// LazyUserFlush: the lazyfree-lazy-user-flush setting and the SYNC option of FLUSHDB and FLUSHALL exist.
	LazyUserFlush

	// Dicts and other server memory.

	// DictGrowsToFit: a dict expands to fit its count plus one, not twice its count.
	DictGrowsToFit
	// DictGrowthChecksMaxMemory: a dict postpones an expansion that would exceed maxmemory.
	DictGrowthChecksMaxMemory
	// EagerDictResize: a dict shrinks on delete, at a load of 1/8, and expands in serverCron.
	// During a fork it expands at a load of 4 and shrinks at 1/32.
	EagerDictResize
	// RehashAccessedBucket: an operation on a key rehashes that key's own bucket.
	RehashAccessedBucket
	// RehashPausesDuringFork: rehashing pauses while a child process exists, unless the table sizes differ greatly.
	RehashPausesDuringFork
	// FairRandomKey: RANDOMKEY draws from a sample of keys, which reduces the bias toward short chains.
	FairRandomKey
	// ClusterSlotLinks: in cluster mode each dict entry has two pointers that link the keys of its hash slot.
	ClusterSlotLinks
	// OverwriteKeepsExpireField: an overwritten object keeps its expire field, unless a raw string replaces an embedded value.
	OverwriteKeepsExpireField
	// IncrementalBacklog: the replication backlog is allocated as it fills, not in advance.
	IncrementalBacklog

	// Value encodings.

	// Listpack: listpacks replace ziplists, in encodings and in the names of settings.
	Listpack
	// ListListpack: a short list is a single listpack, without a quicklist.
	ListListpack
	// SetListpack: a small set of strings is a listpack.
	SetListpack
	// SetWithoutEntries: a set's dict allocates entries only for collisions.
	SetWithoutEntries
	// SizeHints: a write chooses the encoding and the dict size from its number of arguments.
	SizeHints
	// HashSingleLookup: inserting a hash field takes one dict operation, and so one rehash step, not two.
	HashSingleLookup
	// HashIncrementChecksFieldLength: HINCRBY and HINCRBYFLOAT convert a compact hash when the field is too long for it.
	HashIncrementChecksFieldLength
	// Skiplist32Levels: a skiplist's header node has 32 levels, not 64.
	Skiplist32Levels
	// SkiplistEmbeddedHeader: a skiplist and its header node are one allocation.
	SkiplistEmbeddedHeader
	// SkiplistNodeExtraByte: a skiplist node has one byte of metadata before its embedded member.
	SkiplistNodeExtraByte
	// ShortestScoreFormat: a score has the fewest digits that parse to the same value, not 17.
	ShortestScoreFormat
	// StringUsesSizeClass: the capacity of a growing string is all of its allocator size class.
	StringUsesSizeClass
	// SetKeepsSpareCapacity: SET does not trim a long string whose spare capacity exceeds a tenth of its length.
	SetKeepsSpareCapacity
	// EmbstrUsageBySizeClass: MEMORY USAGE reports the size class of an embedded string, not its requested size.
	EmbstrUsageBySizeClass

	// Command options and semantics.

	// ExpireConditions: the EXPIRE family accepts NX, XX, GT and LT.
	ExpireConditions
	// SetExtendedOptions: SET accepts GET, KEEPTTL, EXAT and PXAT.
	SetExtendedOptions
	// SetNXWithGet: SET accepts NX together with GET.
	SetNXWithGet
	// SetGetBeforeCondition: SET runs GET before it tests XX, and XX needs no lookup of its own.
	SetGetBeforeCondition
	// SetIfEqual: SET accepts IFEQ.
	SetIfEqual
	// SetComparisons: SET accepts IFNE, IFDEQ and IFDNE.
	SetComparisons
	// SetComparisonLookup: a comparing SET looks the key up again as a read, which counts as a hit.
	SetComparisonLookup
	// GetExValidatesFirst: GETEX validates the expire time even if the key is absent.
	GetExValidatesFirst
	// StoreSourcesCountAsReads: the source keys of COPY and the STORE commands count as hits or misses.
	StoreSourcesCountAsReads
	// ListPopCount: LPOP and RPOP accept a count.
	ListPopCount
	// PopZeroCountLooksUp: LPOP, RPOP, ZPOPMIN and ZPOPMAX with a count of 0 look the key up.
	PopZeroCountLooksUp
	// ZPopRejectsNegativeCount: ZPOPMIN and ZPOPMAX reject a negative count.
	ZPopRejectsNegativeCount
	// ZAddComparisons: ZADD accepts GT and LT.
	ZAddComparisons
	// ZRankWithScore: ZRANK and ZREVRANK accept WITHSCORE.
	ZRankWithScore
	// AggregateCount: ZUNION and ZINTER accept AGGREGATE COUNT.
	AggregateCount
	// DecrByOverflowCheck: DECRBY rejects the smallest int64, which cannot be negated.
	DecrByOverflowCheck
	// HIncrByFloatRejectsInfinity: HINCRBYFLOAT rejects an infinite increment before the lookup.
	HIncrByFloatRejectsInfinity
	// StrictScanCursor: the SCAN family rejects an empty or negative cursor.
	StrictScanCursor
	// ScanNoValues: HSCAN accepts NOVALUES.
	ScanNoValues
	// ScanType: SCAN accepts TYPE.
	ScanType
	// ScanTypeWithoutStats: the TYPE filter of SCAN counts no hits or misses.
	ScanTypeWithoutStats
	// ScanValidatesType: SCAN rejects an unknown type name.
	ScanValidatesType
	// ScanFiltersTypeFirst: SCAN does not expire the keys that TYPE excludes.
	ScanFiltersTypeFirst
	// BGSaveCancel: BGSAVE accepts CANCEL.
	BGSaveCancel
	// VariadicConfig: CONFIG GET and CONFIG SET accept several settings.
	VariadicConfig
	// ConfigGetEchoesName: CONFIG GET returns an exact name in the letter case of the request.
	ConfigGetEchoesName
	// VariadicInfo: INFO accepts several sections.
	VariadicInfo
	// SubcommandTable: a subcommand's name and arity are checked before queueing and eviction, each with its own error.
	SubcommandTable

	// Transactions.

	// QueueReadsWhenOOM: above maxmemory, MULTI still queues the commands that need no memory.
	QueueReadsWhenOOM
	// WatchIgnoresExpiredKey: a key that had already expired at WATCH does not abort the transaction.
	WatchIgnoresExpiredKey
	// MultiRejectsSave: SAVE inside MULTI aborts the transaction.
	MultiRejectsSave
	// MultiRejectsNesting: MULTI and WATCH inside MULTI abort the transaction, and the error names the command.
	MultiRejectsNesting
	// MultiSchedulesFork: BGSAVE and BGREWRITEAOF inside MULTI only schedule the child process.
	MultiSchedulesFork

	// Error wording.

	// QuotedCommandErrors: errors put the command name in single quotes.
	QuotedCommandErrors
	// ShortUnknownCommandError: the error for an unknown command without arguments omits the argument list.
	ShortUnknownCommandError
	// ConfigSetFailedErrors: CONFIG SET errors have the form "CONFIG SET failed (possibly related to argument …)".
	ConfigSetFailedErrors
	// LPosNegativeRankHint: the error for LPOS RANK 0 mentions negative ranks.
	LPosNegativeRankHint
	// MSetExSyntaxErrors: MSETEX reports missing pairs as a syntax error, and a bad count as "invalid or out of range".
	MSetExSyntaxErrors

	// INFO fields.

	// InfoServerTime: server_time_usec.
	InfoServerTime
	// InfoLazyFreed: lazyfreed_objects.
	InfoLazyFreed
	// InfoLastLoad: rdb_last_load_keys_expired and rdb_last_load_keys_loaded.
	InfoLastLoad
	// InfoExpireCycleCPU: expire_cycle_cpu_milliseconds.
	InfoExpireCycleCPU
	// InfoExpiredKeysActive: expired_keys_active.
	InfoExpiredKeysActive
	// InfoSubexpiry: subexpiry, in the keyspace section.
	InfoSubexpiry
	// InfoVolatileItems: keys_with_volatile_items, in the keyspace section.
	InfoVolatileItems

	// Modelled commands.

	// GetDelGetEx: GETDEL and GETEX.
	GetDelGetEx
	// MSetEx: MSETEX.
	MSetEx
	// DelEx: DELEX and DIGEST.
	DelEx
	// DelIfEq: DELIFEQ.
	DelIfEq
	// ExpireTime: EXPIRETIME and PEXPIRETIME.
	ExpireTime
	// Copy: COPY.
	Copy
	// RandomFields: HRANDFIELD and ZRANDMEMBER.
	RandomFields
	// ListMove: LMOVE and BLMOVE.
	ListMove
	// ListPosition: LPOS.
	ListPosition
	// MultiKeyPop: LMPOP, BLMPOP, ZMPOP and BZMPOP.
	MultiKeyPop
	// MultiMemberQueries: SMISMEMBER and ZMSCORE.
	MultiMemberQueries
	// UnifiedZRange: ZRANGESTORE, and the REV, BYSCORE and BYLEX options of ZRANGE.
	UnifiedZRange
	// SortedSetAlgebra: ZUNION, ZINTER, ZDIFF and ZDIFFSTORE.
	SortedSetAlgebra
	// ClientNoTouch: CLIENT NO-TOUCH.
	ClientNoTouch

	// Commands that Keyfall recognizes but does not model.

	// ACL: ACL.
	ACL
	// ConnectionState: HELLO and RESET.
	ConnectionState
	// Failover: FAILOVER.
	Failover
	// WaitAOF: WAITAOF.
	WaitAOF
	// BitfieldReadOnly: BITFIELD_RO.
	BitfieldReadOnly
	// SortReadOnly: SORT_RO.
	SortReadOnly
	// GeoSearch: GEOSEARCH and GEOSEARCHSTORE.
	GeoSearch
	// StrAlgo: STRALGO.
	StrAlgo
	// LCS: LCS.
	LCS
	// IntersectionCardinality: SINTERCARD and ZINTERCARD.
	IntersectionCardinality
	// Functions: FUNCTION, FCALL and the read-only script commands.
	Functions
	// ShardedPubSub: SPUBLISH, SSUBSCRIBE and SUNSUBSCRIBE.
	ShardedPubSub
	// HashFieldExpiration: the HEXPIRE family.
	HashFieldExpiration
	// HashGetExSetEx: HGETDEL, HGETEX and HSETEX.
	HashGetExSetEx
	// StreamAutoClaim: XAUTOCLAIM.
	StreamAutoClaim
	// StreamDeleteModes: XACKDEL and XDELEX.
	StreamDeleteModes
	// StreamIdempotence: XCFGSET and XIDMPRECORD.
	StreamIdempotence
	// StreamNack: XNACK.
	StreamNack
	// Arrays: the commands of the array type, such as ARSET.
	Arrays
	// VectorSets: the commands of the vector set type, such as VADD.
	VectorSets
	// IncrEx: INCREX.
	IncrEx
	// HotKeys: HOTKEYS.
	HotKeys
	// TrimSlots: TRIMSLOTS.
	TrimSlots
	// ClusterScan: CLUSTERSCAN.
	ClusterScan
	// CommandLog: COMMANDLOG.
	CommandLog

	featureCount
)
