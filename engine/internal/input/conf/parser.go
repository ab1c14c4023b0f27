package conf

import (
	"slices"
	"strings"

	"github.com/agnivade/levenshtein"

	"github.com/keyfall-dev/keyfall/engine/internal/input/plaintext"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// parser detects the format of each line separately, so one input can mix formats. redis.conf has
// a name and its value on one line. Every format of CONFIG GET is a sequence of items in which
// names and values alternate.
type parser struct {
	File
	version *version.Version
	config  config.Config
	// pendingName is the last item if it was a name, whose value has not been read yet.
	pendingName     string
	pendingNameLine int
}

func (p *parser) readLine(lineNumber int, line string) {
	if isSecret(p.pendingName) && !config.IsModelled(line) {
		p.readItem(lineNumber, "") // a password may look like any of the forms below
		return
	}
	reply, numbered := cutItemNumber(line)
	words := strings.Fields(line)
	switch {
	case line == "":
		// An empty line is a value, but never that of a modelled setting.
		if !config.IsModelled(p.pendingName) {
			p.readItem(lineNumber, "")
		}
	case line[0] == '#':
	case numbered && !strings.Contains(reply, `"`):
		p.readItem(lineNumber, reply)
	case numbered || strings.IndexByte(`{["'`, line[0]) >= 0:
		for _, item := range splitQuotedItems(reply) {
			p.readItem(lineNumber, item)
		}
	case len(words) == 1 && (p.pendingName != "" || isName(line)):
		p.readItem(lineNumber, line)
	case p.pendingName != "" && !config.IsModelled(p.pendingName) && !config.IsModelled(words[0]):
		p.readItem(lineNumber, "")
	default:
		p.discardPendingName()
		p.readDirective(lineNumber, words)
	}
}

// readItem consumes the next item of a CONFIG GET reply. A modelled name always starts a pair, so
// a title or a missing empty line cannot misalign the following pairs.
func (p *parser) readItem(lineNumber int, text string) {
	switch {
	case config.IsModelled(text) || p.pendingName == "" && isName(text):
		p.discardPendingName()
		p.pendingName, p.pendingNameLine = strings.ToLower(text), lineNumber
	case config.IsModelled(p.pendingName):
		p.applySetting(lineNumber, p.pendingName, text)
		p.pendingName = ""
	case p.pendingName != "":
		p.ignoreDirective(p.pendingName)
		p.pendingName = ""
	}
}

func (p *parser) discardPendingName() {
	if config.IsModelled(p.pendingName) {
		p.addProblem(p.pendingNameLine, message.New("conf.noValue", "the value is missing").Under(p.pendingName))
	}
	p.pendingName = ""
}

func (p *parser) readDirective(lineNumber int, words []string) {
	name := strings.ToLower(words[0])
	switch {
	case config.IsModelled(name) && len(words) == 2:
		p.applySetting(lineNumber, name, unquote(words[1]))
	case config.IsModelled(name) && strings.HasPrefix(words[2], "#"):
		p.addProblem(lineNumber, message.New("conf.comment", "Redis does not allow a comment after a value; move it to its own line").Under(name))
	case config.IsModelled(name):
		p.addProblem(lineNumber, message.New("conf.values", "expected one value without spaces, found {0}", len(words)-1).Under(name))
	case name == "include":
		p.ignoreDirective(name)
		if len(p.Notices) < maxProblems {
			p.Notices = append(p.Notices, message.New("conf.include", "included files are not read; add this one as an input if it has memory settings").AtLine(lineNumber))
		}
	default:
		p.readUnmodelledDirective(lineNumber, name)
	}
}

// readUnmodelledDirective ignores a directive unless it is a typo for a modelled one, which would
// otherwise silently leave that setting at its default.
func (p *parser) readUnmodelledDirective(lineNumber int, word string) {
	name := word[:strings.IndexAny(word+"=", "=:;,")]
	if config.IsModelled(name) {
		p.addProblem(lineNumber, message.New("conf.separator", "invalid separator; use only a space between the name and the value").Under(name))
		return
	}
	const maxEditDistance, minNameLength = 2, 8
	for _, s := range config.Settings(p.version) {
		if len(name) >= minNameLength && max(len(name)-len(s.Name), len(s.Name)-len(name)) <= maxEditDistance &&
			levenshtein.ComputeDistance(name, s.Name) <= maxEditDistance {
			p.addProblem(lineNumber, message.NewUnknownName(name, []string{s.Name}))
			return
		}
	}
	if isName(word) {
		p.ignoreDirective(word)
	}
}

var commonDirectives = [...]string{"bind", "port", "dir", "save", "include", "requirepass", "protected-mode", "daemonize", "loglevel", "logfile", "unixsocket"}

func (p *parser) ignoreDirective(name string) {
	p.ignoredCount++
	p.hasCommonDirective = p.hasCommonDirective || slices.Contains(commonDirectives[:], name)
}

func (p *parser) applySetting(lineNumber int, name, value string) {
	if err := p.config.Set(name, plaintext.Truncate(value)); err != nil {
		p.addProblem(lineNumber, message.FromError(err))
		return
	}
	setting, _ := config.Find(p.version, name)
	value, _ = p.config.Get(name)
	p.Settings = slices.DeleteFunc(p.Settings, func(s Setting) bool { return s.Name == setting.Name })
	p.Settings = append(p.Settings, Setting{setting.Name, value, lineNumber})
}

func (p *parser) addProblem(lineNumber int, m *message.Message) {
	if len(p.Problems) < maxProblems {
		p.Problems = append(p.Problems, m.AtLine(lineNumber))
	}
}

// isSecret covers requirepass, masterauth, primaryauth and the TLS key passphrases.
func isSecret(name string) bool {
	return strings.HasSuffix(name, "pass") || strings.HasSuffix(name, "auth")
}

func isName(text string) bool {
	text = strings.ToLower(text)
	return text != "" && text[0] >= 'a' && strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == ""
}

// cutItemNumber removes redis-cli's "12) " or, for a map, "12# ".
func cutItemNumber(line string) (string, bool) {
	rest := strings.TrimLeft(line, "0123456789")
	if rest == line || rest == "" || rest[0] != ')' && rest[0] != '#' {
		return line, false
	}
	return strings.TrimSpace(rest[1:]), true
}

// splitQuotedItems returns the quoted strings of a reply, a CSV row or a client's dump of a map.
func splitQuotedItems(line string) []string {
	var items []string
	for i := 0; i < len(line); i++ {
		quote, start := line[i], i+1
		if quote != '"' && quote != '\'' {
			continue
		}
		for i++; i < len(line) && line[i] != quote; i++ {
			if line[i] == '\\' {
				i++
			}
		}
		if i < len(line) { // a truncated item is not a value
			items = append(items, line[start:i])
		}
	}
	return items
}

func unquote(word string) string {
	if last := len(word) - 1; last > 0 && word[0] == word[last] && (word[0] == '"' || word[0] == '\'') {
		return word[1:last]
	}
	return word
}
