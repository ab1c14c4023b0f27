package message

import (
	"encoding/json/v2"
	"os"
	"testing"
)

// web/test/translations.test.mjs checks the page's implementation with the same cases.
func TestNewFillsPlaceholders(t *testing.T) {
	data, err := os.ReadFile("testdata/templates.json")
	if err != nil {
		t.Fatal(err)
	}
	var cases []struct {
		Template string `json:"template"`
		Args     []any  `json:"args"`
		Expected string `json:"expected"`
	}
	if err := json.Unmarshal(data, &cases); err != nil {
		t.Fatal(err)
	}
	for _, c := range cases {
		if actual := New("test", c.Template, c.Args...).Text; actual != c.Expected {
			t.Errorf("%q with %q: actual %q, expected %q", c.Template, c.Args, actual, c.Expected)
		}
	}
}

func TestCatalogTranslatesNestedMessages(t *testing.T) {
	m := New("outer", "{0} of {1}", 3, New("inner", "timers"))
	if actual := (Catalog{"outer": "{1}: {0}", "inner": "定时器"}).Format(m); actual != "定时器: 3" || m.Text != "3 of timers" {
		t.Errorf("actual %q, and %q in English", actual, m.Text)
	}
}
