package command

import (
	_ "embed"
	"fmt"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func init() {
	registerCommands([]commandSpec{
		{"config", -2, 0, 0, version.Always, (*Client).subcommand},
	})
	registerSubcommands([]commandSpec{
		{name: "config get", arity: -3, run: (*Client).configGet},
		{name: "config set", arity: -4, run: (*Client).configSet},
		{name: "config resetstat", arity: 2, run: (*Client).configResetStat},
		{name: "config rewrite"},
		{name: "config help"},
	})
}

// unmodelledSettings lists the settings that some real server has and Keyfall does not model, to distinguish them from
// misspelled names.
//
//go:embed unmodelled_settings.txt
var unmodelledSettings string

func (c *Client) skipUnmodelledSetting(verb string, name []byte) {
	for other := range strings.FieldsSeq(unmodelledSettings) {
		if equalsKeyword(name, other) && !config.IsModelled(other) {
			c.skip("config " + verb + " " + other)
		}
	}
}

func (c *Client) configGet(args [][]byte) Reply {
	if len(args) > 3 && !c.version.Has(version.VariadicConfig) {
		return Error(formatSubcommandSyntaxError(c.version, args))
	}
	var listed, pairs []string
	for _, arg := range args[2:] {
		c.skipUnmodelledSetting("get", arg)
		pattern := strings.ToLower(c.parsePattern(arg))
		for _, s := range config.Settings(c.version) {
			for _, name := range []string{s.Name, s.Alias} {
				if name == "" || !matchGlob(pattern, name) || slices.Contains(listed, name) {
					continue
				}
				value, _ := c.node.Config().Get(name)
				if listed = append(listed, name); pattern == name && c.version.Has(version.ConfigGetEchoesName) {
					name = string(arg)
				}
				pairs = append(pairs, name, value)
			}
		}
	}
	return Strings(pairs)
}

// configSet changes all of the settings or none.
func (c *Client) configSet(args [][]byte) Reply {
	if len(args) > 4 && !c.version.Has(version.VariadicConfig) {
		return Error(formatSubcommandSyntaxError(c.version, args))
	}
	if len(args)%2 == 1 {
		return Error(errSyntax)
	}
	var settings []config.Setting
	for i := 2; i < len(args) && !c.hasFailed(); i += 2 {
		settings = append(settings, c.findMutableSetting(args[i], settings))
	}
	candidate := *c.node.Config()
	for i, s := range settings {
		name, value := args[2+2*i], args[3+2*i]
		if err := candidate.Set(s.Name, string(value)); err != nil && !c.version.Has(version.ConfigSetFailedErrors) {
			c.fail("ERR Invalid argument '" + formatArgument(value, maxEchoLength) + "' for CONFIG SET '" + string(name) + "' - " + c.describeInvalidValue(s, value, err))
		} else if err != nil {
			c.fail(formatConfigSetError(strings.ToLower(string(name)), c.describeInvalidValue(s, value, err)))
		}
	}
	for i := 0; i < len(settings) && !c.hasFailed(); i++ {
		if err := c.node.Configure(settings[i].Name, string(args[3+2*i])); err != nil {
			c.fail("ERR " + err.Error())
		}
	}
	return OK()
}

func (c *Client) findMutableSetting(name []byte, earlier []config.Setting) config.Setting {
	c.skipUnmodelledSetting("set", name)
	s, found := config.Find(c.version, string(name))
	switch shown := formatArgument(name, maxEchoLength); {
	case !c.version.Has(version.ConfigSetFailedErrors) && (!found || s.StartOnly):
		c.fail("ERR Unsupported CONFIG parameter: " + shown)
	case !found:
		c.fail("ERR Unknown option or number of arguments for CONFIG SET - '" + shown + "'")
	case s.StartOnly:
		c.fail(formatConfigSetError(shown, "can't set immutable config"))
	case slices.ContainsFunc(earlier, func(other config.Setting) bool { return other.Name == s.Name }):
		c.fail(formatConfigSetError(shown, "duplicate parameter"))
	}
	return s
}

func formatConfigSetError(name, reason string) string {
	return "ERR CONFIG SET failed (possibly related to argument '" + name + "') - " + reason
}

// describeInvalidValue returns Redis's error text for a rejected value.
func (c *Client) describeInvalidValue(s config.Setting, value []byte, err error) string {
	outOfRange, takesPercent := message.FromError(err).Code == "config.range", s.Name == "maxmemory-clients"
	switch {
	case s.Kind == config.Boolean:
		return "argument must be 'yes' or 'no'"
	case s.Kind == config.Choice && !c.version.Has(version.ConfigSetFailedErrors):
		return "argument must be one of the following: " + strings.Join(s.Choices, ", ")
	case s.Kind == config.Choice:
		return "argument(s) must be one of the following: " + strings.Join(s.Choices, ", ")
	case takesPercent && outOfRange && value[0] != '-':
		return "percentage argument must be less or equal to 100"
	case takesPercent:
		return "argument must be a memory or percent value"
	case outOfRange:
		return fmt.Sprintf("argument must be between %d and %d inclusive", s.Min, s.Max)
	case s.Kind == config.Bytes:
		return "argument must be a memory value"
	}
	return "argument couldn't be parsed into an integer"
}

func (c *Client) configResetStat([][]byte) Reply {
	c.node.ResetStats()
	return OK()
}
