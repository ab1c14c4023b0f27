package conf

import (
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/keyfall-dev/keyfall/engine/internal/input/plaintext"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

var defaultVersion, _ = version.Lookup(version.Default)

func readFixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func mustRead(t *testing.T, text string) *File {
	t.Helper()
	f, err := Read("", []byte(text), defaultVersion)
	if err != nil {
		t.Fatalf("%v\nin:\n%s", err, text)
	}
	return f
}

var fixtures = []struct {
	file     string
	pairs    int
	expected string
}{
	{"redis.conf", 16, "maxmemory=1500000000 maxmemory-policy=allkeys-lfu maxmemory-samples=10 hz=25 dynamic-hz=no active-expire-effort=3 lfu-log-factor=10 lfu-decay-time=0"},
	{"config-get-numbered.txt", 7, "maxmemory=3145728 maxmemory-policy=allkeys-lru maxmemory-samples=5 maxmemory-eviction-tenacity=10 hz=10 active-expire-effort=1"},
	{"config-get-raw.txt", 14, "maxmemory=67108864 maxmemory-policy=volatile-lfu hz=20 lfu-decay-time=5"},
	{"config-get-resp3.txt", 8, "maxmemory=3145728 maxmemory-policy=allkeys-lfu hz=10 maxmemory-samples=5"},
}

func TestFixtures(t *testing.T) {
	for _, fixture := range fixtures {
		f := mustRead(t, readFixture(t, fixture.file))
		if actual := len(f.Settings) + f.ignoredCount; actual != fixture.pairs {
			t.Errorf("%s: %d pairs, expected %d", fixture.file, actual, fixture.pairs)
		}
		for pair := range strings.FieldsSeq(fixture.expected) {
			if name, expected, _ := strings.Cut(pair, "="); f.Values()[name] != expected {
				t.Errorf("%s: %s is %q, expected %q", fixture.file, name, f.Values()[name], expected)
			}
		}
	}
}

func TestFixtureVariants(t *testing.T) {
	withLineEnding := func(end string) func(string) string {
		return func(text string) string { return strings.ReplaceAll(text, "\n", end) }
	}
	for name, transform := range map[string]func(string) string{
		"CRLF": withLineEnding("\r\n"), "CR": withLineEnding("\r"), "blank rows": withLineEnding("\n\n"), "indented": withLineEnding(" \n    "),
		"upper case":       strings.ToUpper,
		"byte-order mark":  func(text string) string { return "\ufeff" + text },
		"one-word title":   func(text string) string { return "Production\n" + text },
		"prose":            func(text string) string { return "Here's what we run:\n```\n" + text + "```\nAny idea?" },
		"empty lines lost": func(text string) string { return strings.ReplaceAll(text, "\n\n", "\n") },
		"UTF-16": func(text string) string {
			encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
			return encoded
		},
	} {
		for _, fixture := range fixtures {
			text := readFixture(t, fixture.file)
			if actual, expected := mustRead(t, transform(text)).Values(), mustRead(t, text).Values(); !maps.Equal(actual, expected) {
				t.Errorf("%s, %s: actual %v, expected %v", fixture.file, name, actual, expected)
			}
		}
	}
}

func TestClientDumps(t *testing.T) {
	for _, text := range []string{
		`{"save":"","hz":"20","maxmemory":"1024"}`,
		`{'hz': '20', 'dir': '/it\'s', 'maxmemory': '1024'}`,
		`"hz","20","maxmemory","1024"`,
		"1) hz\n2) 20\n3) maxmemory\n4) 1024",
	} {
		if actual := mustRead(t, text).Values(); !maps.Equal(actual, map[string]string{"hz": "20", "maxmemory": "1024"}) {
			t.Errorf("%s gave %v", text, actual)
		}
	}
}

func TestFileWithoutModelledSettingsIsValid(t *testing.T) {
	if f := mustRead(t, "port 6379\ntimeout 0"); len(f.Settings) != 0 || f.ignoredCount != 2 {
		t.Errorf("actual %+v", f)
	}
}

func TestInvalidInputErrors(t *testing.T) {
	for text, expected := range map[string]string{
		readFixture(t, "redis-invalid.conf"): `f: line 1: maxmemory: "1.5gb" is not a size; write a whole number with an optional unit, such as 1536mb
f: line 2: maxmemory-policy: unknown name "allkeys_lru"; did you mean "allkeys-lru"?
f: line 3: active-expire-effort: 11 is not between 1 and 10
f: line 4: hz: Redis does not allow a comment after a value; move it to its own line`,
		"maxmemroy 1gb":                           `f: line 1: unknown name "maxmemroy"; did you mean "maxmemory"?`,
		"maxmemory=1gb":                           "f: line 1: maxmemory: invalid separator; use only a space between the name and the value",
		"maxmemory 1 gb":                          "f: line 1: maxmemory: expected one value without spaces, found 2",
		"1) \"maxmemory\"\n2) \"314":              "f: line 1: maxmemory: the value is missing",
		"# nothing\nDear all, here it is":         "f: found no settings; expected a redis.conf or the output of CONFIG GET",
		"\x1f\x8b\x08\x00":                        "f: input is not text; save it as UTF-8",
		strings.Repeat("#", plaintext.MaxBytes+1): "f: input exceeds the limit of 8 MiB for INFO and configuration",
	} {
		if _, err := Read("f", []byte(text), defaultVersion); err == nil || err.Error() != expected {
			t.Errorf("%s gave %v, expected %s", plaintext.Truncate(text), err, expected)
		}
	}
}

func TestMessagesOmitPasswords(t *testing.T) {
	for _, text := range []string{
		"maxmemory\nrequirepass hunter2",
		"maxmemory 1gb requirepass hunter2",
		"requirepass \"hunter2\nhz x",
		"hz\nrequirepass\nhunter2",
		"requirepass\nhz hunter2\nhz\nx",
		"masterauth\n\"hz\" \"hunter2\"",
		"user default on >hunter2 ~* +@all\nhz x",
		"1) \"requirepass\"\n2) \"hunter2\"\n3) \"hz\"",
	} {
		f, err := Read("", []byte(text), defaultVersion)
		if err != nil && strings.Contains(err.Error(), "hunter2") || f != nil && len(f.Settings) > 0 {
			t.Errorf("%q gave %v, %v", text, f, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	for _, fixture := range fixtures {
		f.Add([]byte(readFixture(f, fixture.file)))
	}
	f.Fuzz(func(t *testing.T, data []byte) {
		file, err := Read("", data, defaultVersion)
		if err != nil {
			if strings.ContainsAny(err.Error(), "\x1b\r\x00") {
				t.Errorf("control character in %q", err)
			}
			return
		}
		settings := config.Default(defaultVersion)
		for _, s := range file.Settings {
			if err := settings.Set(s.Name, s.Value); err != nil {
				t.Errorf("kept a value that the server rejects: %v", err)
			}
		}
	})
}
