package main

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

const caseFileName = "case.json"

// caseSpec is a case.json file: the configuration and workload of one set of recordings.
type caseSpec struct {
	Description   string       `json:"about"`
	Seed          uint32       `json:"seed"`
	DurationS     int          `json:"duration_s"`
	IntervalMs    int          `json:"interval_ms"`
	StaleWindowMs *[2]int      `json:"stale_window_ms"`
	Config        directives   `json:"config"`
	Streams       []streamSpec `json:"streams"`

	name, directory string
}

// streamSpec sends Commands Rate times per second, substituting $key, $value and $ttl. Ranges are uniform and inclusive.
type streamSpec struct {
	Commands     []string `json:"commands"`
	Rate         int      `json:"rate"`
	FromS        float64  `json:"from_s"`
	ToS          float64  `json:"to_s"`
	DB           int      `json:"db"`
	Prefix       string   `json:"prefix"`
	Distribution string   `json:"pick"`
	KeyCount     int      `json:"keys"`
	ZipfExponent float64  `json:"alpha"`
	ValueBytes   [2]int   `json:"value_bytes"`
	TTLMs        [2]int   `json:"ttl_ms"`
	// ExpireAtMs, if set, replaces TTLMs: $ttl is the time until this trace time.
	ExpireAtMs *[2]int `json:"deadline_ms"`
}

// UnmarshalJSONFrom applies the defaults of omitted fields.
func (s *streamSpec) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	type fields streamSpec
	*s = streamSpec{Prefix: "key:", Distribution: "sequential", KeyCount: 10_000_000, ZipfExponent: 1, ValueBytes: [2]int{100, 100}}
	return json.UnmarshalDecode(decoder, (*fields)(s))
}

type directive struct{ name, value string }

// directives are redis.conf lines. The input hash depends on their order, so a map cannot hold them.
type directives []directive

// UnmarshalJSONFrom appends the members of a JSON object, or replaces the value of an existing directive.
func (d *directives) UnmarshalJSONFrom(decoder *jsontext.Decoder) error {
	if token, err := decoder.ReadToken(); err != nil || token.Kind() != '{' {
		return errors.Join(errors.New("expected an object"), err)
	}
	for decoder.PeekKind() != '}' {
		var member directive
		if err := json.UnmarshalDecode(decoder, &member.name); err != nil {
			return err
		}
		if err := json.UnmarshalDecode(decoder, &member.value); err != nil {
			return err
		}
		if index := slices.IndexFunc(*d, func(other directive) bool { return other.name == member.name }); index >= 0 {
			(*d)[index] = member
		} else {
			*d = append(*d, member)
		}
	}
	_, err := decoder.ReadToken()
	return err
}

func (d directives) String() string {
	var text strings.Builder
	for _, line := range d {
		fmt.Fprintln(&text, line.name, line.value)
	}
	return text.String()
}

func (c *caseSpec) durationMs() int { return c.DurationS * 1000 }

// setsMaxMemory reports whether the configuration or a command sets a maxmemory parameter.
func (c *caseSpec) setsMaxMemory() bool {
	lines := []string{c.Config.String()}
	for _, stream := range c.Streams {
		lines = append(lines, stream.Commands...)
	}
	return strings.Contains(strings.Join(lines, "\n"), "maxmemory")
}

func loadCase(directory string) (*caseSpec, error) {
	path := filepath.Join(directory, caseFileName)
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	absolutePath, err := filepath.Abs(directory)
	if err != nil {
		return nil, err
	}
	spec := &caseSpec{
		name: filepath.Base(absolutePath), directory: directory,
		IntervalMs: 500, Config: directives{{"save", `""`}, {"appendonly", "no"}},
	}
	if err := json.Unmarshal(data, spec, json.RejectUnknownMembers(true)); err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	if spec.IntervalMs <= 0 || spec.IntervalMs > spec.durationMs() {
		return nil, fmt.Errorf("%s: interval_ms is %d; expected 1 to the duration, %d ms", path, spec.IntervalMs, spec.durationMs())
	}
	if window := spec.StaleWindowMs; window != nil && (window[0] < 0 || window[0] >= window[1] || window[1] > spec.durationMs()) {
		return nil, fmt.Errorf("%s: stale_window_ms is %v; expected a range within 0 to %d", path, *window, spec.durationMs())
	}
	return spec, nil
}

// findCases returns the case directories that selectors name, or all cases in root if there is no selector.
// A selector is the name of a case in root, a case directory, or a directory that contains cases.
func findCases(root string, selectors []string) ([]string, error) {
	if len(selectors) == 0 {
		return listCases(root)
	}
	var directories []string
	for _, selector := range selectors {
		path := filepath.Join(root, selector)
		if _, err := os.Stat(path); err != nil {
			path = selector
		}
		found, err := listCases(path)
		if errors.Is(err, fs.ErrNotExist) {
			return nil, fmt.Errorf("unknown case %q: expected a directory, or the name of one in %s", selector, root)
		} else if err != nil {
			return nil, err
		}
		directories = append(directories, found...)
	}
	return directories, nil
}

func listCases(root string) (directories []string, err error) {
	err = filepath.WalkDir(root, func(path string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Name() == caseFileName {
			directories = append(directories, filepath.Dir(path))
		}
		return err
	})
	if err == nil && len(directories) == 0 {
		err = fmt.Errorf("no %s under %s", caseFileName, root)
	}
	return directories, err
}
