package realserver

import (
	"os"
	"path/filepath"
	"testing"
)

// listBinaries returns the servers to test with: those in KEYFALL_SERVERS,
// separated like PATH, or else the redis-server on PATH.
func listBinaries() []string {
	if list := os.Getenv("KEYFALL_SERVERS"); list != "" {
		return filepath.SplitList(list)
	}
	return []string{"redis-server"}
}

// StartForTest is Start, failing the test on an error and stopping the server when the test ends.
func StartForTest(t testing.TB, binary string, flags ...string) *Server {
	t.Helper()
	s, err := Start(binary, flags...)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Stop(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// ForEach runs test once for each server in KEYFALL_SERVERS (default: redis-server), as a subtest named after the server.
func ForEach(t *testing.T, test func(t *testing.T, binary string)) {
	t.Helper()
	for _, binary := range listBinaries() {
		name, err := detectServerName(binary)
		if err != nil {
			t.Fatal(err)
		}
		t.Run(name, func(t *testing.T) { test(t, binary) })
	}
}
