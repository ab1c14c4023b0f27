package app

import (
	"encoding/json/jsontext"
	"encoding/json/v2"
	"errors"
	"math"
	"time"
	"unsafe"

	"github.com/keyfall-dev/keyfall/engine/inspect"
	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// scripts/gentypes assumes these options: a nil slice is [], a nil map is {}, and a time.Duration is a number.
var jsonOptions = json.JoinOptions(
	// Key names and file contents may be any bytes, and a JavaScript string may have an unpaired surrogate.
	jsontext.AllowInvalidUTF8(true),
	// JSON.stringify writes no duplicate names, so the check is unnecessary.
	jsontext.AllowDuplicateNames(true),
	json.Deterministic(true),
	json.WithMarshalers(json.JoinMarshalers(json.MarshalToFunc(encodeDuration), json.MarshalToFunc(encodeMessage))),
)

func encodeDuration(encoder *jsontext.Encoder, d time.Duration) error {
	return encoder.WriteToken(jsontext.Int(d.Nanoseconds()))
}

// encodeMessage selects the page's wording of every message in a response or an error.
func encodeMessage(encoder *jsontext.Encoder, m *message.Message) error {
	if m.PageText == "" {
		return errors.ErrUnsupported // selects the default encoding
	}
	return json.MarshalEncode(encoder, m.ForPage())
}

func encodeJSON(value any) ([]byte, error) { return json.Marshal(value, jsonOptions) }

func decodeJSON(text []byte, value any) error { return json.Unmarshal(text, value, jsonOptions) }

// milliseconds is the unit of the page's times and durations.
type milliseconds float64

func toMilliseconds[D ~int64](d D) milliseconds {
	return milliseconds(float64(d) / float64(time.Millisecond))
}

func (m milliseconds) toDuration() time.Duration {
	return time.Duration(math.Round(float64(m) * float64(time.Millisecond)))
}

// viewAsBytes returns the memory of values without copying, in the layout that a JavaScript typed array reads.
func viewAsBytes[T float64 | inspect.Cell](values []T) []byte {
	var element T
	return unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(values))), len(values)*int(unsafe.Sizeof(element)))
}
