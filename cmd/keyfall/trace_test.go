package main

import (
	"bytes"
	"io"
	"os"
	"strings"
	"testing"

	"github.com/klauspost/compress/gzip"
	"github.com/klauspost/compress/zstd"
)

func runReplay(data []byte) (string, error) {
	var out strings.Builder
	root := newRootCommand()
	root.SetArgs([]string{"replay", "-", "--format", "csv"})
	root.SetIn(bytes.NewReader(data))
	root.SetOut(&out)
	err := root.Execute()
	return out.String(), err
}

func TestCompressedTraceMatchesUncompressedTrace(t *testing.T) {
	plain, err := os.ReadFile("../../engine/internal/input/trace/testdata/monitor-shop.txt")
	if err != nil {
		t.Fatal(err)
	}
	expected, err := runReplay(plain)
	if err != nil {
		t.Fatal(err)
	}
	var gzipped, zstdCompressed bytes.Buffer
	zstdWriter, err := zstd.NewWriter(&zstdCompressed)
	if err != nil {
		t.Fatal(err)
	}
	for compressed, w := range map[*bytes.Buffer]io.WriteCloser{&gzipped: gzip.NewWriter(&gzipped), &zstdCompressed: zstdWriter} {
		if _, err := w.Write(plain); err != nil || w.Close() != nil {
			t.Fatal("compression failed")
		}
		if actual, err := runReplay(compressed.Bytes()); err != nil || actual != expected {
			t.Errorf("%T: output differs from that of the uncompressed trace; error %v", w, err)
		}
		if _, err := runReplay(compressed.Bytes()[:compressed.Len()/2]); err == nil || !strings.Contains(err.Error(), "truncated") {
			t.Errorf("%T: truncated file: error is %v, expected one about truncation", w, err)
		}
	}
}
