package scenario

import (
	"bytes"
	"iter"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
)

// Action is a parsed event command or console line. Its concrete type is one of
// the RedisAction types, one type for each SIM subcommand, InvalidLine or InvalidSim.
type Action interface {
	// String returns a line that ParseAction parses to an equal action.
	String() string
	isAction()
}

// RedisAction is an action that a node executes: ConfigSet, SetActiveExpire,
// Save, RewriteAOF, or RedisCommand for any other command.
type RedisAction interface {
	Action
	// Arguments returns the command as it was typed, split and unquoted. Treat it as read-only.
	Arguments() [][]byte
}

// RedisCommand is a Redis command's name and arguments. It is empty for a blank line.
// The node checks its arity and options, because the reply depends on the server version.
type RedisCommand [][]byte

type (
	// ConfigSet is CONFIG SET.
	ConfigSet struct{ RedisCommand }
	// SetActiveExpire is DEBUG SET-ACTIVE-EXPIRE.
	SetActiveExpire struct{ RedisCommand }
	// Save is SAVE or BGSAVE.
	Save struct{ RedisCommand }
	// RewriteAOF is BGREWRITEAOF.
	RewriteAOF struct{ RedisCommand }
)

// InvalidLine is a line with unbalanced quotes.
type InvalidLine struct {
	Line string
	Err  error
}

// ParseAction parses a line that is quoted as for redis-cli. A parse error is
// an action too, InvalidLine or InvalidSim, whose execution replies with the error.
func ParseAction(line string) Action {
	args, err := command.Split(line)
	if err != nil {
		return InvalidLine{line, err}
	}
	return ParseActionArgs(args)
}

// ParseActionArgs is ParseAction for a command that is already split. The result may refer to args.
func ParseActionArgs(args [][]byte) Action {
	if IsSimCommand(args) {
		return parseSim(args)
	}
	return parseRedis(args)
}

// IsSimCommand reports whether args is a SIM command. Any other command parses to
// a RedisAction with the same arguments, so executing it needs no further parsing.
func IsSimCommand(args [][]byte) bool {
	return len(args) > 0 && bytes.EqualFold(args[0], []byte("SIM"))
}

func parseRedis(c RedisCommand) RedisAction {
	switch {
	case c.HasPrefix("CONFIG", "SET"):
		return ConfigSet{c}
	case c.HasPrefix("DEBUG", "SET-ACTIVE-EXPIRE") && len(c) == 3:
		return SetActiveExpire{c}
	case c.HasPrefix("SAVE"), c.HasPrefix("BGSAVE"):
		return Save{c}
	case c.HasPrefix("BGREWRITEAOF"):
		return RewriteAOF{c}
	}
	return c
}

// UnwrapAction returns the command inside SIM SHARD or SIM REPLICA, and any other action unchanged.
func UnwrapAction(action Action) Action {
	switch a := action.(type) {
	case OnShard:
		return a.Command
	case OnReplica:
		return a.Command
	}
	return action
}

// Arguments implements RedisAction.
func (c RedisCommand) Arguments() [][]byte { return c }

// HasPrefix reports whether the command starts with words, in any letter case.
func (c RedisCommand) HasPrefix(words ...string) bool {
	for i, word := range words {
		if i >= len(c) || !strings.EqualFold(string(c[i]), word) {
			return false
		}
	}
	return true
}

// Settings yields each setting's name and value, as typed.
func (c ConfigSet) Settings() iter.Seq2[string, string] {
	return func(yield func(name, value string) bool) {
		for i := 2; i+1 < len(c.RedisCommand); i += 2 {
			if !yield(string(c.RedisCommand[i]), string(c.RedisCommand[i+1])) {
				return
			}
		}
	}
}

// HasSetting reports whether the command sets name, in any letter case. It does not resolve aliases.
func (c ConfigSet) HasSetting(name string) bool {
	for candidate := range c.Settings() {
		if strings.EqualFold(candidate, name) {
			return true
		}
	}
	return false
}

// Enabled reports whether the command enables the active expire cycle. As in Redis, a non-integer is 0.
func (c SetActiveExpire) Enabled() bool {
	flag, _ := strconv.Atoi(string(c.RedisCommand[2]))
	return flag != 0
}

func (c RedisCommand) String() string {
	words := make([]string, len(c))
	for i, arg := range c {
		words[i] = quoteArgument(string(arg))
	}
	return strings.Join(words, " ")
}

func (a InvalidLine) String() string { return a.Line }

func (RedisCommand) isAction() {}
func (InvalidLine) isAction()  {}

// quoteArgument quotes text only if it would not survive command.Split, or a JSON document, without quotes.
func quoteArgument(text string) string {
	needsQuotes := func(r rune) bool { return r <= ' ' || r == '"' || r == '\'' || r == utf8.RuneError }
	if text == "" || strings.ContainsFunc(text, needsQuotes) {
		return command.Quote(text)
	}
	return text
}
