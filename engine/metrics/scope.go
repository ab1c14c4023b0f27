package metrics

import (
	"strconv"
	"strings"
)

// Scope is a part of a run that has its own columns, such as "shard:2" or "workload:product".
type Scope string

// The scopes that take no parameter.
const (
	RunScope     Scope = ""
	ReplicaScope Scope = "replica"
)

const (
	shardPrefix    = "shard:"
	workloadPrefix = "workload:"
)

// ShardScope returns the scope of a shard. The first shard has number 1.
func ShardScope(number int) Scope { return Scope(shardPrefix + strconv.Itoa(number)) }

// WorkloadScope returns the scope of the named workload.
func WorkloadScope(name string) Scope { return Scope(workloadPrefix + name) }

// Shard returns the number of a shard's scope, as text, and whether s is one.
func (s Scope) Shard() (number string, ok bool) { return strings.CutPrefix(string(s), shardPrefix) }

// Workload returns the name of a workload's scope, and whether s is one.
func (s Scope) Workload() (name string, ok bool) { return strings.CutPrefix(string(s), workloadPrefix) }

// qualify returns the column name of the metric id in this scope.
func (s Scope) qualify(id string) string {
	if s == RunScope {
		return id
	}
	return string(s) + "/" + id
}

// scopeLevel is a bit set of the types of scope.
type scopeLevel uint8

const (
	runLevel  scopeLevel = 1 << iota
	nodeLevel            // a shard or the replica
	workloadLevel

	runAndNode     = runLevel | nodeLevel
	runAndWorkload = runLevel | workloadLevel
	allLevels      = runLevel | nodeLevel | workloadLevel
)

func (s Scope) level() scopeLevel {
	if s == RunScope {
		return runLevel
	}
	if _, ok := s.Workload(); ok {
		return workloadLevel
	}
	return nodeLevel
}
