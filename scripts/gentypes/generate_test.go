package main

import (
	"strings"
	"testing"
)

func generateTestModules(t *testing.T, name string, customTypes map[string]string) (map[string]string, error) {
	t.Helper()
	p, err := loadProgram("./testdata/" + name)
	if err != nil {
		t.Fatal(err)
	}
	return generateModules(p, "github.com/keyfall-dev/keyfall/scripts/gentypes/testdata/"+name, customTypes, map[string]bool{"model.Note": true})
}

func TestGeneratedTypesMatchJSONEncoding(t *testing.T) {
	modules, err := generateTestModules(t, "api", map[string]string{"model.Size": "number | string"})
	if err != nil {
		t.Fatal(err)
	}
	for name, expected := range map[string]string{
		"api": `import type * as model from "./model.ts";

/** The request and response type of each method. */
export interface Methods {
  "item.get": { request: Request; response: Response | null };
  "item.list": { request: Record<string, never>; response: string[] };
}

export interface Request {
  document: Partial<model.Document>;
}

/** Response is documented. */
export interface Response {
  version: number;
  /** ` + "`timeout`" + ` shadows the embedded field. */
  timeout: number;
  "max-size": model.Size;
  counts?: Partial<Record<model.Color, number>>;
  nullable: number | null;
  optional?: number;
  gaps: (number | null)[];
  notes: model.Note[];
  pair: [string, string];
  Untagged: boolean;
}
`,
		"model": `
export type Color = "green" | "red";

export interface Document {
  version: number;
  timeout?: Duration;
}

export type Duration = string;

export interface Note {
  text: string;
}

export type Size = number | string;
`,
	} {
		if _, actual, _ := strings.Cut(modules[name], "DO NOT EDIT.\n"); actual != expected {
			t.Errorf("module %s is:\n%s\nexpected:\n%s", name, actual, expected)
		}
	}
}

func TestInexactTypesAreErrors(t *testing.T) {
	_, err := generateTestModules(t, "invalid", nil)
	for _, expected := range []string{
		"invalid.response.Value: interface{} has no exact JSON type",
		"invalid.response.Count: omitempty does not omit 0",
		"model.Size: the type has a custom JSON marshaler",
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error is %v, expected it to contain %q", err, expected)
		}
	}
}
