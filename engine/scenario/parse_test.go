package scenario

import (
	"bytes"
	"os"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
)

func mustParse(t testing.TB, text string) Scenario {
	t.Helper()
	s, err := Parse([]byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func readSaved(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile("testdata/saved/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestParseReadsUnits(t *testing.T) {
	s := mustParse(t, readSaved(t, "product-cache.json"))
	expected := Workload{Name: "product", Pattern: ReadThrough, Rate: 20000, Keys: 1_000_000, Zipf: 1, KeySize: 20, ValueSize: 100, TTL: 5 * minute, TTLJitter: 0.1}
	if !reflect.DeepEqual(s.Workloads[0], expected) {
		t.Errorf("got %+v", s.Workloads[0])
	}
	if _, settings, _ := s.Settings(); settings.MaxMemory != 32<<20 || s.Events[0].At != 2*minute {
		t.Errorf("maxmemory %d, event at %v", settings.MaxMemory, s.Events[0].At)
	}
}

func TestParseAcceptsEncodingsAndSpellings(t *testing.T) {
	clean := readSaved(t, "product-cache.json")
	utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	for name, text := range map[string]string{
		"byte-order mark": "\ufeff" + clean,
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          utf16,
		"other spellings": strings.NewReplacer(`1000000`, `1e6`, `20000`, `"20000"`, `"5m"`, `"5 min"`, `"10%"`, `0.1`,
			`"60s"`, `"1M"`, `"insert"`, `"Insert"`, `"valueSize": 100`, `"valueSize": "100 B", "stop": null`).Replace(clean),
	} {
		if actual := mustParse(t, text); !reflect.DeepEqual(actual, mustParse(t, clean)) {
			t.Errorf("%s: got %+v", name, actual)
		}
	}
}

func TestParseErrorHasLinePathAndCause(t *testing.T) {
	workload := func(fields string) string { return "{\"workloads\": [{\"name\": \"a\"},\n{\n" + fields + "\n}]}" }
	for text, expected := range map[string]string{
		" \n":                                  `the scenario is empty`,
		"[]":                                   `line 1: expected an object`,
		"null":                                 `line 1: expected an object`,
		"{\n\"seed\": 1,\n}":                   `line 3: JSON allows no comma before }`,
		"{\n// note\n}":                        `line 2: JSON allows no comments`,
		"{\n“seed”: 1}":                        `line 2: JSON needs straight double quotes ("), not “`,
		"{\"seed\": 1\n\"epoch\": 2}":          `line 2: a comma is missing before`,
		"{\n\"duration\": 5m}":                 `line 2: the JSON is not valid at "m}"`,
		`{"seed" "1"}`:                         `line 1: the JSON is not valid at "\"1\"}"`,
		"{}\n{}":                               `line 2: the JSON is not valid at "{}"`,
		`{"title": "C:\data"}`:                 `line 1: the JSON is not valid at "\\data`,
		"{\"title\": \"a":                      `line 1: unexpected end of JSON`,
		"{\n\"title\": \"caf\xe9\"}":           `line 2: this is not UTF-8`,
		"{\"seed\": 1,\r\"seed\": 2}":          `line 2: seed: is specified more than once`,
		`{"novelty": 1, "version": 2}`:         `this scenario has format 2, from a newer Keyfall`,
		"{\n\"durration\": \"5m\"}":            `line 2: unknown name "durration"; did you mean "duration"?`,
		`{"maxmemory": "1gb"}`:                 `line 1: "maxmemory" is a server setting; put it inside "config"`,
		`{"duration": 60}`:                     `line 1: duration: invalid duration "60"`,
		`{"duration": "31d"}`:                  `line 1: duration: 31d is not between 1ms and 30d`,
		`{"interval": "1.5ms"}`:                `line 1: interval: 1.5ms is not a whole number of milliseconds`,
		`{"seed": -1}`:                         `line 1: seed: -1 is not between 0 and`,
		`{"server": "redis-7.3"}`:              `line 1: server: unknown name "redis-7.3"; did you mean`,
		`{"workloads": {}}`:                    `line 1: workloads: expected a list`,
		workload(`"ttljitter": 0.1`):           `line 3: workloads[1]: unknown name "ttljitter"; did you mean "ttlJitter"?`,
		workload(`"ttlJitter": 10`):            `line 3: workloads[1].ttlJitter: 1000% is not between 0% and 100%`,
		workload(`"keys": 0`):                  `line 3: workloads[1].keys: 0 is not between 1 and`,
		workload(`"keys": "1,000"`):            `line 3: workloads[1].keys: invalid integer "1,000"`,
		workload(`"rate": "NaN"`):              `line 3: workloads[1].rate: invalid number "NaN"`,
		workload(`"name": "a"`):                `line 3: workloads[1].name: the name "a" is already in use`,
		workload(`"writes": 0.5`):              `line 3: workloads[1].writes: does not apply to the read-through pattern; it applies to mix`,
		workload(`"db": 16`):                   `line 3: workloads[1].db: 16 is not between 0 and 15`,
		workload(`"ttls":[{"share":0.5}]`):     `line 3: workloads[1].ttls: the ratios sum to 50%`,
		workload(`"ttl":"1s","deadline":"1m"`): `line 3: workloads[1].ttl: ttl and deadline are mutually exclusive`,
		workload(`"start":"1m","stop":"1s"`):   `line 3: workloads[1].stop: 1s is not after the start, 1m`,
		"{\"config\": {\n\"maxmemory-policy\": \"allkeys-lur\"}}":                                          `line 2: config.maxmemory-policy: unknown name "allkeys-lur"; did you mean "allkeys-lru"?`,
		"{\"config\": {\n\"hz\": 1,\n\"maxmemroy\": 1}}":                                                   `line 3: config: unknown name "maxmemroy"; did you mean "maxmemory"?`,
		`{"events": [{"command": "GET"}]}`:                                                                 `line 1: events[0].command: Redis 8.8 rejects this command: ERR wrong number of arguments`,
		`{"events": [{"command": "GETEX k"}], "variants": [{"server": "redis-5.0"}]}`:                      `line 1: variants[0].events[0].command: Redis 5.0 rejects this command`,
		`{"config": {"hz": 1, "HZ": 2}}`:                                                                   `line 1: config.hz: is specified more than once`,
		`{"server": "redis-5.0", "config": {"active-expire-effort": 2}}`:                                   `line 1: config.active-expire-effort: Redis 5.0 has no such setting`,
		"{\"events\": [\n{\"command\": \"CONFIG SET hz fast\"}]}":                                          `line 2: events[0].command.hz: "fast" is not a whole number`,
		"{\"events\": [\n{\"at\": \"1s\"}]}":                                                               `line 2: events[0].command: an event requires a command`,
		"{\"config\": {\"dynamic-hz\": false}, \"variants\": [\n{\"server\": \"valkey-9.1\"}]}":            `line 2: variants[0].config.dynamic-hz: Valkey 9.1 has no such setting`,
		"{\"workloads\": [{\"name\": \"a\"}], \"variants\": [{\"workloads\": {\"a\": {\n\"rate\": -1}}}]}": `line 2: variants[0].workloads.a.rate: -1 is not between`,
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%s\n got %v\nexpected %s", text, err, expected)
		}
	}
}

func TestLimits(t *testing.T) {
	const bulk = `"workloads": [{"pattern": "bulk", "keys": 10000000}]`
	for text, expected := range map[string]string{
		`{` + bulk + `}`: "",
		`{"workloads": [{"pattern": "bulk", "keys": 1e9}]}`:                                   "",
		`{"sample": 1, "workloads": [{"pattern": "bulk", "keys": 1e9}]}`:                      `set "sample" to 84 or more`,
		`{"sample": 84, "workloads": [{"pattern": "bulk", "keys": 1e9}]}`:                     "",
		`{"config": {"maxmemory": "100mb"}, "workloads": [{"pattern": "bulk", "keys": 1e9}]}`: "",
		`{"sample": 1, "duration": "1d", "workloads": [{"pattern": "insert", "rate": 1000}]}`: "about 86 million keys",
		`{"duration": "1d", "workloads": [{"pattern": "insert", "rate": 1000, "ttl": "1h"}]}`: "",
		`{"sample": 1, "duration": "1h", "workloads": [{"rate": 20000, "keys": 1e9}]}`:        "million keys",
		`{"duration": "1h", "workloads": [{"rate": 20000, "keys": 1e9, "zipf": 1.3}]}`:        "",
		`{` + bulk + `, "variants": [{}, {}, {}, {}]}`:                                        "compare fewer variants",
		`{"duration": "30d", "interval": "1ms"}`:                                              "use an interval of",
		`{"variants": [{}` + strings.Repeat(`, {}`, MaxVariants) + `]}`:                       "limit of 10 entries",
		`{"title": "` + strings.Repeat("x", MaxDocumentBytes) + `"}`:                          "limit of 1mb",
		`{"view": ` + strings.Repeat("[", 500_000):                                            "not valid",
	} {
		if _, err := Parse([]byte(text)); (err == nil) != (expected == "") || err != nil && !strings.Contains(err.Error(), expected) {
			t.Errorf("%.100s\n got %v\nexpected %q", text, err, expected)
		}
	}
}

func TestDurationRoundTrip(t *testing.T) {
	for _, text := range []string{"0s", "600ns", "1.5us", "150ms", "59.5s", "1m", "1m30s", "1h1ns", "2d", "30d23h59m59.999999999s"} {
		if d, err := ParseDuration(text); err != nil || d.String() != text {
			t.Errorf("%s: got %v, %v", text, d, err)
		}
	}
	for _, text := range []string{"", "5", "d", "1h2d", "1,5s", "999999999d", "106751d24h"} {
		if d, err := ParseDuration(text); err == nil {
			t.Errorf("%q: got %v", text, d)
		}
	}
}

func TestFormatIsDeterministicAndPreservesPatches(t *testing.T) {
	s := mustParse(t, `{"title": "<a> \u2028 \ud800", "config": {"maxmemory": 1, "hz": 2}, "workloads": [{"name": "a"}],
		"variants": [{"workloads": {"a": {"rate": 1.50e1, "prefix": "\u0041"}}}]}`)
	const expected = `{"version":1,"title":"<a> \u2028 ` + "\ufffd" + `","server":"redis-8.8","seed":0,"config":{"hz":"2","maxmemory":"1"},` +
		`"workloads":[{"name":"a"}],"variants":[{"workloads":{"a":{"prefix":"\u0041","rate":1.50e1}}}]}` + "\n"
	if actual, err := s.marshal(); err != nil || string(actual) != expected {
		t.Errorf("got %s, %v", actual, err)
	}
}

// Any scenario that Parse accepts must round-trip through Format, and each of its runs must be valid.
func FuzzParse(f *testing.F) {
	for _, name := range []string{"product-cache.json", "every-field.json", "sampled-cluster.json"} {
		f.Add([]byte(readSaved(f, name)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		s, err := Parse(data)
		if err != nil {
			return
		}
		saved, err := s.Format()
		if err != nil {
			t.Fatal(err)
		}
		if again, _ := mustParse(t, string(saved)).Format(); !bytes.Equal(again, saved) {
			t.Fatalf("saved as %s\nand then as %s", saved, again)
		}
		for _, run := range s.Runs() {
			if err := run.Validate(); err != nil {
				t.Fatalf("run %q: %v", run.Name, err)
			}
		}
	})
}
