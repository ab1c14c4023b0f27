package trace

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

var opNames = []string{"command", "get", "set", "add", "replace", "append", "incr", "delete"}

type readResult struct {
	requests []string
	notices  []string
	err      error
}

// readInChunks formats each request of text, which it writes in chunks of chunkSize bytes.
func readInChunks(chunkSize int, text string, options Options) (actual readResult) {
	r, err := NewReader(options, func(r *Request) error {
		if r.Op == Command {
			actual.requests = append(actual.requests, fmt.Sprintf("%v db%d %q", r.Time, r.DB, r.Args))
		} else {
			actual.requests = append(actual.requests, fmt.Sprintf("%v %s %s %d/%d ttl=%v x%d", r.Time, opNames[r.Op], r.Key, r.KeySize, r.ValueSize, r.TTL, r.Count))
		}
		return nil
	})
	if err != nil {
		return readResult{err: err}
	}
	for chunk := range slices.Chunk([]byte(text), chunkSize) {
		if _, actual.err = r.Write(chunk); actual.err != nil {
			return actual
		}
	}
	actual.err = r.Close()
	for _, notice := range r.Notices() {
		actual.notices = append(actual.notices, fmt.Sprintf("%s@%d", notice.Code, notice.Line))
	}
	return actual
}

func readText(text string, options Options) readResult { return readInChunks(1<<20, text, options) }

