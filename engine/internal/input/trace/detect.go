package trace

import (
	"bytes"
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/input/plaintext"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// The size of the table preview in a Format.
const (
	previewRows    = 5
	previewColumns = 64
)

// detectFormat selects the parser from the first lines, and returns the lines that it must parse.
func (r *Reader) detectFormat() ([]numberedLine, error) {
	if slices.ContainsFunc(r.head, hasMonitorPrefix) {
		// A malformed first command is an error, not a title to skip.
		first := slices.IndexFunc(r.head, func(line numberedLine) bool {
			_, command, _ := bytes.Cut(line.text, []byte("]"))
			return hasMonitorPrefix(line) || bytes.ContainsRune(command, '"')
		})
		r.parser = &monitorParser{}
		r.format = Format{Kind: KindMonitor, HasTimes: true, HasSizes: true, HasTTLs: true, HasRefills: true}
		return r.skipPreamble(first, isShellOutput), nil
	}
	switch {
	case isBinary(r.head):
		return nil, message.New("trace.binary", "input is not text; expected MONITOR output or a table, uncompressed or in gzip; decompress any other format first").
			ForCommandLine("input is not text; expected MONITOR output or a table, uncompressed or in gzip or zstd")
	case slices.ContainsFunc(r.head, isInfoField):
		return nil, message.New("trace.info", "input is INFO output, which has no requests; use it for a diagnosis instead")
	case !slices.ContainsFunc(r.head, func(line numberedLine) bool { return !isShellOutput(trimSpace(line.text)) }):
		return nil, message.New("trace.empty", "there are no requests in this file")
	}
	return r.detectTable()
}

func hasMonitorPrefix(line numberedLine) bool {
	return parseMonitorPrefix(trimSpace(line.text), &Request{}) > 0
}

func isInfoField(line numberedLine) bool {
	return bytes.HasPrefix(line.text, []byte("redis_version:")) || bytes.HasPrefix(line.text, []byte("used_memory:"))
}

// isBinary tests the ratio of control characters, which is one in nine in random data and higher
// in packed numbers.
func isBinary(head []numberedLine) bool {
	controls, size := 0, 0
	for _, line := range head {
		size += len(line.text)
		for _, b := range line.text {
			if b < ' ' && b != '\t' {
				controls++
			}
		}
	}
	return 20*controls > size
}

// skipPreamble drops the lines before index first, with a notice unless all of them satisfy isExpected.
func (r *Reader) skipPreamble(first int, isExpected func(line []byte) bool) []numberedLine {
	if slices.ContainsFunc(r.head[:first], func(line numberedLine) bool { return !isExpected(trimSpace(line.text)) }) {
		r.addNotice(message.New("trace.preamble", "skipped the text above this line").AtLine(r.head[first].number))
	}
	return r.head[first:]
}

func isComment(line []byte) bool {
	return bytes.HasPrefix(line, []byte("#")) || bytes.HasPrefix(line, []byte("sep="))
}

func (r *Reader) detectTable() ([]numberedLine, error) {
	overrides := r.options.Columns
	p := &tableParser{
		columns: newEmptyLayout(), ttlUnit: time.Second, timeUnit: timeUnits[r.options.TimeUnit],
		rate: cmp.Or(r.options.Rate, DefaultRate), valueSize: r.options.FallbackValueSize(), ttl: time.Duration(r.options.TTL),
	}
	if overrides[roleNames[keyRole]] == "0" {
		overrides = nil
	} else {
		p.row.separator = findSeparator(r.head)
	}
	rows := make([][]string, len(r.head))
	for i, line := range r.head {
		rows[i] = p.row.splitToStrings(line.text)
	}
	first, hasHeader := findTableStart(rows, overrides, p.row.separator)
	body := r.skipPreamble(first, isComment)
	rows = rows[first:]
	p.columnCount = len(rows[0])

	var header []string
	switch {
	case hasHeader:
		header, p.header = rows[0], body[0].text
		rows, body = rows[1:], body[1:]
		p.readHeader(header)
	case slices.ContainsFunc(rows, isTwitterRow):
		p.columns, p.columnCount, p.isTwitter = twitterLayout, twitterColumnCount, true
	default:
		p.columnCount = maxColumns
	}
	if p.row.separator == 0 && !hasHeader {
		p.columns[keyRole] = 0
	}
	r.format = Format{Header: truncateRow(header)}
	maxWidth := len(header)
	for i, row := range rows {
		if maxWidth = max(maxWidth, len(row)); i < previewRows {
			r.format.Rows = append(r.format.Rows, truncateRow(row))
		}
	}
	if err := p.columns.applyOverrides(overrides, header, maxWidth); err != nil {
		return nil, err
	}
	p.fillFormat(&r.format, header)
	if p.columns[keyRole] == noColumn {
		return nil, message.New("trace.noKey",
			"input is not MONITOR output and has no key column in its header; if it is a table, choose its columns").AtLine(r.head[first].number)
	}
	if row := slices.IndexFunc(rows, func(row []string) bool { return isRounded(row, p.columns[keyRole]) }); row >= 0 {
		return nil, message.New("trace.roundedKey", "the key {0} looks rounded by a spreadsheet, which merges keys; use the original file",
			plaintext.Truncate(rows[row][p.columns[keyRole]])).AtLine(body[row].number)
	}
	r.parser = p
	return body, nil
}

func (p *tableParser) readHeader(header []string) {
	names := normalizeNames(header)
	p.columns = detectLayout(names)
	_, timeUnit := findColumn(names, timeRole)
	_, ttlUnit := findColumn(names, ttlRole)
	p.timeUnit, p.ttlUnit = cmp.Or(p.timeUnit, timeUnit), cmp.Or(ttlUnit, p.ttlUnit)
}

func (p *tableParser) fillFormat(f *Format, header []string) {
	f.Columns = map[string]int{}
	for r, column := range p.columns {
		if column != noColumn {
			f.Columns[roleNames[r]] = column + 1
		}
	}
	f.HasTimes, f.HasSizes, f.HasTTLs = p.columns[timeRole] != noColumn, p.columns[sizeRole] != noColumn, p.columns[ttlRole] != noColumn
	// In a block trace, whose keys are block numbers, writes are not cache refills.
	f.HasRefills = p.columns[opRole] != noColumn && !slices.Contains(normalizeNames(header), "lbn")
	switch {
	case p.isTwitter:
		f.Kind = KindTwitter
	case p.columns[keyRole] == noColumn:
	case p.row.separator == 0:
		f.Kind = KindKeyList
	default:
		f.Kind = KindTable
	}
}

// findSeparator returns the character that splits the most lines into the same number of cells, or
// 0 if none splits half of them. Dates and titles contain spaces, so a space is tried last.
func findSeparator(head []numberedLine) byte {
	best, bestScore := byte(0), len(head)/2
	for _, separator := range []byte("\t;,| ") {
		if separator == ' ' && best != 0 {
			break
		}
		c, splitCount, widths := rowSplitter{separator: separator}, 0, map[int]int{}
		for _, line := range head {
			if c.split(line.text); c.columnCount() > 1 || separator > ' ' && bytes.HasSuffix(line.text, []byte{separator}) {
				splitCount++
				widths[c.columnCount()]++
			}
		}
		// A row with empty trailing cells is narrower, so a line that splits into another width counts as half.
		for _, sameWidthCount := range widths {
			if score := (splitCount + sameWidthCount + 1) / 2; score > bestScore {
				best, bestScore = separator, score
			}
		}
	}
	return best
}

// findTableStart skips titles and export metadata, and returns the index of the header or else of the first row.
func findTableStart(rows [][]string, overrides map[string]string, separator byte) (first int, isHeader bool) {
	if separator == 0 {
		return findFirstKey(rows)
	}
	maxNameCount := 0
	for i, row := range rows {
		// A title may contain one column name, but its width differs from that of the next row.
		matchesNextRow := i+1 < len(rows) && len(row) == len(rows[i+1]) && separator != ' '
		if nameCount := countColumnNames(row, overrides); nameCount > maxNameCount && (nameCount > 1 || matchesNextRow) {
			first, maxNameCount = i, nameCount
		}
		if maxNameCount == 0 && isTwitterRow(row) {
			// A malformed row above this one is an error, not a title to skip.
			return slices.IndexFunc(rows, func(row []string) bool { return countNumbers(row) > 2 }), false
		}
	}
	if maxNameCount > 0 {
		return first, true
	}
	typicalWidth := len(rows[len(rows)/2])
	first = slices.IndexFunc(rows, func(row []string) bool { return len(row) >= typicalWidth })
	return first, first+1 < len(rows) && countNumbers(rows[first]) == 0 && countNumbers(rows[first+1]) > 0
}

// findFirstKey skips comments, and lines with spaces that precede a list of keys without spaces.
func findFirstKey(rows [][]string) (first int, isHeader bool) {
	line := func(i int) string { return strings.Join(rows[i], "") }
	keysHaveSpaces := strings.Contains(line(len(rows)/2), " ")
	for first < len(rows)-1 && (isComment([]byte(line(first))) || !keysHaveSpaces && strings.Contains(line(first), " ")) {
		first++
	}
	return first, detectLayout([]string{normalizeName(line(first))}) != newEmptyLayout()
}

// countColumnNames counts the cells of row that are known column names or appear in overrides.
func countColumnNames(row []string, overrides map[string]string) (nameCount int) {
	if countNumbers(row) > 0 {
		return 0
	}
	names := normalizeNames(row)
	for _, column := range detectLayout(names) {
		if column != noColumn {
			nameCount++
		}
	}
	for _, override := range overrides {
		if slices.Contains(names, normalizeName(override)) {
			nameCount++
		}
	}
	return nameCount
}

func isTwitterRow(row []string) bool {
	if len(row) < twitterColumnCount {
		return false
	}
	last := row[len(row)-5:]
	_, isOp := parseOp([]byte(last[3]))
	return isOp && countNumbers([]string{row[0], last[0], last[1], last[4]}) == 4
}

func countNumbers(row []string) (numbers int) {
	for _, cell := range row {
		if _, ok := parseDecimal([]byte(cell), true); ok {
			numbers++
		}
	}
	return numbers
}

// isRounded matches 1.84467E+19, the form in which a spreadsheet saves a long ID.
func isRounded(row []string, column int) bool {
	if column >= len(row) {
		return false
	}
	digits, exponent, found := strings.Cut(strings.ToUpper(row[column]), "E+")
	power, end := parseDigits([]byte(exponent), 0)
	return found && len(digits) > 2 && digits[1] == '.' && end == 2 && len(exponent) == 2 && power >= 11 && int(power) > len(digits)-2
}

func normalizeNames(row []string) []string {
	names := make([]string, len(row))
	for i, name := range row {
		names[i] = normalizeName(name)
	}
	return names
}

func truncateRow(row []string) []string {
	var shown []string
	for _, cell := range row[:min(len(row), previewColumns)] {
		shown = append(shown, plaintext.Truncate(cell))
	}
	return shown
}
