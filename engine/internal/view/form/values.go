// Package form implements the logic of the page's forms: each control's value and
// overrides, edits, console completion, predefined comparisons, and translatable labels.
package form

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"strconv"
	"time"

	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
	"github.com/keyfall-dev/keyfall/engine/scenario"
)

// Value is what one control shows.
type Value struct {
	// Text is as a user would type it. An object that is present has "yes".
	Text string `json:"text"`
	// Number is the slider position: seconds, bytes, a fraction, or the length of a list.
	Number float64 `json:"number"`
}

// State is what the controls of a scenario show.
type State struct {
	// Values has every value that is set or has a default, at time zero of the base run,
	// under paths such as "config.hz", "replica.lag" and "workloads.0.ttls.1.share".
	Values map[string]Value `json:"values"`
	// Overrides has the same keys as Values.
	Overrides map[string][]Override `json:"overrides"`
}

// NewState returns the state of a valid scenario's controls.
func NewState(s scenario.Scenario) State {
	runs := s.Runs()
	values := listValues(runs[0])
	return State{Values: values, Overrides: listOverrides(s, runs, values)}
}

// listValues ignores errors, because run is an element of a valid scenario's Runs.
func listValues(run scenario.Scenario) map[string]Value {
	server, settings, _ := run.Settings()
	values := map[string]Value{}
	for _, setting := range config.Settings(server) {
		text, _ := settings.Get(setting.Name)
		number, _ := strconv.ParseFloat(text, 64)
		if setting.Kind == config.Bytes && number > 0 {
			text = scenario.Bytes(number).String()
		}
		values["config."+setting.Name] = Value{text, number}
	}

	run.Config, run.Events, run.View = nil, nil, nil
	document, _ := json.Marshal(run, jsontext.AllowInvalidUTF8(true))
	collectValues(values, "", scenario.Fields(), document)
	return values
}

// collectValues adds the members of an encoded scenario, or of an object in one, to values, with prefix before each path.
func collectValues(values map[string]Value, prefix string, fields []scenario.Field, encoded jsontext.Value) {
	var members map[string]jsontext.Value
	_ = json.Unmarshal(encoded, &members)
	for _, f := range fields {
		switch path, member := prefix+f.Name, members[f.Name]; member.Kind() {
		case jsontext.KindInvalid: // unset
		case jsontext.KindBeginObject:
			values[path] = Value{Text: "yes"}
			collectValues(values, path+".", f.Fields, member)
		case jsontext.KindBeginArray:
			var items []jsontext.Value
			_ = json.Unmarshal(member, &items)
			values[path] = Value{Number: float64(len(items))}
			for i, item := range items {
				collectValues(values, path+"."+strconv.Itoa(i)+".", f.Fields, item)
			}
		case jsontext.KindString:
			var text string
			_ = json.Unmarshal(member, &text)
			values[path] = parseScalar(f.Kind, text)
		default:
			values[path] = parseScalar(f.Kind, string(member))
		}
	}
}

// parseScalar parses text that the scenario's encoder has produced, so it ignores errors.
func parseScalar(kind scenario.Kind, text string) Value {
	number, _ := strconv.ParseFloat(text, 64)
	switch kind {
	case scenario.KindDuration:
		d, _ := scenario.ParseDuration(text)
		return Value{text, time.Duration(d).Seconds()}
	case scenario.KindBytes:
		n, _ := config.ParseBytes(text)
		return Value{text, float64(n)}
	case scenario.KindRatio:
		return Value{scenario.Ratio(number).String(), number}
	case scenario.KindBool:
		return Value{Text: "yes"}
	case scenario.KindInt, scenario.KindNumber:
		return Value{text, number}
	default:
		return Value{Text: text}
	}
}
