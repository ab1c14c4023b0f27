package message

// ForCommandLine sets the wording that names a flag or a keyfall command. It takes the arguments that were passed to New.
// The wording passed to New, which the catalog translates, is then shown only on the page, so it names the page's controls.
func (m *Message) ForCommandLine(english string) *Message {
	m.PageText, m.Text = m.Text, fillTemplate(english, m.Args)
	return m
}

// ForPage returns a copy of m whose Text is the page's wording.
func (m *Message) ForPage() *Message {
	clone := *m
	if m.PageText != "" {
		clone.Text, clone.PageText = m.PageText, ""
	}
	return &clone
}