func readFixture(t testing.TB, name string) string {
	t.Helper()
	data, err := os.ReadFile(filepath.Join("testdata", name))
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func newColumnOptions(pairs ...string) Options {
	options := Options{Columns: map[string]string{}}
	for pair := range slices.Chunk(pairs, 2) {
		options.Columns[pair[0]] = pair[1]
	}
	return options
}

func TestCaptureWithEveryKindOfClientAndEscape(t *testing.T) {
	actual := readText(readFixture(t, "monitor-edge-cases.txt"), Options{})
	if actual.err != nil || len(actual.requests) != 22 || !slices.Equal(actual.notices, []string{"trace.tail@25"}) {
		t.Fatalf("%d requests, notices %v, error %v", len(actual.requests), actual.notices, actual.err)
	}
	for _, expected := range []string{
		`200µs db0 ["set" "two words" "say \"hi\"\r\n" "px" "90000"]`,
		`300µs db0 ["SETEX" "bin\x00\xff" "120" "\x80\x04\\\t"]`,
		`400µs db0 ["GET" "plain"]`,
		`500µs db0 ["SET" "bracket" "a] \"b"]`,
		`600µs db0 ["SET" "empty" ""]`,
		`99.9ms db0 ["SET" "café" "€5" "EX" "45"]`,
		`700ms db5 ["GET" "plain"]`,
	} {
		if !slices.Contains(actual.requests, expected) {
			t.Errorf("lacks %s", expected)
		}
	}
}

func TestTables(t *testing.T) {
	for _, c := range []struct {
		name, text string
		options    Options
		expected   string
	}{
		{"Twitter", "7,a,9,240,3,set,60\n8,b,c,9,0,3,gets,0\n", Options{}, "0s set a 9/240 ttl=1m0s x1|1s get b,c 9/0 ttl=0s x1"},
		{"Meta", "op_time,key,key_size,op,op_count,size,cache_hits,ttl\n604038471,a5,24,GET_LEASE,3,87,3,0\n", Options{}, "0s get a5 24/87 ttl=0s x3"},
		{"ids past 2^63", "# time, object, size, next_access_vtime\n0, 18446744073709551557, 700, 4\n", Options{}, "0s get 18446744073709551557 20/700 ttl=0s x1"},
		{"disk blocks", "version,time,op,size,lbn\n1,70,2a,512,1000\n1,71,28,512,1000\n", Options{}, "0s set 1000 4/512 ttl=0s x1|1s get 1000 4/512 ttl=0s x1"},
		{"one key a line", "a\nid\n", Options{Rate: 2}, "0s get a 1/100 ttl=0s x1|500ms get id 2/100 ttl=0s x1"},
		{"keys under a title and a heading", "Hot keys\nKey\na\nb\n", Options{}, "0s get a 1/100 ttl=0s x1|1ms get b 1/100 ttl=0s x1"},
		{"whole lines", "red, or blue\n", newColumnOptions("key", "0"), "0s get red, or blue 12/100 ttl=0s x1"},
		{"columns by number", "5  a 10\n6 b  20\n", newColumnOptions("time", "1", "key", "2", "size", "3"), "0s get a 1/10 ttl=0s x1|1s get b 1/20 ttl=0s x1"},
		{"columns by heading", "when,sku,size\n1,a,XL\n", newColumnOptions("time", "When", "key", "sku", "size", "none"), "0s get a 1/100 ttl=0s x1"},
		{"an unknown header", "when,sku\n1,a\n", newColumnOptions("key", "2"), "0s get a 1/100 ttl=0s x1"},
		{"Unix milliseconds", "time,key\n1767225600000,a\n1767225600250,a\n", Options{}, "0s get a 1/100 ttl=0s x1|250ms get a 1/100 ttl=0s x1"},
		{"units in the header", "time (us),key,op,ttl_ms\n0,a,set,-1\n5,a,set,1500\n", Options{}, "0s set a 1/100 ttl=0s x1|5µs set a 1/100 ttl=1.5s x1"},
		{"dates", "time,key\n2026-01-01 09:00:00,a\n2026-01-01T10:00:01.5+01:00,a\n", Options{}, "0s get a 1/100 ttl=0s x1|1.5s get a 1/100 ttl=0s x1"},
		{"decimal commas", "time;key;size\n0;a;1E+2\n1,5;a;7,0\n", Options{}, "0s get a 1/100 ttl=0s x1|1.5s get a 1/7 ttl=0s x1"},
		{"quotes", "time,key\n\" 0 \",\"a,\"\"b\"\"\"\n", Options{}, `0s get a,"b" 5/100 ttl=0s x1`},
		{"concatenated files", "time,key\n0,a\ntime,key\n1,a\n", Options{}, "0s get a 1/100 ttl=0s x1|1s get a 1/100 ttl=0s x1"},
		{"slightly out of order", "time,key\n5,a\n4,b\n", Options{}, "0s get a 1/100 ttl=0s x1|0s get b 1/100 ttl=0s x1"},
	} {
		actual := readText(c.text, c.options)
		if text := strings.Join(actual.requests, "|"); actual.err != nil || text != c.expected {
			t.Errorf("%s:\n actual %s (%v)\nwant %s", c.name, text, actual.err, c.expected)
		}
	}
}

func TestFixtureVariants(t *testing.T) {
	utf16 := func(text string) string {
		encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
		return encoded
	}
	anyFile := map[string]func(string) string{
		"CRLF":             strings.NewReplacer("\n", "\r\n").Replace,
		"CR":               strings.NewReplacer("\n", "\r").Replace,
		"blank lines":      strings.NewReplacer("\n", "\n \n").Replace,
		"no final newline": strings.TrimSpace,
		"BOM":              func(text string) string { return "\uFEFF" + text },
		"UTF-16":           utf16,
		"title":            func(text string) string { return "Cache key report\nExported,2026-01-01\n\n" + text },
		"code fence":       func(text string) string { return "```text\n" + text + "```\n" },
	}
	tables := map[string]func(string) string{
		"semicolons":      strings.NewReplacer(",", ";").Replace,
		"tabs":            strings.NewReplacer(",", "\t").Replace,
		"empty last cell": strings.NewReplacer("\n", ",\n").Replace,
		"empty rows":      func(text string) string { return text + ",,,\n,,,\n" },
		"letter case":     strings.NewReplacer("time", "TIME", "size", "Size ", "get", "GET").Replace,
	}
	for _, name := range []string{"monitor-shop.txt", "twitter-format.csv", "libcachesim-print.csv", "libcachesim-block.csv"} {
		text := readFixture(t, name)
		expected := readText(text, Options{})
		check := func(changes map[string]func(string) string) {
			for change, apply := range changes {
				if actual := readInChunks(7, apply(text), Options{}); actual.err != nil || !slices.Equal(actual.requests, expected.requests) {
					t.Errorf("%s with %s: %d requests, expected %d; error %v", name, change, len(actual.requests), len(expected.requests), actual.err)
				}
			}
		}
		check(anyFile)
		if strings.HasSuffix(name, ".csv") {
			check(tables)
		}
	}
}

func TestErrorsHaveLineAndCode(t *testing.T) {
	const get = `1767225600.000100 [0 lua] "GET" "a"` + "\n"
	for _, c := range []struct {
		text    string
		options Options
		code    string
		line    int
	}{
		{"", Options{}, "trace.empty", 0},
		{"OK\n", Options{}, "trace.empty", 0},
		{"time,key\n", Options{}, "trace.empty", 0},
		{"\x28\xb5\x2f\xfd\x04\x00\x01", Options{}, "trace.binary", 0},
		{"# Server\nredis_version:7.0.15\n", Options{}, "trace.info", 0},
		{"requirepass hunter2\nhz 10\n", Options{}, "trace.noKey", 1},
		{get + "hunter2\n" + get, Options{}, "trace.monitorLine", 2},
		{get + strings.Repeat("hunter2\n", maxTailLines+1), Options{}, "trace.monitorLine", 2},
		{`1767225600.000100 [0 lua] "AUTH" "hunter2` + "\n" + get, Options{}, "trace.unclosedQuote", 1},
		{`1767225600.000100 [0 lua] "AUTH" hunter2` + "\n" + get, Options{}, "trace.afterQuote", 1},
		{`1767225600.000100 [0 lua] AUTH hunter2`, Options{}, "trace.noCommand", 1},
		{get + strings.Repeat("x", maxLineBytes+1), Options{}, "trace.longLine", 2},
		{"1767225600.000100\u00a0[0 lua] \"PING\"\n" + get, Options{}, "trace.monitorLine", 1},
		{"n/a,a,9,240,3,set,60\n8,b,9,0,3,get,0\n", Options{}, "trace.time", 1},
		{"time\n0\n1\n", Options{}, "trace.noKey", 1},
		{"time,key\n0,\n1,\n2,\n", Options{}, "trace.emptyCell", 2},
		{"time,key\n0,a\nn/a,b\n", Options{}, "trace.time", 3},
		{"time,key\n0,a\n1,\n2,c\n", Options{}, "trace.emptyCell", 3},
		{"time,key\n0,a\n1,b,c\n2,c\n", Options{}, "trace.wideRow", 3},
		{"time,key\n0,a\n1,\"b\n2,c\n", Options{}, "trace.unclosedCell", 3},
		{"time,key\n100,a\n0,b\n", Options{}, "trace.disorder", 3},
		{"time,key\n0,a\n86400000,b\n", Options{}, "trace.span", 3},
		{"time,key\n0,1.84467E+19\n", Options{}, "trace.roundedKey", 2},
		{"key;size\na;1.000\n", Options{}, "trace.whole", 2},
		{"key;ttl\na;21.600\n", Options{}, "trace.ttlCell", 2},
		{"key,count\na,1000001\n", Options{}, "trace.whole", 2},
		{"key,op\na,fetch\n", Options{}, "trace.op", 2},
		{"time,key\n0,a\n", newColumnOptions("size", "3"), "trace.noSuchColumn", 0},
		{"time,key\n0,a\n", newColumnOptions("sise", "1"), "name.nearest", 0},
		{"a\n", Options{Sliding: true}, "trace.sliding", 0},
	} {
		err := readText(c.text, c.options).err
		if err == nil {
			t.Errorf("%.60q was read; expected %s", c.text, c.code)
		} else if m := message.FromError(err); m.Code != c.code || m.Line != c.line || strings.Contains(m.Error(), "hunter2") {
			t.Errorf("%.60q gave %s (%v); expected %s at line %d", c.text, m.Code, m, c.code, c.line)
		}
	}
}

func TestDetectPreviewsTableWithUnknownColumns(t *testing.T) {
	format, err := Detect([]byte("when,sku\n1,a\n2,b\n3,"), false, Options{})
	if err == nil || format.Kind != "" || !slices.Equal(format.Header, []string{"when", "sku"}) || format.Rows[1][1] != "b" {
		t.Errorf("actual %+v, %v", format, err)
	}
}

func TestReadingAllocatesNothingPerLine(t *testing.T) {
	for _, line := range []string{`1767225600.000100 [0 lua] "SET" "a" "\x00"`, "7,a,9,240,3,set,60"} {
		r, _ := NewReader(Options{}, func(*Request) error { return nil })
		chunk := bytes.Repeat([]byte(line+"\n"), 1000)
		allocations := testing.AllocsPerRun(10, func() {
			if _, err := r.Write(chunk); err != nil {
				t.Fatal(err)
			}
		})
		if allocations > 0 {
			t.Errorf("%s: %v allocations for 1000 lines", line, allocations)
		}
	}
}

// fuzzReader checks that the result is independent of the chunk size, and that every error is translatable.
func fuzzReader(f *testing.F, start string, seeds ...string) {
	for _, seed := range seeds {
		f.Add(seed, uint8(3), "")
	}
	f.Fuzz(func(t *testing.T, text string, size uint8, keyColumn string) {
		options := newColumnOptions("key", keyColumn)
		integer, chunked := readText(start+text, options), readInChunks(int(size)+1, start+text, options)
		if fmt.Sprint(integer.requests, integer.err) != fmt.Sprint(chunked.requests, chunked.err) {
			t.Fatalf("whole: %v\nin chunks: %v", integer, chunked)
		}
		if integer.err != nil && message.FromError(integer.err).Code == "other" {
			t.Fatalf("untranslatable error: %v", integer.err)
		}
		_, _ = Detect([]byte(text), false, options)
	})
}

func FuzzCapture(f *testing.F) {
	fuzzReader(f, `1767225600.000100 [0 lua] "PING"`+"\n", readFixture(f, "monitor-edge-cases.txt"))
}

func FuzzTable(f *testing.F) {
	fuzzReader(f, "", readFixture(f, "twitter-format.csv"), readFixture(f, "libcachesim-print.csv"), readFixture(f, "libcachesim-block.csv"),
		"a\nb\n", "Time (ms);Key;TTL;count\n1,5;\"a\"\"\";1E+2;2\n", "date\tid\n2026-01-01 09:00:00\t7\n")
}

func BenchmarkReader(b *testing.B) {
	for name, line := range map[string]string{
		"capture": `1767225600.000100 [0 192.0.2.21:50412] "GET" "product:1234567"`,
		"table":   "86400,ns:u:1234567,12,240,3,get,0",
	} {
		b.Run(name, func(b *testing.B) {
			const lines = 10_000
			r, _ := NewReader(Options{}, func(*Request) error { return nil })
			chunk := bytes.Repeat([]byte(line+"\n"), lines)
			for b.Loop() {
				if _, err := r.Write(chunk); err != nil {
					b.Fatal(err)
				}
			}
			b.ReportMetric(float64(b.Elapsed())/float64(b.N*lines), "ns/line")
		})
	}
}
