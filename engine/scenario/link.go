package scenario

import (
	"bytes"
	"compress/flate"
	"encoding/base64"
	"encoding/binary"
	"fmt"
	"hash/crc32"
	"io"
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// A link's fragment is "k<format>-<length>-<payload>". The payload is a CRC-32
// and the deflated JSON, in letters and digits only: chat apps and Markdown remove
// underscores and trailing punctuation. The length distinguishes a truncated
// link from a corrupted one.
const linkFormat = 1

// linkDictionary primes the compressor, which halves a typical link. It is part
// of link format 1: any change to it breaks every link that has been shared.
const linkDictionary = ` the replica primary memory of and with that are is a keys expire evicted dead sweep hit rate second TTL https://github.com/redis/redis/issues/` +
	`"credit":"","epoch":,"allocatorQuantum":16,"baselineMemory":,"scanEvery":"","costs":{"clients":,"backendLatency":"","fragmentation":true,"shards":,` +
	`"replica":{"lag":"","staleReads":true,"reads":"sample":"shift":{"every":"","by":"repeat":true,"sizes":[{"size":"type":"hash","elements":` +
	`"ttls":[{"ttl":"","share":0."ttlByHeat":true,"deadline":"","writes":0."refill":true,"rewrite":{"index":"","preload":"changesEvery":"","prefix":"","db":` +
	`"start":"","stop":"","burst":{"every":"","length":"","factor":"wave":{"period":"","depth":"until":"sessions","counters","mix","scan","bulk",` +
	`"strategy":"lazy-only"timers"delay-queue"full-scan"lazyfree-lazy-expire":"yes","appendonly":"yes","maxmemory-samples":"hz":"active-expire-effort":"10"` +
	`noeviction volatile-lru volatile-lfu volatile-ttl volatile-random allkeys-random valkey-9.1 redis-7.0 redis-7.2 redis-6.2 SIM WORKLOAD ` +
	`,"view":{"charts":["memory","expired","evicted","moment":"","from":"","to":"","speed":"totals":true,"scope":"","lesson":"` +
	`"variants":[{"name":"","config":{"maxmemory-policy":"allkeys-lfu"}},{"name":"","server":"` +
	`"}],"events":[{"at":"1m","command":"CONFIG SET maxmemory"},{"at":"},{"name":"","pattern":"insert","rate":` +
	`{"version":1,"title":"","about":"","name":"","server":"redis-8.8","seed":1,"duration":"5m","interval":"1s",` +
	`"config":{"maxmemory":"32mb","maxmemory-policy":"allkeys-lru"},"workloads":[{"name":"","pattern":"read-through","rate":1000,` +
	`"keys":100000,"zipf":1,"keySize":20,"valueSize":100,"ttl":"1m","ttlJitter":0.1}]}`

var (
	toAlphanumeric   = strings.NewReplacer("z", "z0", "-", "z1", "_", "z2")
	fromAlphanumeric = strings.NewReplacer("z0", "z", "z1", "-", "z2", "_")
)

// Encode returns the whole scenario as a URL fragment, without the "#".
func Encode(s Scenario) (string, error) {
	if err := s.Validate(); err != nil {
		return "", err
	}
	document, err := s.marshal()
	if err != nil {
		return "", err
	}
	if len(document) > MaxDocumentBytes {
		return "", newTooLargeError()
	}
	return encodeFragment(document)
}

func encodeFragment(document []byte) (string, error) {
	packed := bytes.NewBuffer(binary.BigEndian.AppendUint32(nil, crc32.ChecksumIEEE(document)))
	deflater, err := flate.NewWriterDict(packed, flate.BestCompression, []byte(linkDictionary))
	if err != nil {
		return "", err
	}
	if _, err := deflater.Write(document); err != nil {
		return "", err
	}
	if err := deflater.Close(); err != nil {
		return "", err
	}
	payload := toAlphanumeric.Replace(base64.RawURLEncoding.EncodeToString(packed.Bytes()))
	return fmt.Sprintf("k%d-%d-%s", linkFormat, len(payload), payload), nil
}

// Link returns base, the address of a playground, with the scenario as its fragment.
func Link(base string, s Scenario) (string, error) {
	fragment, err := Encode(s)
	if err != nil {
		return "", err
	}
	base, _, _ = strings.Cut(base, "#")
	return base + "#" + fragment, nil
}

// IsLink reports whether text is a link, possibly truncated, rather than a name or a document.
func IsLink(text string) bool {
	format, _, found := strings.Cut(extractFragment(text), "-")
	_, ok := parseFormatVersion(format)
	return ok && found || strings.HasPrefix(text, "http://") || strings.HasPrefix(text, "https://")
}

// extractFragment returns the text after the last "#". It first reverts the line wrapping and "#" escaping of mail clients.
func extractFragment(link string) string {
	link = strings.ReplaceAll(strings.Join(strings.Fields(link), ""), "%23", "#")
	return link[strings.LastIndex(link, "#")+1:]
}

func parseFormatVersion(text string) (int, bool) {
	digits, ok := strings.CutPrefix(text, "k")
	n, err := strconv.Atoi(digits)
	return n, ok && err == nil && n > 0
}

// Decode reads and validates the scenario in a link, or in its fragment alone.
// Text after the link, such as a period or a bracket, is ignored.
func Decode(link string) (Scenario, error) {
	if len(link) > 2*MaxDocumentBytes {
		return Scenario{}, newTooLargeError()
	}
	payload, problem := extractPayload(extractFragment(link))
	if problem != nil {
		return Scenario{}, problem
	}
	packed, err := base64.RawURLEncoding.DecodeString(fromAlphanumeric.Replace(payload))
	if err != nil || len(packed) < crc32.Size {
		return Scenario{}, newDamagedLinkError()
	}
	inflater := flate.NewReaderDict(bytes.NewReader(packed[crc32.Size:]), []byte(linkDictionary))
	document, err := io.ReadAll(io.LimitReader(inflater, MaxDocumentBytes+1))
	if len(document) > MaxDocumentBytes {
		return Scenario{}, newTooLargeError()
	}
	if err != nil || crc32.ChecksumIEEE(document) != binary.BigEndian.Uint32(packed) {
		return Scenario{}, newDamagedLinkError()
	}
	var s Scenario
	err = s.UnmarshalJSON(document)
	return s, err
}

func extractPayload(fragment string) (string, *message.Message) {
	header, rest, _ := strings.Cut(fragment, "-")
	format, ok := parseFormatVersion(header)
	if !ok && fragment != "k" {
		return "", message.New("link.none", "this link contains no scenario; expected a fragment that starts with #k1-")
	}
	if format > linkFormat {
		return "", message.New("link.newer", "this link has format {0}, from a newer Keyfall; this one reads format {1}", format, linkFormat)
	}
	count, payload, whole := strings.Cut(rest, "-")
	length, err := strconv.Atoi(count)
	if whole && err != nil {
		return "", newDamagedLinkError()
	}
	if !whole || len(payload) < length {
		return "", message.New("link.cutOff", "this link is truncated; copy the complete link, or ask the sender for it again")
	}
	return payload[:length], nil
}

func newDamagedLinkError() *message.Message {
	return message.New("link.damaged", "this link is damaged: some of its characters have changed; ask for it again")
}
