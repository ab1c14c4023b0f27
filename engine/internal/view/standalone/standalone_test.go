package standalone

import (
	"regexp"
	"strings"
	"testing"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func TestUserTextDoesNotReachHTMLParser(t *testing.T) {
	const text = `</script><!--<script>alert(1)</script></body>`
	assets := Assets{Template: []byte(`<script>"</body>"</script><body></body>`), GzippedWasm: []byte("wasm")}
	page, err := BuildPage(assets, scenario.Scenario{Title: text, About: text}, text)
	if err != nil {
		t.Fatal(err)
	}
	match := regexp.MustCompile(`^<script>"</body>"</script><body><script [^<>]+>{"fragment":"([\w-]+)","language":"[^<>]+"}</script><script [^<>]+>d2FzbQ==</script></body>$`).FindSubmatch(page)
	if match == nil {
		t.Fatalf("unexpected page: %s", page)
	}
	if s, err := scenario.Decode(string(match[1])); err != nil || s.Title != text || s.About != text {
		t.Errorf("decoded %+v with error %v, expected title and about %q", s, err, text)
	}
}

func TestTruncatedTemplateIsAnError(t *testing.T) {
	if _, err := BuildPage(Assets{Template: []byte("<body>")}, scenario.Scenario{}, ""); err == nil || !strings.Contains(err.Error(), "</body>") {
		t.Errorf("error is %v, expected one that names </body>", err)
	}
}
