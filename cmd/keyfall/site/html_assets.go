package site

import (
	"bytes"
	"compress/gzip"
	"io"
	"io/fs"

	"github.com/keyfall-dev/keyfall/engine/app"
)

// LoadHTMLAssets returns the parts of an HTML file from the site that is embedded in the binary.
func LoadHTMLAssets() (app.HTMLAssets, error) { return readHTMLAssets(embedded) }

func readHTMLAssets(files fs.FS) (assets app.HTMLAssets, err error) {
	if assets.GzippedWasm, err = readAsset(files, "keyfall-*.wasm.gz"); err != nil {
		return assets, err
	}
	gzippedTemplate, err := readAsset(files, "standalone-*.txt.gz")
	if err != nil {
		return assets, err
	}
	reader, err := gzip.NewReader(bytes.NewReader(gzippedTemplate))
	if err != nil {
		return assets, err
	}
	assets.Template, err = io.ReadAll(reader)
	return assets, err
}

// readAsset reads the asset whose name matches pattern. Names contain a content hash.
func readAsset(files fs.FS, pattern string) ([]byte, error) {
	paths, _ := fs.Glob(files, "files/assets/"+pattern) // only a malformed pattern is an error
	if len(paths) == 0 {
		return nil, errNoSite
	}
	return fs.ReadFile(files, paths[0])
}
