package sizing

import (
	"cmp"
	"encoding/csv"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
	"github.com/keyfall-dev/keyfall/engine/internal/view/report"
)

// WriteReport writes a complete report in one of report.Formats. Only JSON includes the notices, and only SVG is localized.
func (search *Search) WriteReport(w io.Writer, format string, r Report, localization report.Localization) error {
	switch format {
	case report.CSV:
		return search.writeCSV(w, r.Runs)
	case report.JSON:
		return json.MarshalEncode(jsontext.NewEncoder(w, report.JSONOptions, jsontext.WithIndent("  ")), r)
	case report.SVG:
		if r.Curve == nil {
			return message.New("sizing.noCurve", "the SVG format plots hit rate against maxmemory, but only dead memory was requested; use another format")
		}
		return search.buildPicture(r.Curve, localization).WriteSVG(w)
	}
	_, err := io.WriteString(w, search.formatText(r))
	return err
}

func (search *Search) formatCaption(catalog message.Catalog) string {
	parts := []string{search.server.Label, catalog.Format(report.DescribeSeed(search.scenario.Seed)), catalog.Format(search.describeWindow())}
	return strings.Join(parts, report.CaptionSeparator)
}

func (search *Search) formatText(r Report) string {
	paragraphs := []string{search.formatCaption(nil) + "\n"}
	if r.Curve != nil {
		paragraphs = append(paragraphs, "Hit rate against maxmemory\n", r.Curve.Table.formatText(), r.Curve.Summary.Text+"\n")
	}
	for _, a := range r.Recommendations {
		if len(a.Table.Rows) > 0 {
			paragraphs = append(paragraphs, a.Table.formatText())
		}
		sentences := a.Summary.Text + "\n"
		if a.CPUCost != nil {
			sentences += a.CPUCost.Text + "\n"
		}
		paragraphs = append(paragraphs, sentences)
		if len(a.Conf) > 0 {
			paragraphs = append(paragraphs, "# redis.conf\n"+strings.Join(a.Conf, "\n")+"\n")
		}
	}
	return strings.Join(paragraphs, "\n")
}

func (t Table) formatText() string {
	var header []string
	for _, getValues := range t.Columns {
		header = append(header, getValues.Text)
	}
	rows := [][]string{header}
	for i, row := range t.Rows {
		if i == t.RecommendedRow {
			row = append(slices.Clip(row), "<")
		}
		rows = append(rows, row)
	}
	return report.AlignColumns(rows)
}

// writeCSV writes one row per run, with the effective value of every setting.
// The cell of a setting that events change during the run is empty.
func (search *Search) writeCSV(w io.Writer, runs []Result) error {
	rows := [][]string{strings.Fields(`policy maxmemory hz effort ttl_factor seed hit_rate dead_share
		peak_memory expired_keys evicted_keys rejected_writes sweep_cpu eviction_cpu stall_seconds sample cut_short`)}
	for _, r := range runs {
		s := search.buildScenario(r.Trial)
		formatSetting := func(name, value string) string {
			if len(listAssignedSettings(s, []string{"config." + name})) > 0 {
				return ""
			}
			return value
		}
		t := r.Trial
		if t.Policy == "" {
			t.Policy, t.MaxMemory = search.settings.Policy.Name, search.settings.MaxMemory
		}
		formatNumber := func(n float64) string { return strconv.FormatFloat(n, 'f', -1, 64) }
		formatOptional := func(n float64, isKnown bool) string {
			if !isKnown {
				return ""
			}
			return units.FormatFixed(n, 6)
		}
		rows = append(rows, []string{
			formatSetting("maxmemory-policy", t.Policy), formatSetting("maxmemory", strconv.FormatInt(t.MaxMemory, 10)),
			formatSetting("hz", strconv.FormatInt(cmp.Or(t.Hz, search.settings.Hz), 10)),
			formatSetting("active-expire-effort", strconv.FormatInt(cmp.Or(t.Effort, search.settings.ActiveExpireEffort), 10)),
			formatNumber(cmp.Or(t.TTLFactor, 1)), strconv.FormatUint(s.Seed, 10),
			formatOptional(r.HitRate, r.Reads > 0), formatOptional(r.DeadRatio, r.DeadRatio >= 0), formatNumber(r.PeakMemory), formatNumber(r.Expired), formatNumber(r.Evicted), formatNumber(r.RejectedWrites),
			formatOptional(r.ExpireCycleCPU, r.SamplingFactor == 1), formatOptional(r.EvictionCPU, r.SamplingFactor == 1), formatOptional(r.MaxStallSeconds, r.SamplingFactor == 1), strconv.Itoa(r.SamplingFactor), strconv.FormatBool(r.EndedEarly),
		})
	}
	return csv.NewWriter(w).WriteAll(rows)
}

func (search *Search) buildPicture(c *Curve, localization report.Localization) report.Picture {
	catalog := localization.Catalog
	title := catalog.Format(message.New("sizing.curveTitle", "Hit rate against maxmemory"))
	panel := report.Panel{Title: title, Unit: units.Fraction, XUnit: units.ByteCount, From: float64(c.Sizes[0]), To: float64(c.Sizes[len(c.Sizes)-1])}
	for _, line := range c.Lines {
		var points []report.Point
		for i, hitRate := range line.HitRates {
			if hitRate != nil {
				points = append(points, report.Point{X: float64(c.Sizes[i]), Y: *hitRate})
			}
		}
		label := line.Policy
		if label == exactLRUPolicy {
			label = catalog.Format(message.New("sizing.exactLru", "exact LRU"))
		}
		panel.Lines = append(panel.Lines, report.Line{Label: label, Color: line.Color, Style: line.Style, Segments: [][]report.Point{points}})
	}
	return report.Picture{
		Title: cmp.Or(localization.Title, search.scenario.Title, "Keyfall"), Caption: search.formatCaption(catalog),
		Panels: []report.Panel{panel}, Catalog: catalog,
	}
}
