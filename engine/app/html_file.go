package app

import (
	"github.com/keyfall-dev/keyfall/engine/internal/view/standalone"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// HTMLFormat is the format name of the page that [BuildHTMLFile] returns.
const HTMLFormat = "html"

// HTMLAssets are the outputs of the site build that an HTML file contains.
type HTMLAssets = standalone.Assets

// BuildHTMLFile returns the playground as one self-contained page that opens on s and its view, in the browser's language.
func BuildHTMLFile(assets HTMLAssets, s scenario.Scenario) ([]byte, error) {
	return standalone.BuildPage(assets, s, "")
}

type buildHTMLFileRequest struct {
	// Link contains the scenario and its view.
	Link     string `json:"link"`
	Language string `json:"language"`
	// TemplateLength is the length in bytes of the template, which precedes the gzipped wasm in the body.
	TemplateLength int `json:"templateLength"`
}

// buildHTMLFile returns the file as its body.
func (*Session) buildHTMLFile(request buildHTMLFileRequest, body []byte) (empty, []byte, error) {
	s, err := scenario.Decode(request.Link)
	if err != nil {
		return empty{}, nil, err
	}
	assets := HTMLAssets{Template: body[:request.TemplateLength], GzippedWasm: body[request.TemplateLength:]}
	page, err := standalone.BuildPage(assets, s, request.Language)
	return empty{}, page, err
}
