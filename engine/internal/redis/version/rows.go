package version

// A row defines a server as the difference from an earlier row.
type row struct {
	Version
	// base names the earlier row whose features and config defaults this one inherits.
	base           string
	added, removed []Feature
}

// rows lists the modelled servers, each product's oldest first.
var rows = []row{
	// 5.0 was never measured, so it uses the bytes and costs of 6.2.
	{
		Name: "redis-5.0", Label: "Redis 5.0", Product: Redis, Patch: "5.0.14", MinRelease: "0.0", SourceOnly: true,
		ExpireScan:   ExpireScanRandom,
		StartupBytes: 810_072, IdleBytes: 873_832, NewClientBytes: 61_907, IdleClientBytes: 20_955,
		ExpireCost: 645, EvictCost: 680, FreeCost: 380,
		added: []Feature{Always, DynamicHz, StrAlgo},
	},
	{
		Name: "redis-6.2", Label: "Redis 6.2", Product: Redis, Patch: "6.2.6", MinRelease: "6.0",
		ExpireScan:   ExpireScanLinear,
		StartupBytes: 810_072, IdleBytes: 873_832, NewClientBytes: 61_907, IdleClientBytes: 20_955,
		ExpireCost: 645, EvictCost: 680, FreeCost: 380,
		base: "redis-5.0",
		added: []Feature{
			ActiveExpireEffort, EvictionTenacity, EvictionAfterConfigSet, ExistsDoesNotTouch, LazyUserDel, LazyUserFlush,
			DictGrowsToFit, DictGrowthChecksMaxMemory, FairRandomKey, Skiplist32Levels, StringUsesSizeClass,
			SetExtendedOptions, ListPopCount, ZAddComparisons, ScanType,
			InfoServerTime, InfoLazyFreed, InfoExpireCycleCPU,
			GetDelGetEx, Copy, RandomFields, ListMove, ListPosition, MultiMemberQueries, UnifiedZRange, SortedSetAlgebra,
			ACL, ConnectionState, Failover, BitfieldReadOnly, GeoSearch, StreamAutoClaim,
		},
	},
	{
		Name: "redis-7.0", Label: "Redis 7.0", Product: Redis, Patch: "7.0.15", MinRelease: "7.0",
		ExpireScan:   ExpireScanLinear,
		StartupBytes: 876_112, IdleBytes: 950_344, NewClientBytes: 38_091, IdleClientBytes: 2_361,
		ExpireCost: 580, EvictCost: 720, FreeCost: 327,
		base: "redis-6.2",
		added: []Feature{
			ReservoirSampling, ClientEviction, RehashPausesDuringFork, ClusterSlotLinks, IncrementalBacklog,
			Listpack, HashIncrementChecksFieldLength, EmbstrUsageBySizeClass,
			ExpireConditions, SetNXWithGet, SetGetBeforeCondition, StoreSourcesCountAsReads, PopZeroCountLooksUp,
			ZPopRejectsNegativeCount, DecrByOverflowCheck, HIncrByFloatRejectsInfinity,
			VariadicConfig, ConfigGetEchoesName, VariadicInfo, SubcommandTable,
			WatchIgnoresExpiredKey, MultiRejectsSave, MultiSchedulesFork,
			QuotedCommandErrors, ConfigSetFailedErrors, LPosNegativeRankHint, InfoLastLoad,
			ExpireTime, MultiKeyPop, SortReadOnly, LCS, IntersectionCardinality, Functions, ShardedPubSub,
		},
		removed: []Feature{StrAlgo},
	},
	{
		Name: "redis-7.2", Label: "Redis 7.2", Product: Redis, Patch: "7.2.11", MinRelease: "7.2",
		ExpireScan:   ExpireScanReverseBinary,
		StartupBytes: 866_352, IdleBytes: 940_656, NewClientBytes: 38_195, IdleClientBytes: 2_465,
		ExpireCost: 845, EvictCost: 660, FreeCost: 322,
		base: "redis-7.0",
		added: []Feature{
			RenameResetsLRU, ListListpack, SetListpack, SetWithoutEntries, SizeHints, HashSingleLookup,
			ShortestScoreFormat, SetKeepsSpareCapacity, ZRankWithScore, ClientNoTouch, WaitAOF,
		},
	},
	{
		Name: "redis-7.4", Label: "Redis 7.4", Product: Redis, Patch: "7.4.7", MinRelease: "7.4",
		ExpireScan:   ExpireScanReverseBinary,
		StartupBytes: 948_680, IdleBytes: 1_022_984, NewClientBytes: 38_195, IdleClientBytes: 2_465,
		ExpireCost: 855, EvictCost: 700, FreeCost: 355,
		base: "redis-7.2",
		added: []Feature{
			ExpireSkipsEmptyDatabases, ExpireStopsAtCursorEnd, ExpireResetsSparseCursor, DeferredAverageTTL,
			MaxMemorySamplesLimit, EagerDictResize, RehashAccessedBucket,
			StrictScanCursor, ScanNoValues, QueueReadsWhenOOM, InfoSubexpiry, HashFieldExpiration,
		},
		removed: []Feature{ClusterSlotLinks},
	},
	// MinRelease is 8.2 because that release embedded the key name in the object.
	{
		Name: "redis-8.8", Label: "Redis 8.8", Product: Redis, Patch: "8.8.0", MinRelease: "8.2",
		ExpireScan: ExpireScanReverseBinary, Layout: LayoutEmbedded,
		StartupBytes: 710_464, IdleBytes: 785_328, NewClientBytes: 18_115, IdleClientBytes: 2_857,
		ExpireCost: 745, EvictCost: 990, FreeCost: 170,
		base: "redis-7.4",
		added: []Feature{
			ActiveExpireAtExactTime, SetDiscardsExpiredValue, DiscardedSetCountsAsExpired, EvictionStopsOnEmptySample, LRMPolicies,
			SetIfEqual, SetComparisons, SetComparisonLookup, AggregateCount, ScanTypeWithoutStats,
			ShortUnknownCommandError, InfoExpiredKeysActive, MSetEx, DelEx,
			HashGetExSetEx, StreamDeleteModes, StreamIdempotence, StreamNack, Arrays, VectorSets, IncrEx, HotKeys, TrimSlots,
		},
	},
	// Valkey forked between Redis 7.2 and 7.4, and has the dict and expiration changes of 7.4.
	{
		Name: "valkey-9.1", Label: "Valkey 9.1", Product: Valkey, Patch: "9.1.0", MinRelease: "8.1", CompatibleRedisVersion: "7.2.4",
		ExpireScan: ExpireScanReverseBinary, Layout: LayoutBuckets,
		StartupBytes: 927_592, IdleBytes: 981_400, NewClientBytes: 17_187, IdleClientBytes: 1_929,
		ExpireCost: 455, EvictCost: 690, FreeCost: 98,
		base: "redis-7.4",
		added: []Feature{
			ExpireHalvedBucketLimit, PastExpireCountsAsExpired, SetDiscardsExpiredValue,
			OverwriteKeepsExpireField, SkiplistEmbeddedHeader, SkiplistNodeExtraByte,
			SetIfEqual, GetExValidatesFirst, ScanTypeWithoutStats, ScanValidatesType, ScanFiltersTypeFirst, BGSaveCancel,
			MultiRejectsNesting, MSetExSyntaxErrors, InfoVolatileItems,
			MSetEx, DelIfEq, HashGetExSetEx, ClusterScan, CommandLog,
		},
		removed: []Feature{DynamicHz, InfoSubexpiry},
		configDefaults: []configDefault{
			{"repl-backlog-size", "10485760"},
			{"lazyfree-lazy-expire", "yes"},
			{"lazyfree-lazy-eviction", "yes"},
			{"lazyfree-lazy-server-del", "yes"},
			{"lazyfree-lazy-user-del", "yes"},
			{"lazyfree-lazy-user-flush", "yes"},
		},
	},
}
