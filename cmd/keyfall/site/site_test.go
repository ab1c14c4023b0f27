package site

import (
	"bytes"
	"compress/gzip"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"testing/fstest"
)

// newTestHandler serves a site in which each file contains its own name.
func newTestHandler(t *testing.T, names ...string) http.Handler {
	t.Helper()
	files := fstest.MapFS{}
	for _, name := range names {
		var compressed bytes.Buffer
		w := gzip.NewWriter(&compressed)
		if _, err := io.WriteString(w, name); err != nil {
			t.Fatal(err)
		}
		w.Close()
		files["files/"+name+".gz"] = &fstest.MapFile{Data: compressed.Bytes()}
	}
	handler, err := newFileHandler(files)
	if err != nil {
		t.Fatal(err)
	}
	return handler
}

func sendRequest(handler http.Handler, path string, header http.Header) *httptest.ResponseRecorder {
	request := httptest.NewRequest(http.MethodGet, path, nil)
	request.Header = header
	response := httptest.NewRecorder()
	handler.ServeHTTP(response, request)
	return response
}

func TestHeaders(t *testing.T) {
	handler := newTestHandler(t, "index.html", "keyfall.js", "assets/keyfall-1234.wasm")
	for _, c := range []struct{ path, contentType, encoding, cache string }{
		{"/", "text/html", "gzip", "no-cache"},
		{"/keyfall.js", "javascript", "gzip", "no-cache"},
		{"/assets/keyfall-1234.wasm", "application/wasm", "gzip", "immutable"},
		{"/assets/missing.wasm", "text/plain", "", "no-cache"},
	} {
		actual := sendRequest(handler, c.path, http.Header{"Accept-Encoding": {"gzip, br"}}).Header()
		if !strings.Contains(actual.Get("Content-Type"), c.contentType) || actual.Get("Content-Encoding") != c.encoding ||
			!strings.Contains(actual.Get("Cache-Control"), c.cache) || actual.Get("Access-Control-Allow-Origin") != "*" {
			t.Errorf("%s: headers are %v, expected %+v", c.path, actual, c)
		}
	}
}

func TestClientWithoutGzipGetsPlainBytesAndCanRevalidate(t *testing.T) {
	handler := newTestHandler(t, "index.html")
	first := sendRequest(handler, "/", http.Header{})
	if first.Body.String() != "index.html" {
		t.Errorf("body is %q", first.Body)
	}
	second := sendRequest(handler, "/", http.Header{"If-None-Match": {first.Header().Get("Etag")}})
	if second.Code != http.StatusNotModified {
		t.Errorf("revalidation returned status %d", second.Code)
	}
}

func TestUnbuiltBinaryErrorNamesBuildCommand(t *testing.T) {
	files := fstest.MapFS{"files/.gitkeep": {}}
	_, handlerErr := newFileHandler(files)
	_, assetsErr := readHTMLAssets(files)
	for _, err := range []error{handlerErr, assetsErr} {
		if err == nil || !strings.Contains(err.Error(), "make build") {
			t.Errorf("error is %v", err)
		}
	}
}
