package scenario

import (
	"encoding/json/v2"
	"path/filepath"
	"reflect"
	"regexp"
	"strings"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

const testBase = "https://docs.example.com/keyfall/"

func mustLink(t testing.TB, s Scenario) string {
	t.Helper()
	link, err := Link(testBase, s)
	if err != nil {
		t.Fatal(err)
	}
	return link
}

func getErrorCode(err error) string {
	if err == nil {
		return ""
	}
	return message.FromError(err).Code
}

// Each NAME.json and NAME.link was saved by an earlier release, and NAME.runs holds the runs that they
// described, defaults included. Add to these files; never change or regenerate one.
func TestSavedFilesAndLinksDecodeUnchanged(t *testing.T) {
	files, _ := filepath.Glob("testdata/saved/*.json")
	if len(files) == 0 {
		t.Fatal("no fixtures")
	}
	for _, file := range files {
		name := strings.TrimSuffix(filepath.Base(file), ".json")
		fromLink, err := Decode(readSaved(t, name+".link"))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		var expected any
		if err := json.Unmarshal([]byte(readSaved(t, name+".runs")), &expected); err != nil {
			t.Fatal(err)
		}
		for _, s := range []Scenario{fromLink, mustParse(t, readSaved(t, name+".json"))} {
			var actual any
			runs, _ := json.Marshal(s.Runs())
			if err := json.Unmarshal(runs, &actual); err != nil || !reflect.DeepEqual(actual, expected) {
				t.Errorf("%s now means %s", name, runs)
			}
		}
	}
}

func TestLinkIsShortAndAlphanumeric(t *testing.T) {
	link := mustLink(t, mustParse(t, readSaved(t, "product-cache.json")))
	if len(link) > 300 || !regexp.MustCompile(`#k1-\d+-[A-Za-z0-9]+$`).MatchString(link) {
		t.Errorf("%d characters: %s", len(link), link)
	}
}

func TestLinkIncludesServer(t *testing.T) {
	if s, err := Decode(mustLink(t, Scenario{})); err != nil || s.Server == "" {
		t.Errorf("got %+v, %v", s, err)
	}
}

func TestDecodeToleratesSurroundingTextAndWrapping(t *testing.T) {
	s := mustParse(t, readSaved(t, "every-field.json"))
	link := mustLink(t, s)
	expected, _ := s.Format()
	for name, arrived := range map[string]string{
		"fragment alone":    link[len(testBase)+1:],
		"end of a sentence": link + ").",
		"Markdown":          "[see #3](" + link + ")",
		"wrapped by mail":   "<" + link[:70] + "\r\n  " + link[70:] + ">",
		"escaped":           strings.Replace(link, "#", "%23", 1),
		"tracked":           link + "?utm_source=chat",
	} {
		opened, err := Decode(arrived)
		if actual, _ := opened.Format(); err != nil || string(actual) != string(expected) || !IsLink(arrived) {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestDecodeReportsEveryTruncation(t *testing.T) {
	link := mustLink(t, mustParse(t, readSaved(t, "product-cache.json")))
	for end := len(testBase + "#k"); end < len(link); end++ {
		if _, err := Decode(link[:end]); getErrorCode(err) != "link.cutOff" {
			t.Fatalf("%s: %v", link[:end], err)
		}
	}
}

func TestDecodeDetectsCorruption(t *testing.T) {
	s := mustParse(t, readSaved(t, "product-cache.json"))
	link := mustLink(t, s)
	for i := strings.LastIndex(link, "-") + 1; i < len(link); i++ {
		changed := []byte(link)
		changed[i] ^= 1
		// The last characters hold padding bits, which are ignored.
		if actual, err := Decode(string(changed)); getErrorCode(err) != "link.damaged" && !reflect.DeepEqual(actual, s) {
			t.Fatalf("character %d: %v", i, err)
		}
	}
}

func TestDecodeRejectsInvalidLinks(t *testing.T) {
	packed := func(document string) string {
		fragment, err := encodeFragment([]byte(document))
		if err != nil {
			t.Fatal(err)
		}
		return fragment
	}
	for link, expected := range map[string]string{
		testBase:                 "link.none",
		testBase + "#section-2":  "link.none",
		"#k2-anything":           "link.newer",
		"#k1-x-abc":              "link.damaged",
		packed(`{"version": 2}`): "scenario.newer",
		packed("{" + strings.Repeat(" ", 20*MaxDocumentBytes) + "}"): "scenario.tooLarge",
		packed(`{"workloads": [{"pattern": "bulk", "keys": 1e12}]}`): "scenario.tooManyKeys",
	} {
		if _, err := Decode(link); getErrorCode(err) != expected {
			t.Errorf("%.60s: got %v, expected %s", link, err, expected)
		}
	}
}

func FuzzDecode(f *testing.F) {
	for _, name := range []string{"product-cache.link", "every-field.link", "sampled-cluster.link"} {
		f.Add(readSaved(f, name))
	}
	f.Fuzz(func(t *testing.T, link string) {
		s, err := Decode(link)
		if getErrorCode(err) == "other" {
			t.Fatalf("an error without a specific code: %v", err)
		}
		if err != nil {
			return
		}
		if again, err := Decode(mustLink(t, s)); err != nil || mustLink(t, again) != mustLink(t, s) {
			t.Fatalf("does not round-trip through a link: %v", err)
		}
	})
}
