package main

import (
	"cmp"
	"go/types"
	"reflect"
	"slices"
	"strings"
)

// jsonField is a member of the JSON object of a struct.
type jsonField struct {
	*types.Var
	jsonName string
	options  []string
	// depth is the number of embedded structs through which the field is promoted.
	depth int
	// isInPointer means that one of those structs is embedded by pointer, so the member is absent if it is nil.
	isInPointer bool
}

func (f jsonField) isOmittable() bool {
	return slices.Contains(f.options, "omitzero") || slices.Contains(f.options, "omitempty")
}

// listJSONFields returns the members of a struct in order. Of several with one name, the shallowest remains.
func listJSONFields(s *types.Struct) []jsonField {
	all := flattenFields(s, 0, false)
	return slices.DeleteFunc(slices.Clone(all), func(field jsonField) bool {
		return slices.ContainsFunc(all, func(other jsonField) bool { return other.jsonName == field.jsonName && other.depth < field.depth })
	})
}

func flattenFields(s *types.Struct, depth int, isInPointer bool) (fields []jsonField) {
	for i := range s.NumFields() {
		field, tag := s.Field(i), reflect.StructTag(s.Tag(i)).Get("json")
		parts := strings.Split(tag, ",")
		fieldType := field.Type().Underlying()
		pointer, isPointer := fieldType.(*types.Pointer)
		if isPointer {
			fieldType = pointer.Elem().Underlying()
		}
		inner, isStruct := fieldType.(*types.Struct)
		switch {
		case tag == "-":
		case isStruct && (field.Embedded() && parts[0] == "" || slices.Contains(parts[1:], "embed")):
			fields = append(fields, flattenFields(inner, depth+1, isInPointer || isPointer)...)
		case field.Exported():
			fields = append(fields, jsonField{field, cmp.Or(parts[0], field.Name()), parts[1:], depth, isInPointer})
		}
	}
	return fields
}
