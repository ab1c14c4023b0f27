package form

import (
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/internal/view/help"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

const maxCompletions = 24

// Complete returns the completions of a console line, each as a whole line.
func Complete(s scenario.Scenario, line string) []string {
	server, err := version.Lookup(s.Server)
	if err != nil {
		return nil
	}
	wordStart := strings.LastIndexByte(line, ' ') + 1
	var lines []string
	for _, word := range listNextWords(s.WithDefaults(), server, strings.Fields(strings.ToUpper(line[:wordStart]))) {
		if strings.HasPrefix(strings.ToLower(word), strings.ToLower(line[wordStart:])) {
			lines = append(lines, line[:wordStart]+word)
		}
	}
	slices.Sort(lines)
	lines = slices.Compact(lines)
	return lines[:min(len(lines), maxCompletions)]
}

func listNextWords(s scenario.Scenario, server *version.Version, typed []string) (words []string) {
	switch strings.Join(typed, " ") {
	case "":
		for _, name := range command.Names(server) {
			words = append(words, strings.ToUpper(name))
		}
		return append(words, "SIM", "HELP")
	case "HELP", "?":
		return help.ListTopics(server)
	case "SIM", "HELP SIM":
		for _, c := range scenario.SimSubcommands() {
			words = append(words, c.Name)
		}
	case "SIM WORKLOAD":
		for _, w := range s.Workloads {
			words = append(words, w.Name)
		}
	case "CONFIG":
		return []string{"GET", "SET", "RESETSTAT"}
	case "CONFIG GET", "CONFIG SET":
		for _, setting := range config.Settings(server) {
			words = append(words, setting.Name)
		}
	case "INFO":
		return []string{"server", "memory", "stats", "keyspace"}
	case "MEMORY":
		return []string{"USAGE", "PURGE"}
	case "OBJECT":
		return []string{"ENCODING", "FREQ", "IDLETIME"}
	default:
		return listArgumentWords(s, server, typed)
	}
	return words
}

// listArgumentWords returns a setting's choices, or each workload's first key where a key is expected.
func listArgumentWords(s scenario.Scenario, server *version.Version, typed []string) (words []string) {
	if len(typed) == 3 && typed[0] == "CONFIG" {
		setting, _ := config.Find(server, typed[2])
		if setting.Kind == config.Boolean {
			return []string{"yes", "no"}
		}
		return setting.Choices
	}
	args := make([][]byte, len(typed)+1)
	for i, word := range typed {
		args[i] = []byte(word)
	}
	if key, ok := command.FirstKey(args); !ok || key != nil {
		return nil
	}
	for _, w := range s.Workloads {
		words = append(words, w.Prefix+":1")
	}
	return words
}
