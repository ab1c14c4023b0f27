// Package api has one example of each conversion rule.
package api

import (
	"time"

	"github.com/keyfall-dev/keyfall/scripts/gentypes/testdata/model"
)

func newMethod[Request, Response any](string, func(Request) Response) bool { return true }

var _ = []bool{
	newMethod("item.get", func(request) *response { return nil }),
	newMethod("item.list", func(struct{}) []string { return nil }),
}

type request struct {
	Document model.Document `json:"document"`
}

// response is documented.
type response struct {
	model.Document
	// Timeout shadows the embedded field.
	Timeout  time.Duration       `json:"timeout"`
	Size     model.Size          `json:"max-size"`
	Counts   map[model.Color]int `json:"counts,omitempty"`
	Nullable *int                `json:"nullable"`
	Optional *int                `json:"optional,omitzero"`
	Gaps     []*float64          `json:"gaps"`
	Notes    []*model.Note       `json:"notes"`
	Pair     [2]string           `json:"pair"`
	Skipped  int                 `json:"-"`
	Untagged bool
	private  int
}
