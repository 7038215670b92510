package features

import (
	"math"

	"github.com/fmsql/fmsql/models/codec"
)

// Scaling lays the inputs side by side as one sparse vector whose numbers are all of about unit size.
// A Measure takes one place, and a Key, Set or Bag one for each of its keys.
type Scaling struct {
	Columns []ColumnScaling
	Width   int
}

// ColumnScaling maps one input.
type ColumnScaling struct {
	Role   Role
	Offset int32 // its first place in the vector
	// A Measure x becomes (x - Centre) * Factor; a missing one is taken to be Mean.
	Centre, Factor, Mean float64
	// TermFactors multiply the weights of a Set or Bag, key by key.
	TermFactors []float32
	// TFIDF says that weights are damped first, that TermFactors are inverse document frequencies, and that the
	// result has unit length.
	TFIDF bool
}

// FitScaling learns a scaling from training rows. tfidf says which sets and bags to weight so.
func FitScaling(schema Schema, data *Data, tfidf func(input int) bool) *Scaling {
	s := &Scaling{Columns: make([]ColumnScaling, len(schema))}
	for i := range schema {
		switch column, encoded := &s.Columns[i], &data.Columns[i]; {
		case schema[i].Role == Measure:
			column.fitMeasure(encoded.Numbers)
		case encoded.Starts != nil && tfidf(i):
			column.fitTFIDF(encoded, schema[i].Keys.Len(), data.Rows)
		case encoded.Starts != nil:
			column.fitLargest(encoded, schema[i].Keys.Len())
		}
	}
	s.layOut(schema)
	return s
}

func (s *Scaling) layOut(schema Schema) {
	s.Width = 0
	for i := range schema {
		s.Columns[i].Role, s.Columns[i].Offset = schema[i].Role, int32(s.Width)
		s.Width += schema[i].Keys.Len()
		if schema[i].Role == Measure {
			s.Width++
		}
	}
}

// fitMeasure standardises, but leaves 0/1 alone. A constant becomes 0.
func (c *ColumnScaling) fitMeasure(numbers []float64) {
	largest, binary := 0.0, true
	for _, x := range numbers {
		if math.Abs(x) > largest {
			largest = math.Abs(x)
		}
		binary = binary && (x == 0 || x == 1 || math.IsNaN(x))
	}
	// In units of a power of two, which loses no digit, the squares neither overflow nor vanish.
	const widest = 960
	_, exponent := math.Frexp(largest)
	unit := math.Ldexp(1, -max(-widest, min(exponent, widest)))
	var count, mean, squares float64
	for _, x := range numbers {
		if !math.IsNaN(x) {
			count++
			step := x*unit - mean
			mean += step / count
			squares += step * (x*unit - mean)
		}
	}
	switch c.Mean = mean / unit; {
	case squares == 0:
	case binary:
		c.Factor = 1
	default:
		c.Centre, c.Factor = c.Mean, min(math.Sqrt(count/squares)*unit, math.MaxFloat64)
	}
}

func (c *ColumnScaling) fitTFIDF(encoded *Encoded, keys, rows int) {
	c.TFIDF, c.TermFactors = true, make([]float32, keys)
	for _, key := range encoded.Terms {
		c.TermFactors[key]++
	}
	for key, documents := range c.TermFactors {
		c.TermFactors[key] = float32(1 + math.Log(float64(1+rows)/float64(1+documents)))
	}
}

// fitLargest divides each key's weights by the largest, which keeps zeros zero.
func (c *ColumnScaling) fitLargest(encoded *Encoded, keys int) {
	c.TermFactors = make([]float32, keys)
	for i, key := range encoded.Terms {
		c.TermFactors[key] = max(c.TermFactors[key], encoded.Weights[i], -encoded.Weights[i])
	}
	for key, largest := range c.TermFactors {
		if largest > 0 {
			c.TermFactors[key] = 1 / largest
		}
	}
}

// Apply writes the vector of one encoded row over dst, reusing its memory.
func (s *Scaling) Apply(row []Cell, dst *Vector) {
	dst.Places, dst.Values = dst.Places[:0], dst.Values[:0]
	for i := range s.Columns {
		s.Columns[i].Append(&row[i], dst)
	}
}

// Append adds one input's part to a vector.
func (c *ColumnScaling) Append(cell *Cell, dst *Vector) {
	switch c.Role {
	case Key:
		if cell.Key != Unknown {
			dst.add(c.Offset+cell.Key, 1)
		}
	case Measure:
		x := cell.Number
		if math.IsNaN(x) {
			x = c.Mean
		}
		dst.add(c.Offset, float32((x-c.Centre)*c.Factor))
	case Set, Bag:
		c.appendTerms(cell, dst)
	}
}

func (c *ColumnScaling) appendTerms(cell *Cell, dst *Vector) {
	first, squares := len(dst.Values), 0.0
	for i, key := range cell.Terms {
		weight := cell.Weights[i]
		if c.TFIDF && weight > 1 {
			weight = 1 + float32(math.Log(float64(weight)))
		}
		weight *= c.TermFactors[key]
		squares += float64(weight) * float64(weight)
		dst.add(c.Offset+key, weight)
	}
	if c.TFIDF {
		for i := first; i < len(dst.Values); i++ {
			dst.Values[i] = float32(float64(dst.Values[i]) / math.Sqrt(squares))
		}
	}
}

// Code stores the scaling, or reads it and checks it against its schema.
func (s *Scaling) Code(c *codec.Coder, schema Schema) {
	codec.List(c, "scaling", &s.Columns, func(column *ColumnScaling) {
		c.Float("centre", &column.Centre)
		c.Float("factor", &column.Factor)
		c.Float("mean", &column.Mean)
		codec.Numbers(c, "term_factors", &column.TermFactors)
		c.Bool("tfidf", &column.TFIDF)
	})
	if !c.Reading() || !c.Require(len(s.Columns) == len(schema), "its scaling does not match its inputs") {
		return
	}
	s.layOut(schema)
	for i, in := range schema {
		c.Require(in.Role < Set || len(s.Columns[i].TermFactors) == in.Keys.Len(), "its scaling does not match its keys")
	}
}
