// Command wasm is the transport between JavaScript and package app. It is built
// as a WASI reactor and runs in a worker.
//
// A call is a method name, a JSON request and an optional binary body. Its
// response is JSON and an optional binary body. The other end is
// web/src/engine/instance.ts.
package main

import (
	"time"

	"github.com/keyfall-dev/keyfall/engine/app"
)

var session = app.NewSession(time.Now,
	app.CoreMethods(), app.ImportMethods(), app.TraceMethods(), app.SizingMethods(), app.ExportMethods())

// The main function of a reactor never runs.
func main() {}
