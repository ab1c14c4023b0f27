package diagnose

import (
	"strconv"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/internal/units"
)

// Fact is one input value, with its Redis name.
type Fact struct {
	Name string `json:"name"`
	// Value is empty where it is unknown.
	Value string `json:"value"`
	// Detail is a derived form of Value: a rounded size or a rate.
	Detail string `json:"detail,omitempty"`
}

func (r *serverInput) formatHeading() *message.Message {
	product, release := r.Product()
	name := strings.TrimSpace(product + " " + release)
	switch {
	case !r.hasInfo:
		return message.New("diagnose.configOnly", "Configuration only")
	case r.WindowSeconds == 0:
		return message.New("diagnose.untimed", "{0}; no rates, because the uptime is unknown", name)
	case r.Previous != nil:
		return message.New("diagnose.between", "{0}; rates between two INFO replies {1} apart", name, units.FormatSeconds(r.WindowSeconds))
	}
	return message.New("diagnose.sinceStart", "{0}; rates are averages over {1} of uptime", name, units.FormatSeconds(r.WindowSeconds))
}

// listFacts always includes the main INFO fields, so that missing ones show as unknown. It includes the
// other fields only if they are in the input.
func (r *serverInput) listFacts() []Fact {
	if !r.hasInfo {
		return nil
	}
	var facts []Fact
	appendFacts := func(isRequired bool, formatDetail func(name string, n float64) string, names ...string) {
		for _, name := range names {
			if n, ok := r.Number(name); ok {
				facts = append(facts, Fact{name, formatValue(n), formatDetail(name, n)})
			} else if isRequired {
				facts = append(facts, Fact{Name: name})
			}
		}
	}
	omitDetail := func(string, float64) string { return "" }
	formatSize := func(_ string, n float64) string { return units.FormatBytes(n) }
	formatRate := func(name string, _ float64) string {
		if perSecond, ok := r.Rate(name); ok {
			return units.FormatNumber(perSecond) + "/s"
		}
		return ""
	}
	facts = append(facts, Fact{Name: "role", Value: r.Text("role")})
	appendFacts(true, formatSize, "used_memory")
	appendFacts(false, formatSize, "used_memory_rss", "maxmemory_reservation", "maxfragmentationmemory_reservation")
	appendFacts(true, omitDetail, "keys", "expires")
	if databases := r.Databases(); len(databases) > 1 {
		for _, db := range databases[:min(len(databases), 16)] {
			facts = append(facts, Fact{"db" + strconv.Itoa(db.Index), formatValue(db.Keys), "expires=" + formatValue(db.Expires)})
		}
	}
	if avgTTL := r.computeAvgTTL(); avgTTL > 0 {
		facts = append(facts, Fact{"avg_ttl", units.FormatNumber(1000 * avgTTL), units.FormatSeconds(avgTTL)})
	}
	appendFacts(true, formatRate, "expired_keys")
	appendFacts(false, formatRate, "expired_keys_active")
	appendFacts(true, formatRate, "evicted_keys", "keyspace_hits", "keyspace_misses")
	if hitRate, ok := r.HitRate(); ok {
		facts = append(facts, Fact{Name: "hits / (hits + misses)", Value: units.FormatPercent(hitRate)})
	}
	appendFacts(true, omitDetail, "expired_stale_perc", "expired_time_cap_reached_count")
	return facts
}

func formatValue(n float64) string {
	if n < 100 {
		return strconv.FormatFloat(n, 'f', -1, 64)
	}
	return units.FormatNumber(n)
}

func (r *serverInput) listSettingFacts() []Fact {
	var facts []Fact
	for _, s := range config.Settings(r.model) {
		value, known := r.settings[s.Name]
		fact := Fact{Name: s.Name, Value: value}
		if n, err := strconv.ParseFloat(value, 64); err == nil && s.Kind == config.Bytes && n >= 1024 {
			fact.Value, fact.Detail = units.FormatNumber(n), units.FormatBytes(n)
		}
		if known || s.Name == "maxmemory" || s.Name == "maxmemory-policy" {
			facts = append(facts, fact)
		}
	}
	return facts
}
