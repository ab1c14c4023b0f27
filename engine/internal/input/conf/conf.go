// Package conf reads redis.conf and the output of CONFIG GET.
//
// Only the settings that Keyfall models are kept. All other values, including passwords, are
// discarded as they are read and never appear in a message.
package conf

import (
	"errors"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/input/plaintext"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

// maxProblems ends parsing: a file with this many problems is probably not a configuration.
const maxProblems = 20

// Setting is a directive that Keyfall models.
type Setting struct {
	Name, Value string
	Line        int
}

// File is a parsed configuration.
type File struct {
	// Settings holds each name once, with its last value as CONFIG GET would print it.
	Settings []Setting
	// ignoredCount counts the directives that Keyfall does not model.
	ignoredCount int
	Notices      []*message.Message
	// Problems are the lines that the server would reject.
	Problems []*message.Message
	// hasCommonDirective distinguishes a configuration from prose, whose lines also start with a word.
	hasCommonDirective bool
}

// Read reads a configuration file for one server. The error joins one message
// for each line that the server would reject.
func Read(name string, data []byte, v *version.Version) (*File, error) {
	lines, err := plaintext.DecodeLines(data)
	if err != nil {
		return nil, message.FromError(err).InFile(name)
	}
	f := Parse(name, lines, v)
	if f.IsEmpty() {
		return nil, message.New("conf.empty", "found no settings; expected a redis.conf or the output of CONFIG GET").InFile(name)
	}
	return f, f.Err()
}

// Parse reads the valid settings in lines, and lists the invalid ones as problems.
func Parse(name string, lines []string, v *version.Version) *File {
	p := parser{version: v, config: config.Default(v)}
	for i, line := range lines {
		if len(p.Problems) < maxProblems {
			p.readLine(i+1, line)
		}
	}
	p.discardPendingName()
	for _, m := range slices.Concat(p.Notices, p.Problems) {
		m.File = name
	}
	return &p.File
}

// IsEmpty reports whether the text had no setting, problem or common directive.
func (f *File) IsEmpty() bool { return len(f.Settings)+len(f.Problems) == 0 && !f.hasCommonDirective }

// Err returns the problems as one joined error, or nil.
func (f *File) Err() error {
	var problems []error
	for _, m := range f.Problems {
		problems = append(problems, m)
	}
	return errors.Join(problems...)
}

// Values returns the settings in the form of a scenario's config.
func (f *File) Values() map[string]string {
	values := map[string]string{}
	for _, s := range f.Settings {
		values[s.Name] = s.Value
	}
	return values
}
