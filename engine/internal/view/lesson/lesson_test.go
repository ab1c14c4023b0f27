package lesson

import (
	"bytes"
	"encoding/json"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// contentFile is what lessons and myths have in common.
type contentFile struct {
	En, Zh lessonText
}

type lessonFile struct {
	Spec
	contentFile
}

type mythFile struct {
	MythSpec
	contentFile
	Checks  []string
	Verdict string
}

type lessonText struct {
	Title, Question, Turn, Watch, Moral string
	Text, Choices, Answer               []string
	Belief, Truth, Unshown              string
}

// joinClaims returns all of the text except a myth's belief, which is false by design.
func (p lessonText) joinClaims() string {
	return strings.Join(slices.Concat([]string{p.Title, p.Question, p.Turn, p.Watch, p.Moral, p.Truth, p.Unshown}, p.Text, p.Choices, p.Answer), "\n")
}

// readFile decodes the only file under web/ that matches pattern.
func readFile[File any](t *testing.T, pattern string) (file File, data []byte) {
	t.Helper()
	paths, _ := filepath.Glob(webDirectory + pattern)
	if len(paths) != 1 {
		t.Fatalf("%d files match %s, expected 1", len(paths), pattern)
	}
	data, err := os.ReadFile(paths[0])
	if err != nil {
		t.Fatal(err)
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&file); err != nil {
		t.Fatal(err)
	}
	return file, data
}

const webDirectory = "../../../../web/"

func readLesson(t *testing.T, id string) lessonFile {
	t.Helper()
	file, _ := readFile[lessonFile](t, "lessons/*/[0-9][0-9]-"+id+".json")
	return file
}

// forEachFile runs check as a parallel subtest for each file in the directories that match pattern.
func forEachFile[File any](t *testing.T, pattern string, check func(t *testing.T, id string, file File, data []byte)) {
	t.Helper()
	paths, _ := filepath.Glob(webDirectory + pattern + "/*.json")
	if len(paths) == 0 {
		t.Fatalf("no file matches %s", pattern)
	}
	for _, path := range paths {
		_, id, _ := strings.Cut(strings.TrimSuffix(filepath.Base(path), ".json"), "-")
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			file, data := readFile[File](t, pattern+"/"+filepath.Base(path))
			check(t, id, file, data)
		})
	}
}

func evaluate(t *testing.T, lesson lessonFile, s scenario.Scenario, cache Cache) Evaluation {
	t.Helper()
	evaluation, err := lesson.Evaluate(s, cache)
	if err != nil {
		t.Fatal(err)
	}
	return evaluation
}

func setControl(t *testing.T, s scenario.Scenario, name, text string) scenario.Scenario {
	t.Helper()
	s, err := SetControl(s, name, text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func formatValues(values map[string]Value) string {
	var entries []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		entries = append(entries, name+"="+values[name].Text)
	}
	return strings.Join(entries, "; ")
}

func TestLessons(t *testing.T) {
	forEachFile(t, "lessons/*", func(t *testing.T, _ string, f lessonFile, data []byte) {
		for _, p := range []lessonText{f.En, f.Zh} {
			if slices.Contains([]string{p.Title, p.Question, p.Turn, p.Watch, p.Moral}, "") || len(p.Text)*len(p.Answer) == 0 || len(p.Choices) != len(f.Choices) {
				t.Errorf("%q lacks some of its text, or has other choices than the conditions", p.Title)
			}
		}
		if len(f.Choices) < 2 || len(f.Control.Checks) == 0 {
			t.Fatal(`a lesson needs choices, and a "knob" with checks`)
		}
		values, err := f.measure(f.Scenario)
		if err != nil {
			t.Fatal(err)
		}
		changed := setControl(t, f.Scenario, f.Control.Name, f.Control.To)
		evaluation := evaluate(t, f, changed, Cache{formatRunInputs(f.Scenario): values})
		baseline := evaluation.Baseline
		t.Logf("%s\nwith %s: %s", formatValues(values), f.Control.To, formatValues(evaluation.Current.Values))
		if !baseline.IsExplanationSupported {
			t.Errorf("the explanation is unsupported: choice %s holds; false conditions: %q", formatAnswer(*baseline), slices.Concat(baseline.falsePremises, baseline.falseChecks))
		}
		if !evaluation.IsConclusionSupported {
			t.Errorf("the conclusion is unsupported; false conditions: %q", slices.Concat(evaluation.Current.falsePremises, evaluation.falseChecks))
		}
		checkText(t, f.contentFile, data)
		checkCharts(t, f.Experiment, f.En.joinClaims()+"{"+f.Control.Watch+"}")
		// A placeholder must be an operand of the conditions of its own paragraph, which are false if its value is missing.
		checkPlaceholders(t, strings.Join(f.En.Answer, ""), slices.Concat(f.Premises, f.Checks, f.Choices[f.ExplainedChoice:][:1]), f.Measurements)
		checkPlaceholders(t, f.En.Moral, slices.Concat(f.Control.Checks, []string{f.Control.Name}), f.Measurements)
	})
}

func TestMyths(t *testing.T) {
	forEachFile(t, "myths", func(t *testing.T, _ string, f mythFile, data []byte) {
		if !slices.Contains([]string{"false", "outdated", "partly"}, f.Verdict) {
			t.Errorf("unknown verdict %q", f.Verdict)
		}
		if len(f.Checks)+len(f.Scripts) == 0 && f.En.Unshown == "" {
			t.Error("a myth needs checks, a script, or a note that says why it has neither")
		}
		if slices.Contains([]string{f.En.Belief, f.En.Truth, f.Zh.Belief, f.Zh.Truth}, "") || (f.En.Unshown == "") != (f.Zh.Unshown == "") {
			t.Error("some text is missing")
		}
		evidence, err := f.Run()
		if err != nil {
			t.Fatal(err)
		}
		t.Log(formatValues(evidence.Values))
		if _, falseChecks, err := partitionConditions(f.Checks, newMapLookup(evidence.Values)); len(falseChecks) > 0 || err != nil {
			t.Errorf("false checks: %q (error: %v)", falseChecks, err)
		}
		for i, transcript := range evidence.Transcripts {
			for j, actual := range transcript.Exchanges {
				expected := f.Scripts[i].Steps[j][1]
				pattern := "(?m)^" + strings.ReplaceAll(regexp.QuoteMeta(expected), "…", ".*") + "$"
				if !regexp.MustCompile(pattern).MatchString(actual.Reply) {
					t.Errorf("%s on %s: got %q, expected %q", actual.Command, transcript.Server, actual.Reply, expected)
				}
			}
		}
		checkText(t, f.contentFile, data)
		checkPlaceholders(t, f.En.Truth, f.Checks, f.Measurements)
		checkCharts(t, f.Experiment, f.En.Truth)
	})
}

func TestUpdateTitle(t *testing.T) {
	for released := range currentTitles {
		view := &scenario.View{Lesson: released.lessonID}
		actual, expected := UpdateTitle(scenario.Scenario{Title: released.title, View: view}).Title, readLesson(t, released.lessonID).En.Title
		if actual != expected {
			t.Errorf("%s: got %q, expected %q", released.lessonID, actual, expected)
		}
		if actual := UpdateTitle(scenario.Scenario{Title: "Custom", View: view}).Title; actual != "Custom" {
			t.Errorf("%s: a user's title became %q", released.lessonID, actual)
		}
	}
}
