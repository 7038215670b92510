package features

import (
	"cmp"
	"fmt"
	"math"
	"strings"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/value"
)

// Format is the form in which an input's values come.
type Format uint8

// The formats.
const (
	Plain     Format = iota // a key, a number, or the JSON of a Set or Bag
	Delimited               // a Set whose keys are parted by a separator
	FreeText                // a Bag of the words that ml_terms would count
	Embedding               // a Bag of the numbers in a JSON array, each under its index
	Moment                  // a date or a time, which as a numeric input is its Unix time
	Amount                  // a numeric input that may be written as $1,234.50 or 12%
)

// Separators may part the keys of a Delimited value.
const Separators = "|;,"

// Part is what an input takes from its argument.
type Part uint8

// The parts. An input that is not Entire is derived.
const (
	Entire      Part = iota
	Weekday          // a categorical input
	Hour             // a categorical input
	Missingness      // a numeric input that is 1 where the argument is missing, and otherwise 0
)

var partNames = [...]string{Weekday: "weekday", Hour: "hour", Missingness: "missing"}

// MissingKey stands for the missing values of a categorical input, where they say something about the target.
const MissingKey = "(missing)"

// Reading says how an input is read from a row. The zero Reading takes a plain argument as it is.
type Reading struct {
	Format Format
	// Lenient makes text that is no number, or no Moment, count as missing instead of as an error.
	Lenient bool
	// Separator is that of a Delimited value, and Length that of an Embedding.
	Separator string
	Length    int
	// Order is that of a Moment's date. Local keeps its clock as written, which otherwise becomes UTC.
	Order DateOrder
	Local bool
	// A derived input is a Part of the argument at Source.
	Part   Part
	Source int
}

// number reads a numeric input, or a Moment of which a categorical input is a part.
func (r *Reading) number(v value.Value) (x float64, err error) {
	if r.Format == Moment {
		var ok bool
		if x, ok = r.seconds(v); !ok {
			if x = math.NaN(); !r.Lenient && !v.IsMissing() {
				err = fmt.Errorf("%s is not a date or a time, such as 2024-01-31 08:05", v.Quoted())
			}
		}
	} else if r.Part != Missingness || r.Lenient {
		if r.Format == Amount {
			if amount, _, ok := v.Amount(); ok {
				v = value.Float(amount)
			}
		}
		x, err = ReadNumber(v, r.Lenient)
	}
	if r.Part == Missingness {
		return value.Bool(math.IsNaN(x) || v.IsMissing()).Float(), err
	}
	return x, err
}

// ReadNumber returns the finite number in a cell, or NaN if it is missing. True and false are 1 and 0.
func ReadNumber(v value.Value, lenient bool) (float64, error) {
	if v.Kind == value.Real && math.Abs(v.Float()) <= math.MaxFloat64 {
		return v.Float(), nil
	}
	number, isNumber := v.Number()
	switch truth, isTruth := v.Truth(); {
	case isNumber && math.IsInf(number.Float(), 0):
		return 0, errInfinite
	case isNumber:
		return number.Float(), nil
	case isTruth:
		return value.Bool(truth).Float(), nil
	case v.Kind == value.Blob:
		return 0, fmt.Errorf("%s is not a number%s", v.Quoted(), numpyHint)
	case lenient || v.IsMissing():
		return math.NaN(), nil
	}
	return 0, fmt.Errorf("%s is not a number", v.Quoted())
}

// Kind is the word for an input in a summary.
func (in *Input) Kind() string {
	return cmp.Or([...]string{FreeText: "words", Embedding: "vector", Moment: "time", Amount: ""}[in.Format],
		in.Role.String())
}

func (r *Reading) code(c *codec.Coder) {
	if c.Bool("lenient", &r.Lenient); c.Version() < 2 {
		return
	}
	codec.Whole(c, "format", &r.Format)
	codec.Whole(c, "part", &r.Part)
	c.Require(r.Format <= Amount && r.Part <= Missingness, "an input has an unknown format")
	if r.Part != Entire {
		c.Int("source", &r.Source)
	}
	switch r.Format {
	case Delimited:
		c.Text("separator", &r.Separator)
		c.Require(len(r.Separator) == 1 && strings.Contains(Separators, r.Separator), "a separator is unknown")
	case Embedding:
		c.Int("length", &r.Length)
	case Moment:
		codec.Whole(c, "order", &r.Order)
		c.Bool("local", &r.Local)
	}
}
