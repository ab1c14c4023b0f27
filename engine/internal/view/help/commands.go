package help

import "github.com/keyfall-dev/keyfall/engine/internal/message"

// group is a category of commands. id is its topic without the "@".
type group struct {
	id       string
	title    *message.Message
	families []family
}

// family is the commands that have one summary. syntaxes has a line for each, which starts with the command's name.
type family struct {
	summary  *message.Message
	syntaxes string
}

// listGroups returns every modelled command of any server version.
func listGroups() []group {
	var (
		lengthSummary   = message.New("help.length", "Returns the length of a value.")
		incrSummary     = message.New("help.incr", "Increments or decrements a number, and keeps the key's TTL.")
		removeSummary   = message.New("help.remove", "Removes elements, and deletes the key once it is empty.")
		containsSummary = message.New("help.contains", "Reports whether elements exist.")
		countSummary    = message.New("help.count", "Returns the number of elements.")
		randomSummary   = message.New("help.random", "Returns random elements.")
		iterateSummary  = message.New("help.iterate", "Iterates over the elements.")
		popSummary      = message.New("help.pop", "Removes and returns elements. A blocking form times out at once if there are none.")
		moveSummary     = message.New("help.move", "Moves an element to another key.")
		rangeSummary    = message.New("help.range", "Returns the elements at an index or in a range.")
		rankSummary     = message.New("help.rank", "Returns the index of an element.")
		combineSummary  = message.New("help.combine", "Computes a union, intersection or difference. The STORE forms write it to destination.")
	)
	return []group{
		{"string", message.New("help.groupString", "Strings"), []family{
			{message.New("help.get", "Returns the values of string keys. A read deletes a dead key and counts as a miss."), `
				GET key
				MGET key [key ...]`},
			{message.New("help.set", "Sets a string. Without an expiration option or KEEPTTL, it removes the key's TTL."), `
				SET key value [NX|XX] [GET] [EX seconds|PX milliseconds|EXAT unix-seconds|PXAT unix-milliseconds|KEEPTTL]`},
			{message.New("help.setex", "Sets strings with a TTL."), `
				SETEX key seconds value
				PSETEX key milliseconds value
				MSETEX numkeys key value [key value ...] [NX|XX] [EX seconds|PX milliseconds|EXAT unix-seconds|PXAT unix-milliseconds|KEEPTTL]`},
			{message.New("help.setnx", "Sets strings, only if none of the keys exists."), `
				SETNX key value
				MSETNX key value [key value ...]`},
			{message.New("help.mset", "Sets several strings, and removes their TTLs."), "MSET key value [key value ...]"},
			{message.New("help.getset", "Sets a string, removes its TTL and returns the previous value."), "GETSET key value"},
			{message.New("help.getdel", "Returns a string and deletes its key."), "GETDEL key"},
			{message.New("help.getex", "Returns a string and changes its TTL."), `
				GETEX key [EX seconds|PX milliseconds|EXAT unix-seconds|PXAT unix-milliseconds|PERSIST]`},
			{message.New("help.delex", "Deletes a string if its value matches the condition."), `
				DELEX key [IFEQ value|IFNE value]
				DELIFEQ key value`},
			{lengthSummary, "STRLEN key"},
			{message.New("help.setrange", "Changes part of a string, and keeps its TTL."), `
				APPEND key value
				SETRANGE key offset value
				SETBIT key offset 0|1`},
			{message.New("help.getrange", "Returns part of a string."), `
				GETRANGE key start end
				SUBSTR key start end
				GETBIT key offset`},
			{incrSummary, `
				INCR key
				DECR key
				INCRBY key increment
				DECRBY key decrement
				INCRBYFLOAT key increment`},
		}},
		{"expiration", message.New("help.groupExpiration", "Expiration"), []family{
			{message.New("help.expire", "Sets a key's TTL. A TTL of zero or less deletes the key."), `
				EXPIRE key seconds [NX|XX|GT|LT]
				PEXPIRE key milliseconds [NX|XX|GT|LT]`},
			{message.New("help.expireat", "Sets a key's expire time. A time in the past deletes the key."), `
				EXPIREAT key unix-seconds [NX|XX|GT|LT]
				PEXPIREAT key unix-milliseconds [NX|XX|GT|LT]`},
			{message.New("help.ttl", "Returns a key's TTL, -1 if it has none, or -2 if the key does not exist. PTTL is in milliseconds."), `
				TTL key
				PTTL key`},
			{message.New("help.expiretime", "Returns a key's expire time as a Unix time. PEXPIRETIME is in milliseconds."), `
				EXPIRETIME key
				PEXPIRETIME key`},
			{message.New("help.persist", "Removes a key's TTL."), "PERSIST key"},
		}},
		{"generic", message.New("help.groupGeneric", "Keys"), []family{
			{message.New("help.del", "Deletes keys. UNLINK frees a large value in the background."), `
				DEL key [key ...]
				UNLINK key [key ...]`},
			{message.New("help.exists", "Counts the given keys that exist. TOUCH also updates their access times."), `
				EXISTS key [key ...]
				TOUCH key [key ...]`},
			{message.New("help.type", "Returns the type of a key's value."), "TYPE key"},
			{message.New("help.rename", "Renames a key, and keeps its TTL. RENAMENX does not overwrite a key."), `
				RENAME key newkey
				RENAMENX key newkey`},
			{message.New("help.copy", "Copies or moves a key, with its TTL."), `
				COPY source destination [DB index] [REPLACE]
				MOVE key index`},
			{message.New("help.randomkey", "Returns a random key."), "RANDOMKEY"},
			{message.New("help.scan", "Iterates over the keys, and deletes the dead keys that it finds."), `
				SCAN cursor [MATCH pattern] [COUNT count] [TYPE type]`},
			{message.New("help.keys", "Returns the keys that match a glob pattern."), "KEYS pattern"},
			{message.New("help.object", "Returns a key's encoding, LFU counter, idle time or reference count, without counting as an access."), `
				OBJECT ENCODING|FREQ|IDLETIME|REFCOUNT key`},
			{message.New("help.memory", "Returns a key's memory usage, or releases the allocator's dirty pages."), `
				MEMORY USAGE key [SAMPLES count] | PURGE`},
		}},
		{"hash", message.New("help.groupHash", "Hashes"), []family{
			{message.New("help.hset", "Sets fields of a hash. HSETNX does not overwrite a field."), `
				HSET key field value [field value ...]
				HMSET key field value [field value ...]
				HSETNX key field value`},
			{incrSummary, `
				HINCRBY key field increment
				HINCRBYFLOAT key field increment`},
			{removeSummary, "HDEL key field [field ...]"},
			{message.New("help.hget", "Returns the values of a hash's fields."), `
				HGET key field
				HMGET key field [field ...]`},
			{containsSummary, "HEXISTS key field"},
			{lengthSummary, "HSTRLEN key field"},
			{countSummary, "HLEN key"},
			{message.New("help.hgetall", "Returns all fields of a hash, all values, or both."), `
				HKEYS key
				HVALS key
				HGETALL key`},
			{randomSummary, "HRANDFIELD key [count [WITHVALUES]]"},
			{iterateSummary, "HSCAN key cursor [MATCH pattern] [COUNT count] [NOVALUES]"},
		}},
		{"list", message.New("help.groupList", "Lists"), []family{
			{message.New("help.push", "Adds elements to the head (L) or tail (R) of a list. The X forms require an existing key."), `
				LPUSH key element [element ...]
				RPUSH key element [element ...]
				LPUSHX key element [element ...]
				RPUSHX key element [element ...]`},
			{popSummary, `
				LPOP key [count]
				RPOP key [count]
				BLPOP key [key ...] timeout
				BRPOP key [key ...] timeout
				LMPOP numkeys key [key ...] LEFT|RIGHT [COUNT count]
				BLMPOP timeout numkeys key [key ...] LEFT|RIGHT [COUNT count]`},
			{moveSummary, `
				LMOVE source destination LEFT|RIGHT LEFT|RIGHT
				BLMOVE source destination LEFT|RIGHT LEFT|RIGHT timeout
				RPOPLPUSH source destination
				BRPOPLPUSH source destination timeout`},
			{message.New("help.lset", "Replaces or inserts an element of a list."), `
				LSET key index element
				LINSERT key BEFORE|AFTER pivot element`},
			{message.New("help.ltrim", "Removes the elements outside a range."), "LTRIM key start stop"},
			{removeSummary, "LREM key count element"},
			{countSummary, "LLEN key"},
			{rangeSummary, `
				LINDEX key index
				LRANGE key start stop`},
			{rankSummary, "LPOS key element [RANK rank] [COUNT count] [MAXLEN length]"},
		}},
		{"set", message.New("help.groupSet", "Sets"), []family{
			{message.New("help.sadd", "Adds members to a set."), "SADD key member [member ...]"},
			{removeSummary, "SREM key member [member ...]"},
			{moveSummary, "SMOVE source destination member"},
			{message.New("help.spop", "Removes and returns random members."), "SPOP key [count]"},
			{containsSummary, `
				SISMEMBER key member
				SMISMEMBER key member [member ...]`},
			{countSummary, "SCARD key"},
			{message.New("help.smembers", "Returns all members of a set."), "SMEMBERS key"},
			{randomSummary, "SRANDMEMBER key [count]"},
			{iterateSummary, "SSCAN key cursor [MATCH pattern] [COUNT count]"},
			{combineSummary, `
				SUNION key [key ...]
				SINTER key [key ...]
				SDIFF key [key ...]
				SUNIONSTORE destination key [key ...]
				SINTERSTORE destination key [key ...]
				SDIFFSTORE destination key [key ...]`},
		}},
		{"sorted-set", message.New("help.groupSortedSet", "Sorted sets"), []family{
			{message.New("help.zadd", "Adds members to a sorted set, or changes their scores."), `
				ZADD key [NX|XX] [GT|LT] [CH] [INCR] score member [score member ...]
				ZINCRBY key increment member`},
			{removeSummary, `
				ZREM key member [member ...]
				ZREMRANGEBYRANK key start stop
				ZREMRANGEBYSCORE key min max
				ZREMRANGEBYLEX key min max`},
			{popSummary, `
				ZPOPMIN key [count]
				ZPOPMAX key [count]
				BZPOPMIN key [key ...] timeout
				BZPOPMAX key [key ...] timeout
				ZMPOP numkeys key [key ...] MIN|MAX [COUNT count]
				BZMPOP timeout numkeys key [key ...] MIN|MAX [COUNT count]`},
			{message.New("help.zscore", "Returns the scores of members."), `
				ZSCORE key member
				ZMSCORE key member [member ...]`},
			{countSummary, `
				ZCARD key
				ZCOUNT key min max
				ZLEXCOUNT key min max`},
			{rankSummary, `
				ZRANK key member [WITHSCORE]
				ZREVRANK key member [WITHSCORE]`},
			{rangeSummary, `
				ZRANGE key start stop [BYSCORE|BYLEX] [REV] [LIMIT offset count] [WITHSCORES]
				ZREVRANGE key start stop [WITHSCORES]
				ZRANGEBYSCORE key min max [WITHSCORES] [LIMIT offset count]
				ZREVRANGEBYSCORE key max min [WITHSCORES] [LIMIT offset count]
				ZRANGEBYLEX key min max [LIMIT offset count]
				ZREVRANGEBYLEX key max min [LIMIT offset count]`},
			{message.New("help.zrangestore", "Writes the members in a range to destination."), `
				ZRANGESTORE destination source min max [BYSCORE|BYLEX] [REV] [LIMIT offset count]`},
			{randomSummary, "ZRANDMEMBER key [count [WITHSCORES]]"},
			{iterateSummary, "ZSCAN key cursor [MATCH pattern] [COUNT count]"},
			{combineSummary, `
				ZUNION numkeys key [key ...] [WEIGHTS weight ...] [AGGREGATE SUM|MIN|MAX] [WITHSCORES]
				ZINTER numkeys key [key ...] [WEIGHTS weight ...] [AGGREGATE SUM|MIN|MAX] [WITHSCORES]
				ZDIFF numkeys key [key ...] [WITHSCORES]
				ZUNIONSTORE destination numkeys key [key ...] [WEIGHTS weight ...] [AGGREGATE SUM|MIN|MAX]
				ZINTERSTORE destination numkeys key [key ...] [WEIGHTS weight ...] [AGGREGATE SUM|MIN|MAX]
				ZDIFFSTORE destination numkeys key [key ...]`},
		}},
		{"transactions", message.New("help.groupTransactions", "Transactions"), []family{
			{message.New("help.multi", "Starts a transaction: commands are queued until EXEC or DISCARD."), "MULTI"},
			{message.New("help.exec", "Runs the queued commands. It aborts if a command could not be queued, or if a watched key has changed."), `
				EXEC`},
			{message.New("help.discard", "Discards the queued commands."), "DISCARD"},
			{message.New("help.watch", "Makes the next EXEC abort if one of the keys changes. UNWATCH cancels this."), `
				WATCH key [key ...]
				UNWATCH`},
		}},
		{"server", message.New("help.groupServer", "Server"), []family{
			{message.New("help.ping", "Returns the message, or PONG."), `
				PING [message]
				ECHO message`},
			{message.New("help.time", "Returns the virtual Unix time."), "TIME"},
			{message.New("help.select", "Selects the database of this connection."), "SELECT index"},
			{message.New("help.dbsize", "Returns the number of keys in the database, including dead keys."), "DBSIZE"},
			{message.New("help.flush", "Deletes the keys of this database, or of all databases."), `
				FLUSHDB [ASYNC|SYNC]
				FLUSHALL [ASYNC|SYNC]`},
			{message.New("help.save", "Writes an RDB snapshot, which SIM RESTART RDB loads."), `
				SAVE
				BGSAVE [SCHEDULE]`},
			{message.New("help.rewrite", "Rewrites the append-only file."), "BGREWRITEAOF"},
			{message.New("help.info", "Returns the server's metrics. INFO keyfall adds what a real server cannot report, such as dead keys."), `
				INFO [section ...]`},
			{message.New("help.config", "Reads or changes settings, or resets the counters of INFO."), `
				CONFIG GET pattern | SET name value [name value ...] | RESETSTAT`},
			{message.New("help.client", "Stops this connection's reads from updating LRU and LFU state."), "CLIENT NO-TOUCH ON|OFF"},
			{message.New("help.debug", "Disables or enables the active expire cycle, or describes a key."), `
				DEBUG SET-ACTIVE-EXPIRE 0|1 | OBJECT key`},
		}},
	}
}
