// Package tree grows fuzzy decision trees, and turns them into rule bases.
package tree

import (
	"slices"
	"strconv"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// Leaf is the Input of a node that tests nothing.
const Leaf = -1

// Tree is a fuzzy decision tree. A case follows every branch to some degree, and the leaves are combined.
type Tree struct {
	Inputs []rules.Input
	// Output names the target. For classes it has a term for each; for a number it has none.
	Output rules.Output
	// And is Product, where a leaf's outcome is the evidence for each class, or else the paper's Minimum, where it is
	// the confidence in each.
	And  rules.Norm
	Root Node
}

// Node is a place in a tree.
type Node struct {
	// Terms are those of the parent's Input that lead here or, with Except, all those that do not.
	// Where a path tests an input again, the later branch lies within the earlier, and replaces it.
	Terms  []int32
	Except bool

	Input    int // what it tests, or Leaf
	Children []Node

	// Outcome is a weight for each class, or one number.
	Outcome []float64
	// Confidence is the share of the node's cases that are of its class, or the probability that a leaf's evidence
	// gives it. For a number it is the share of the target's variance that is gone among them.
	Confidence float64
	// Support is the sum of the memberships of the training rows.
	Support float64
}

// Class is the class of greatest weight, the first of equals.
func (n *Node) Class() int { return slices.Index(n.Outcome, slices.Max(n.Outcome)) }

// Classifies tells a tree of classes from a tree of numbers.
func (t *Tree) Classifies() bool { return len(t.Output.Terms) > 0 }

// Path is a leaf, with the conditions that lead to it.
type Path struct {
	If   rules.Condition
	Leaf *Node
}

// Paths lists the leaves from left to right, which is the order of their rules.
func (t *Tree) Paths() []Path { return t.appendPaths(nil, &t.Root, nil) }

func (t *Tree) appendPaths(paths []Path, node *Node, conditions []step) []Path {
	if node.Input == Leaf {
		all := rules.Condition{Connective: rules.And, Parts: make([]rules.Condition, len(conditions))}
		for i, s := range conditions {
			all.Parts[i] = t.Branch(s.input, s.to)
		}
		return append(paths, Path{all, node})
	}
	conditions = slices.Clone(conditions)
	place := slices.IndexFunc(conditions, func(s step) bool { return s.input == node.Input })
	if place < 0 {
		place, conditions = len(conditions), append(conditions, step{input: node.Input})
	}
	for i := range node.Children {
		conditions[place].to = &node.Children[i]
		paths = t.appendPaths(paths, &node.Children[i], conditions)
	}
	return paths
}

type step struct {
	input int
	to    *Node
}

// Branch is the condition on an input that leads to a child.
func (t *Tree) Branch(input int, child *Node) rules.Condition {
	parts := make([]rules.Condition, len(child.Terms))
	for i, term := range child.Terms {
		parts[i] = rules.Condition{Variable: rules.Ref{Index: input}, Term: int(term)}
	}
	anyOf := rules.Condition{Connective: rules.Or, Parts: parts}
	switch {
	case len(parts) == 1 && child.Except:
		parts[0].Hedges = []rules.Hedge{rules.Negated}
		return parts[0]
	case len(parts) == 1:
		return parts[0]
	case child.Except:
		return rules.Condition{Connective: rules.Not, Parts: []rules.Condition{anyOf}}
	default:
		return anyOf
	}
}

// Rules returns the rule base that the tree stands for, with one rule for each of its Paths.
// An input's terms share out each value, so that OR adds them up.
func (t *Tree) Rules() *rules.Base {
	block := rules.Block{
		Name: "tree", And: t.And, Or: rules.BoundedSum, Activation: rules.Product, Accumulation: rules.Sum,
	}
	output := t.Output
	output.Accumulation = rules.Sum
	if t.Classifies() && t.And == rules.Product {
		output.Method = rules.Evidence
	} else if t.Classifies() {
		output.Method = rules.LeftMax
	}
	for i, path := range t.Paths() {
		rule := rules.Rule{Name: strconv.Itoa(i + 1), If: path.If, Weight: 1}
		if t.Classifies() {
			rule.Then = classConclusions(path.Leaf)
		} else {
			rule.Then = []rules.Conclusion{{Term: i, Weight: 1}}
			output.Terms = append(output.Terms, rules.Singleton("value_"+rule.Name, path.Leaf.Outcome[0]))
		}
		block.Rules = append(block.Rules, rule)
	}
	return &rules.Base{
		Name: output.Name, Inputs: t.Inputs, Outputs: []rules.Output{output}, Blocks: []rules.Block{block},
	}
}

// classConclusions puts the leaf's own class first.
func classConclusions(leaf *Node) []rules.Conclusion {
	own := leaf.Class()
	conclusions := []rules.Conclusion{{Term: own, Weight: leaf.Outcome[own]}}
	for class, weight := range leaf.Outcome {
		if class != own && weight > 0 {
			conclusions = append(conclusions, rules.Conclusion{Term: class, Weight: weight})
		}
	}
	return conclusions
}
