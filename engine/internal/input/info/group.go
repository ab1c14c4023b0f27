package info

import (
	"maps"
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
	"github.com/keyfall-dev/keyfall/engine/internal/redis/config"
)

// maxReplies limits the INFO replies in one input. Only the first and last are used.
const maxReplies = 10_000

// groupReplies groups fields into replies. A block of fields ends at "# Server" or at a repeated
// field. It is merged into the previous reply if the two have no field in common, as when sections
// are requested separately.
func groupReplies(fields []field, isLog bool) ([]*Snapshot, error) {
	replies, block := []*Snapshot{newSnapshot()}, newSnapshot()
	endBlock := func() {
		if replies[len(replies)-1].overlaps(block) {
			replies = append(replies, newSnapshot())
		}
		replies[len(replies)-1].merge(block)
		block = newSnapshot()
	}
	var fallbackFields []field
	for _, f := range fields {
		switch {
		case len(replies) > maxReplies:
			return nil, message.New("info.replies", "input exceeds the limit of {0} INFO {0|reply|replies}; only two are needed", maxReplies).AtLine(f.line)
		case f.name == sectionHeader && f.value == "server":
			endBlock()
		case f.name == sectionHeader:
			block.hasKeyspace = true
		case !f.isValid():
		case f.hasPrefix && !isLog:
			fallbackFields = append(fallbackFields, f)
		default:
			if block.isDuplicate(f.name) {
				endBlock()
			}
			block.setField(f)
			block.fallbackFields, fallbackFields = append(block.fallbackFields, fallbackFields...), nil
		}
	}
	block.fallbackFields = append(block.fallbackFields, fallbackFields...)
	endBlock()
	for _, reply := range replies {
		for _, f := range reply.fallbackFields {
			if !reply.hasField(f.name) {
				reply.setField(f)
			}
		}
		reply.fallbackFields = nil
		reply.deriveFields()
	}
	return replies, nil
}

func (s *Snapshot) setField(f field) {
	if slices.Contains(textFields, f.name) {
		s.texts[f.name] = f.value
	} else {
		s.numbers[f.name], _ = parseNumber(f.value)
	}
}

func (s *Snapshot) hasField(name string) bool {
	_, isNumber := s.numbers[name]
	_, isText := s.texts[name]
	return isNumber || isText
}

// isDuplicate excludes hz and maxmemory, which also appear in a configuration dump.
func (s *Snapshot) isDuplicate(name string) bool { return s.hasField(name) && !config.IsModelled(name) }

func (s *Snapshot) overlaps(block *Snapshot) bool {
	for name := range block.numbers {
		if s.isDuplicate(name) {
			return true
		}
	}
	for name := range block.texts {
		if s.isDuplicate(name) {
			return true
		}
	}
	return false
}

func (s *Snapshot) merge(block *Snapshot) {
	maps.Copy(s.numbers, block.numbers)
	maps.Copy(s.texts, block.texts)
	s.hasKeyspace = s.hasKeyspace || block.hasKeyspace
	s.fallbackFields = append(s.fallbackFields, block.fallbackFields...)
}
