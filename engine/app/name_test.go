package app

import (
	"fmt"
	"testing"
)

func TestCheckNameSuggestsKnownNames(t *testing.T) {
	for name, expected := range map[string]string{
		"map":    "<nil>",
		"consol": `panels: unknown name "consol"; did you mean "console"?`,
		"x":      `panels: unknown name "x"; choose from console, map`,
	} {
		_, err := new(Session).checkName(checkNameRequest{Path: "panels", Name: name, KnownNames: []string{"console", "map"}})
		if actual := fmt.Sprint(err); actual != expected {
			t.Errorf("%s: error is %s, expected %s", name, actual, expected)
		}
	}
}
