package scenario

import (
	"flag"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"
)

var update = flag.Bool("update", false, "rewrite the tables of fields in the manual")

const documentationPath = "../../docs/scenarios.md"

func TestDocumentationListsTheFields(t *testing.T) {
	text, err := os.ReadFile(documentationPath)
	if err != nil {
		t.Fatal(err)
	}
	tables := regexp.MustCompile(`(?s)(<!-- fields ?(\w*) -->\n).*?<!-- end -->`)
	expected := tables.ReplaceAllStringFunc(string(text), func(table string) string {
		match, fields := tables.FindStringSubmatch(table), Fields()
		if f, problem := findField(fields, match[2]); problem == nil {
			fields = f.Fields
		}
		return match[1] + "| Field | Value | Default | Meaning |\n|---|---|---|---|\n" + formatFieldRows("", fields) + "<!-- end -->"
	})
	if *update {
		err = os.WriteFile(documentationPath, []byte(expected), 0o644)
	} else if expected != string(text) {
		t.Error("the manual is out of date; run go test ./engine/scenario -update")
	}
	if err != nil {
		t.Fatal(err)
	}
}

func formatFieldRows(parent string, fields []Field) string {
	var rows strings.Builder
	for _, f := range fields {
		value, help := string(f.Kind), f.Help
		switch f.Kind {
		case KindChoice:
			value = "`" + strings.Join(f.Choices, "`, `") + "`"
		case KindDuration, KindBytes, KindRatio, KindInt, KindNumber:
			value += fmt.Sprintf(", %s to %s", f.format(f.Min), f.format(f.Max))
		case KindText, KindList, KindNames:
			value += fmt.Sprintf(", up to %.0f", f.Max)
		default:
		}
		if f.Patterns != nil {
			help += " For " + strings.Join(f.Patterns, ", ") + "."
		}
		fmt.Fprintf(&rows, "| `%s` | %s | %s | %s |\n", joinPath(parent, f.Name), value, f.Default, help)
		if f.Kind == KindObject || f.Max == MaxTiers { // the other lists have tables of their own
			rows.WriteString(formatFieldRows(f.Name, f.Fields))
		}
	}
	return rows.String()
}
