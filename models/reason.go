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

// InputText words one part of an input for a reason: a numeric input as it is in a row, or the key with that number.
func InputText(schema features.Schema, row []value.Value, input int, key int32) string {
	switch in, given := &schema[input], row[schema.Argument(input)]; {
	case in.Part == features.Missingness:
		return schema[in.Source].Name + " is missing"
	case in.Role == features.Numeric:
		return in.Name + " = " + given.String()
	case in.Role == features.Categorical:
		return in.Name + " = " + in.Keys.Key(key).String()
	case in.Format == features.Embedding:
		return in.Name + "[" + in.Keys.Key(key).String() + "]"
	default:
		return in.Name + " has " + in.Keys.Key(key).String()
	}
}
