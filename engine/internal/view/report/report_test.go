package report

import (
	"bytes"
	"encoding/csv"
	"encoding/json"
	"encoding/xml"
	"errors"
	"io"
	"os"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/scenario"
	"github.com/keyfall-dev/keyfall/engine/sim"
)

func parseScenario(t *testing.T, document string) scenario.Scenario {
	t.Helper()
	s, err := scenario.Parse([]byte(document))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func renderReport(t *testing.T, format string, s scenario.Scenario, until time.Duration) string {
	t.Helper()
	return runAndWrite(t, Report{Format: format, Scenario: s}, until)
}

// runAndWrite passes each result through JSON, as the page does between its workers.
func runAndWrite(t *testing.T, r Report, until time.Duration) string {
	t.Helper()
	var results []Result
	for _, index := range r.ListRunIndexes() {
		run, err := sim.New(r.Scenario.Runs()[index])
		if err != nil {
			t.Fatal(err)
		}
		run.AdvanceTo(until)
		var result Result
		sent, err := json.Marshal(r.ExtractResult(run))
		if err := errors.Join(err, json.Unmarshal(sent, &result)); err != nil {
			t.Fatal(err)
		}
		results = append(results, result)
	}
	var out bytes.Buffer
	if err := r.Write(&out, results...); err != nil {
		t.Fatal(err)
	}
	return out.String()
}

func readCSV(t *testing.T, text string) [][]string {
	t.Helper()
	rows, err := csv.NewReader(strings.NewReader(text)).ReadAll()
	if err != nil {
		t.Fatal(err)
	}
	return rows
}

// readSVG returns the names of the elements, and all the text.
func readSVG(t *testing.T, svg string) (elements []string, text string) {
	t.Helper()
	var texts []string
	for tokens := xml.NewDecoder(strings.NewReader(svg)); ; {
		token, err := tokens.Token()
		if errors.Is(err, io.EOF) {
			slices.Sort(elements)
			return slices.Compact(elements), strings.Join(texts, "")
		} else if err != nil {
			t.Fatal(err)
		}
		switch token := token.(type) {
		case xml.StartElement:
			elements = append(elements, token.Name.Local)
		case xml.CharData:
			texts = append(texts, string(token))
		}
	}
}

const withReplica = `{"duration": "2500ms", "interval": "1s", "workloads": [{"name": "a", "pattern": "insert", "rate": 100}],
	"variants": [{"name": "pair", "replica": {}}]}`

func TestCSVHasColumnsOfAllVariantsAndFinalSample(t *testing.T) {
	rows := readCSV(t, renderReport(t, CSV, parseScenario(t, withReplica), time.Hour))
	cell := func(row int, column string) string { return rows[row][slices.Index(rows[0], column)] }
	actual := []string{cell(4, "variant"), cell(4, "time_ms"), cell(4, "keys"), cell(4, "replica/keys"), cell(8, "variant"), cell(8, "replica/keys")}
	if expected := []string{"base", "2500", "250", "", "pair", "250"}; len(rows) != 9 || !slices.Equal(actual, expected) {
		t.Errorf("%d rows with %q, expected 9 with %q", len(rows), actual, expected)
	}
}

func TestJSONHasReproducibleScenarioAndAllSamples(t *testing.T) {
	var document struct {
		Scenario scenario.Scenario
		Runs     []Result
	}
	text := renderReport(t, JSON, parseScenario(t, withReplica), time.Hour)
	if err := json.Unmarshal([]byte(text), &document); err != nil {
		t.Fatal(err)
	}
	pair := document.Runs[1]
	if len(pair.Rows) != 4 || len(pair.Rows[3]) != len(pair.Columns) || pair.Summary.Statistics["replica/keys"] != 250 {
		t.Errorf("got %+v", pair)
	}
	if renderReport(t, JSON, document.Scenario, time.Hour) != text {
		t.Error("its scenario gives another report")
	}
}

func TestUserTextIsEscaped(t *testing.T) {
	s := parseScenario(t, `{"title": "</title><script>a & b</script>\u001b[2J\u202e\uffff", "about": "one\rtwo\u009b", "name": "=1+1", "duration": "2s",
		"workloads": [{"name": "a,\"b\"\n\u0007", "rate": 100, "keys": 10}, {"name": "c"}], "variants": [{"name": " @sum(\"<b>\",\t1)"}]}`)
	for _, format := range []string{Text, CSV, SVG} {
		if out := renderReport(t, format, s, time.Hour); strings.ContainsAny(out, "\x1b\u202e\uffff\r\u009b\a\t") {
			t.Errorf("%s has a control character", format)
		}
	}
	elements, text := readSVG(t, renderReport(t, SVG, s, time.Hour))
	if expected := []string{"desc", "path", "rect", "svg", "text", "title"}; !slices.Equal(elements, expected) || !strings.Contains(text, `</title><script>a & b</script>\x1b[2J`) {
		t.Errorf("the SVG has the elements %v and the text %s", elements, text)
	}
	rows := readCSV(t, renderReport(t, CSV, s, time.Hour))
	if first, last := rows[1][0], rows[len(rows)-1][0]; first != "'=1+1" || last != `' @sum("<b>",\t1)` || !slices.Contains(rows[0], `workload:a,"b"\n\a/keys`) {
		t.Errorf("the CSV has the variants %q and %q, and the header %q", first, last, rows[0])
	}
}

func TestTextShowsFeatureOnlyWhenEnabled(t *testing.T) {
	const workload = `"duration": "5s", "workloads": [{"rate": 500, "keys": 1000, "ttl": "1s"`
	escaped := renderReport(t, Text, parseScenario(t, `{`+workload+`}]}`), time.Hour)
	for change, expected := range map[string]string{
		`}], "server": "redis-5.0"`:          "checked against its source only",
		`}], "strategy": "timers"`:           "timers strategy",
		`}], "backendLatency": "10ms"`:       "response time, mean ~",
		`}], "fragmentation": true`:          "used_memory_rss ~",
		`}], "clients": 100`:                 "client buffers, peak",
		`}], "replica": {}`:                  "dead keys on the replica, peak",
		`}], "shards": 2`:                    "shard 2",
		`}], "config": {"appendonly": true}`: "AOF at the end ~",
		`, "changesEvery": "2s"}]`:           "stale hits",
		`, "type": "set", "elements": 1e6}], "config": {"lazyfree-lazy-expire": true}`: "awaiting lazy free",
	} {
		text := strings.Join(strings.Fields(renderReport(t, Text, parseScenario(t, `{`+workload+change+`}`), time.Hour)), " ")
		if !strings.Contains(text, expected) || strings.Contains(escaped, strings.TrimSuffix(expected, " ~")) {
			t.Errorf("%s should be what adds %q to\n%s", change, expected, text)
		}
	}
}

func TestViewSelectsChartsAndTimeRange(t *testing.T) {
	s := parseScenario(t, `{"duration": "1m", "workloads": [{"rate": 100, "keys": 100}], "view": {"charts": ["latency"], "from": "20s", "to": "30s"}}`)
	_, text := readSVG(t, renderReport(t, SVG, s, time.Hour))
	if !strings.Contains(text, "Latency (estimate)") || !strings.Contains(text, "\n0:22\n") || strings.Contains(text, "Memory") || strings.Contains(text, "\n0:40\n") {
		t.Errorf("got %s", text)
	}
}

func TestReportKeepsOneSecondPeakInOneDay(t *testing.T) {
	s := parseScenario(t, `{"duration": "1d", "workloads": [{"pattern": "bulk", "keys": 3900, "deadline": "7h0m0.2s"}], "view": {"charts": ["expired"]}}`)
	if text := renderReport(t, Text, s, 24*time.Hour); !strings.Contains(text, "up to 3,900/s") || strings.Count(text, "█") != 1 {
		t.Errorf("got %s", text)
	}
	if svg := renderReport(t, SVG, s, 24*time.Hour); !strings.Contains(svg, ">4k/s<") || !strings.Contains(svg, "opacity") {
		t.Error("the SVG's axis or band misses the peak")
	}
}

func TestFormatChange(t *testing.T) {
	for _, test := range []struct {
		base, value float64
		unit        units.Unit
		expected    string
	}{
		{100, 112, units.Count, "+12%"},
		{100, 100.4, units.Count, ""},
		{100, 4000, units.ByteCount, "×40"},
		{1000, 1, units.Count, "-99%"},
		{1000, 0, units.Count, "-100%"},
		{0, 5, units.Count, ""},
		{0.9, 0.8, units.Fraction, "-10.0 pp"},
	} {
		if actual := formatChange(test.base, test.value, test.unit); actual != test.expected {
			t.Errorf("%+v: got %q", test, actual)
		}
	}
}

func TestAlignCountsWideCharacters(t *testing.T) {
	if actual, expected := AlignColumns([][]string{{"商品", "1"}, {"a heading runs on"}, {"abc", "100"}}), "商品    1\na heading runs on\nabc   100\n"; actual != expected {
		t.Errorf("got\n%sexpected\n%s", actual, expected)
	}
}

func TestPaletteMatchesPage(t *testing.T) {
	source, err := os.ReadFile("../../../../web/src/state/palette.ts")
	if err != nil {
		t.Fatal(err)
	}
	for name, color := range palette {
		if !bytes.Contains(source, []byte(name+": '"+color+"'")) {
			t.Errorf("the page's palette does not have %s = %s", name, color)
		}
	}
}
