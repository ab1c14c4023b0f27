package report

import (
	"bytes"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/view/chart"
)

// imageWidth is the width of a README's text column. Lengths are in pixels.
const (
	imageWidth = 880
	margin     = 20
	gutter     = 24
	axisWidth  = 62
	plotHeight = 140
	lineHeight = 17
	labelSize  = 11 // the default font size
)

// palette is the page's light theme. The background is opaque, so the image is legible on a dark page too.
var palette = map[string]string{
	"surface": "#ffffff", "line": "#e2e0d9", "edge": "#c4c2ba", "ink": "#1b1e23", "muted": "#5f646d",
	"live": "#2679c2", "dead": "#e6a000", "read": "#009670", "sweep": "#b765ab", "evicted": "#c63f17",
	"overhead": "#939aa5", "clients": "#56b4e9", "bookkeeping": "#5c5294", "lazyfree": "#8a6d3b",
}

// ordinalColors distinguish runs or shards. After the last one they repeat, with dashed lines.
var ordinalColors = []string{"ink", "live", "dead", "read", "sweep", "evicted"}

var xmlEscapes = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;")

type svgWriter struct {
	bytes.Buffer
	catalog message.Catalog
}

// WriteSVG writes the picture without scripts, style sheets or external references.
func (p Picture) WriteSVG(w io.Writer) error {
	s := svgWriter{catalog: p.Catalog}
	top, panels := s.drawHeading(p), p.Panels
	for len(panels) > 0 {
		columnCount := 2 - len(panels)%2 // with an odd count, the first panel has the full width
		panelWidth := float64(imageWidth-2*margin-gutter*(columnCount-1)) / float64(columnCount)
		bottom := top
		for i := range columnCount {
			bottom = max(bottom, s.drawPanel(&panels[i], margin+float64(i)*(panelWidth+gutter), top, panelWidth))
		}
		top, panels = bottom, panels[columnCount:]
	}
	var titles []string
	for _, panel := range p.Panels {
		titles = append(titles, panel.Title)
	}
	description := p.Catalog.Format(message.New("caption.description", "{0}. Charts: {1}", p.Caption, strings.Join(titles, ", ")))
	_, err := fmt.Fprintf(w, `<svg xmlns="http://www.w3.org/2000/svg" width="%[1]d" height="%.0[2]f" viewBox="0 0 %[1]d %.0[2]f" role="img" font-family="system-ui, sans-serif" font-size="%d">
<title>%s</title>
<desc>%s</desc>
<rect width="100%%" height="100%%" rx="8" fill="%s"/>
%s</svg>
`, imageWidth, top+margin/2, labelSize, escapeXML(p.Title), escapeXML(description), palette["surface"], s.Bytes())
	return err
}

// drawHeading draws the title, subtitle and caption, and returns the y coordinate of their bottom edge.
func (s *svgWriter) drawHeading(p Picture) float64 {
	const maxWidth, lineSpacing = imageWidth - 2*margin, 19
	y := 32.0
	s.drawText(margin, y, "ink", `font-size="17" font-weight="600"`, truncateText(p.Title, 17, maxWidth))
	for _, line := range wrapCaption(p.Subtitle, 13, maxWidth) {
		y += lineSpacing
		s.drawText(margin, y, "ink", `font-size="13"`, line)
	}
	for _, line := range wrapCaption(p.Caption, 12, maxWidth) {
		y += lineSpacing
		s.drawText(margin, y, "muted", `font-size="12"`, line)
	}
	return y + 13
}

func escapeXML(text string) string { return xmlEscapes.Replace(EscapeText(text)) }

func (s *svgWriter) drawText(x, y float64, color, attributes, text string) {
	fmt.Fprintf(s, `<text x="%.1f" y="%.1f" fill="%s" %s>%s</text>`+"\n", x, y, palette[color], attributes, escapeXML(text))
}

func (s *svgWriter) drawLine(x1, y1, x2, y2 float64, attributes string) {
	fmt.Fprintf(s, `<path d="M%.1f %.1fL%.1f %.1f" %s/>`+"\n", x1, y1, x2, y2, attributes)
}

func formatStroke(color string, dashed bool) string {
	if dashed {
		return `stroke="` + palette[color] + `" stroke-dasharray="5 3"`
	}
	return `stroke="` + palette[color] + `"`
}

