package tree

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// Ensemble is a sum of binary trees: a number, the log-odds of the second of two classes, or the logit of each of more.
type Ensemble struct {
	Inputs []rules.Input
	// Output names the target, as a Tree's does.
	Output rules.Output
	Bias   []float64 // for each output
	// Roots are places among the Nodes. Each tree's are in preorder, so a left child follows its parent.
	Roots []int32
	Nodes []EnsembleNode
	// Values has the outputs of each node. Those of an inner node are the mean of its leaves'.
	Values []float32

	schema features.Schema
}

// EnsembleNode is a split of an input, or else a leaf, whose Right is 0.
type EnsembleNode struct {
	Split
	Input, Right int32
}

// Trees is the number of trees.
func (e *Ensemble) Trees() int { return len(e.Roots) }

// ValuesOf returns a node's outputs.
func (e *Ensemble) ValuesOf(node int32) []float32 {
	return e.Values[int(node)*len(e.Bias):][:len(e.Bias)]
}

func (e *Ensemble) add(root *branch, inputs *inputList, scale float64) {
	e.Roots = append(e.Roots, int32(len(e.Nodes)))
	var add func(*branch) (hessian float64)
	add = func(b *branch) float64 {
		place := int32(len(e.Nodes))
		e.Nodes, e.Values = append(e.Nodes, EnsembleNode{}), append(e.Values, make([]float32, len(e.Bias))...)
		if b.left == nil {
			for output, value := range b.value {
				e.ValuesOf(place)[output] = float32(scale * value)
			}
			return b.hessian + negligible
		}
		left := add(b.left)
		right := int32(len(e.Nodes))
		both := left + add(b.right)
		e.Nodes[place] = EnsembleNode{b.best.Split, int32(inputs.placeOf(b.best.feature)), right}
		for output, value := range e.ValuesOf(right) {
			e.ValuesOf(place)[output] = value + float32(left/both)*(e.ValuesOf(place + 1)[output]-value)
		}
		return both
	}
	add(root)
}

// truncate drops all but the first trees.
func (e *Ensemble) truncate(trees int) {
	if trees < len(e.Roots) {
		nodes := int(e.Roots[trees])
		e.Roots, e.Nodes, e.Values = e.Roots[:trees], e.Nodes[:nodes], e.Values[:nodes*len(e.Bias)]
	}
}

// Attribute divides one output into a start and what each input adds to it: at each split, how far the row's branches
// move the value from that of the node (Saabas 2014).
func (e *Ensemble) Attribute(values []float64, output int) (start float64, parts []float64) {
	start, parts = e.Bias[output], make([]float64, len(e.Inputs))
	value := func(node int32) float64 { return float64(e.ValuesOf(node)[output]) }
	var descend func(at int32, strength float64)
	descend = func(at int32, strength float64) {
		if node := &e.Nodes[at]; node.Right != 0 && strength > 0 {
			degree := node.Degree(values[node.Input])
			parts[node.Input] += strength * (degree*value(at+1) + (1-degree)*value(node.Right) - value(at))
			descend(at+1, strength*degree)
			descend(node.Right, strength*(1-degree))
		}
	}
	for _, root := range e.Roots {
		start += value(root)
		descend(root, 1)
	}
	return start, parts
}

// Tree returns one of the trees, for its rules. Each leaf has what it adds to the number, or to the logits; the first
// tree's also have the bias.
func (e *Ensemble) Tree(number int) *Tree {
	bias := make([]float64, len(e.Bias))
	if number == 0 {
		bias = e.Bias
	}
	var node func(at int32) Node
	node = func(at int32) Node {
		n := Node{Input: Leaf, Confidence: math.NaN(), Support: math.NaN(), Outcome: make([]float64, max(1, len(e.Output.Terms)))}
		for i, value := range e.ValuesOf(at) {
			n.Outcome[len(n.Outcome)-len(bias)+i] = float64(value) + bias[i]
		}
		least := 0.0
		if len(n.Outcome) > 1 { // a rule's weight cannot be negative
			least = slices.Min(n.Outcome)
		}
		for i, x := range n.Outcome {
			n.Outcome[i] = numeric.RoundTo(x-least, math.Abs(x-least)/1e6) // as fine as a float32
		}
		if own := &e.Nodes[at]; own.Right != 0 {
			n.Input, n.Split, n.Children = int(own.Input), &own.Split, []Node{node(at + 1), node(own.Right)}
		}
		return n
	}
	return &Tree{
		Inputs: e.Inputs, Output: e.Output, And: rules.Product, Root: node(e.Roots[number]),
		Spelling: rules.Readable, schema: e.schema,
	}
}

// Rules returns the rule base that adds up all the trees.
func (e *Ensemble) Rules() *rules.Base {
	var paths []Path
	for i := range e.Roots {
		paths = append(paths, e.Tree(i).paths(true)...)
	}
	if len(e.Output.Terms) > 0 {
		return e.Tree(0).base(paths, rules.Softmax)
	}
	return e.Tree(0).base(paths, rules.WeightedSum)
}
