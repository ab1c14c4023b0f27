package command

import (
	"sort"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// unmodelledArity marks a command that real servers have and Keyfall does not model.
const unmodelledArity = 0

func init() {
	var specs []commandSpec
	skip := func(c *Client, _ [][]byte) Reply { return c.skip(c.current.name) }
	for _, group := range []struct {
		flags    commandFlags
		requires version.Feature
		names    string
	}{
		{0, version.Always, `asking auth bitcount bitfield bitop bitpos cluster command dump geoadd geodist geohash geopos georadius
			georadius_ro georadiusbymember georadiusbymember_ro lastsave latency lolwut migrate module monitor pfadd
			pfcount pfdebug pfmerge pfselftest psubscribe psync publish pubsub punsubscribe quit readonly readwrite
			replconf replicaof restore restore-asking role shutdown slaveof slowlog sort subscribe swapdb sync
			unsubscribe wait xack xadd xclaim xdel xgroup xinfo xlen xpending xrange xread xreadgroup xrevrange
			xsetid xtrim`},
		{0, version.ACL, `acl`},
		{0, version.ConnectionState, `hello reset`},
		{0, version.Failover, `failover`},
		{0, version.WaitAOF, `waitaof`},
		{0, version.BitfieldReadOnly, `bitfield_ro`},
		{0, version.SortReadOnly, `sort_ro`},
		{0, version.GeoSearch, `geosearch geosearchstore`},
		{0, version.StrAlgo, `stralgo`},
		{0, version.LCS, `lcs`},
		{0, version.IntersectionCardinality, `sintercard zintercard`},
		{0, version.Functions, `function`},
		{0, version.ShardedPubSub, `spublish ssubscribe sunsubscribe`},
		{0, version.HashFieldExpiration, `hexpire hexpireat hexpiretime hpersist hpexpire hpexpireat hpexpiretime hpttl httl`},
		{0, version.HashGetExSetEx, `hgetdel hgetex hsetex`},
		{0, version.StreamAutoClaim, `xautoclaim`},
		{0, version.StreamDeleteModes, `xackdel xdelex`},
		{0, version.StreamIdempotence, `xcfgset xidmprecord`},
		{0, version.StreamNack, `xnack`},
		{0, version.Arrays, `arcount ardel ardelrange arget argetrange argrep arinfo arinsert arlastitems arlen armget
			armset arnext arop arring arscan arseek arset`},
		{0, version.VectorSets, `vadd vcard vdim vemb vgetattr vinfo vismember vlinks vrandmember vrange vrem vsetattr vsim`},
		{0, version.DelEx, `digest`},
		{0, version.IncrEx, `increx`},
		{0, version.HotKeys, `hotkeys`},
		{0, version.TrimSlots, `trimslots`},
		{0, version.ClusterScan, `clusterscan`},
		{0, version.CommandLog, `commandlog`},
		{flagSkipInReplay, version.Always, `eval evalsha script`},
		{flagSkipInReplay, version.Functions, `eval_ro evalsha_ro fcall fcall_ro`},
	} {
		for name := range strings.FieldsSeq(group.names) {
			specs = append(specs, commandSpec{name: name, arity: unmodelledArity, flags: group.flags, requires: group.requires, run: skip})
		}
	}
	registerCommands(specs)
}

// Skipped counts the uses of a command that had no effect on the model.
type Skipped struct {
	// Name is in upper case, with the subcommand or option if only that is not modelled.
	Name  string `json:"name"`
	Count int64  `json:"count"`
	// Unknown means that the chosen server has no such command either.
	Unknown bool `json:"unknown,omitzero"`
}

// Skipped lists the commands that were not modelled, the most frequent first.
func (c *Client) Skipped() (all []Skipped) {
	for _, skipped := range c.skipped {
		all = append(all, skipped)
	}
	sort.Slice(all, func(i, j int) bool {
		return all[i].Count > all[j].Count || all[i].Count == all[j].Count && all[i].Name < all[j].Name
	})
	return all
}

// skip fails the current command as not modelled, and counts it.
func (c *Client) skip(name string) Reply {
	if !c.hasFailed() {
		c.countSkipped(name, false)
	}
	return c.fail(formatNotModelled(name))
}

func formatNotModelled(name string) string {
	return "ERR Keyfall does not model " + strings.ToUpper(name)
}

// Input that is not a capture can have a new name on every line. Names beyond maxSkippedNames are counted as
// otherNames.
const maxSkippedNames, otherNames = 500, "..."

func (c *Client) countSkipped(name string, unknown bool) {
	name = strings.ToUpper(escapeControls(name[:min(len(name), 2*maxNameLength)]))
	if _, seen := c.skipped[name]; !seen && len(c.skipped) >= maxSkippedNames {
		name = otherNames
	}
	c.skipped[name] = Skipped{name, c.skipped[name].Count + 1, unknown}
}

// IsUnmodelled reports whether name is a command that real servers have and Keyfall does not model.
func IsUnmodelled(name []byte) bool {
	s := findSpec([][]byte{name})
	return s != nil && s.arity == unmodelledArity
}
