// Command gentypes generates the TypeScript types of the page's calls from package engine/app.
//
// It writes one module for each Go package that declares a reachable type, and
// the interface Methods, which maps each method name to its request and
// response. The types describe the output of encoding/json/v2 with the options
// in engine/app/encoding.go. Run it in the repository root.
//
// It uses go/types because a syntactic converter such as tygo cannot follow a
// type into another package, promote embedded fields or detect a custom marshaler.
package main

import (
	"log"
	"os"
	"path/filepath"
)

const (
	appPackage      = "github.com/keyfall-dev/keyfall/engine/app"
	outputDirectory = "web/src/engine/generated"
)

// customTypes has the TypeScript type of each Go type with a custom JSON marshaler.
// A text marshaler needs no entry, because its type is always string.
var customTypes = map[string]string{
	"scenario.Bytes": "number | string",
	"app.wireReply":  "null | string | number | { error: string } | { integer: string } | WireReply[]",
}

// nonNullTypes are referenced by pointers that are nil only in a field that is then omitted.
var nonNullTypes = map[string]bool{"message.Message": true}

func main() {
	log.SetFlags(0)
	log.SetPrefix("gentypes: ")
	program, err := loadProgram("./engine/...")
	if err != nil {
		log.Fatal(err)
	}
	modules, err := generateModules(program, appPackage, customTypes, nonNullTypes)
	if err == nil {
		err = writeModules(outputDirectory, modules)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// writeModules replaces the contents of directory.
func writeModules(directory string, modules map[string]string) error {
	if err := os.RemoveAll(directory); err != nil {
		return err
	}
	if err := os.MkdirAll(directory, 0o755); err != nil {
		return err
	}
	for name, text := range modules {
		if err := os.WriteFile(filepath.Join(directory, name+".ts"), []byte(text), 0o644); err != nil {
			return err
		}
	}
	return nil
}
