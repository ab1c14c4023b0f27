// Package detect identifies the kind of an input file, which selects its reader.
package detect

import (
	"path"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/input/conf"
	"github.com/keyfall-dev/keyfall/engine/internal/input/info"
	"github.com/keyfall-dev/keyfall/engine/internal/input/plaintext"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Kind is the type of an input file.
type Kind string

// The kinds of input. KindTrace is the fallback, because any list of keys is a valid trace.
const (
	// KindInfoOrConfig is any mix of INFO replies, redis.conf lines and CONFIG GET replies.
	KindInfoOrConfig Kind = "paste"
	KindScenario     Kind = "scenario"
	KindLink         Kind = "link"
	KindTrace        Kind = "trace"
)

// IdentifyKind returns a file's kind, given its name and its first bytes.
func IdentifyKind(name string, head []byte) Kind {
	lines, err := plaintext.DecodeLines(head)
	if err != nil {
		return KindTrace // the only kind that may be binary: a compressed trace
	}
	return identifyTextKind(name, lines)
}

func identifyTextKind(name string, lines []string) Kind {
	text, extension := strings.TrimSpace(strings.Join(lines, "\n")), strings.ToLower(path.Ext(name))
	switch {
	case IsScenario(lines):
		return KindScenario
	case !strings.Contains(text, "\n") && scenario.IsLink(text):
		return KindLink
	case slices.ContainsFunc(lines, isMonitorLine): // checked before INFO, which a captured value may contain
		return KindTrace
	case extension == ".conf" || text == "" || hasInfoOrConfig(name, lines):
		return KindInfoOrConfig
	case strings.HasPrefix(text, "{") || extension == ".json":
		return KindScenario
	}
	return KindTrace
}

// IsScenario reports whether lines are a JSON object with a "workloads" or "version" field.
func IsScenario(lines []string) bool {
	text := strings.Join(lines, "")
	return strings.HasPrefix(text, "{") && (strings.Contains(text, `"workloads"`) || strings.Contains(text, `"version"`))
}

// isMonitorLine reports whether line starts like MONITOR output: 1798905202.724002 [0 ...
func isMonitorLine(line string) bool {
	timestamp, _, found := strings.Cut(line, " [")
	return found && len(timestamp) > 10 && strings.Trim(timestamp, "+0123456789.") == "" && strings.Contains(line, `] "`)
}

// hasInfoOrConfig reports whether lines contain an INFO field or a setting, valid or not.
func hasInfoOrConfig(name string, lines []string) bool {
	replies, otherLines, err := info.Parse(lines)
	if err != nil || len(replies) > 0 {
		return true
	}
	defaultVersion, _ := version.Lookup(version.Default)
	file := conf.Parse(name, otherLines, defaultVersion)
	// A setting name without a value does not count: a list of keys may contain the key "databases".
	hasInvalidSetting := slices.ContainsFunc(file.Problems, func(m *message.Message) bool { return m.Code != "conf.noValue" })
	return len(file.Settings) > 0 || hasInvalidSetting
}
