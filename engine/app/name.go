package app

import (
	"slices"

	"github.com/keyfall-dev/keyfall/engine/internal/message"
)

func nameMethods() []Method {
	return []Method{newMethod("name.check", (*Session).checkName)}
}

type checkNameRequest struct {
	// Path is the location in the error, such as an attribute's name.
	Path       string   `json:"path"`
	Name       string   `json:"name"`
	KnownNames []string `json:"knownNames"`
}

// checkName validates a name from a list that only the page has. The error suggests the nearest known name.
func (*Session) checkName(request checkNameRequest) (empty, error) {
	if slices.Contains(request.KnownNames, request.Name) {
		return empty{}, nil
	}
	return empty{}, message.NewUnknownName(request.Name, request.KnownNames).Under(request.Path)
}
