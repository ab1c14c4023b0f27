package info

import (
	"strconv"
	"strings"
	"testing"

	"github.com/gomodule/redigo/redis"

	"github.com/keyfall-dev/keyfall/internal/realserver"
)

// The optional sections reuse field names of the default ones, which must not start a second reply.
func TestParseInfoEverythingFromRealServer(t *testing.T) {
	realserver.ForEach(t, func(t *testing.T, binary string) {
		live := realserver.StartForTest(t, binary, "--maxmemory", "64mb")
		for i := range 3 {
			if _, err := live.Do("SETEX", strconv.Itoa(i), 100, "v"); err != nil {
				t.Fatal(err)
			}
		}
		for _, line := range []string{"CONFIG GET hz", "CONFIG SET hz 10", "CLIENT ID", "CLIENT LIST", "SCAN 0", "NOSUCH", "INCR 0"} {
			words := strings.Fields(line)
			_, _ = live.Do(words[0], redis.Args{}.AddFlat(words[1:])...) // the last two are for the error counts
		}
		text, err := redis.String(live.Do("INFO", "EVERYTHING"))
		if err != nil {
			t.Fatal(err)
		}
		replies, err := parseText(text)
		if err != nil || len(replies) != 1 {
			t.Fatalf("%d replies, %v", len(replies), err)
		}
		for name, expected := range map[string]float64{"keys": 3, "expires": 3, "writes": 3, "cmdstat_scan.calls": 1, "maxmemory": 64 << 20} {
			if actual, _ := replies[0].Number(name); actual != expected {
				t.Errorf("%s is %v, expected %v", name, actual, expected)
			}
		}
		if model, exact := replies[0].NearestVersion(); exact && model.Name != live.Name {
			t.Errorf("%s was identified as %s", live.Name, model.Name)
		}
	})
}
