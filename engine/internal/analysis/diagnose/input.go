package diagnose

import (
	"errors"
	"maps"
	"slices"
	"strconv"

	"github.com/keyfall-dev/keyfall/engine/internal/input/conf"
	"github.com/keyfall-dev/keyfall/engine/internal/input/detect"
	"github.com/keyfall-dev/keyfall/engine/internal/input/info"
	"github.com/keyfall-dev/keyfall/engine/internal/input/plaintext"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// serverInput is the combined content of all input files.
type serverInput struct {
	// Server has no fields if the input has only configuration.
	*info.Server
	hasInfo bool
	model   *version.Version
	// settings has only values from the input, never defaults.
	settings map[string]string
	notices  []*message.Message
}

func readInputs(files []InputFile) (*serverInput, error) {
	var replies []*info.Snapshot
	remainingLines, hasInfo := make([][]string, len(files)), make([]bool, len(files))
	for i, p := range files {
		lines, err := plaintext.DecodeLines(p.Data)
		if err != nil {
			return nil, message.FromError(err).InFile(p.Name)
		}
		if detect.IsScenario(lines) { // otherwise its config would parse as CONFIG GET output
			return nil, message.New("diagnose.scenario", "this is a scenario, not a server's INFO or configuration").InFile(p.Name)
		}
		found, rest, err := info.Parse(lines)
		if err != nil {
			return nil, message.FromError(err).InFile(p.Name)
		}
		replies, remainingLines[i], hasInfo[i] = append(replies, found...), rest, len(found) > 0
	}
	r := &serverInput{Server: &info.Server{Snapshot: &info.Snapshot{}}, hasInfo: len(replies) > 0, settings: map[string]string{}}
	if r.hasInfo {
		r.Server, r.notices = info.Combine(replies)
	}
	r.model, _ = r.NearestVersion()
	var problems []error
	for i, p := range files {
		problems = append(problems, r.readSettings(p.Name, remainingLines[i], hasInfo[i]))
	}
	r.applyInfoSettings()
	return r, errors.Join(problems...)
}

func (r *serverInput) readSettings(name string, lines []string, hasInfo bool) error {
	f := conf.Parse(name, lines, r.model)
	if !hasInfo && f.IsEmpty() {
		return message.New("diagnose.nothing", "found no INFO fields and no settings; expected the output of INFO or CONFIG GET, or a redis.conf").InFile(name)
	}
	// Ignore settings that the modelled version lacks, because the real release may have them, and invalid
	// lines in a file with INFO, because they may be prose.
	f.Problems = slices.DeleteFunc(f.Problems, func(m *message.Message) bool {
		isIgnored := hasInfo || m.Code == "config.lacking"
		if isIgnored {
			r.notices = append(r.notices, message.New("diagnose.passedOver", "This line was ignored: it is not a valid setting for {0}.", r.model.Label).InFile(name).AtLine(m.Line))
		}
		return isIgnored
	})
	r.notices = append(r.notices, f.Notices...)
	maps.Copy(r.settings, f.Values())
	return f.Err()
}

// applyInfoSettings gives INFO precedence over a configuration file, because CONFIG SET may have changed the values.
func (r *serverInput) applyInfoSettings() {
	formatInteger := func(field string) string {
		if n, ok := r.Number(field); ok {
			return strconv.FormatFloat(n, 'f', 0, 64)
		}
		return ""
	}
	hz := formatInteger("configured_hz")
	if hz == "" && r.settings["hz"] == "" {
		hz = formatInteger("hz")
	}
	check := config.Default(r.model)
	for _, running := range [...][2]string{
		{"maxmemory", formatInteger("maxmemory")},
		{"maxmemory-policy", r.Text("maxmemory_policy")},
		{"hz", hz},
	} {
		name, value := running[0], running[1]
		if value == "" {
			continue
		}
		if check.Set(name, value) != nil {
			r.notices = append(r.notices, message.New("diagnose.unmodelled", "{0} {1} is not modelled and is treated as unknown.", name, value))
			continue
		}
		if configured, ok := r.settings[name]; ok && configured != value {
			r.notices = append(r.notices, message.New("diagnose.differs", "{0} is {1} in the configuration, but the server runs with {2}, which is used here.", name, configured, value))
		}
		r.settings[name] = value
	}
}

// getMaxMemory returns maxmemory, where 0 is no limit, and whether it is known.
func (r *serverInput) getMaxMemory() (float64, bool) {
	n, err := strconv.ParseFloat(r.settings["maxmemory"], 64)
	return n, err == nil
}

// getPolicy returns the eviction policy, and whether it is known.
func (r *serverInput) getPolicy() (config.Policy, bool) {
	c := config.Default(r.model)
	err := c.Set("maxmemory-policy", r.settings["maxmemory-policy"])
	return c.Policy, err == nil
}

// getCountedMemory returns the part of used_memory that counts towards maxmemory.
func (r *serverInput) getCountedMemory() (float64, bool) {
	used, ok := r.Number("used_memory")
	exempt, _ := r.Number("mem_not_counted_for_evict")
	return max(used-exempt, 0), ok
}

// getMemoryRatio returns counted memory / maxmemory, or false if either is unknown or maxmemory is 0.
func (r *serverInput) getMemoryRatio() (float64, bool) {
	used, ok := r.getCountedMemory()
	limit, _ := r.getMaxMemory()
	if !ok || limit == 0 {
		return 0, false
	}
	return used / limit, true
}

// getKeyCounts returns the number of keys, and the number with a TTL.
func (r *serverInput) getKeyCounts() (keys, expires float64, ok bool) {
	keys, ok = r.Number("keys")
	expires, _ = r.Number("expires")
	return keys, min(expires, keys), ok
}

// computeNoTTLGrowth returns the increase per second in keys without a TTL, between two INFO replies.
func (r *serverInput) computeNoTTLGrowth() (float64, bool) {
	keys, ok := r.Rate("keys")
	expires, _ := r.Rate("expires")
	return keys - expires, ok && r.Previous != nil
}

// computeAvgTTL returns the mean remaining TTL over all databases in seconds, or 0 if unknown.
func (r *serverInput) computeAvgTTL() float64 {
	var sum, weight float64
	for _, db := range r.Databases() {
		if db.AvgTTL > 0 {
			sum += float64(db.AvgTTL * db.Expires)
			weight += db.Expires
		}
	}
	return sum / max(weight, 1) / 1000
}
