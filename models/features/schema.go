package features

import (
	"fmt"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/value"
)

// MaxInputs is SQLite's own limit on the columns of a table.
const MaxInputs = 2000

// Input is one argument of a model.
type Input struct {
	Name string
	Role Role
	// Keys numbers the values of a Key, Set or Bag. It is empty, never nil, for the other roles.
	Keys *Dictionary
	// Lenient makes text that is no number count as missing in a Measure, instead of as an error.
	Lenient bool
}

// Schema lists a model's inputs, in argument order.
type Schema []Input

// Cell is one encoded value. Only the fields of the input's role mean anything.
type Cell struct {
	Key    int32   // of a Key; Unknown if missing or unseen
	Number float64 // of a Measure, unscaled; NaN if missing
	// Terms are the known keys of a Set or Bag, ascending and distinct. Weights go with them, and are 1 in a Set.
	Terms   []int32
	Weights []float32
	scratch []term
}

// Names lists the inputs.
func (s Schema) Names() []string {
	names := make([]string, len(s))
	for i := range s {
		names[i] = s[i].Name
	}
	return names
}

// Encode fills dst, which has a Cell for each input, from one row. It reuses the cells' memory.
func (s Schema) Encode(row []value.Value, dst []Cell) error {
	for i := range s {
		if err := s[i].Encode(row[i], &dst[i]); err != nil {
			return err
		}
	}
	return nil
}

// Encode fills dst from one value.
func (in *Input) Encode(v value.Value, dst *Cell) (err error) {
	switch in.Role {
	case Key:
		dst.Key = in.Keys.Find(v)
	case Measure:
		dst.Number, err = ReadMeasure(v, in.Lenient)
	case Set, Bag:
		if in.Role == Bag && isProse(v) && in.Keys.Find(v) == Unknown {
			err = fmt.Errorf("%s is not a JSON object; pass free text through ml_terms", v.Quoted())
		} else if dst.scratch, err = appendTerms(dst.scratch[:0], v, in.Keys.Find); err == nil {
			dst.Terms, dst.Weights = splitTerms(dst.Terms[:0], dst.Weights[:0], mergeTerms(dst.scratch, in.Role))
		}
	}
	if err != nil {
		return fmt.Errorf("input %q: %w", in.Name, err)
	}
	return nil
}

// ReadMeasure returns the finite number in a cell, or NaN if it is missing.
func ReadMeasure(v value.Value, lenient bool) (float64, error) {
	if v.Kind == value.Real && math.Abs(v.Float()) <= math.MaxFloat64 {
		return v.Float(), nil
	}
	number, isNumber := v.Number()
	switch {
	case isNumber && math.IsInf(number.Float(), 0):
		return 0, errInfinite
	case isNumber:
		return number.Float(), nil
	case lenient || v.IsMissing():
		return math.NaN(), nil
	}
	return 0, fmt.Errorf("%s is not a number", v.Quoted())
}

// Code stores or reads the schema under a name.
func (s *Schema) Code(c *codec.Coder, name string) {
	codec.List(c, name, (*[]Input)(s), func(in *Input) {
		role := in.Role.String()
		c.Text("name", &in.Name)
		c.Text("role", &role)
		c.Bool("lenient", &in.Lenient)
		if c.Reading() {
			in.Keys = &Dictionary{}
			found := slices.Index(roleNames[:], role)
			c.Require(found >= 0 && len(*s) <= MaxInputs, "an input has an unknown role, or there are too many")
			in.Role = Role(max(found, 0))
		}
		in.Keys.Code(c, "keys")
	})
}
