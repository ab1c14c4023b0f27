package scenario

import (
	"encoding/json/jsontext"
	"encoding/json/v2"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

type schema = map[string]any

// JSONSchema describes the document for editors. It accepts the usual spelling
// of every value; only Validate checks constraints between fields.
func JSONSchema() ([]byte, error) {
	root := buildObjectSchema(scenarioFields)
	root["$schema"] = "http://json-schema.org/draft-07/schema#"
	root["title"] = "Keyfall scenario"
	root["properties"].(schema)["$schema"] = schema{"type": "string"}
	return json.Marshal(root, encodeOptions, jsontext.EscapeForHTML(true), jsontext.WithIndent("  "))
}

func buildObjectSchema(fields []Field) schema {
	properties := schema{}
	for i := range fields {
		f := &fields[i]
		property := f.buildSchema()
		property["title"], property["description"] = f.Label, f.Help
		if value, err := f.parse(f.Default); f.Default != "" && err == nil {
			property["default"] = value
		}
		properties[f.Name] = property
	}
	return schema{"type": "object", "properties": properties, "additionalProperties": false}
}

func (f *Field) buildSchema() schema {
	ranged := func(types any) schema { return schema{"type": types, "minimum": f.Min, "maximum": f.Max} }
	written := func(types []string, pattern string) schema {
		s := ranged(types)
		s["pattern"] = pattern
		return s
	}
	switch f.Kind {
	case KindDuration:
		return schema{"type": []string{"string", "integer"}, "minimum": 0, "maximum": 0, "pattern": `^(0|([0-9]*\.?[0-9]+(ns|us|µs|ms|s|m|h|d))+)$`}
	case KindBytes:
		return written([]string{"integer", "string"}, `^[0-9]+ ?[kmgKMG]?[bB]?$`)
	case KindRatio:
		return written([]string{"number", "string"}, `^[0-9]*\.?[0-9]+ ?%$`)
	case KindInt:
		return ranged("integer")
	case KindNumber:
		return ranged("number")
	case KindBool:
		return schema{"type": "boolean"}
	case KindChoice:
		return schema{"enum": f.Choices}
	case KindText:
		return schema{"type": "string", "maxLength": f.Max}
	case KindNames:
		return schema{"type": "array", "maxItems": f.Max, "items": schema{"type": "string"}}
	case KindList:
		return schema{"type": "array", "maxItems": f.Max, "items": buildObjectSchema(f.Fields)}
	case KindConfig:
		return buildConfigSchema()
	case KindPatches:
		return schema{"type": "object", "additionalProperties": buildPatchSchema()}
	default:
		return buildObjectSchema(f.Fields)
	}
}

// buildPatchSchema is a workload in which null unsets a field.
func buildPatchSchema() schema {
	patch := buildObjectSchema(workloadFields)
	properties := patch["properties"].(schema)
	delete(properties, "name")
	for name, property := range properties {
		properties[name] = schema{"anyOf": []any{property, schema{"type": "null"}}}
	}
	return patch
}

// buildConfigSchema has the settings of every server version. The default version has the most choices, so it is applied last.
func buildConfigSchema() schema {
	properties := schema{}
	newest, _ := version.Lookup(version.Default) // the default always exists
	for _, server := range append(version.All(), newest) {
		for _, setting := range config.Settings(server) {
			property := schema{"type": []string{"integer", "string"}}
			switch setting.Kind {
			case config.Boolean:
				property = schema{"enum": []any{"yes", "no", true, false}}
			case config.Choice:
				property = schema{"enum": setting.Choices}
			case config.Integer, config.Bytes:
				property["minimum"], property["maximum"] = setting.Min, min(setting.Max, maxSafeInteger)
			}
			property["description"] = setting.Help
			properties[setting.Name] = property
		}
	}
	return schema{"type": "object", "properties": properties, "additionalProperties": false}
}
