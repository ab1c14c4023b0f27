package report

import (
	"slices"
	"strings"
)

// measureText returns an upper estimate of the width of text, in pixels. An SVG cannot measure its viewer's font.
// A wide character is one em in every font; narrowWidth exceeds the mean width of other characters in common sans-serif fonts.
func measureText(text string, fontSize float64) (width float64) {
	const narrowWidth = 0.6
	for _, r := range text {
		if getDisplayWidth(string(r)) > 1 {
			width += fontSize
		} else {
			width += narrowWidth * fontSize
		}
	}
	return width
}

// truncateText escapes text and shortens it to maxWidth pixels, including the ellipsis that it then adds.
func truncateText(text string, fontSize, maxWidth float64) string {
	if text = EscapeText(text); measureText(text, fontSize) <= maxWidth {
		return text
	}
	width := fontSize // the ellipsis
	for i, r := range text {
		if width += measureText(string(r), fontSize); width > maxWidth {
			return text[:i] + "…"
		}
	}
	return text
}

// wrapCaption breaks caption at CaptionSeparator into lines of at most maxWidth pixels.
func wrapCaption(caption string, fontSize, maxWidth float64) (lines []string) {
	for part := range strings.SplitSeq(caption, CaptionSeparator) {
		part = truncateText(part, fontSize, maxWidth)
		if last := len(lines) - 1; last >= 0 && measureText(lines[last]+CaptionSeparator+part, fontSize) <= maxWidth {
			lines[last] += CaptionSeparator + part
		} else {
			lines = append(lines, part)
		}
	}
	return slices.DeleteFunc(lines, func(line string) bool { return line == "" })
}
