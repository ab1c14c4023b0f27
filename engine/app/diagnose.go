package app

import (
	"cmp"
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/keyfall-dev/keyfall/engine/internal/analysis/diagnose"
	"github.com/keyfall-dev/keyfall/engine/internal/input/plaintext"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/view/report"
)

// InputFile is the Name and Data of INFO output, a redis.conf or CONFIG GET output.
type InputFile = diagnose.InputFile

// Diagnosis has the facts that were read about a real server, the findings, and a scenario that models the server.
type Diagnosis = diagnose.Diagnosis

// ReadInputFile reads source, up to one byte past the size limit so that the parser can reject a longer file.
func ReadInputFile(name string, source io.Reader) (InputFile, error) {
	data, err := io.ReadAll(io.LimitReader(source, plaintext.MaxBytes+1))
	return InputFile{Name: name, Data: data}, err
}

// Diagnose analyses files, which may be in any order. corrections replaces the scenario's assumptions, by name.
func Diagnose(files []InputFile, corrections map[string]string) (*Diagnosis, error) {
	return diagnose.Diagnose(files, corrections)
}

// The formats of a diagnosis.
const (
	diagnosisText     = "text"
	diagnosisJSON     = "json"
	diagnosisScenario = "scenario"
)

// ListDiagnosisFormats returns the formats of [WriteDiagnosis], the default first.
func ListDiagnosisFormats() []string {
	return []string{diagnosisText, diagnosisJSON, diagnosisScenario}
}

// WriteDiagnosis writes d to w. It returns a notice for each assumption that the format cannot show.
func WriteDiagnosis(w io.Writer, format string, d *Diagnosis) (notices []string, err error) {
	switch {
	case format == diagnosisJSON:
		return nil, json.MarshalEncode(jsontext.NewEncoder(w, jsontext.WithIndent("  "), jsontext.EscapeForJS(true), jsontext.AllowInvalidUTF8(true)),
			d, json.Deterministic(true), json.FormatNilSliceAsNull(true), json.FormatNilMapAsNull(true))
	case format == diagnosisText:
		if _, err := io.WriteString(w, report.EscapeLines(formatDiagnosis(d))); err != nil || d.Start == nil {
			return nil, err
		}
	case format != diagnosisScenario:
		return nil, message.NewUnknownName(format, ListDiagnosisFormats())
	case d.Start == nil:
		return nil, errors.New("the input is insufficient for a scenario; the text format shows what was read")
	default:
		for _, assumption := range d.Start.Assumptions {
			if !assumption.Corrected {
				notices = append(notices, "assumed "+assumption.Name+"="+assumption.Value)
			}
		}
	}
	document, err := d.Start.Scenario.Format()
	if err == nil {
		_, err = w.Write(document)
	}
	return notices, err
}

func formatDiagnosis(d *Diagnosis) string {
	var text strings.Builder
	table := tabwriter.NewWriter(&text, 0, 0, 2, ' ', 0)
	writeLine := func(format string, args ...any) { _, _ = fmt.Fprintf(table, format+"\n", args...) } // a Builder cannot fail
	writeLine("%s\n", d.Heading.Text)
	for _, fact := range slices.Concat(d.Facts, d.Settings) {
		writeLine("  %s\t%s\t%s", fact.Name, cmp.Or(fact.Value, "unknown"), fact.Detail)
	}
	writeLine("\n%s", d.Verdict.Text)
	for _, finding := range d.Findings {
		writeLine("\n%s: %s", strings.ToUpper(string(finding.Severity)), finding.Summary.Text)
		for _, evidence := range finding.Evidence {
			writeLine("  - %s", evidence.Text)
		}
		writeLine("  %s", finding.Advice.Text)
	}
	if start := d.Start; start != nil {
		writeLine("\nStarting scenario (--format scenario prints it alone)\n\n  \tserver\tscenario")
		for _, match := range start.Comparisons {
			writeLine("  %s\t%s\t%s", match.Name, match.Server, match.Scenario)
		}
		writeLine("\nAssumptions (correct one with --set NAME=VALUE)\n")
		for _, assumption := range start.Assumptions {
			reason := assumption.Reason.Text
			if assumption.Corrected {
				reason = "Corrected."
			}
			writeLine("  %s\t%s\t%s", assumption.Name, assumption.Value, reason)
		}
		writeLine("")
		for _, note := range start.Notes {
			writeLine("%s\n", note.Text)
		}
	}
	_ = table.Flush()
	lines := strings.Split(text.String(), "\n")
	for i := range lines {
		lines[i] = strings.TrimRight(lines[i], " ")
	}
	return strings.Join(lines, "\n")
}
