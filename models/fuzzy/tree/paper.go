package tree

import (
	"context"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// LearnByID3 grows a tree as the paper does. Every measure gets its terms beforehand, from its quantiles.
func LearnByID3(ctx context.Context, sample *Sample, settings Settings) (*Learned, error) {
	data, err := newBinned(ctx, sample, settings.Threads)
	if err != nil {
		return nil, err
	}
	g := ID3{Limits: settings.Limits, Weights: sample.Weights, Numbers: sample.Numbers, MaxLeaves: settings.MaxRules}
	if sample.Classes != nil {
		g.Classes = crispClasses{sample}
	} else if borders := fuzzyClasses(sample.Numbers); len(borders) > 0 {
		g.Classes = Fuzzified{sample.Numbers, termsBetween(borders, false)}
	} else {
		g.Classes = Fuzzified{sample.Numbers, []rules.Term{rules.NewTerm("all", rules.Points, 0, 1)}}
	}
	borders := make([][]border, len(data.attributes))
	for i := range data.attributes {
		a := &data.attributes[i]
		column := binnedColumn{binned: data, attribute: a}
		if !a.isKey {
			borders[i] = evenBorders(a, settings.Terms, settings.Softness != 0)
			column.sets = termsBetween(borders[i], a.isFlag)
		}
		g.Inputs = append(g.Inputs, column)
	}
	root, err := g.Grow(ctx, sample.Data.Rows)
	list := newInputList(data)
	list.adopt(&root, borders)
	return &Learned{Tree: Tree{Inputs: list.inputs, And: rules.Minimum, Root: root}}, err
}

// adopt renumbers a node's attribute as an input, and its branches as that input's terms.
func (l *inputList) adopt(node *Node, borders [][]border) {
	if node.Input == Leaf {
		return
	}
	a := &l.attributes[node.Input]
	node.Input = l.placeOf(node.Input, borders[node.Input])
	for i := range node.Children {
		leading := make([]bool, len(node.Children))
		leading[i] = true
		node.Children[i].setTerms(a, leading)
		l.adopt(&node.Children[i], borders)
	}
}

type crispClasses struct{ *Sample }

func (c crispClasses) Terms() int { return c.Labels }

func (c crispClasses) Degrees(row int32, dst []float64) bool {
	clear(dst)
	dst[c.Classes[row]] = 1
	return true
}

// binnedColumn is an attribute with a branch for each of its sets or, if it is a key, for each of its bins.
type binnedColumn struct {
	*binned
	attribute *attribute
	sets      []rules.Term
}

func (c binnedColumn) Terms() int {
	if c.attribute.isKey {
		return len(c.attribute.bins)
	}
	return len(c.sets)
}

func (c binnedColumn) Degrees(row int32, dst []float64) bool {
	a := c.attribute
	if !a.isKey && a.member < 0 {
		return Fuzzified{c.Data.Columns[a.input].Numbers, c.sets}.Degrees(row, dst)
	}
	bin := c.binOf(row, a)
	if !a.isKey {
		x := [1]float64{a.bins[bin].mean}
		return Fuzzified{x[:], c.sets}.Degrees(0, dst)
	}
	clear(dst)
	if bin < a.missing() {
		dst[bin] = 1
		return true
	}
	for i := range dst {
		dst[i] = a.bins[i].share
	}
	return true
}
