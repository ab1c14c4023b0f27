// Package help implements the console's HELP. As in redis-cli, the client answers it and the server never receives it.
package help

import (
	"bytes"
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

// entry describes one command. group is its topic, such as "@string".
type entry struct {
	name, syntax, group string
	groupTitle, summary *message.Message
}

// Execute returns the reply to a command that starts with HELP or "?". For any other command isHelp is false.
func Execute(server *version.Version, args [][]byte) (reply sim.Reply, isHelp bool) {
	if len(args) == 0 || !bytes.EqualFold(args[0], []byte("HELP")) && string(args[0]) != "?" {
		return reply, false
	}
	segments := describeOverview(server)
	if len(args) > 1 {
		var err error
		if segments, err = describeTopic(server, args[1:]); err != nil {
			return sim.NewErrorReply(err), true
		}
	}
	segments[0].Literal = strings.TrimPrefix(segments[0].Literal, "\n")
	return sim.Reply{Reply: command.Text(sim.FormatSegments(segments)), Segments: segments}, true
}

// ListTopics returns the words that can follow HELP.
func ListTopics(server *version.Version) []string {
	topics := append(command.Names(server), "SIM")
	for _, g := range listGroups() {
		topics = append(topics, "@"+g.id)
	}
	return topics
}

// listEntries returns the Redis commands of every server version, and then the SIM subcommands.
func listEntries() (entries []entry) {
	for _, g := range listGroups() {
		for _, f := range g.families {
			for line := range strings.Lines(strings.TrimSpace(f.syntaxes)) {
				entries = append(entries, entry{strings.Fields(line)[0], strings.TrimSpace(line), "@" + g.id, g.title, f.summary})
			}
		}
	}
	for _, c := range scenario.SimSubcommands() {
		entries = append(entries, entry{name: "SIM", syntax: c.Usage(), summary: c.Help})
	}
	return entries
}

func describeOverview(server *version.Version) []sim.Segment {
	segments := []sim.Segment{{Message: message.New("help.overview",
		"Simulated {0}. HELP with a command, such as HELP SET, shows its syntax; HELP @group describes a group.", server.Label)}}
	names, group := command.Names(server), ""
	for _, e := range listEntries() {
		if !slices.Contains(names, e.name) {
			continue
		}
		if e.group != group {
			group = e.group
			segments = append(segments, sim.Segment{Literal: "\n", Message: e.groupTitle}, sim.Segment{Literal: " (" + group + "):"})
		}
		segments[len(segments)-1].Literal += " " + e.name
	}
	return append(segments, sim.Segment{Literal: "\nSIM: ", Message: message.New("help.overviewSim",
		"Controls the simulation; for example, SIM ADVANCE 10s advances time. HELP SIM lists the subcommands.")})
}

// describeTopic describes a command, a group, SIM, or one SIM subcommand. Each entry starts with a newline.
func describeTopic(server *version.Version, words [][]byte) (segments []sim.Segment, err error) {
	topic, prefix := strings.ToUpper(string(words[0])), ""
	if topic == "SIM" && len(words) > 1 {
		prefix = "SIM " + strings.ToUpper(string(words[1])) + " "
	}
	topics, isOnOtherServer := ListTopics(server), false
	for _, e := range listEntries() {
		switch isMatch := e.name == topic && strings.HasPrefix(e.syntax+" ", prefix) || e.group != "" && strings.EqualFold(e.group, topic); {
		case isMatch && slices.Contains(topics, e.name):
			segments = append(segments, sim.Segment{Literal: "\n" + e.syntax + "\n  ", Message: e.summary})
		case isMatch:
			isOnOtherServer = true
		}
	}
	switch {
	case segments != nil:
		return segments, nil
	case isOnOtherServer:
		return nil, message.New("help.notOnServer", "{0} has no command {1}", server.Label, topic)
	case command.IsUnmodelled(words[0]):
		return nil, message.New("help.notModelled", "Keyfall does not model {0}", topic)
	}
	return nil, message.New("help.unknownTopic", "there is no help for {0}; HELP lists the commands", command.Quote(string(bytes.Join(words, []byte(" ")))))
}
