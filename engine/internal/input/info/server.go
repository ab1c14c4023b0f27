package info

import (
	"slices"
	"strings"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

// Server is a server's latest reply, with an earlier reply from which to compute rates.
type Server struct {
	*Snapshot
	// Previous is nil unless two replies are comparable.
	Previous *Snapshot
	// WindowSeconds is the time that Delta covers: between the replies, or else the uptime. 0 is unknown.
	WindowSeconds float64
}

// Combine selects the server to describe from one or more replies. The notices report the replies that it ignored.
func Combine(replies []*Snapshot) (*Server, []*message.Message) {
	var notices []*message.Message
	isReplica := (*Snapshot).IsReplica
	if primaries := slices.DeleteFunc(slices.Clone(replies), isReplica); len(primaries) > 0 && len(primaries) < len(replies) {
		notices = append(notices, message.New("info.primaryOnly", "The replica's INFO was ignored: expiration and eviction run on the primary."))
		replies = primaries
	}
	previous, latest := replies[0], replies[len(replies)-1]
	s := &Server{Snapshot: latest, WindowSeconds: latest.numbers["uptime_in_seconds"]}
	if len(replies) == 1 {
		return s, notices
	}
	if a, b := previous.Text("run_id"), latest.Text("run_id"); a != "" && b != "" && a != b {
		return s, append(notices, message.New("info.otherServer", "The replies have different run_ids: two servers, or a restart between them. Only the last was used."))
	}
	seconds, hasTimestamps := secondsBetween(previous, latest)
	if seconds < 0 && !hasCounterDecreased(latest, previous) {
		previous, latest, seconds = latest, previous, -seconds
		s.Snapshot, s.WindowSeconds = latest, latest.numbers["uptime_in_seconds"]
	}
	if seconds < 0 || hasCounterDecreased(previous, latest) {
		return s, append(notices, message.New("info.reset", "A counter decreased between the replies, after a restart or CONFIG RESETSTAT. Only the last was used."))
	}
	latest.inheritFields(previous)
	if !slices.ContainsFunc(append(counters[:], "keys"), previous.hasField) { // there is nothing to compare
		s.WindowSeconds = latest.numbers["uptime_in_seconds"]
		return s, notices
	}
	if hasTimestamps && seconds == 0 {
		return s, append(notices, message.New("info.sameMoment", "The replies have the same timestamp. Take the second a minute after the first."))
	}
	s.Previous, s.WindowSeconds = previous, seconds
	if !hasTimestamps {
		notices = append(notices, message.New("info.untimed", "The time between the replies is unknown. Include the Server section in both to get rates."))
	}
	return s, notices
}

func secondsBetween(previous, latest *Snapshot) (float64, bool) {
	if previous.hasField("server_time_usec") && latest.hasField("server_time_usec") {
		return (latest.numbers["server_time_usec"] - previous.numbers["server_time_usec"]) / 1e6, true
	}
	if previous.hasField("uptime_in_seconds") && latest.hasField("uptime_in_seconds") {
		return latest.numbers["uptime_in_seconds"] - previous.numbers["uptime_in_seconds"], true
	}
	return 0, false
}

var counters = [...]string{"total_commands_processed", "expired_keys", "evicted_keys", "keyspace_hits", "keyspace_misses"}

func hasCounterDecreased(previous, latest *Snapshot) bool {
	return slices.ContainsFunc(counters[:], func(name string) bool { return latest.hasField(name) && latest.numbers[name] < previous.numbers[name] })
}

// inheritFields copies the fields that only the previous reply has. It removes the numeric ones
// from that reply, where they would give a delta of 0.
func (s *Snapshot) inheritFields(previous *Snapshot) {
	for name, text := range previous.texts {
		if !s.hasField(name) {
			s.texts[name] = text
		}
	}
	ownKeyspace := s.hasField("keys")
	for name, n := range previous.numbers {
		if emptied := ownKeyspace && strings.HasPrefix(name, "db"); !s.hasField(name) && !emptied {
			s.numbers[name] = n
			delete(previous.numbers, name)
		}
	}
}

// Delta returns a field's change between the replies or, with one reply, a counter's total since
// the server started or its statistics were reset.
func (s *Server) Delta(name string) (float64, bool) {
	latest, ok := s.Number(name)
	if s.Previous == nil {
		return latest, ok
	}
	previous, okPrevious := s.Previous.Number(name)
	if !ok || !okPrevious {
		return 0, false
	}
	return latest - previous, true
}

// Rate returns Delta per second.
func (s *Server) Rate(name string) (float64, bool) {
	change, ok := s.Delta(name)
	if !ok || s.WindowSeconds == 0 {
		return 0, false
	}
	return change / s.WindowSeconds, true
}

// HitRate returns the ratio of reads that hit, over WindowSeconds.
func (s *Server) HitRate() (float64, bool) {
	hits, okHits := s.Delta("keyspace_hits")
	misses, okMisses := s.Delta("keyspace_misses")
	if !okHits || !okMisses || hits+misses == 0 {
		return 0, false
	}
	return hits / (hits + misses), true
}