// drawPanel draws one chart, and returns the y coordinate of its bottom edge.
func (s *svgWriter) drawPanel(p *Panel, left, top, panelWidth float64) float64 {
	title := p.Title
	if p.Estimate {
		title = s.catalog.Format(message.New("caption.estimate", "{0} (estimate)", title))
	}
	s.drawText(left, top+20, "ink", `font-size="13" font-weight="600"`, title)
	x, y := newHorizontalAxis(p), newVerticalAxis(p)
	x.start, x.end = left+axisWidth, left+panelWidth-8
	y.start, y.end = top+36+plotHeight, top+36
	for _, tick := range y.ticks {
		s.drawLine(x.start, y.toPixel(tick), x.end, y.toPixel(tick), formatStroke("line", false))
		s.drawText(x.start-6, y.toPixel(tick)+4, "muted", `text-anchor="end"`, y.formatTick(tick, p.Unit))
	}
	for _, tick := range x.ticks {
		s.drawLine(x.toPixel(tick), y.start, x.toPixel(tick), y.start+4, formatStroke("edge", false))
		s.drawText(x.toPixel(tick), y.start+16, "muted", `text-anchor="middle"`, x.formatTick(tick, p.XUnit))
	}
	lines := assignColors(p.Lines)
	for _, l := range lines {
		if d := formatBandPath(l, &x, &y); len(d) > 0 {
			fmt.Fprintf(s, `<path d="%s" fill="%s" stroke="%[2]s" stroke-width="0.6" opacity="0.3"/>`+"\n", d, palette[l.Color])
		}
	}
	for _, l := range slices.Backward(lines) { // each area covers the lower part of the one above it
		if l.Style == chart.Area {
			fmt.Fprintf(s, `<path d="%s" fill="%s"/>`+"\n", formatPath(l, &x, &y), palette[l.Color])
		}
	}
	for _, mark := range p.Marks {
		if mark >= p.From && mark <= p.To {
			s.drawLine(x.toPixel(mark), y.start, x.toPixel(mark), y.end-4, formatStroke("muted", false)+` stroke-dasharray="1 3"`)
		}
	}
	for _, l := range lines {
		if l.Style != chart.Area {
			fmt.Fprintf(s, `<path d="%s" fill="none" stroke-width="1.4" stroke-linejoin="round" %s/>`+"\n",
				formatPath(l, &x, &y), formatStroke(l.Color, l.Style == chart.Dashed))
		}
	}
	return s.drawLegend(lines, x.start, x.end, y.start+36)
}

// assignColors returns lines with a color assigned to each line that has none.
func assignColors(lines []Line) []Line {
	lines = slices.Clone(lines)
	for i := range lines {
		if l := &lines[i]; palette[l.Color] == "" {
			if l.Color = ordinalColors[i%len(ordinalColors)]; i/len(ordinalColors)%2 == 1 {
				l.Style = chart.Dashed
			}
		}
	}
	return lines
}

// formatBandPath returns the outline of the minimum and maximum around a line of means, so that a one-second peak is visible in a day.
func formatBandPath(l Line, x, y *axis) []byte {
	var outline Line
	for _, segment := range l.Segments {
		if !slices.ContainsFunc(segment, func(p Point) bool { return p.Above > 0 }) {
			continue
		}
		points := make([]Point, 2*len(segment))
		for i, p := range segment {
			points[i], points[len(points)-1-i] = Point{X: p.X, Y: p.Y + p.Above}, Point{X: p.X, Y: p.Y - p.Below}
		}
		outline.Segments = append(outline.Segments, points)
	}
	return formatPath(outline, x, y)
}

func formatPath(l Line, x, y *axis) []byte {
	var d []byte
	appendPoint := func(command byte, point Point) {
		d = strconv.AppendFloat(append(d, command), x.toPixel(point.X), 'f', 1, 64)
		d = strconv.AppendFloat(append(d, ' '), y.toPixel(point.Y), 'f', 1, 64)
	}
	for _, segment := range l.Segments {
		if len(segment) == 0 {
			continue
		}
		appendPoint('M', segment[0])
		for i := 1; i < len(segment); i++ {
			// Omit the interior points of a horizontal segment.
			if i == len(segment)-1 || segment[i-1].Y != segment[i].Y || segment[i].Y != segment[i+1].Y {
				appendPoint(' ', segment[i])
			}
		}
		if l.Style == chart.Area {
			appendPoint(' ', Point{X: segment[len(segment)-1].X})
			appendPoint(' ', Point{X: segment[0].X})
		} else if len(segment) == 1 {
			d = append(d, "h1"...)
		}
	}
	return d
}

func (s *svgWriter) drawLegend(lines []Line, left, right, y float64) float64 {
	const swatch, gap = 14, 5
	x := left
	for _, l := range lines {
		label := truncateText(l.Label, labelSize, right-left-swatch-gap)
		length := swatch + gap + measureText(label, labelSize)
		if x > left && x+length > right {
			x, y = left, y+lineHeight
		}
		thickness := ` stroke-width="2"`
		if l.Style == chart.Area {
			thickness = ` stroke-width="8"`
		}
		s.drawLine(x, y-4, x+swatch, y-4, formatStroke(l.Color, l.Style == chart.Dashed)+thickness)
		s.drawText(x+swatch+gap, y, "ink", "", label)
		x += length + 2*gap
	}
	return y + lineHeight/2
}
