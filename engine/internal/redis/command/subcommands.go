package command

import (
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// subcommands are named "command subcommand". Those of CLIENT are not listed exhaustively, so an unlisted one
// counts as unmodelled, not unknown.
var subcommands []commandSpec

func registerSubcommands(specs []commandSpec) { subcommands = append(subcommands, specs...) }

// resolveSubcommand returns zero values for an unmodelled subcommand, and for a command without subcommands.
func resolveSubcommand(v *version.Version, parent *commandSpec, args [][]byte) (s *commandSpec, rejection string) {
	isExhaustive := false
	for i := range subcommands {
		s = &subcommands[i]
		command, name, _ := strings.Cut(s.name, " ")
		if command != parent.name {
			continue
		}
		if isExhaustive = command != "client"; !equalsKeyword(args[1], name) {
			continue
		}
		switch {
		case s.run == nil:
			return nil, ""
		case !v.Has(s.requires):
			return nil, formatUnknownSubcommand(v, args)
		case matchesArity(s.arity, args):
			return s, ""
		case !v.Has(version.SubcommandTable):
			return nil, formatSubcommandSyntaxError(v, args)
		}
		return nil, formatArityError(command + "|" + name)
	}
	if isExhaustive {
		return nil, formatUnknownSubcommand(v, args)
	}
	return nil, ""
}

func (c *Client) subcommand(args [][]byte) Reply {
	s, rejection := resolveSubcommand(c.version, c.current, args)
	switch {
	case rejection != "":
		return Error(rejection)
	case s == nil:
		return c.skipSubcommand(args)
	}
	return s.run(c, args)
}

func (c *Client) skipSubcommand(args [][]byte) Reply {
	return c.skip(c.current.name + " " + formatArgument(args[1], maxNameLength))
}

func formatUnknownSubcommand(v *version.Version, args [][]byte) string {
	if !v.Has(version.SubcommandTable) {
		return formatSubcommandSyntaxError(v, args)
	}
	return "ERR unknown subcommand " + formatHelpHint(args)
}

func formatSubcommandSyntaxError(v *version.Version, args [][]byte) string {
	if !v.Has(version.SubcommandTable) {
		return "ERR Unknown subcommand or wrong number of arguments for " + formatHelpHint(args)
	}
	return "ERR unknown subcommand or wrong number of arguments for " + formatHelpHint(args)
}

func formatHelpHint(args [][]byte) string {
	return "'" + formatArgument(args[1], maxEchoLength) + "'. Try " + strings.ToUpper(string(args[0])) + " HELP."
}
