// Package trace reads recorded traffic: MONITOR captures, the cache traces of
// Twitter, Meta and libCacheSim, any table with a column of keys, and lists of
// one key a line.
//
// A Reader accepts the file in chunks of any size. It detects the format from the first lines,
// buffers one line at a time, and allocates nothing per request. The caller decompresses.
package trace

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Limits on a trace's content. The file size is unlimited.
const (
	// maxLineBytes fits a 16 MiB binary value, which MONITOR escapes to four times its size.
	maxLineBytes = 64 << 20
	// MaxSize is Redis's own limit on a key or a string.
	MaxSize = 512 << 20
	// maxRepeatCount limits the number of requests that one row represents.
	maxRepeatCount = 1_000_000
	// maxTimeSpan limits the time from the first request to the last.
	maxTimeSpan = 30 * 24 * time.Hour
	// maxTimeRegression limits how far a timestamp may decrease. Logs merged from several threads are
	// slightly out of order; a file sorted by another column exceeds the limit.
	maxTimeRegression = time.Minute
	// MaxTTL is a century.
	MaxTTL = 100 * 365 * 24 * time.Hour
)

// Op is a request's operation.
type Op uint8

// A capture holds only Commands. The other operations are memcached's, which tables use.
const (
	Command Op = iota
	Get
	Set
	// Add writes only a key that is absent.
	Add
	// Replace writes only a key that is present.
	Replace
	// Append grows a present key's value, and keeps its TTL.
	Append
	// Increment changes a present key's value, and keeps its size and TTL.
	Increment
	Delete
)

// Request is one line of a trace. Its slices are valid only until the next.
type Request struct {
	// Time is relative to the first request, and never decreases.
	Time time.Duration
	Op   Op

	// DB and Args are set for a Command, and the fields below for the other operations.
	DB   int
	Args [][]byte

	Key       []byte
	KeySize   int
	ValueSize int
	// TTL is zero for a write that sets no expire time. A read has none.
	TTL time.Duration
	// Count is the number of consecutive repetitions of the request.
	Count int
}

// The kinds of trace.
const (
	KindMonitor = "monitor"
	KindTwitter = "twitter"
	KindTable   = "table"
	KindKeyList = "keys"
)

// Format is the layout of a trace, detected from its first lines.
type Format struct {
	// Kind is empty for a table whose key column is unknown.
	Kind string `json:"kind"`
	// Columns maps each role that a table has to its one-based column.
	Columns map[string]int `json:"columns"`
	// Header and Rows are the start of a table, for choosing its columns.
	Header []string   `json:"header"`
	Rows   [][]string `json:"rows"`

	HasTimes bool `json:"hasTimes"`
	HasSizes bool `json:"hasSizes"`
	HasTTLs  bool `json:"hasTtls"`
	// HasRefills is true where the writes that follow a miss are in the trace.
	HasRefills bool `json:"hasRefills"`
}

// RecordsMisses reports whether a read of size 0 means a miss in production.
func (f *Format) RecordsMisses() bool { return f.Kind != KindMonitor && f.HasRefills && f.HasSizes }

// The defaults for values that neither the trace nor Options provides.
const (
	DefaultRate      = 1000
	DefaultValueSize = 100
)

// Options configures parsing, and supplies the values that a trace lacks.
type Options struct {
	// Columns maps a role to a column name or number. "none" omits the role, and key column 0 is the whole line.
	Columns map[string]string `json:"columns,omitempty"`
	// TimeUnit is s, ms, us or ns. If empty, it is inferred from the header or the magnitude of a Unix time.
	TimeUnit string `json:"timeUnit,omitzero"`
	// Rate is requests per second, for a trace without times.
	Rate float64 `json:"rate,omitzero"`
	// Refill stores a key after a read misses it. Nil does so unless the trace has its own refills.
	Refill *bool `json:"refill,omitzero"`
	// ValueSize and TTL are for the writes and refills that have none of their own.
	ValueSize *scenario.Bytes   `json:"valueSize,omitzero"`
	TTL       scenario.Duration `json:"ttl,omitzero"`
	// Sliding renews the TTL on each hit.
	Sliding bool `json:"sliding,omitzero"`
}

// ShouldRefill reports whether the replay adds a write after each miss in a trace of format f.
func (o *Options) ShouldRefill(f *Format) bool {
	if o.Refill != nil {
		return *o.Refill
	}
	return !f.HasRefills
}

// FallbackValueSize returns the value size for requests that have none.
func (o *Options) FallbackValueSize() int {
	if o.ValueSize != nil {
		return int(*o.ValueSize)
	}
	return DefaultValueSize
}

func (o *Options) validate() error {
	for role := range o.Columns {
		if _, known := parseRole(role); !known {
			return message.NewUnknownName(role, roleNames[:]).Under("columns")
		}
	}
	switch {
	case o.TimeUnit != "" && timeUnits[o.TimeUnit] == 0:
		return message.NewUnknownName(o.TimeUnit, []string{"s", "ms", "us", "ns"}).Under("time unit")
	case !(o.Rate >= 0 && o.Rate <= 1e9):
		return message.New("trace.rate", "the rate must be between 0 and 1,000,000,000 requests per second")
	case o.FallbackValueSize() < 0 || o.FallbackValueSize() > MaxSize:
		return message.New("trace.valueSize", "the value size must be between 0 and {0} MiB", MaxSize>>20)
	case o.TTL < 0 || o.TTL > 0 && time.Duration(o.TTL) < time.Millisecond || time.Duration(o.TTL) > MaxTTL:
		return message.New("trace.ttl", "the TTL must be between a millisecond and 100 years")
	case o.Sliding && o.TTL == 0:
		return message.New("trace.sliding", "sliding expiration requires a TTL; set one")
	}
	return nil
}
