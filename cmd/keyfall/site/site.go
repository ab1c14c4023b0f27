// Package site provides the playground from files embedded in the binary: over HTTP, and as the assets of an HTML file.
package site

import (
	"embed"
	"errors"
	"io/fs"
	"net/http"
	"strings"

	"github.com/vearutop/statigz"
)

// The build puts a gzipped copy of dist/ here. An unbuilt clone has only a placeholder.
//
//go:embed all:files
var embedded embed.FS

var errNoSite = errors.New("this binary was built without the site; build it with `make build`")

// NewHandler returns a handler for the site that is embedded in the binary.
func NewHandler() (http.Handler, error) {
	return newFileHandler(embedded)
}

func newFileHandler(files fs.ReadDirFS) (http.Handler, error) {
	if _, err := fs.Stat(files, "files/index.html.gz"); err != nil {
		return nil, errNoSite
	}
	server := statigz.FileServer(files, statigz.FSPrefix("files"))
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("X-Content-Type-Options", "nosniff")
		// Another origin needs this header to load the module script that defines the element.
		header.Set("Access-Control-Allow-Origin", "*")
		header.Set("Cache-Control", "no-cache")
		// An asset's name contains the hash of its content.
		if strings.HasPrefix(r.URL.Path, "/assets/") && server.Found(r) {
			header.Set("Cache-Control", "public, max-age=31536000, immutable")
		}
		server.ServeHTTP(w, r)
	}), nil
}
