package main

import (
	"bytes"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

func runProgram(t *testing.T, env []string, program string, args ...string) string {
	t.Helper()
	cmd := exec.Command(program, args...)
	cmd.Env, cmd.Stderr = env, os.Stderr
	out, err := cmd.Output()
	if err != nil {
		t.Fatalf("%s: %v", cmd, err)
	}
	return strings.TrimSpace(string(out))
}

const runUnderWASI = `
const wasi = new (require('node:wasi').WASI)({ version: 'preview1' });
const module = new WebAssembly.Module(require('node:fs').readFileSync(process.argv[1]));
wasi.start(new WebAssembly.Instance(module, wasi.getImportObject()));`

func TestHotPackagesAreInTheWasm(t *testing.T) {
	env := append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm")
	dependencies := runProgram(t, env, "go", "list", "-deps", "../../wasm") + "\n"
	for _, path := range hotPackages {
		if !strings.Contains(dependencies, "/"+path+"\n") {
			t.Errorf("the wasm has no package .../%s; update hotPackages", path)
		}
	}
}

func TestTunedProgramSuspendsGrowsStackAndRecovers(t *testing.T) {
	file := filepath.Join(t.TempDir(), "resume.wasm")
	runProgram(t, append(os.Environ(), "GOOS=wasip1", "GOARCH=wasm"), "go", "build", "-o", file, "./testdata/resume")
	module, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	tuned := rewriteModule(module, false)
	// This detects a Go release that compiles jumps differently, which would disable the pass.
	if bytes.Count(tuned, []byte{opLocalSet, pcLocal, opBr}) > bytes.Count(module, []byte{opLocalSet, pcLocal, opBr})/2 {
		t.Error("most jumps still go through a table")
	}
	if err := os.WriteFile(file, tuned, 0o600); err != nil {
		t.Fatal(err)
	}
	actual, expected := runProgram(t, nil, "node", "--no-warnings", "-e", runUnderWASI, file), runProgram(t, nil, "go", "run", "./testdata/resume")
	if actual != expected || !strings.HasPrefix(actual, "map[0:") {
		t.Errorf("the tuned module printed %s, expected %s", actual, expected)
	}
}
