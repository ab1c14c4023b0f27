package lesson

import "github.com/keyfall-dev/keyfall/engine/scenario"

type releasedTitle struct{ lessonID, title string }

// currentTitles maps the English title that a lesson had in a release, and so has
// in saved links, to its current one. Add entries; never remove one.
var currentTitles = map[releasedTitle]string{
	{"dead-but-resident", "Dead, but still in memory"}:   "Expired, but still in memory",
	{"lazy-deletion", "Deleting on read"}:                "Lazy expiration",
	{"the-sweep", "The sweep"}:                           "The active expire cycle",
	{"hz-or-effort", "More often, or harder?"}:           "hz or active-expire-effort?",
	{"midnight", "Midnight"}:                             "Mass expiration at midnight",
	{"big-keys", "One big key"}:                          "Expiration of a big key",
	{"expired-or-evicted", "Expired, or evicted?"}:       "Expired or evicted?",
	{"the-policies", "Which key should go?"}:             "Eviction policies",
	{"sampled-lru", "LRU, roughly"}:                      "Approximated LRU",
	{"lfu-and-scans", "A job reads everything once"}:     "LFU and one-time scans",
	{"the-volatile-trap", "The volatile-lru trap"}:       "volatile-lru and keys without a TTL",
	{"thrash", "Thrash"}:                                 "Cache thrashing",
	{"rdb-and-aof", "Dead keys on disk"}:                 "Dead keys in RDB and AOF files",
	{"rss", "Freed, but not given back"}:                 "RSS and fragmentation",
	{"response-time", "Count the misses"}:                "Miss rate and response time",
	{"one-hit-in-ten", "When one hit in ten still pays"}: "When a low hit rate is enough",
	{"too-fast-to-cache", "Too fast to cache"}:           "Data that changes too often to cache",
	{"news-feed", "Longer, for a news feed"}:             "A longer TTL for a news feed",
	{"flash-sale", "Shorter, for a flash sale"}:          "A shorter TTL for a flash sale",
	{"retry-window", "Outlast the retry"}:                "A TTL that covers the retry window",
	{"tiers-by-heat", "Tiers by heat"}:                   "TTL tiers by popularity",
	{"prefetch", "Short-lived prefetch"}:                 "A short TTL for prefetched data",
	{"renew-on-read", "Renewing on read"}:                "Renewing the TTL on read",
}

// UpdateTitle returns s with its lesson's current English title if it has a released one. The page translates only the current title.
func UpdateTitle(s scenario.Scenario) scenario.Scenario {
	if s.View == nil {
		return s
	}
	if title, ok := currentTitles[releasedTitle{s.View.Lesson, s.Title}]; ok {
		s.Title = title
	}
	return s
}
