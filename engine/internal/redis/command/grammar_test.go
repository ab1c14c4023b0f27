package command_test

import (
	"math/rand/v2"
	"os"
	"regexp"
	"strings"
	"testing"
)

// grammar holds the rules of testdata/grammar.txt.
type grammar map[string][]string

func readGrammar(t testing.TB) grammar {
	t.Helper()
	text, err := os.ReadFile("testdata/grammar.txt")
	if err != nil {
		t.Fatal(err)
	}
	g := grammar{}
	for line := range strings.Lines(string(text)) {
		if name, choice, ok := strings.Cut(strings.TrimSpace(line), " = "); ok && name[0] != '#' {
			g[name] = append(g[name], choice)
		}
	}
	return g
}

var innermostChoice, ruleName = regexp.MustCompile(`\{[^{}]*\}`), regexp.MustCompile(`\$[a-z]+`)

func (g grammar) expand(text string, random *rand.Rand) string {
	pick := func(choices []string) string { return choices[random.IntN(len(choices))] }
	for strings.ContainsAny(text, "${") {
		for strings.Contains(text, "{") {
			text = innermostChoice.ReplaceAllStringFunc(text, func(m string) string { return pick(strings.Split(m[1:len(m)-1], "|")) })
		}
		text = ruleName.ReplaceAllStringFunc(text, func(m string) string { return pick(g[m[1:]]) })
	}
	return strings.TrimSpace(text)
}

// step returns a group of related commands. One in 25 single commands has an argument added or removed.
func (g grammar) step(random *rand.Rand) []string {
	text := g.expand("$step", random)
	if last := strings.LastIndexByte(text, ' '); last > 0 && !strings.ContainsAny(text, `;"`) && random.IntN(25) == 0 {
		text = []string{text[:last], text + " junk"}[random.IntN(2)]
	}
	return strings.Split(text, "; ")
}
