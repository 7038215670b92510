package features

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/internal/linalg"
)

// Data holds encoded rows, with a column for each input of a Schema.
type Data struct {
	Rows    int
	Columns []Encoded
}

// Encoded is one column of Data. Only the slices of the input's role are set.
type Encoded struct {
	Keys    []int32   // of a categorical input; Unknown if missing
	Numbers []float64 // of a numeric input, unscaled; NaN if missing
	// The rows of a Set or Bag have its keys as their indices, ascending and distinct.
	linalg.Sparse
	// Note tells the user of outliers. It is not stored.
	Note string
}

// Row fills dst, which has a Cell for each input. Its terms point into the data: never pass it to Encode afterwards.
func (d *Data) Row(row int, dst []Cell) {
	for i := range d.Columns {
		d.Columns[i].Cell(row, &dst[i])
	}
}

// Cell fills dst with one row.
func (e *Encoded) Cell(row int, dst *Cell) {
	switch {
	case e.Keys != nil:
		dst.Key = e.Keys[row]
	case e.Numbers != nil:
		dst.Number = e.Numbers[row]
	case e.Starts != nil:
		terms := e.Row(row)
		dst.Terms, dst.Weights = terms.Indices, terms.Values
	}
}

// IsSparse reports whether a typical row has few of a column's keys.
func (e *Encoded) IsSparse(keys int) bool {
	const sparseness = 5
	return len(e.Indices)*sparseness <= max(len(e.Keys), len(e.Starts)-1)*keys
}

// MayBeWords reports whether a column is a sparse Set or Bag with no negative weight, as counts of words are.
func (e *Encoded) MayBeWords(keys int) bool {
	return len(e.Indices) > 0 && e.IsSparse(keys) && slices.Min(e.Values) >= 0
}

// Select returns the given rows, in that order. A row numbered Unknown is all missing.
func (d *Data) Select(rows []int32) *Data {
	selected := &Data{Rows: len(rows), Columns: make([]Encoded, len(d.Columns))}
	for i := range d.Columns {
		from, to := &d.Columns[i], &selected.Columns[i]
		to.Keys = Gather(from.Keys, rows, Unknown)
		to.Numbers = Gather(from.Numbers, rows, math.NaN())
		for r := 0; from.Starts != nil && r < len(rows); r++ {
			if rows[r] == Unknown {
				to.Append(linalg.Vector{})
			} else {
				to.Append(from.Row(int(rows[r])))
			}
		}
	}
	return selected
}

// Gather returns the given rows of a column, and missing for a row numbered Unknown. A nil column stays nil.
func Gather[T codec.Number](column []T, rows []int32, missing T) []T {
	if column == nil {
		return nil
	}
	gathered := make([]T, len(rows))
	for i, row := range rows {
		gathered[i] = missing
		if row != Unknown {
			gathered[i] = column[row]
		}
	}
	return gathered
}

// Code stores the data, or reads it and checks it against its schema.
func (d *Data) Code(c *codec.Coder, schema Schema) {
	c.Int("rows", &d.Rows)
	codec.List(c, "columns", &d.Columns, func(e *Encoded) {
		codec.Numbers(c, "keys", &e.Keys)
		codec.Numbers(c, "numbers", &e.Numbers)
		codec.Numbers(c, "starts", &e.Starts)
		codec.Numbers(c, "terms", &e.Indices)
		codec.Numbers(c, "weights", &e.Values)
	})
	if c.Require(d.Rows >= 0 && len(d.Columns) == len(schema), "its rows do not match its inputs") {
		for i := range schema {
			c.Require(d.Columns[i].fits(&schema[i], d.Rows), "a column does not match its input")
		}
	}
}

func (e *Encoded) fits(in *Input, rows int) bool {
	stored := len(e.Keys) + len(e.Numbers) + len(e.Starts)
	switch in.Role {
	case Categorical:
		return stored == rows && len(e.Keys) == rows && codec.Within(e.Keys, Unknown, in.Keys.Len())
	case Numeric:
		return stored == rows && len(e.Numbers) == rows
	case Set, Bag:
		return stored == rows+1 && codec.Partitions(e.Starts, rows, len(e.Indices)) &&
			len(e.Values) == len(e.Indices) && codec.Within(e.Indices, 0, in.Keys.Len())
	default:
		return stored == 0
	}
}

// Compare orders two rows by their inputs from the given one on. Zero means that those are all equal.
func (d *Data) Compare(a, b int32, from int) int {
	for i := from; i < len(d.Columns); i++ {
		order := 0
		switch e := &d.Columns[i]; {
		case e.Keys != nil:
			order = cmp.Compare(e.Keys[a], e.Keys[b])
		case e.Numbers != nil:
			order = cmp.Compare(e.Numbers[a], e.Numbers[b])
		case e.Starts != nil:
			x, y := e.Row(int(a)), e.Row(int(b))
			order = cmp.Or(slices.Compare(x.Indices, y.Indices), slices.Compare(x.Values, y.Values))
		}
		if order != 0 {
			return order
		}
	}
	return 0
}
