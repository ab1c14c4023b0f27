package config

import (
	"testing"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/version"
)

func TestSetThenGet(t *testing.T) {
	for _, c := range []struct{ server, name, value, expected string }{
		{"redis-8.8", "MAXMEMORY", "1500m", "1500000000"},
		{"redis-8.8", "maxmemory", "2MB", "2097152"},
		{"redis-8.8", "hz", "9000", "500"},
		{"redis-8.8", "hz", "0", "1"},
		{"redis-8.8", "maxmemory-clients", "10%", "10%"},
		{"redis-8.8", "maxmemory-policy", "ALLKEYS-LRM", "allkeys-lrm"},
		{"redis-8.8", "hash-max-ziplist-entries", "7", "7"},
		{"redis-7.2", "maxmemory-samples", "65", "65"},
		{"redis-7.4", "maxmemory-samples", "65", "maxmemory-samples: 65 is not between 1 and 64"},
		{"redis-7.4", "maxmemory-policy", "allkeys-lrm", "maxmemory-policy: Redis 7.4 has no policy allkeys-lrm"},
		{"redis-7.4", "maxmemory-policy", "allkeys_lru", `maxmemory-policy: unknown name "allkeys_lru"; did you mean "allkeys-lru"?`},
		{"redis-7.4", "maxmemroy", "1", `unknown name "maxmemroy"; did you mean "maxmemory"?`},
		{"redis-7.4", "hz", "+5", `hz: "+5" is not a whole number`},
		{"redis-6.2", "hash-max-listpack-entries", "7", "hash-max-listpack-entries: Redis 6.2 has no such setting"},
		{"redis-5.0", "active-expire-effort", "2", "active-expire-effort: Redis 5.0 has no such setting"},
		{"valkey-9.1", "dynamic-hz", "no", "dynamic-hz: Valkey 9.1 has no such setting"},
	} {
		v, err := version.Lookup(c.server)
		if err != nil {
			t.Fatal(err)
		}
		settings := Default(v)
		err = settings.Set(c.name, c.value)
		actual, _ := settings.Get(c.name)
		if err != nil {
			actual = err.Error()
		}
		if actual != c.expected {
			t.Errorf("%s: %s %s returned %q, expected %q", c.server, c.name, c.value, actual, c.expected)
		}
	}
}

func TestEverySettingHasItsDefaultValue(t *testing.T) {
	for _, v := range version.All() {
		settings := Default(v)
		for _, s := range Settings(v) {
			if actual, _ := settings.Get(s.Name); actual != s.Default {
				t.Errorf("%s: %s is %q, expected %q", v.Name, s.Name, actual, s.Default)
			}
		}
	}
}
