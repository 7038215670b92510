package models

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// Namer gives an item's title where one is known, and otherwise spells its key.
type Namer func(item value.Value) string

// Reason is one part of a score.
type Reason struct {
	Kind   string
	Text   string
	Weight float64
	Item   value.Value // the item or training row that the reason points to, or NULL
}

// SortReasons puts first those whose weights are furthest from zero. Equal ones keep their order.
func SortReasons(reasons []Reason) {
	slices.SortStableFunc(reasons, func(a, b Reason) int { return cmp.Compare(math.Abs(b.Weight), math.Abs(a.Weight)) })
}

// InputText words one part of an input for a reason: a measure as it was given, or the key with that number.
func InputText(in *features.Input, given value.Value, key int32) string {
	switch in.Role {
	case features.Measure:
		return in.Name + " = " + given.String()
	case features.Key:
		return in.Name + " = " + in.Keys.Key(key).String()
	default:
		return in.Name + " has " + in.Keys.Key(key).String()
	}
}
