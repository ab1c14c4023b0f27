// Command schema prints the JSON Schema of a scenario file, for the site and the npm package.
package main

import (
	"fmt"
	"log"

	"github.com/keyfall-dev/keyfall/engine/scenario"
)

func main() {
	schema, err := scenario.JSONSchema()
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s\n", schema)
}
