package scenario

import (
	"bytes"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/santhosh-tekuri/jsonschema/v6"
)

func TestEveryMemberHasOneDescription(t *testing.T) {
	var check func(fields []Field, object reflect.Type)
	check = func(fields []Field, object reflect.Type) {
		described := 0
		for member := range object.Fields() {
			name, _, _ := strings.Cut(member.Tag.Get("json"), ",")
			if name == "-" {
				continue
			}
			f, problem := findField(fields, name)
			if problem != nil {
				t.Fatalf("%s: %v", object, problem)
			}
			if described++; f.Fields != nil {
				check(f.Fields, member.Type.Elem())
			}
		}
		if described != len(fields) {
			t.Errorf("%s has %d members and %d descriptions", object, described, len(fields))
		}
	}
	check(Fields(), reflect.TypeFor[Scenario]())
}

func TestSchemaAgreesWithTheParser(t *testing.T) {
	decode := func(data []byte, err error) any {
		t.Helper()
		value, decodeErr := jsonschema.UnmarshalJSON(bytes.NewReader(data))
		if err != nil || decodeErr != nil {
			t.Fatal(err, decodeErr)
		}
		return value
	}
	compiler := jsonschema.NewCompiler()
	if err := compiler.AddResource("scenario.json", decode(JSONSchema())); err != nil {
		t.Fatal(err)
	}
	compiled := compiler.MustCompile("scenario.json")

	presets, _ := filepath.Glob("presets/*/*.json")
	saved, _ := filepath.Glob("testdata/saved/*.json")
	for _, file := range append(presets, saved...) {
		data, err := os.ReadFile(file)
		for _, document := range []any{decode(data, err), decode(mustParse(t, string(data)).Format())} {
			if err := compiled.Validate(document); err != nil {
				t.Errorf("%s: %v", file, err)
			}
		}
	}
	for _, invalidInput := range []string{`{"durration": "5m"}`, `{"duration": 60}`, `{"config": {"maxmemory-policy": "lru"}}`, `{"workloads": [{"ttlJitter": 10}]}`} {
		if compiled.Validate(decode([]byte(invalidInput), nil)) == nil {
			t.Errorf("the schema accepts %s", invalidInput)
		}
	}
}
