package tree

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

// Reader turns rows of a schema into the values of a tree's inputs. Goroutines may share it.
type Reader []source

// source is the cell that an input reads and, of a set or object, the member.
type source struct {
	cell   int
	isKey  bool
	member int32
}

// NewReader reads inputs that were learned on the schema.
func NewReader(inputs []rules.Input, schema features.Schema) Reader {
	r := make(Reader, len(inputs))
	for i, in := range inputs {
		if m := in.Member; m != nil {
			r[i] = source{cell: m.Argument, member: schema[m.Argument].Keys.Find(value.String(m.Key))}
		} else {
			r[i] = source{i, schema[i].Role == features.Categorical, features.Unknown}
		}
	}
	return r
}

// Read fills values with each input's number, or the number of its key. NaN is missing, as is an unseen key.
func (r Reader) Read(cells []features.Cell, values []float64) {
	for i, s := range r {
		switch cell := &cells[s.cell]; {
		case s.member != features.Unknown:
			values[i] = memberValue(cell.Terms, cell.Weights, s.member)
		case !s.isKey:
			values[i] = cell.Number
		case cell.Key == features.Unknown:
			values[i] = math.NaN()
		default:
			values[i] = float64(cell.Key)
		}
	}
}

// Evaluator runs rows down a tree, on one goroutine.
type Evaluator struct {
	*Tree
	// Values are those of the inputs, for the caller to fill.
	Values []float64
	// Fired lists the leaves that the last row reached, from left to right.
	Fired []Firing
	// Totals is the sum of their outcomes, each times its strength, and Strength the sum of their strengths.
	Totals   []float64
	Strength float64

	within []float64 // for each input, the degree of the last branch on the path that names its terms
}

// Firing is a leaf with the strength of its rule.
type Firing struct {
	Leaf     *Node
	Strength float64
}

// NewEvaluator returns an Evaluator that has seen no row.
func (t *Tree) NewEvaluator() *Evaluator {
	return &Evaluator{
		Tree: t, Values: make([]float64, len(t.Inputs)), Totals: make([]float64, len(t.Root.Outcome)),
		within: slices.Repeat([]float64{1}, len(t.Inputs)),
	}
}

// Fire follows every branch that the values belong to at all.
func (e *Evaluator) Fire() {
	clear(e.Totals)
	e.Fired, e.Strength = e.Fired[:0], 0
	e.descend(&e.Root, 1)
}

func (e *Evaluator) descend(node *Node, strength float64) {
	for node.Split != nil {
		switch degree := node.Split.Degree(e.Values[node.Input]); degree {
		case 1:
			node = &node.Children[0]
		case 0:
			node = &node.Children[1]
		default:
			e.descend(&node.Children[0], strength*degree)
			node, strength = &node.Children[1], strength*(1-degree)
		}
	}
	if node.Input == Leaf {
		e.Fired, e.Strength = append(e.Fired, Firing{node, strength}), e.Strength+strength
		for i, x := range node.Outcome {
			e.Totals[i] += strength * x
		}
		return
	}
	outer := e.within[node.Input]
	for i := range node.Children {
		if degree := node.Children[i].degree(e.Inputs[node.Input].Terms, e.Values[node.Input]); degree > 0 {
			e.within[node.Input] = degree
			e.descend(&node.Children[i], e.And.Apply(strength/outer, degree))
		}
	}
	e.within[node.Input] = outer
}

// degree adds up the terms that lead to a node. A key belongs to the term of its own number.
func (n *Node) degree(terms []rules.Term, x float64) (sum float64) {
	for _, term := range n.Terms {
		switch {
		case math.IsNaN(x):
			sum += terms[term].Prior
		case terms[term].Shape != rules.Singletons:
			sum += terms[term].Membership(x)
		case x == float64(term):
			sum = 1
		}
	}
	if n.Except {
		sum = 1 - sum
	}
	return min(sum, 1)
}
