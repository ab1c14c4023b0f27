package report

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/metrics"
)

// writeCSV writes the union of the runs' columns. A column that a run lacks has empty cells.
func (r Report) writeCSV(out *bufio.Writer, results []Result) {
	var names, header []string
	for _, result := range results {
		for _, column := range result.Columns {
			if !slices.Contains(names, column.Name) {
				names = append(names, column.Name)
			}
		}
	}
	hasVariants := len(r.Scenario.Variants) > 0
	if hasVariants {
		header = []string{"variant"}
	}
	fmt.Fprint(out, formatCSVCells(append(header, names...)...)+"\n")
	for _, result := range results {
		var line []byte
		if hasVariants {
			line = append(line, formatCSVCells(r.Localization.formatRunName(result.Summary.Name))+","...)
		}
		indexes := make([]int, len(names))
		for i, name := range names {
			indexes[i] = slices.IndexFunc(result.Columns, func(c metrics.Column) bool { return c.Name == name })
		}
		prefixLength := len(line)
		for _, row := range result.Rows {
			line = line[:prefixLength]
			for _, index := range indexes {
				if index >= 0 {
					line = appendNumber(line, row[index])
				}
				line = append(line, ',')
			}
			line[len(line)-1] = '\n'
			_, _ = out.Write(line)
		}
	}
}

// formatCSVCells quotes texts so that a spreadsheet does not interpret any of them as a formula.
func formatCSVCells(texts ...string) string {
	for i, text := range texts {
		if texts[i] = EscapeText(text); strings.IndexAny(strings.TrimSpace(texts[i]), "=+-@") == 0 {
			texts[i] = "'" + texts[i]
		}
	}
	var line strings.Builder
	_ = csv.NewWriter(&line).WriteAll([][]string{texts}) // writing to memory cannot fail
	return strings.TrimSuffix(line.String(), "\n")
}

// appendNumber writes no exponent, and at most six decimals.
func appendNumber(line []byte, value float64) []byte {
	if integer := int64(value); float64(integer) == value {
		return strconv.AppendInt(line, integer, 10)
	}
	return strconv.AppendFloat(line, math.Round(value*1e6)/1e6, 'f', -1, 64)
}

// JSONOptions is the encoding of the command line's JSON output: sorted map keys, null
// for a nil slice or map, escaped HTML characters, and U+FFFD for invalid UTF-8.
var JSONOptions = json.JoinOptions(json.Deterministic(true), json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true),
	jsontext.EscapeForHTML(true), jsontext.EscapeForJS(true), jsontext.PreserveRawStrings(true), jsontext.AllowInvalidUTF8(true))

// writeJSON streams the rows, one per line, because a day's samples are tens of megabytes.
func (r Report) writeJSON(out *bufio.Writer, results []Result) error {
	s := r.Scenario
	s.Version, s.Server = s.WithDefaults().Version, results[0].Summary.Server
	document, err := json.Marshal(s, JSONOptions)
	if err != nil {
		return err
	}
	fmt.Fprint(out, `{"scenario":`+string(document)+",\n"+`"runs":[`)
	for i, result := range results {
		head, err := json.Marshal(Result{Summary: result.Summary, Columns: result.Columns}, JSONOptions)
		if err != nil {
			return err
		}
		if i > 0 {
			fmt.Fprint(out, ",")
		}
		fmt.Fprint(out, "\n"+string(bytes.TrimSuffix(head, []byte("}")))+`,"rows":[`)
		var line []byte
		for _, row := range result.Rows {
			line = append(line, "\n["...)
			for _, value := range row {
				line = append(appendNumber(line, value), ',')
			}
			line[len(line)-1] = ']'
			_, _ = out.Write(line)
			line = append(line[:0], ',')
		}
		fmt.Fprint(out, "]}")
	}
	fmt.Fprint(out, "]}\n")
	return nil
}
