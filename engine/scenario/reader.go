package scenario

import (
	"bytes"
	"encoding/json/jsontext"
	"reflect"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
)

// reader decodes JSON according to the field descriptions. Unlike json.Unmarshal, it
// records each value's path and byte offset, so that a validation error can name its line.
type reader struct {
	decoder *jsontext.Decoder
	offsets map[string]int
}

func newReader(data []byte) *reader {
	return &reader{decoder: jsontext.NewDecoder(bytes.NewReader(data), decodeOptions), offsets: map[string]int{}}
}

// findOffset returns the byte offset of path, or of its nearest ancestor in the document.
func (r *reader) findOffset(path string) int {
	for path != "" {
		if offset, ok := r.offsets[strings.ToLower(path)]; ok {
			return offset
		}
		path = path[:max(strings.LastIndexAny(path, ".["), 0)]
	}
	return r.offsets[""]
}

func (r *reader) recordOffset(path string) {
	r.offsets[strings.ToLower(path)] = int(r.decoder.InputOffset())
}

// readToken ignores syntax errors, because every caller has validated the JSON.
func (r *reader) readToken() jsontext.Token {
	token, _ := r.decoder.ReadToken()
	return token
}

// hasMore reports whether the current array or object has another element.
func (r *reader) hasMore() bool {
	kind := r.decoder.PeekKind()
	return kind != jsontext.KindEndArray && kind != jsontext.KindEndObject && kind != jsontext.KindInvalid
}

func joinPath(path, name string) string { return strings.TrimPrefix(path+"."+name, ".") }

func indexPath(path string, i int) string { return path + "[" + strconv.Itoa(i) + "]" }

// prefixPath is Message.Under for a message that may be nil.
func prefixPath(path string, problem *message.Message) *message.Message {
	if problem == nil || path == "" {
		return problem
	}
	return problem.Under(path)
}

// readValue reads one field into v. A null leaves it unset.
func (r *reader) readValue(path string, f *Field, v reflect.Value) *message.Message {
	token := r.readToken()
	r.recordOffset(path)
	kind := token.Kind()
	isList := f.Kind == KindList || f.Kind == KindNames
	switch {
	case kind == jsontext.KindNull && path != "":
		v.SetZero()
		return nil
	case f.isScalar() && (kind == jsontext.KindBeginObject || kind == jsontext.KindBeginArray):
		return message.New("scenario.wantValue", "expected a scalar value, not a list or an object").Under(path)
	case f.isScalar():
		return prefixPath(path, f.setFromText(v, formatScalar(f, token)))
	case isList && kind != jsontext.KindBeginArray:
		return message.New("scenario.wantList", "expected a list, in square brackets").Under(path)
	case isList:
		return r.readList(path, f, v)
	case kind != jsontext.KindBeginObject:
		return prefixPath(path, message.New("scenario.wantObject", "expected an object, in braces"))
	case f.Kind == KindObject:
		return r.readObject(path, f.Fields, v)
	default:
		return r.readMap(path, f, v)
	}
}

// formatScalar converts a boolean setting to redis.conf's yes or no.
func formatScalar(f *Field, token jsontext.Token) string {
	switch {
	case f == &settingField && token.Kind() == jsontext.KindTrue:
		return "yes"
	case f == &settingField && token.Kind() == jsontext.KindFalse:
		return "no"
	}
	return token.String()
}

var settingField = Field{Kind: KindText, Max: maxNameLength}

func (r *reader) readList(path string, f *Field, v reflect.Value) *message.Message {
	item := &Field{Kind: KindObject, Fields: f.Fields}
	if f.Kind == KindNames {
		item = &Field{Kind: KindText, Max: maxNameLength}
	}
	v.SetZero()
	for i := 0; r.hasMore(); i++ {
		v.Set(reflect.Append(v, reflect.Zero(v.Type().Elem())))
		if problem := f.checkRange(v); problem != nil {
			return problem.Under(path)
		}
		if problem := r.readValue(indexPath(path, i), item, v.Index(i)); problem != nil {
			return problem
		}
	}
	r.readToken()
	return nil
}

// readMembers calls read for each member of an object whose opening brace has been consumed.
func (r *reader) readMembers(path string, read func(name, path string) *message.Message) *message.Message {
	seen := map[string]bool{}
	for r.hasMore() {
		name := r.readToken().String()
		r.recordOffset(joinPath(path, name))
		if seen[name] {
			return message.New("scenario.twice", "is specified more than once").Under(joinPath(path, name))
		}
		seen[name] = true
		if problem := read(name, joinPath(path, name)); problem != nil {
			return problem
		}
	}
	r.readToken()
	return nil
}

func (r *reader) readObject(path string, fields []Field, v reflect.Value) *message.Message {
	if v.Kind() == reflect.Pointer {
		v.Set(reflect.New(v.Type().Elem()))
		v = v.Elem()
	}
	return r.readMembers(path, func(name, memberPath string) *message.Message {
		f, unknown := findField(fields, name)
		switch {
		case unknown == nil:
			return r.readValue(memberPath, f, f.selectMember(v))
		case memberPath == "$schema": // editors add it
			return r.readValue(memberPath, &Field{Kind: KindText, Max: 2000}, reflect.ValueOf(new(string)).Elem())
		case config.IsModelled(name):
			unknown = message.New("scenario.settingOutside", `"{0}" is a server setting; put it inside "config"`, name)
		}
		// The error has the object's path and the line of the unknown name.
		r.recordOffset(path)
		return prefixPath(path, unknown)
	})
}

// readMap reads an object with user-defined names: settings, or patches by workload name.
func (r *reader) readMap(path string, f *Field, v reflect.Value) *message.Message {
	v.Set(reflect.MakeMap(v.Type()))
	return r.readMembers(path, func(name, memberPath string) *message.Message {
		if f.Kind == KindConfig && !config.IsModelled(name) {
			r.recordOffset(path)
			_, settings, _ := Scenario{}.Settings() // the defaults are valid
			return message.FromError(settings.Set(name, "")).Under(path)
		}
		entry := reflect.New(v.Type().Elem()).Elem()
		var problem *message.Message
		if patch, ok := reflect.TypeAssert[*Patch](entry.Addr()); ok {
			problem = r.readPatch(memberPath, patch)
		} else {
			problem = r.readValue(memberPath, &settingField, entry)
		}
		if problem != nil {
			return problem
		}
		v.SetMapIndex(reflect.ValueOf(name), entry)
		return prefixPath(path, f.checkRange(v))
	})
}

// readPatch stores each value as raw JSON. It is validated when the patch is applied to its workload.
func (r *reader) readPatch(path string, patch *Patch) *message.Message {
	if r.readToken().Kind() != jsontext.KindBeginObject {
		return message.New("scenario.wantObject", "expected an object, in braces").Under(path)
	}
	*patch = Patch{}
	return r.readMembers(path, func(name, memberPath string) *message.Message {
		raw, err := r.decoder.ReadValue()
		if err != nil {
			return message.FromError(err).Under(memberPath)
		}
		(*patch)[name] = raw.Clone()
		return nil
	})
}
