package lesson

import (
	"encoding/json/v2"
	"flag"
	"fmt"
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

var update = flag.Bool("update", false, "rewrite testdata/controls")

func formatAnswer(outcome Outcome) string {
	if outcome.Answer == nil {
		return "none"
	}
	return strconv.Itoa(*outcome.Answer)
}

func formatVerdict(evaluation Evaluation) string {
	return fmt.Sprintf("answer=%s explanation=%t conclusion=%t",
		formatAnswer(evaluation.Current), evaluation.Current.IsExplanationSupported, evaluation.IsConclusionSupported)
}

// reload returns s after a round trip through a link, and cache after one through JSON.
func reload(t *testing.T, s scenario.Scenario, cache Cache) (reloaded scenario.Scenario, decodedCache Cache) {
	t.Helper()
	link, err := scenario.Encode(s)
	if err == nil {
		reloaded, err = scenario.Decode(link)
	}
	if err != nil {
		t.Fatal(err)
	}
	data, err := json.Marshal(cache)
	if err == nil {
		err = json.Unmarshal(data, &decodedCache)
	}
	if err != nil {
		t.Fatal(err)
	}
	return reloaded, decodedCache
}

// Each line of testdata/controls/ID.txt is a value of the lesson's control, then what the lesson states for it.
func TestControlValues(t *testing.T) {
	forEachFile(t, "lessons/*", func(t *testing.T, id string, f lessonFile, _ []byte) {
		path := "testdata/controls/" + id + ".txt"
		expected, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var actual strings.Builder
		var cache Cache
		for line := range strings.Lines(string(expected)) {
			text := strings.Fields(line)[0]
			s, err := SetControl(f.Scenario, f.Control.Name, text)
			if err != nil {
				fmt.Fprintf(&actual, "%s rejected: %v\n", text, err)
				continue
			}
			evaluation := evaluate(t, f, s, cache)
			fmt.Fprintf(&actual, "%s %s %s=%s\n", text, formatVerdict(evaluation), f.Control.Watch, evaluation.Current.Values[f.Control.Watch].Text)
			if evaluation.HasOtherEdits {
				t.Errorf("%s: the change of the control is reported as another edit", text)
			}
			s, cache = reload(t, s, evaluation.Cache)
			if reloaded := evaluate(t, f, s, cache); formatVerdict(reloaded) != formatVerdict(evaluation) || reloaded.HasOtherEdits {
				t.Errorf("%s: got %s after a reload, expected %s", text, formatVerdict(reloaded), formatVerdict(evaluation))
			}
		}
		if *update {
			err = os.WriteFile(path, []byte(actual.String()), 0o644)
		} else if actual.String() != string(expected) {
			t.Errorf("%s differs; got:\n%s", path, actual.String())
		}
		if err != nil {
			t.Fatal(err)
		}
	})
}

func TestOtherEdits(t *testing.T) {
	setControls := func(namesAndTexts ...string) func(*scenario.Scenario) {
		return func(s *scenario.Scenario) {
			for i := 0; i < len(namesAndTexts); i += 2 {
				*s = setControl(t, *s, namesAndTexts[i], namesAndTexts[i+1])
			}
		}
	}
	const unsupported = "answer=none explanation=false conclusion=false"
	for _, test := range []struct {
		name, lessonID string
		edit           func(*scenario.Scenario)
		expected       string
	}{
		{"another seed", "thrash", setControls("seed", "2"), "answer=2 explanation=true conclusion=false"},
		{"another server", "thrash", setControls("server", "redis-7.0", "maxmemory-policy", "allkeys-random"), "answer=1 explanation=false conclusion=true"},
		{"a server that changes the answer", "big-keys", setControls("server", "valkey-9.1"), "answer=0 explanation=false conclusion=true"},
		{"a control that replaces another field", "rss", setControls("seed", "2", "item.ttl", "10s"), "answer=0 explanation=false conclusion=true"},
		{"no memory limit", "the-volatile-trap", setControls("maxmemory", "0", "maxmemory-policy", "allkeys-lru"), unsupported},
		{"a false premise", "the-policies", setControls("maxmemory-policy", "allkeys-random"), unsupported},
		{"a window after the end", "dead-but-resident", setControls("duration", "10s"), unsupported},
		{"no workloads", "the-volatile-trap", func(s *scenario.Scenario) { s.Workloads = nil }, unsupported},
		{"a replaced variant", "prefetch", func(s *scenario.Scenario) { s.Variants = []scenario.Variant{{Name: "other"}} }, unsupported},
		{"reordered variants", "hz-or-effort", func(s *scenario.Scenario) { s.Variants = []scenario.Variant{s.Variants[1], s.Variants[0]} }, "answer=1 explanation=true conclusion=false"},
		{"an event that assigns the control", "thrash", func(s *scenario.Scenario) {
			s.Events = []scenario.Event{{At: scenario.Duration(time.Second), Command: "CONFIG SET maxmemory-policy allkeys-random"}}
		}, "answer=1 explanation=false conclusion=false"},
	} {
		t.Run(test.name, func(t *testing.T) {
			lesson := readLesson(t, test.lessonID)
			s := lesson.Scenario
			test.edit(&s)
			evaluation := evaluate(t, lesson, s, nil)
			if actual := formatVerdict(evaluation); actual != test.expected || !evaluation.HasOtherEdits {
				t.Errorf("got %s and HasOtherEdits %t, expected %s and true", actual, evaluation.HasOtherEdits, test.expected)
			}
		})
	}
}
