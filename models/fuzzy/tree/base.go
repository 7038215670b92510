package tree

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/value"
)

// Rules returns the rule base that the tree stands for, with one rule for each of its Paths.
// An input's terms share out each value, so that OR adds them up.
func (t *Tree) Rules() *rules.Base {
	method := rules.Centroid
	if t.Classifies() && t.And == rules.Product {
		method = rules.Softmax
	} else if t.Classifies() {
		method = rules.LeftMax
	}
	return t.base(t.paths(true), method)
}

func (t *Tree) base(paths []Path, method rules.Method) *rules.Base {
	block := rules.Block{
		Name: "tree", And: t.And, Or: rules.BoundedSum, Activation: rules.Product, Accumulation: rules.Sum,
	}
	output, inputs, termOf := t.Output, slices.Clone(t.Inputs), map[float64]int{}
	output.Accumulation, output.Method = rules.Sum, method
	for i, in := range t.schema {
		if in.Role == features.Categorical && in.Keys.Find(value.String(features.MissingKey)) != features.Unknown {
			inputs[i].Initial = value.String(features.MissingKey)
		} else if in.Part == features.Missingness && inputs[i].Terms == nil {
			inputs[i].Name = "" // the rules ask whether its source IS NULL
		}
	}
	for i, path := range paths {
		rule, x := rules.Rule{Name: strconv.Itoa(i + 1), If: path.If, Weight: 1}, path.Leaf.Outcome[0]
		if _, known := termOf[x]; !known && !t.Classifies() {
			termOf[x], output.Terms = len(output.Terms), append(output.Terms, rules.Singleton(rules.NumberText(x), x))
		}
		if rule.Then = []rules.Conclusion{{Term: termOf[x], Weight: 1}}; t.Classifies() {
			rule.Then = classConclusions(path.Leaf)
		}
		block.Rules = append(block.Rules, rule)
	}
	return &rules.Base{Name: output.Name, Inputs: inputs, Outputs: []rules.Output{output}, Blocks: []rules.Block{block}}
}

// classConclusions puts the leaf's own class first.
func classConclusions(leaf *Node) []rules.Conclusion {
	own := leaf.class()
	conclusions := []rules.Conclusion{{Term: own, Weight: leaf.Outcome[own]}}
	for class, weight := range leaf.Outcome {
		if class != own && weight > 0 {
			conclusions = append(conclusions, rules.Conclusion{Term: class, Weight: weight})
		}
	}
	return conclusions
}

// Borders returns each numeric input that splits test, with a term for the left side of each, as far as they differ.
func (t *Tree) Borders() (variables []rules.Variable) {
	terms := make([][]rules.Term, len(t.Inputs))
	for queue := []*Node{&t.Root}; len(queue) > 0; queue = queue[1:] {
		node := queue[0]
		if s := node.Split; s != nil && len(s.Keys) == 0 && t.Inputs[node.Input].Type != rules.Boolean {
			start := min(s.Threshold-s.Width, math.Nextafter(s.Threshold, math.Inf(-1)))
			term := rules.NewTerm(t.borderName(node), rules.Points, start, 1, s.Threshold+s.Width, 0)
			if !slices.ContainsFunc(terms[node.Input], func(other rules.Term) bool { return other.Name == term.Name }) {
				terms[node.Input] = append(terms[node.Input], term)
			}
		}
		for i := range node.Children {
			queue = append(queue, &node.Children[i])
		}
	}
	for i, own := range terms {
		if own != nil {
			variables = append(variables, rules.Variable{Name: t.Inputs[i].Name, Terms: own})
		}
	}
	return variables
}

func (t *Tree) borderName(node *Node) string {
	c := t.condition(stepTo(node, 0), false)
	_, bound, _ := strings.Cut(t.ConditionText(&c), " < ")
	return "< " + bound
}
