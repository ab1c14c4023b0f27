package detect

import (
	"os"
	"testing"
)

func readFixture(t *testing.T, path string) string {
	t.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestIdentifyKind(t *testing.T) {
	for _, test := range []struct {
		fileName, content string
		expected          Kind
	}{
		{"", readFixture(t, "../info/testdata/info-hosted-ruby-hash.txt"), KindInfoOrConfig},
		{"", readFixture(t, "../conf/testdata/redis-invalid.conf"), KindInfoOrConfig},
		{"", `{"maxmemory":"0","hz":"10"}`, KindInfoOrConfig},
		{"redis.CONF", "port 6379\n", KindInfoOrConfig},
		{"", `{"version":1,"config":{"hz":"10"}}`, KindScenario},
		{"", `{"titel":`, KindScenario},
		{"sale.json", "[]", KindScenario},
		{"", "OK\n1798905202.724002 [0 127.0.0.1:1] \"SET\" \"stats\" \"used_memory:5\"\n", KindTrace},
		{"", "role:admin\nrole:7\nuser:1\ndatabases\n", KindTrace},
		{"", "time,key\n0,a\n", KindTrace},
		{"", "\x1f\x8b\x08\x00", KindTrace},
	} {
		if actual := IdentifyKind(test.fileName, []byte(test.content)); actual != test.expected {
			t.Errorf("IdentifyKind(%q, %.40q) = %s, expected %s", test.fileName, test.content, actual, test.expected)
		}
	}
}
