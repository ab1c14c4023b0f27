package scenario

import (
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// Kind is the type of a field's value.
type Kind string

// The kinds of value.
const (
	KindDuration Kind = "duration"
	KindBytes    Kind = "bytes"
	KindRatio    Kind = "share"
	KindInt      Kind = "int"
	KindNumber   Kind = "number"
	KindBool     Kind = "bool"
	KindChoice   Kind = "choice"
	KindText     Kind = "text"
	KindNames    Kind = "names"   // a list of strings
	KindObject   Kind = "object"  // has Fields
	KindList     Kind = "list"    // a list of objects that have Fields
	KindConfig   Kind = "config"  // settings, which package config describes
	KindPatches  Kind = "patches" // a map from workload name to Patch
)

// Field describes one field of the document. The parser, the validation, the
// defaults, the JSON Schema and the page's forms all follow it.
type Field struct {
	Name  string `json:"name"`
	Label string `json:"label"`
	Help  string `json:"help"`
	Kind  Kind   `json:"kind"`
	// Min and Max bound a number, a duration in seconds, or the length of a string or list.
	Min float64 `json:"min"`
	Max float64 `json:"max"`
	// Default is written as a user would type it. Empty means zero or none.
	Default string   `json:"default,omitempty"`
	Choices []string `json:"choices,omitempty"`
	// Patterns lists the workload patterns that use the field. Empty means all.
	Patterns []string `json:"patterns,omitempty"`
	// Replaces lists the fields that are mutually exclusive with this one.
	Replaces []string `json:"replaces,omitempty"`
	Fields   []Field  `json:"fields,omitempty"`
}

// Fields describes the whole document, in the order of a form. Treat it as read-only.
func Fields() []Field { return scenarioFields }

func findField(fields []Field, name string) (*Field, *message.Message) {
	names := make([]string, len(fields))
	for i := range fields {
		if names[i] = fields[i].Name; names[i] == name {
			return &fields[i], nil
		}
	}
	return nil, message.NewUnknownName(name, names)
}

// selectMember returns the struct member of object that f describes.
func (f *Field) selectMember(object reflect.Value) reflect.Value {
	for i := range object.NumField() {
		if name, _, _ := strings.Cut(object.Type().Field(i).Tag.Get("json"), ","); name == f.Name {
			return object.Field(i)
		}
	}
	panic("scenario: no member for field " + f.Name)
}

func (f *Field) isUsedBy(pattern string) bool {
	return len(f.Patterns) == 0 || slices.Contains(f.Patterns, pattern)
}

func (f *Field) isScalar() bool {
	return !slices.Contains([]Kind{KindNames, KindObject, KindList, KindConfig, KindPatches}, f.Kind)
}

// isUnset is true for a zero value and for an empty list.
func isUnset(v reflect.Value) bool { return v.IsZero() || v.Kind() == reflect.Slice && v.Len() == 0 }

// setFromText parses text into the scalar v. It range-checks zero too: otherwise an
// explicit zero would be replaced silently by a non-zero default.
func (f *Field) setFromText(v reflect.Value, text string) *message.Message {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	if f.Kind != KindText {
		text = strings.TrimSpace(text)
	}
	value, err := f.parse(text)
	if err != nil {
		return message.FromError(err)
	}
	if err := f.checkRange(reflect.ValueOf(value)); err != nil {
		return err
	}
	v.Set(reflect.ValueOf(value).Convert(v.Type()))
	return nil
}

func (f *Field) parse(text string) (any, error) {
	switch f.Kind {
	case KindDuration:
		return ParseDuration(text)
	case KindBytes:
		return parseBytes(text)
	case KindRatio:
		return ParseRatio(text)
	case KindInt:
		return parseInteger(text)
	case KindNumber:
		return parseNumber(text)
	case KindBool:
		i := slices.Index([]string{"true", "yes", "false", "no"}, strings.ToLower(text))
		if i < 0 {
			return nil, message.New("scenario.bool", "invalid boolean {0}: expected true or false", quoteValue(text))
		}
		return i < 2, nil
	case KindChoice:
		return strings.ToLower(text), nil
	default:
		return text, nil
	}
}

// checkRange reports a scalar, or the length of a list, outside the field's range.
func (f *Field) checkRange(v reflect.Value) *message.Message {
	var n float64
	switch {
	case f.Kind == KindChoice && !slices.Contains(f.Choices, v.String()):
		return message.NewUnknownName(v.String(), f.Choices)
	case f.Kind == KindText && utf8.RuneCountInString(v.String()) > int(f.Max):
		return message.New("scenario.tooLong", "is longer than the limit of {0} {0|character|characters}", int(f.Max))
	case (v.Kind() == reflect.Slice || v.Kind() == reflect.Map) && v.Len() > int(f.Max):
		return message.New("scenario.tooMany", "has more than the limit of {0} {0|entry|entries}", int(f.Max))
	case f.Kind == KindDuration:
		n = float64(v.Int()) / float64(time.Second)
	case v.CanInt():
		n = float64(v.Int())
	case v.CanUint():
		n = float64(v.Uint())
	case v.CanFloat():
		n = v.Float()
	default:
		return nil
	}
	if n >= f.Min && n <= f.Max {
		return nil
	}
	shown := f.format(n)
	if f.Kind == KindDuration || f.Kind == KindInt {
		shown = fmt.Sprint(v.Interface()) // n may have lost digits
	}
	return message.New("scenario.range", "{0} is not between {1} and {2}", shown, f.format(f.Min), f.format(f.Max))
}

func (f *Field) format(n float64) string {
	switch f.Kind {
	case KindDuration:
		return Duration(math.Round(n * float64(time.Second))).String()
	case KindBytes:
		return Bytes(n).String()
	case KindRatio:
		return Ratio(n).String()
	default:
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
}
