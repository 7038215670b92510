package tree

import (
	"context"
	"math"

	"github.com/fmsql/fmsql/models/fuzzy/rules"
)

// LearnByID3 grows a tree as the paper does.
func LearnByID3(ctx context.Context, sample *Sample, settings Settings) (*Learned, error) {
	partition, err := NewPartition(ctx, sample, settings)
	if err != nil {
		return nil, err
	}
	g := ID3{Limits: settings.Limits, Weights: sample.Weights, Numbers: sample.Numbers, MaxLeaves: settings.MaxRules}
	if sample.Classes != nil {
		g.Classes = crispClasses{sample}
	} else if borders := fuzzyClasses(sample.Numbers); len(borders) > 0 {
		g.Classes = fuzzified{sample.Numbers, termsBetween(borders, false)}
	} else {
		g.Classes = fuzzified{sample.Numbers, []rules.Term{rules.NewTerm("all", rules.Points, 0, 1)}}
	}
	root, err := partition.Grow(ctx, g)
	return &Learned{Tree: Tree{Inputs: partition.Inputs(), And: rules.Minimum, Root: root}}, err
}

// Partition is a sample whose measures were given their terms beforehand, from their quantiles.
type Partition struct {
	list    *inputList
	borders [][]border
	columns []Column
}

// NewPartition reads the settings Terms, Threads and Softness, of which only 0 matters.
func NewPartition(ctx context.Context, sample *Sample, settings Settings) (*Partition, error) {
	data, err := newBinned(ctx, sample, settings.Threads)
	if err != nil {
		return nil, err
	}
	p := &Partition{list: newInputList(data), borders: make([][]border, len(data.attributes))}
	for i := range data.attributes {
		a := &data.attributes[i]
		column := binnedColumn{binned: data, attribute: a}
		if !a.isKey {
			p.borders[i] = evenBorders(a, settings.Terms, settings.Softness != 0)
			column.sets = termsBetween(p.borders[i], a.isFlag)
		}
		p.columns = append(p.columns, column)
	}
	return p, nil
}

// Grow runs ID3 on the sample's inputs.
func (p *Partition) Grow(ctx context.Context, g ID3) (Node, error) {
	g.Inputs = p.columns
	root, err := g.Grow(ctx, p.list.Data.Rows)
	p.adopt(&root)
	return root, err
}

// Inputs are those of all the trees that were grown.
func (p *Partition) Inputs() []rules.Input { return p.list.inputs }

// adopt renumbers a node's attribute as an input, and its branches as that input's terms.
func (p *Partition) adopt(node *Node) {
	if node.Input == Leaf {
		return
	}
	a := &p.list.attributes[node.Input]
	node.Input = p.list.placeOf(node.Input, p.borders[node.Input])
	for i := range node.Children {
		leading := make([]bool, len(node.Children))
		leading[i] = true
		node.Children[i].setTerms(a, leading)
		p.adopt(&node.Children[i])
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
		return fuzzified{c.Data.Columns[a.input].Numbers, c.sets}.Degrees(row, dst)
	}
	bin := c.binOf(row, a)
	if !a.isKey {
		x := [1]float64{a.bins[bin].mean}
		return fuzzified{x[:], c.sets}.Degrees(0, dst)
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

// fuzzified is a Column of numbers, read through terms. NaN is missing, and takes the terms' priors.
type fuzzified struct {
	numbers []float64
	sets    []rules.Term
}

func (f fuzzified) Terms() int { return len(f.sets) }

func (f fuzzified) Degrees(row int32, dst []float64) bool {
	x := f.numbers[row]
	for i := range f.sets {
		if dst[i] = f.sets[i].Prior; !math.IsNaN(x) {
			dst[i] = f.sets[i].Membership(x)
		}
	}
	return true
}
