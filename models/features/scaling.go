package features

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"gonum.org/v1/gonum/floats"
)

// LargestWeight is the Margin around the scaled weights of a Bag, which lie from -1 to 1.
const LargestWeight = 1 + 2*Margin

// Scaling lays the inputs side by side as one sparse vector whose numbers are all of about unit size.
// A numeric input is one feature, and a Categorical, Set or Bag input one for each of its keys.
type Scaling struct {
	// Columns has one for each input, and then one for each numeric input that has bands.
	Columns []ColumnScaling
	Width   int
}

// ColumnScaling maps one input.
type ColumnScaling struct {
	Role Role
	// It reads the cell of Input, and makes Size features from the index Offset on.
	Input, Size int
	Offset      int32
	// Edges make a categorical input of a numeric one: each is the greatest number of a band.
	Edges []float64
	// A numeric input x becomes (x - Centre) * Factor; a missing one is taken to be Mean.
	Centre, Factor, Mean float64
	// With a Knee above zero, x first becomes ±ln(1 + |x - Origin| / Knee), which draws in a long tail.
	Knee, Origin float64
	// TermFactors multiply the weights of a Set or Bag, key by key.
	TermFactors []float32
	// TFIDF says that weights are damped first, that TermFactors are inverse document frequencies, and that the
	// result has unit length.
	TFIDF bool
	// Limited says that a weight far beyond ±1, after its factor, is taken for ±1.
	Limited bool
	// Average stands for a categorical input that is missing or unseen: some keys, each with its share. It may be empty.
	Average linalg.Vector
}

// FitScaling learns a scaling from training rows. tfidf says which sets and bags to weight so.
func FitScaling(schema Schema, data *Data, tfidf func(input int) bool) *Scaling {
	s := &Scaling{Columns: make([]ColumnScaling, len(schema))}
	for i := range schema {
		switch column, encoded := &s.Columns[i], &data.Columns[i]; {
		case schema[i].Role == Numeric:
			column.fitNumeric(encoded.Numbers)
		case encoded.Starts != nil && tfidf(i):
			column.fitTFIDF(encoded, schema[i].Keys.Len(), data.Rows)
		case encoded.Starts != nil:
			column.fitLargest(encoded, schema[i].Role, schema[i].Keys.Len())
		}
	}
	s.LayOut(schema)
	return s
}

// LayOut numbers the features of a schema's inputs.
func (s *Scaling) LayOut(schema Schema) {
	s.Width = 0
	for i := range s.Columns {
		c := &s.Columns[i]
		if i < len(schema) {
			if c.Role, c.Input, c.Size = schema[i].Role, i, schema[i].Keys.Len(); c.Role == Numeric {
				c.Size = 1
			}
		}
		c.Offset, s.Width = int32(s.Width), s.Width+c.Size
	}
}

// AddBands adds a feature for each band of a numeric input.
func (s *Scaling) AddBands(input int, edges []float64) {
	bands := ColumnScaling{Role: Categorical, Input: input, Size: len(edges) + 1, Offset: int32(s.Width), Edges: edges}
	s.Columns, s.Width = append(s.Columns, bands), s.Width+bands.Size
}

// fitNumeric standardises, but leaves 0/1 alone. A constant becomes 0.
func (c *ColumnScaling) fitNumeric(numbers []float64) {
	numbers = slices.DeleteFunc(slices.Clone(numbers), math.IsNaN)
	if len(numbers) == 0 {
		return
	}
	low, high := slices.Min(numbers), slices.Max(numbers)
	isBinary := !slices.ContainsFunc(numbers, func(x float64) bool { return x != 0 && x != 1 })
	// In units of a power of two, which loses no digit, the squares neither overflow nor vanish.
	const widest = 960
	_, exponent := math.Frexp(max(high, -low))
	unit := math.Ldexp(1, -max(-widest, min(exponent, widest)))
	floats.Scale(unit, numbers)
	mean, deviation := numeric.Standard(numbers)
	switch c.Mean = mean / unit; {
	case low == high:
	case isBinary:
		c.Factor = 1
	default:
		c.Centre, c.Factor = c.Mean, min(unit/deviation, math.MaxFloat64)
	}
}

func (c *ColumnScaling) fitTFIDF(encoded *Encoded, keys, rows int) {
	c.TFIDF, c.TermFactors = true, make([]float32, keys)
	for _, key := range encoded.Indices {
		c.TermFactors[key]++
	}
	for key, documents := range c.TermFactors {
		c.TermFactors[key] = float32(1 + math.Log(float64(1+rows)/float64(1+documents)))
	}
}

// fitLargest divides each key's weights by the largest that is no outlier, which keeps zeros zero.
func (c *ColumnScaling) fitLargest(encoded *Encoded, role Role, keys int) {
	c.TermFactors, c.Limited = slices.Repeat([]float32{1}, keys), role == Bag
	if role == Set {
		return
	}
	starts, order := GroupBy(encoded.Indices, keys)
	var weights []float64
	for key := range keys {
		weights = weights[:0]
		for _, at := range order[starts[key]:starts[key+1]] {
			weights = append(weights, float64(encoded.Values[at]))
		}
		if c.TermFactors[key] = 0; len(weights) > 0 {
			if r := FitRange(weights); r.Low != 0 || r.High != 0 {
				c.TermFactors[key] = 1 / float32(max(r.High, -r.Low))
			}
		}
	}
}

