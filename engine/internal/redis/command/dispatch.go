package command

import (
	"bytes"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func matchesArity(arity int8, args [][]byte) bool {
	return len(args) == int(arity) || arity < 0 && len(args) >= int(-arity)
}

// resolveCommand finds a command, and rejects it if the server lacks it or its arity is wrong.
func resolveCommand(v *version.Version, args [][]byte) (s *commandSpec, rejection string) {
	s = findSpec(args)
	if s == nil || !v.Has(s.requires) {
		return nil, formatUnknownCommand(v, args)
	}
	if len(args) == int(s.arity) || s.arity == unmodelledArity {
		return s, ""
	}
	// Without these features the commands take no options.
	optionless := !v.Has(version.ExpireConditions) && strings.Contains(s.name, "expire") && len(args) > 3 ||
		!v.Has(version.ZRankWithScore) && (s.name == "zrank" || s.name == "zrevrank") && len(args) > 3
	if optionless || !matchesArity(s.arity, args) {
		return s, formatArityError(s.name)
	}
	if s.firstKey != 1 && v.Has(version.SubcommandTable) {
		_, rejection = resolveSubcommand(v, s, args)
	}
	return s, rejection
}

// maxEchoLength is the maximum number of bytes of an argument that an error repeats.
const maxEchoLength = 128

// formatArgument returns an argument for an error reply: on one line, and truncated at the first NUL byte as in C.
func formatArgument(arg []byte, maxLength int) string {
	arg, _, _ = bytes.Cut(arg, []byte{0})
	return strings.NewReplacer("\r", " ", "\n", " ").Replace(string(arg[:min(len(arg), maxLength)]))
}

func formatUnknownCommand(v *version.Version, args [][]byte) string {
	if len(args) == 0 {
		args = [][]byte{nil}
	}
	quote, separator := "'", " "
	if !v.Has(version.QuotedCommandErrors) {
		quote, separator = "`", ", "
	}
	text, listed := "ERR unknown command "+quote+formatArgument(args[0], maxEchoLength)+quote, ""
	if len(args) == 1 && v.Has(version.ShortUnknownCommandError) {
		return text
	}
	for _, arg := range args[1:] {
		if len(listed) < maxEchoLength {
			listed += quote + formatArgument(arg, maxEchoLength-len(listed)) + quote + separator
		}
	}
	return text + ", with args beginning with: " + listed
}

// Check reports whether a server would accept a command's name and number of arguments, and whether Keyfall models
// the command. If not, the reply is the error.
func Check(v *version.Version, args [][]byte) (Reply, bool) {
	s, rejection := resolveCommand(v, args)
	if rejection == "" && s.arity == unmodelledArity {
		rejection = formatNotModelled(s.name)
	}
	if rejection != "" {
		return Error(rejection), false
	}
	return OK(), true
}

// Names lists the modelled commands that a server has, in upper case and in order.
func Names(v *version.Version) (names []string) {
	for _, s := range commandTable {
		if s != nil && s.arity != unmodelledArity && v.Has(s.requires) {
			names = append(names, strings.ToUpper(s.name))
		}
	}
	slices.Sort(names)
	return names
}

// FirstKey returns the first key that a command names, which determines its shard.
func FirstKey(args [][]byte) ([]byte, bool) {
	s := findSpec(args)
	if s == nil || s.firstKey == 0 || int(s.firstKey) >= len(args) {
		return nil, false
	}
	return args[s.firstKey], true
}
