package features

import (
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// Side holds the features of users or of items. Row i of Data belongs to key i, and is all missing if the source
// did not have that key.
type Side struct {
	Schema Schema
	Data   *Data
}

// NewSide gathers rows under their owners, the key numbers below keys. Where an owner has several rows, as in a
// table of movies and genres, its keys become a set and its numeric inputs are averaged.
func NewSide(schema Schema, data *Data, owners []int32, keys int) *Side {
	starts, order := GroupBy(owners, keys)
	side := &Side{Schema: schema, Data: &Data{Rows: keys, Columns: make([]Encoded, len(schema))}}
	for i := range schema {
		from, to := &data.Columns[i], &side.Data.Columns[i]
		switch schema[i].Role {
		case Numeric:
			to.Numbers = make([]float64, keys)
			for key := range keys {
				to.Numbers[key] = meanOfKnown(from.Numbers, order[starts[key]:starts[key+1]])
			}
		case Categorical, Set, Bag:
			var list termList
			var terms linalg.Vector
			for key := range keys {
				list.terms = list.terms[:0]
				for _, row := range order[starts[key]:starts[key+1]] {
					if from.Keys != nil {
						list.add(from.Keys[row], 1)
					} else {
						list.addRow(from.Row(int(row)))
					}
				}
				list.merge(schema[i].Role)
				list.write(&terms)
				to.Append(terms)
			}
			if schema[i].Role == Categorical {
				to.keepKeys(&schema[i])
			}
		}
	}
	return side
}

// keepKeys keeps an input Categorical if no owner has two, and otherwise makes it a Set.
func (e *Encoded) keepKeys(in *Input) {
	keys := slices.Repeat([]int32{Unknown}, e.Rows())
	for row := range keys {
		if copy(keys[row:row+1], e.Row(row).Indices); len(e.Row(row).Indices) > 1 {
			in.Role = Set
			return
		}
	}
	*e = Encoded{Keys: keys}
}

func meanOfKnown(numbers []float64, rows []int32) float64 {
	var sum, count float64
	for _, row := range rows {
		if !math.IsNaN(numbers[row]) {
			sum += numbers[row]
			count++
		}
	}
	return sum / count
}

// GroupBy orders row numbers by key: key k has the rows order[starts[k]:starts[k+1]], ascending. Rows whose key is
// Unknown are left out.
func GroupBy(keys []int32, count int) (starts, order []int32) {
	starts = make([]int32, count+2)
	for _, key := range keys {
		if key != Unknown {
			starts[key+2]++
		}
	}
	for key := range count {
		starts[key+2] += starts[key+1]
	}
	order = make([]int32, starts[count+1])
	for row, key := range keys {
		if key != Unknown {
			order[starts[key+1]] = int32(row)
			starts[key+1]++
		}
	}
	return starts[:count+1], order
}

// Grown returns the side features with all-missing rows for keys that were added. A nil Side stays nil.
func (s *Side) Grown(keys int) *Side {
	if s == nil || s.Data.Rows == keys {
		return s
	}
	rows := append(numeric.Upto(s.Data.Rows), slices.Repeat([]int32{Unknown}, keys-s.Data.Rows)...)
	return &Side{Schema: s.Schema, Data: s.Data.Select(rows)}
}

// With returns side features for so many keys, in which some rows of a table replace what their owners had. The columns
// are matched by name, and keys and words that training did not see are left out.
func (s *Side) With(table *Table, rows, owners []int32, keys int) (*Side, error) {
	isReplaced := make([]bool, keys)
	for _, owner := range owners {
		isReplaced[owner] = true
	}
	kept := slices.DeleteFunc(numeric.Upto(s.Data.Rows), func(key int32) bool { return isReplaced[key] })
	data, cell := s.Data.Select(kept), Cell{}
	for i := range s.Schema {
		in, to := &s.Schema[i], &data.Columns[i]
		column, err := table.Column(in.Name)
		for at := 0; at < len(rows) && in.Role != Unused; at++ {
			if err != nil {
				return nil, err
			} else if err := in.Encode(column.At(rows[at]), &cell); err != nil {
				return nil, column.ErrorAt(rows[at], err)
			}
			switch in.Role {
			case Categorical:
				to.Keys = append(to.Keys, cell.Key)
			case Numeric:
				to.Numbers = append(to.Numbers, cell.Number)
			default:
				to.Append(linalg.Vector{Indices: cell.Terms, Values: cell.Weights})
			}
		}
	}
	next := NewSide(slices.Clone(s.Schema), data, append(kept, owners...), keys)
	for i, in := range next.Schema {
		if in.Role != s.Schema[i].Role {
			return nil, fmt.Errorf("a key has several values of %q, where each had one in training", in.Name)
		}
	}
	return next, nil
}

// Cells returns a key's side features. They point into the data, so never pass them to Encode.
func (s *Side) Cells(key int32) []Cell {
	cells := make([]Cell, len(s.Schema))
	s.Data.Row(int(key), cells)
	return cells
}

// Has reports whether anything is known of a key. It is false for a nil Side.
func (s *Side) Has(key int32) bool {
	if s == nil || key == Unknown {
		return false
	}
	for i := range s.Data.Columns {
		e := &s.Data.Columns[i]
		if (e.Keys != nil && e.Keys[key] != Unknown) || (e.Numbers != nil && !math.IsNaN(e.Numbers[key])) ||
			(e.Starts != nil && e.Starts[key] < e.Starts[key+1]) {
			return true
		}
	}
	return false
}

// Code stores the side features, or reads them and checks that they cover so many keys.
func (s *Side) Code(c *codec.Coder, keys int) {
	if c.Reading() {
		s.Data = &Data{}
	}
	s.Schema.Code(c, "inputs")
	s.Data.Code(c, s.Schema)
	c.Require(s.Data.Rows == keys, "its side features do not match its keys")
}
