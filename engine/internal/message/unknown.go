package message

import (
	"strings"

	"github.com/agnivade/levenshtein"
)

// maxNameLength is the length in bytes at which an unknown name is truncated; a longer one is not a typo.
const maxNameLength = 80

// NewUnknownName reports that name is not in known, and suggests the nearest known name by edit distance.
func NewUnknownName(name string, known []string) *Message {
	if len(name) > maxNameLength {
		name = strings.ToValidUTF8(name[:maxNameLength], "") + "…"
	}
	nearest, minDistance := "", len(name)/2+1
	for _, candidate := range known {
		if distance := levenshtein.ComputeDistance(strings.ToLower(name), strings.ToLower(candidate)); distance < minDistance {
			nearest, minDistance = candidate, distance
		}
	}
	if nearest != "" {
		return New("name.nearest", `unknown name "{0}"; did you mean "{1}"?`, name, nearest)
	}
	return New("name.unknown", `unknown name "{0}"; choose from {1}`, name, strings.Join(known, ", "))
}
