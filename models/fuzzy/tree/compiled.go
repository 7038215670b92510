package tree

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/internal/simd"
)

// Compiled is an ensemble laid out for scoring. Goroutines may share it.
//
// A node is given the value of its rightmost leaf. A tree's output is then that of its root plus, for each split that a
// row reaches, the row's strength in the left child times the difference between the children.
type Compiled struct {
	forest *simd.Forest
	bias   []float64
	// differences are for each output but the first, whose are the splits' weights.
	differences [][]float64
	// places numbers, from 1, those keys of each input that splits may name.
	places [][]uint8
}

// Compile lays out an ensemble, which must not change afterwards.
func (e *Ensemble) Compile() *Compiled {
	c := &Compiled{bias: slices.Clone(e.Bias), places: make([][]uint8, len(e.Inputs))}
	named := make([]uint8, len(e.Inputs))
	for i, in := range e.Inputs {
		c.places[i] = make([]uint8, len(in.Terms))
		for key, term := range in.Terms {
			if term.Prior > 0 && named[i] < maxBins { // the key had a bin of its own
				named[i]++
				c.places[i][key] = named[i]
			}
		}
	}
	count := (len(e.Nodes) - len(e.Roots)) / 2
	order := make([]int32, 0, count)
	enqueue := func(node int32) uint32 {
		if e.Nodes[node].Right == 0 {
			return 0
		}
		order = append(order, node)
		return uint32(len(order) - 1)
	}
	for _, root := range e.Roots {
		enqueue(root)
		for output, value := range e.rightmost(root) {
			c.bias[output] += float64(value)
		}
	}
	roots, splits, differences := len(order), make([]simd.Split, count), matrix[float64](len(e.Bias), count)
	tables := make([]uint8, maxBins+1) // numeric splits share the first, which is empty
	for i := range splits {
		at, s := order[i], &splits[i]
		node := &e.Nodes[at]
		for output, value := range e.rightmost(at + 1) {
			differences[output][i] = float64(value) - float64(e.rightmost(node.Right)[output])
		}
		s.Input, s.Left, s.Right = uint32(node.Input), enqueue(at+1), enqueue(node.Right)
		if s.Missing, s.Weight = node.Missing, differences[0][i]; len(node.Keys) == 0 {
			s.End, s.Slope = node.Threshold+node.Width, min(0.5/node.Width, math.MaxFloat64)
			continue
		}
		s.Keys, tables = uint32(len(tables)), append(tables, make([]uint8, 1+int(named[s.Input]))...)
		for _, key := range node.Keys {
			tables[s.Keys+uint32(c.places[s.Input][key])] = 1
		}
	}
	c.forest, c.differences = simd.NewForest(splits, roots, len(e.Inputs), tables), differences[1:]
	return c
}

func (e *Ensemble) rightmost(node int32) []float32 {
	for e.Nodes[node].Right != 0 {
		node = e.Nodes[node].Right
	}
	return e.ValuesOf(node)
}

// NewScorer returns a function, for one goroutine, that sets the outputs for the values of the inputs.
func (c *Compiled) NewScorer() func(values, outputs []float64) {
	row, reached, strengths := make([]simd.Input, len(c.places)), make([]uint64, c.forest.Room()), make([]float64, c.forest.Room())
	return func(values, outputs []float64) {
		for i, x := range values {
			if row[i] = (simd.Input{X: x}); x >= 0 && x < float64(len(c.places[i])) {
				row[i].Key = c.places[i][int(x)]
			}
		}
		count, sum := c.forest.Walk(row, reached, strengths)
		outputs[0] = c.bias[0] + sum
		for i, differences := range c.differences {
			sum := c.bias[1+i]
			for j, split := range reached[:count] {
				sum += strengths[j] * differences[split]
			}
			outputs[1+i] = sum
		}
	}
}