// AverageKeys makes a missing or unseen key the average one, by frequency. Rare keys add too little to be listed.
func (s *Scaling) AverageKeys(schema Schema, data *Data) {
	const leastShare = 0.01
	for i, in := range schema {
		if in.Role != Categorical {
			continue
		}
		starts, _ := GroupBy(data.Columns[i].Keys, in.Keys.Len())
		for key := range int32(in.Keys.Len()) {
			if share := float32(starts[key+1]-starts[key]) / float32(starts[in.Keys.Len()]); share >= leastShare {
				s.Columns[i].Average.Add(key, share)
			}
		}
	}
}

// Apply writes the vector of one encoded row over dst, reusing its memory.
func (s *Scaling) Apply(row []Cell, dst *linalg.Vector) {
	dst.Indices, dst.Values = dst.Indices[:0], dst.Values[:0]
	for i := range s.Columns {
		c := &s.Columns[i]
		if cell := &row[c.Input]; c.Role == Numeric && c.Knee == 0 && !math.IsNaN(cell.Number) { // the usual case, without a call
			dst.Add(c.Offset, float32((cell.Number-c.Centre)*c.Factor))
		} else {
			c.Append(cell, dst)
		}
	}
}

// Append adds one input's part to a vector.
func (c *ColumnScaling) Append(cell *Cell, dst *linalg.Vector) {
	switch c.Role {
	case Categorical:
		if c.Edges != nil {
			if band, _ := slices.BinarySearch(c.Edges, cell.Number); !math.IsNaN(cell.Number) {
				dst.Add(c.Offset+int32(band), 1)
			}
			return
		}
		if cell.Key != Unknown {
			dst.Add(c.Offset+cell.Key, 1)
			return
		}
		for i, key := range c.Average.Indices {
			dst.Add(c.Offset+key, c.Average.Values[i])
		}
	case Numeric:
		x := cell.Number
		if math.IsNaN(x) {
			x = c.Mean
		}
		dst.Add(c.Offset, float32((numeric.SignedLog(x-c.Origin, c.Knee)-c.Centre)*c.Factor))
	case Set, Bag:
		c.appendTerms(cell, dst)
	}
}

func (c *ColumnScaling) appendTerms(cell *Cell, dst *linalg.Vector) {
	first, squares := len(dst.Values), 0.0
	for i, key := range cell.Terms {
		weight := cell.Weights[i]
		if c.TFIDF && weight > 1 {
			weight = 1 + float32(math.Log(float64(weight)))
		}
		if weight *= c.TermFactors[key]; c.Limited && max(weight, -weight) > LargestWeight {
			weight = max(-1, min(weight, 1))
		}
		squares += float64(weight) * float64(weight)
		dst.Add(c.Offset+key, weight)
	}
	if c.TFIDF {
		for i := first; i < len(dst.Values); i++ {
			dst.Values[i] = float32(float64(dst.Values[i]) / math.Sqrt(squares))
		}
	}
}

// Code stores the scaling, or reads it and checks it against its schema.
func (s *Scaling) Code(c *codec.Coder, schema Schema) {
	columns := s.Columns[:min(len(schema), len(s.Columns))]
	codec.List(c, "scaling", &columns, func(column *ColumnScaling) {
		c.Float("centre", &column.Centre)
		c.Float("factor", &column.Factor)
		c.Float("mean", &column.Mean)
		codec.Numbers(c, "term_factors", &column.TermFactors)
		if c.Bool("tfidf", &column.TFIDF); c.Version() >= 2 {
			c.Bool("limited", &column.Limited)
			c.Float("knee", &column.Knee)
			c.Float("origin", &column.Origin)
			codec.Numbers(c, "average_keys", &column.Average.Indices)
			codec.Numbers(c, "average_shares", &column.Average.Values)
		}
	})
	if !c.Reading() || !c.Require(len(columns) == len(schema), "its scaling does not match its inputs") {
		return
	}
	s.Columns = columns
	s.LayOut(schema)
	for i, in := range schema {
		column := &s.Columns[i]
		c.Require((in.Role < Set || len(column.TermFactors) == in.Keys.Len()) &&
			len(column.Average.Indices) == len(column.Average.Values) && codec.Within(column.Average.Indices, 0, in.Keys.Len()),
			"its scaling does not match its keys")
	}
}

// CodeBands stores or reads the edges of each input's bands, after Code.
func (s *Scaling) CodeBands(c *codec.Coder, schema Schema) {
	all := make([][]float64, len(schema))
	for _, column := range s.Columns {
		all[column.Input] = column.Edges
	}
	codec.List(c, "bands", &all, func(edges *[]float64) { codec.Numbers(c, "edges", edges) })
	for input, edges := range all {
		if c.Reading() && len(edges) > 0 && c.Require(input < len(schema) && schema[input].Role == Numeric, "it has bands of no numeric input") {
			s.AddBands(input, edges)
		}
	}
}
