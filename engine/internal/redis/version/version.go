// Package version lists the servers that Keyfall models. A version is a row of
// feature flags and measured constants that the single engine reads.
//
// To add a server, add a row to rows.go. To add a mechanism, add a Feature to
// features.go, list it in the row that introduces it, and test it with Version.Has.
package version

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// Default is the server of a scenario that names none.
const Default = "redis-8.8"

// The values of Version.Product.
const (
	Redis  = "Redis"
	Valkey = "Valkey"
)

// ExpireScan is how the active expire cycle selects the keys that it examines.
type ExpireScan uint8

// The three generations of the active expire cycle.
const (
	ExpireScanRandom        ExpireScan = iota // independent random keys, repeated while over 25% are expired
	ExpireScanLinear                          // a cursor in bucket order
	ExpireScanReverseBinary                   // a cursor in SCAN order
)

// Layout is the memory layout of keys and dicts.
type Layout uint8

// The three layouts.
const (
	LayoutEntries  Layout = iota // a 24-byte entry in each dict; key name and value are separate allocations
	LayoutEmbedded               // key name and expire time inside the object; entries only on collision
	LayoutBuckets                // as LayoutEmbedded, in 64-byte buckets of 7 slots
)

// Version describes one modelled server.
type Version struct {
	Name    string // as in a scenario: "redis-7.2"
	Label   string // as displayed: "Redis 7.2"
	Product string // Redis or Valkey
	Patch   string // the release that was measured or read: "7.2.11"
	// MinRelease is the product's oldest release that Nearest maps to this server: "7.2".
	MinRelease string
	// CompatibleRedisVersion is the redis_version that another product reports in INFO for old clients.
	CompatibleRedisVersion string
	// SourceOnly marks a version that was never compared with a running server.
	SourceOnly bool
	ExpireScan ExpireScan
	Layout     Layout

	// StartupBytes is used_memory_startup; IdleBytes adds one connection.
	StartupBytes, IdleBytes int64
	// The bytes of one connection, before and after its idle buffers are trimmed.
	NewClientBytes, IdleClientBytes int64

	// Measured CPU time to expire one key, to evict one key, and to free one element of a large collection.
	ExpireCost, EvictCost, FreeCost time.Duration

	features [featureCount]bool
	// configDefaults overrides the defaults of package config. A later item takes precedence.
	configDefaults []configDefault
}

type configDefault struct{ name, value string }

// Has reports whether the server has a feature. With a constant argument it compiles to one load.
func (v *Version) Has(feature Feature) bool { return v.features[feature] }

// ConfigDefault returns the server's own default for a setting, if it overrides the common one.
func (v *Version) ConfigDefault(name string) (value string, ok bool) {
	for _, override := range v.configDefaults {
		if override.name == name {
			value, ok = override.value, true
		}
	}
	return value, ok
}

// All returns every modelled server, each product's oldest first.
func All() []*Version {
	versions := make([]*Version, 0, len(rows))
	for i := range rows {
		r := &rows[i]
		v := r.Version
		if r.base != "" {
			base := findByName(versions, r.base)
			v.features, v.configDefaults = base.features, slices.Concat(base.configDefaults, v.configDefaults)
		}
		for _, feature := range r.added {
			v.features[feature] = true
		}
		for _, feature := range r.removed {
			v.features[feature] = false
		}
		versions = append(versions, &v)
	}
	return versions
}

func findByName(versions []*Version, name string) *Version {
	for _, v := range versions {
		if v.Name == name {
			return v
		}
	}
	return nil
}

// Names returns the name of every modelled server, in the order of All.
func Names() []string {
	var names []string
	for i := range rows {
		names = append(names, rows[i].Name)
	}
	return names
}

// Lookup finds a server by name. The empty name means Default.
func Lookup(name string) (*Version, error) {
	if name == "" {
		name = Default
	}
	if v := findByName(All(), name); v != nil {
		return v, nil
	}
	return nil, message.NewUnknownName(name, Names())
}

// Nearest returns the modelled server that behaves most like a product's release, such as
// "8.0.2", and whether it has the same major and minor version. An empty release means
// Default, or the newest server of another product. A release older than all of its
// product's servers maps to Redis.
func Nearest(product, release string) (nearest *Version, exact bool) {
	versions := All()
	if v := findByName(versions, Default); release == "" && v.Product == product {
		return v, false
	}
	for _, candidate := range []string{product, Redis} {
		for _, v := range slices.Backward(versions) {
			if v.Product == candidate && (release == "" || parseRelease(release) >= parseRelease(v.MinRelease)) {
				return v, strings.HasPrefix(product+" "+release+".", v.Label+".")
			}
		}
	}
	return versions[0], false
}

// parseRelease returns a sort key for the major and minor version. A malformed part counts as 0.
func parseRelease(release string) int {
	parts := strings.Split(release+".", ".")
	major, _ := strconv.Atoi(parts[0])
	minor, _ := strconv.Atoi(parts[1])
	return 100*major + minor
}
