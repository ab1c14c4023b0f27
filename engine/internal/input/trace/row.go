package trace

import "bytes"

// rowSplitter splits a table row at its separator. It replaces encoding/csv, which allocates for
// each row and does not accept input in chunks.
type rowSplitter struct {
	// separator is 0 where the whole line is one cell. A space matches any run of spaces.
	separator byte
	line      []byte
	spans     []cellSpan
	// unquoted holds a cell after its doubled quotes are unescaped.
	unquoted []byte
}

type cellSpan struct {
	start, end       int32
	hasEscapedQuotes bool
}

// maxColumns is a spreadsheet's limit. The rest of a row is ignored.
const maxColumns = 16384

// split finds the cells of a line, without the spaces around them, and reports whether every quote is closed.
func (c *rowSplitter) split(line []byte) bool {
	c.line = line
	spans, separator := c.spans[:0], c.separator
	for at := 0; at <= len(line) && len(spans) < maxColumns; at++ {
		for at < len(line) && line[at] == ' ' {
			at++
		}
		cell := cellSpan{start: int32(at)}
		quoted := at < len(line) && line[at] == '"'
		if quoted {
			if cell = findQuotedSpan(line, at); int(cell.end) == len(line) {
				c.spans = spans
				return false
			}
			at = int(cell.end)
		}
		if separator == 0 {
			at = len(line)
		}
		at = indexEither(line, at, separator, separator)
		if !quoted {
			cell.end = int32(at)
		}
		for cell.end > cell.start && isSpace(line[cell.end-1]) {
			cell.end--
		}
		spans = append(spans, cell)
	}
	for len(spans) > 0 && spans[len(spans)-1].start == spans[len(spans)-1].end {
		spans = spans[:len(spans)-1]
	}
	c.spans = spans
	return true
}

func findQuotedSpan(line []byte, open int) cellSpan {
	cell := cellSpan{start: int32(open + 1)}
	for int(cell.start) < len(line) && line[cell.start] == ' ' {
		cell.start++
	}
	end := indexEither(line, open+1, '"', '"')
	for end+1 < len(line) && line[end+1] == '"' {
		cell.hasEscapedQuotes = true
		end = indexEither(line, end+2, '"', '"')
	}
	cell.end = int32(end)
	return cell
}

// columnCount counts the cells up to the last non-empty one.
func (c *rowSplitter) columnCount() int { return len(c.spans) }

// rawCell returns the cell at a zero-based column, with doubled quotes still escaped.
func (c *rowSplitter) rawCell(column int) []byte {
	if uint(column) >= uint(len(c.spans)) {
		return nil
	}
	return c.line[c.spans[column].start:c.spans[column].end]
}

// unquoteCell returns a cell with doubled quotes unescaped. The result is valid until the next call.
func (c *rowSplitter) unquoteCell(column int) []byte {
	text := c.rawCell(column)
	if len(text) == 0 || !c.spans[column].hasEscapedQuotes {
		return text
	}
	c.unquoted = c.unquoted[:0]
	for piece := range bytes.SplitSeq(text, []byte(`""`)) {
		c.unquoted = append(append(c.unquoted, piece...), '"')
	}
	return c.unquoted[:len(c.unquoted)-1]
}

// splitToStrings returns copies of the cells of line.
func (c *rowSplitter) splitToStrings(line []byte) []string {
	c.split(line)
	row := make([]string, c.columnCount())
	for i := range row {
		row[i] = string(c.unquoteCell(i))
	}
	return row
}
