package report

import (
	"cmp"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/server"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// CaptionSeparator joins the parts of a caption. An SVG wraps a long caption there.
const CaptionSeparator = " · "

// Localization is the text of a report in the user's language. The zero value is English.
type Localization struct {
	Catalog message.Catalog `json:"catalog,omitempty"`
	// Title replaces the scenario's title, unless it is empty.
	Title string `json:"title,omitzero"`
	// RunNames maps the name of a run to its translation.
	RunNames map[string]string `json:"runNames,omitempty"`
}

func (l Localization) formatRunName(name string) string { return cmp.Or(l.RunNames[name], name) }

// formatCaption describes the runs in one line. It omits settings that differ between them, but includes the caveats of any.
func (r Report) formatCaption(results []Result) string {
	base, format := results[0].Summary, r.Localization.Catalog.Format
	var parts, caveats []string
	sameServer, sameStrategy, sample := true, true, 0
	for _, result := range results {
		s := result.Summary
		sameServer, sameStrategy, sample = sameServer && s.Server == base.Server, sameStrategy && s.Strategy == base.Strategy, max(sample, s.Sample)
		if model, err := version.Lookup(s.Server); err == nil && model.SourceOnly {
			caveats = []string{format(message.New("caption.sourceOnly", "{0} is checked against its source only", model.Label))}
		}
	}
	if model, err := version.Lookup(base.Server); err == nil && sameServer {
		parts = append(parts, model.Label)
	}
	if sameStrategy && base.Strategy != scenario.Hybrid {
		parts = append(parts, format(message.New("caption.strategy", "{0} strategy", server.Strategy(base.Strategy).Label())))
	}
	parts = append(parts, format(message.New("caption.duration", "{0} simulated", base.Ran)), format(DescribeSeed(r.Scenario.Seed)))
	if sample > 1 {
		parts = append(parts, format(message.New("caption.keySampling", "1 key in {0} sampled", sample)))
	}
	return strings.Join(append(parts, caveats...), CaptionSeparator)
}

// DescribeSeed returns the part of a caption that names the seed.
func DescribeSeed(seed uint64) *message.Message { return message.New("caption.seed", "seed {0}", seed) }

// formatSelection names the selected run and the scope of the panels. It omits either if the scenario has no alternative to it.
func (r Report) formatSelection(lead Result) string {
	format := r.Localization.Catalog.Format
	var parts []string
	if _, ok := r.getSelectedIndex(); ok {
		parts = append(parts, format(message.New("caption.variant", "Variant: {0}", r.Localization.formatRunName(lead.Summary.Name))))
	}
	if lead.Scope != nil {
		parts = append(parts, format(message.New("caption.scope", "Scope: {0}", format(lead.Scope.Label))))
	}
	return strings.Join(parts, CaptionSeparator)
}
