// Package invalid has types that cannot be converted exactly.
package invalid

import "github.com/keyfall-dev/keyfall/scripts/gentypes/testdata/model"

func newMethod[Request, Response any](string, func(Request) Response) bool { return true }

var _ = newMethod("item.get", func(struct{}) response { return response{} })

type response struct {
	Value any        `json:"value"`
	Count int        `json:"count,omitempty"`
	Size  model.Size `json:"size"`
}
