// Package standalone writes the HTML file: the whole playground as one page that
// runs offline. web/src/standalone.ts reads the elements that it adds to the template.
package standalone

import (
	"bytes"
	"encoding/base64"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Assets are the outputs of the site build that an HTML file contains.
type Assets struct {
	// Template is the page with its scripts, styles and translations inline.
	Template    []byte
	GzippedWasm []byte
}

// initialState is what the page opens with.
type initialState struct {
	Fragment string `json:"fragment"`
	Language string `json:"language,omitzero"`
}

// BuildPage returns a page that opens on s and its view. An empty language selects the browser's.
//
// The scenario is stored as a link fragment, which has only letters, digits and hyphens, so none of its text reaches the HTML parser.
func BuildPage(assets Assets, s scenario.Scenario, language string) ([]byte, error) {
	bodyEnd := bytes.LastIndex(assets.Template, []byte("</body>"))
	if bodyEnd < 0 {
		return nil, message.New("export.invalidTemplate", "the template of the HTML file has no </body> tag; deploy the site again from a complete build")
	}
	fragment, err := scenario.Encode(s)
	if err != nil {
		return nil, err
	}
	state, err := json.Marshal(initialState{fragment, language}, jsontext.EscapeForHTML(true))
	if err != nil {
		return nil, err
	}
	return slices.Concat(
		assets.Template[:bodyEnd],
		[]byte(`<script type="application/json" id="keyfall-state">`), state, []byte("</script>"),
		[]byte(`<script type="application/gzip" id="keyfall-wasm">`), base64.StdEncoding.AppendEncode(nil, assets.GzippedWasm), []byte("</script>"),
		assets.Template[bodyEnd:],
	), nil
}
