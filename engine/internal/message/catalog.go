package message

import (
	"slices"
	"strconv"
)

// Catalog maps message codes to the templates of one language. A nil Catalog formats English.
type Catalog map[string]string

// Format returns the text of m, without its location, in the catalog's language.
// If the catalog lacks m's code, it returns the English text.
func (c Catalog) Format(m *Message) string {
	template, ok := c[m.Code]
	if !ok {
		return m.Text
	}
	args := slices.Clone(m.Args)
	for i := range args {
		if nested := m.Nested[strconv.Itoa(i)]; nested != nil {
			args[i] = c.Format(nested)
		}
	}
	return fillTemplate(template, args)
}
