// Package datatype models hashes, lists, sets and sorted sets: their members,
// their encodings and the bytes that each server allocates for them.
//
// Compact encodings are counted exactly. Where a real server's bytes depend on
// its random hash seed, as collisions do, the expected value is counted.
// Hash field expiration and list compression are not modelled.
//
// To add a type, add one file that declares its Kind, implements Collection and calls registerKind.
package datatype

import (
	"github.com/keyfall-dev/keyfall/engine/internal/redis/alloc"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// Rules holds the inputs that determine a collection's encoding and size. It is passed to each write, because
// CONFIG SET can change the limits at any time.
type Rules struct {
	Version *version.Version
	Quantum alloc.Quantum
	Config  *config.Config
}

// Collection is a value of any Kind except KindString.
type Collection interface {
	Kind() Kind
	Len() int
	// Bytes returns the value's allocated bytes, excluding the object header.
	Bytes() int64
	// FreeEffort is the count that lazy freeing compares with its threshold.
	FreeEffort() int64
	// Encoding returns the reply of OBJECT ENCODING.
	Encoding() string
	Clone() Collection
}

// Underreported is implemented by a Collection that MEMORY USAGE reports as smaller than its Bytes.
type Underreported interface {
	UnreportedBytes() int64
}
