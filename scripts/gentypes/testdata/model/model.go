// Package model has types that package api imports.
package model

// Color is a string enum.
type Color string

const (
	Red   Color = "red"
	Green Color = "green"
)

type Duration int64

func (Duration) MarshalText() ([]byte, error) { return nil, nil }

type Size int64

func (Size) MarshalJSON() ([]byte, error) { return nil, nil }

type Note struct {
	Text string `json:"text"`
}

type Document struct {
	Version int      `json:"version"`
	Timeout Duration `json:"timeout,omitzero"`
}

func (*Document) UnmarshalJSON([]byte) error { return nil }
