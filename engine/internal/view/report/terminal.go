package report

import (
	"strconv"
	"strings"
	"unicode"
)

// EscapeText makes user text safe for one line of a terminal or an image,
// by escaping control characters and bidirectional formatting characters.
func EscapeText(text string) string {
	const zeroWidthNonJoiner, zeroWidthJoiner = 0x200c, 0x200d // part of words and of emoji
	var escaped strings.Builder
	for _, r := range text {
		if strconv.IsGraphic(r) || r == zeroWidthNonJoiner || r == zeroWidthJoiner {
			escaped.WriteRune(r)
		} else {
			escaped.WriteString(strings.Trim(strconv.QuoteRune(r), "'"))
		}
	}
	return escaped.String()
}

// EscapeLines is EscapeText, but preserves line breaks and indentation.
func EscapeLines(text string) string {
	lines := strings.Split(strings.ReplaceAll(text, "\t", "  "), "\n")
	for i, line := range lines {
		lines[i] = EscapeText(line)
	}
	return strings.Join(lines, "\n")
}

// getDisplayWidth counts terminal cells. It covers only the common wide characters, because a full table is too large for the wasm.
func getDisplayWidth(text string) (cells int) {
	for _, r := range text {
		if cells++; unicode.Is(unicode.Han, r) || r >= '\u3000' && r <= '\u30ff' || r >= '\uff01' && r <= '\uff60' {
			cells++
		}
	}
	return cells
}

// AlignColumns formats rows as an escaped table for a terminal. The first column is left-aligned, and the others are right-aligned.
func AlignColumns(rows [][]string) string {
	var widths []int
	for _, row := range rows {
		for i, cell := range row {
			if i == len(widths) {
				widths = append(widths, 0)
			}
			if len(row) > 1 { // a heading may exceed the column width
				widths[i] = max(widths[i], getDisplayWidth(EscapeText(cell)))
			}
		}
	}
	var text strings.Builder
	for _, row := range rows {
		var line strings.Builder
		for i, cell := range row {
			cell = EscapeText(cell)
			padding := strings.Repeat(" ", max(widths[i]-getDisplayWidth(cell), 0))
			if i == 0 {
				line.WriteString(cell + padding)
			} else if widths[i] > 0 {
				line.WriteString("  " + padding + cell)
			}
		}
		text.WriteString(strings.TrimRight(line.String(), " ") + "\n")
	}
	return text.String()
}

// wrapText escapes text and breaks it at spaces into lines of at most cells cells.
func wrapText(text string, cells int) (lines []string) {
	for word := range strings.FieldsSeq(text) {
		word = EscapeText(word)
		if last := len(lines) - 1; last >= 0 && getDisplayWidth(lines[last])+1+getDisplayWidth(word) <= cells {
			lines[last] += " " + word
		} else {
			lines = append(lines, word)
		}
	}
	return lines
}
