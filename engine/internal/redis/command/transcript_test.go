package command_test

import (
	"encoding/json"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/command"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
	"github.com/keyfall-dev/keyfall/internal/realserver"
)

// Each file in testdata/claims holds common beliefs, each with its verdict and
// a transcript that shows it. The same lines run on the model and on real servers:
//
//	== belief and verdict    starts a claim, on a fresh server
//	scenario {…}             gives it a replica or settings
//	model only               ends the real server's part
//	command => reply         where the reply may be a range 3..25, or leave parts out with …
//	command ~> reply         the same, but a real server is polled until it matches
//	Copy,!Listpack: command  runs only on servers with the first feature and without the second
//	LOAD n command           repeats a command with # counting from 0
//	FIELD name               reads one field of INFO
type claim struct {
	title    string
	scenario scenario.Scenario
	lines    []string
}

func TestClaimsOnTheModel(t *testing.T) {
	for _, v := range version.All() {
		for _, c := range readClaims(t) {
			t.Run(v.Name+"/"+c.title, func(t *testing.T) {
				c.scenario.Server = v.Name
				run, err := sim.NewOpen(c.scenario)
				if err != nil {
					t.Fatal(err)
				}
				transcriptRunner{t: t, version: v, do: run.Do}.runLines(c.lines)
			})
		}
	}
}

func TestClaimsOnARealServer(t *testing.T) {
	realserver.ForEach(t, func(t *testing.T, binary string) {
		for _, c := range readClaims(t) {
			if c.lines[0] == "model only" {
				continue
			}
			t.Run(c.title, func(t *testing.T) {
				t.Parallel()
				server := startDeployment(t, binary, c.scenario)
				v, err := version.Lookup(server.primary.Name)
				if err != nil {
					t.Fatal(err)
				}
				transcriptRunner{t: t, version: v, do: server.do, onRealServer: true}.runLines(c.lines)
			})
		}
	})
}

func readClaims(t *testing.T) (claims []claim) {
	files, _ := filepath.Glob("testdata/claims/*.txt") // the pattern is well formed
	for _, file := range files {
		text, err := os.ReadFile(file)
		if err != nil {
			t.Fatal(err)
		}
		for _, block := range strings.Split("\n"+string(text), "\n== ")[1:] {
			lines := strings.Split(block, "\n")
			c := claim{title: lines[0], scenario: scenario.Scenario{Version: 1, Seed: 1}}
			for _, line := range lines[1:] {
				if document, ok := strings.CutPrefix(line, "scenario "); ok {
					if err := json.Unmarshal([]byte(document), &c.scenario); err != nil {
						t.Fatal(err)
					}
				} else if line != "" && line[0] != '#' {
					c.lines = append(c.lines, line)
				}
			}
			claims = append(claims, c)
		}
	}
	if len(claims) == 0 {
		t.Fatal("no claims found")
	}
	return claims
}

type transcriptRunner struct {
	t            *testing.T
	version      *version.Version
	do           func(line string) command.Reply
	onRealServer bool
}

var stepPattern = regexp.MustCompile(`^(?:(\S+): )?(.*?)(?: ([=~])> (.*))?$`)

func (p transcriptRunner) runLines(lines []string) {
	for _, line := range lines {
		if line == "model only" {
			if p.onRealServer {
				return
			}
			continue
		}
		step := stepPattern.FindStringSubmatch(line)
		conditions, text, shouldPoll, expected := step[1], step[2], step[3] == "~" && p.onRealServer, step[4]
		if !p.satisfies(conditions) {
			continue
		}
		actual := p.runCommand(text)
		for timeoutAt := time.Now().Add(waitTimeout); shouldPoll && !matchesExpected(actual, expected) && time.Now().Before(timeoutAt); actual = p.runCommand(text) {
			time.Sleep(pollInterval)
		}
		if !matchesExpected(actual, expected) {
			p.t.Fatalf("%s\nreturned %s", line, actual)
		}
	}
}

// satisfies reports whether the server meets every one of the comma-separated conditions.
func (p transcriptRunner) satisfies(conditions string) bool {
	for condition := range strings.FieldsFuncSeq(conditions, func(r rune) bool { return r == ',' }) {
		if name, negated := strings.CutPrefix(condition, "!"); p.evaluateCondition(name) == negated {
			return false
		}
	}
	return true
}

// evaluateCondition accepts the name of a version.Feature, or of one of two other properties of a server.
func (p transcriptRunner) evaluateCondition(name string) bool {
	switch name {
	case "ExpireScanRandom":
		return p.version.ExpireScan == version.ExpireScanRandom
	case "LazyExpireByDefault":
		value, _ := p.version.ConfigDefault("lazyfree-lazy-expire")
		return value == "yes"
	}
	names, err := readFeatureNames()
	index := slices.Index(names, name)
	if err != nil || index < 0 {
		p.t.Fatalf("condition %q is not a version.Feature (parse error: %v)", name, err)
	}
	return p.version.Has(version.Feature(index))
}

// readFeatureNames lists the version.Feature constants by value. It parses
// their declaration, so that the product need not contain the names.
var readFeatureNames = sync.OnceValues(func() (names []string, err error) {
	file, err := parser.ParseFile(token.NewFileSet(), "../version/features.go", nil, parser.SkipObjectResolution)
	if err != nil {
		return nil, err
	}
	for node := range ast.Preorder(file) {
		if constant, ok := node.(*ast.ValueSpec); ok {
			names = append(names, constant.Names[0].Name)
		}
	}
	return names, nil
})

func (p transcriptRunner) runCommand(text string) command.Reply {
	if words := strings.SplitN(text, " ", 3); words[0] == "LOAD" {
		count, _ := strconv.Atoi(words[1])
		for i := range count {
			if reply := p.do(strings.ReplaceAll(words[2], "#", strconv.Itoa(i))); reply.Failed() {
				return reply
			}
		}
		return command.OK()
	}
	if node, field, ok := strings.Cut(text, "FIELD "); ok {
		if found := regexp.MustCompile(`\b` + field + `[:=](\w+)`).FindStringSubmatch(p.do(node + "INFO").Text); found != nil {
			return command.Status(found[1])
		}
		return command.Nil()
	}
	return p.do(text)
}

// matchesExpected compares a reply with its transcript form. An empty expected text matches any reply except an
// error.
func matchesExpected(reply command.Reply, expected string) bool {
	if expected == "" {
		return !reply.Failed()
	}
	actual := strings.Join(strings.Fields(strings.NewReplacer("(integer)", "", "(error)", "").Replace(reply.String())), " ")
	var low, high int64
	if n, _ := fmt.Sscanf(expected, "%d..%d", &low, &high); n == 2 {
		number, err := strconv.ParseInt(actual, 10, 64)
		return err == nil && number >= low && number <= high
	}
	return regexp.MustCompile("^" + strings.ReplaceAll(regexp.QuoteMeta(expected), "…", ".*") + "$").MatchString(actual)
}
