package features

import (
	"fmt"
	"slices"

	"github.com/fmsql/fmsql/internal/terms"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/value"
)

// MaxInputs is SQLite's own limit on the columns of a table.
const MaxInputs = 2000

// Input is one argument of a model, or a part of one.
type Input struct {
	Name string
	Role Role
	// Keys numbers the values of a Categorical, Set or Bag input. It is empty, never nil, for the other roles.
	Keys *Dictionary
	// Range limits a numeric input, unless it is nil.
	Range *Range
	// Seen is what training saw of an argument, but for a recommender's user and item.
	Seen Distribution
	Reading
}

// Schema lists a model's inputs: its arguments in order, and then those that are derived from them.
type Schema []Input

// Cell is one encoded value. Only the fields of the input's role mean anything.
type Cell struct {
	Key    int32   // of a categorical input; Unknown if missing or unseen
	Number float64 // of a numeric input, unscaled; NaN if missing
	// Terms are the known keys of a Set or Bag, ascending and distinct. Weights go with them, and are 1 in a Set.
	Terms   []int32
	Weights []float32
	scratch termList
}

// termList is the room to read a Set or Bag in.
type termList struct {
	terms []term
	words *terms.Counter
}

// Arguments are the inputs for which a row has a value.
func (s Schema) Arguments() Schema {
	for len(s) > 0 && s[len(s)-1].Part != Entire {
		s = s[:len(s)-1]
	}
	return s
}

// Argument is the index of the value that an input reads.
func (s Schema) Argument(input int) int {
	if s[input].Part != Entire {
		return s[input].Source
	}
	return input
}

// Names lists the arguments.
func (s Schema) Names() []string {
	names := make([]string, len(s.Arguments()))
	for i := range names {
		names[i] = s[i].Name
	}
	return names
}

// Encode fills dst, which has a Cell for each input, from a value for each argument. It reuses the cells' memory.
func (s Schema) Encode(row []value.Value, dst []Cell) error {
	for i := range s {
		in, v := &s[i], &row[s.Argument(i)]
		// Most cells are plain numbers within the range, which need no call.
		if x := v.Float(); in.Range != nil && in.Format == Plain && in.Part == Entire && v.IsNumber() &&
			x >= in.Range.Low && x <= in.Range.High {
			dst[i].Number = x
		} else if err := in.Encode(*v, &dst[i]); err != nil {
			return err
		}
	}
	return nil
}

// Encode fills dst from one value.
func (in *Input) Encode(v value.Value, dst *Cell) (err error) {
	switch in.Role {
	case Categorical:
		if in.Part != Entire {
			dst.Number, err = in.number(v)
			dst.Key = in.Keys.Find(in.Part.of(dst.Number))
		} else if dst.Key, err = in.Keys.Lookup(v); dst.Key == Unknown && v.IsMissing() {
			dst.Key = in.Keys.Find(value.String(MissingKey))
		}
	case Numeric:
		if dst.Number, err = in.number(v); in.Range != nil {
			dst.Number = in.Range.Limit(dst.Number)
		}
	case Set, Bag:
		if in.Role == Bag && in.Format == Plain && isProse(v) && in.Keys.Find(v) == Unknown {
			err = fmt.Errorf("%s is not a JSON object; pass free text through ml_terms", v.Quoted())
		} else if err = dst.scratch.read(&in.Reading, v, in.Keys.findExact); err == nil {
			terms := linalg.Vector{Indices: dst.Terms, Values: dst.Weights}
			dst.scratch.merge(in.Role)
			dst.scratch.write(&terms)
			dst.Terms, dst.Weights = terms.Indices, terms.Values
		}
	}
	if err != nil {
		return fmt.Errorf("input %q: %w", in.Name, err)
	}
	return nil
}

// Code stores or reads the schema under a name.
func (s *Schema) Code(c *codec.Coder, name string) {
	codec.List(c, name, (*[]Input)(s), func(in *Input) {
		role := storedRoleNames[in.Role]
		c.Text("name", &in.Name)
		c.Text("role", &role)
		in.code(c)
		if c.Reading() {
			in.Keys = &Dictionary{}
			found := slices.Index(storedRoleNames[:], role)
			c.Require(found >= 0 && len(*s) <= len(partNames)*MaxInputs, "an input has an unknown role, or there are too many")
			in.Role = Role(max(found, 0))
		}
		if in.Keys.Code(c, "keys"); in.Role == Numeric && c.Version() >= 2 {
			codec.Optional(c, "range", &in.Range, func(r *Range) {
				c.Float("low", &r.Low)
				c.Float("high", &r.High)
			})
		}
		if c.Version() >= 2 {
			in.Seen.code(c, in.Keys.Len())
		}
	})
	arguments := len(s.Arguments())
	for i, in := range *s {
		c.Require(in.Part == Entire || (i >= arguments && in.Source >= 0 && in.Source < arguments),
			"an input is derived from no argument")
	}
}
