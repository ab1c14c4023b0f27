package report

import (
	"bytes"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func parseScenarioWithView(t *testing.T, view string) scenario.Scenario {
	t.Helper()
	return parseScenario(t, `{"duration": "2s", "workloads": [{"name": "a", "pattern": "insert", "rate": 100}, {"name": "b", "pattern": "insert", "rate": 10}],
		"variants": [{"name": "pair", "replica": {}, "server": "redis-7.2"}], "view": `+view+`}`)
}

func TestSVGNamesSelectedVariantAndScope(t *testing.T) {
	for view, expected := range map[string][]string{
		`{}`:                                    {"\nScope: Whole run\n", "\nbase\n", "\npair\n"},
		`{"variant": 0}`:                        {"\nVariant: base · Scope: Whole run\n", "Redis 8.8", "\nlive\n"},
		`{"variant": 1, "scope": "workload:b"}`: {"\nVariant: pair · Scope: Workload b\n", "Redis 7.2", "\n20\n"},
		`{"variant": 1, "scope": "replica"}`:    {"\nVariant: pair · Scope: Replica\n"},
		// The base run has no replica.
		`{"scope": "replica"}`: {"\nScope: Whole run\n"},
	} {
		_, text := readSVG(t, renderReport(t, SVG, parseScenarioWithView(t, view), time.Hour))
		for _, substring := range expected {
			if !strings.Contains(text, substring) {
				t.Errorf("view %s: expected %q in %q", view, substring, text)
			}
		}
	}
}

func TestOverlayIgnoresScopeThatBaseRunLacks(t *testing.T) {
	if renderReport(t, SVG, parseScenarioWithView(t, `{"scope": "replica"}`), time.Hour) != renderReport(t, SVG, parseScenarioWithView(t, `{}`), time.Hour) {
		t.Error("the replica scope changed an overlay whose base run has no replica")
	}
}

func TestOnlyFilteredCSVFollowsSelection(t *testing.T) {
	s := parseScenarioWithView(t, `{"variant": 1, "scope": "workload:b"}`)
	if renderReport(t, CSV, s, time.Hour) != renderReport(t, CSV, parseScenarioWithView(t, `{}`), time.Hour) {
		t.Error("the view changed the unfiltered CSV")
	}
	rows := readCSV(t, runAndWrite(t, Report{Format: CSV, Scenario: s, FiltersCSV: true}, time.Hour))
	header, last := rows[0], rows[len(rows)-1]
	if !slices.Equal(header[:2], []string{"variant", "time_ms"}) || slices.ContainsFunc(header[2:], func(name string) bool { return !strings.HasPrefix(name, "workload:b/") }) {
		t.Errorf("header is %q, expected variant, time_ms and the columns of workload:b", header)
	}
	if rows[1][0] != "pair" || last[slices.Index(header, "workload:b/keys")] != "20" {
		t.Errorf("rows are %q, expected only those of pair, ending with 20 keys", rows[1:])
	}
}

func TestSVGIsLocalized(t *testing.T) {
	r := Report{Format: SVG, Scenario: parseScenarioWithView(t, `{"variant": 1, "scope": "workload:b"}`), Localization: Localization{
		Title: "标题", RunNames: map[string]string{"pair": "主从"},
		Catalog: message.Catalog{"chart.memory": "内存", "chart.live": "存活", "chart.scopeWorkload": "负载 {0}", "caption.seed": "种子 {0}"},
	}}
	_, text := readSVG(t, runAndWrite(t, r, time.Hour))
	for _, expected := range []string{"标题", "主从", "内存", "存活", "负载 b", "种子 0"} {
		if !strings.Contains(text, expected) {
			t.Errorf("expected %q in %q", expected, text)
		}
	}
}

func TestSVGTextFitsItsWidth(t *testing.T) {
	wide := strings.Repeat("宽", 40)
	var svg bytes.Buffer
	if err := (Picture{Title: wide + wide, Caption: wide + CaptionSeparator + wide}).WriteSVG(&svg); err != nil {
		t.Fatal(err)
	}
	// 840 pixels hold 49 wide characters at 17px, and 70 at 12px.
	if text := svg.String(); !strings.Contains(text, ">"+strings.Repeat("宽", 48)+"…</text>") || strings.Count(text, ">"+wide+"</text>") != 2 {
		t.Errorf("expected a truncated title and a caption of two lines in %s", text)
	}
}
