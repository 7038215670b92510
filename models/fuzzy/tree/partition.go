package tree

import (
	"context"
	"math"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fuzzy/rules"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// LearnByID3 grows a tree as Wang's paper does. A numeric target is split as three fuzzy classes.
func LearnByID3(ctx context.Context, sample *Sample, settings Settings) (Tree, error) {
	partition, err := NewPartition(ctx, sample, settings)
	if err != nil {
		return Tree{}, err
	}
	g := ID3{Limits: settings.Limits, Weights: sample.Weights, MaxLeaves: settings.MaxRules}
	g.Classes = Column{sample.Labels, func(row int32, dst []float64) bool {
		clear(dst)
		dst[sample.Classes[row]] = 1
		return true
	}}
	if sample.Classes == nil {
		terms := []rules.Term{rules.NewTerm("all", rules.Points, 0, 1)}
		if target := (feature{bins: numericBins(numeric.SortedSample(sample.Numbers, binningSample), 0, maxBins)}); len(target.bins) > 1 {
			terms = quantileTerms(&target, 3, false)
		}
		g.Classes = fuzzified(terms, func(row int32) float64 { return sample.Numbers[row] })
		g.numbers = &describer{Sample: sample}
	}
	root, err := partition.Grow(ctx, g)
	return Tree{Inputs: partition.Inputs(), And: rules.Minimum, Root: root, schema: sample.Inputs}, err
}

// Partition is a sample whose numeric features were given their terms beforehand, from their quantiles.
type Partition struct {
	data    *dataset
	list    *inputList
	terms   [][]rules.Term
	columns []Column
}

// NewPartition reads the settings Terms, Threads and Softness, of which only 0 matters.
func NewPartition(ctx context.Context, sample *Sample, settings Settings) (*Partition, error) {
	data, err := newDataset(ctx, sample, maxBins/2, settings.Threads)
	if err != nil {
		return nil, err
	}
	p := &Partition{data: data, list: newInputList(sample.Inputs), terms: make([][]rules.Term, len(data.features))}
	for i := range data.features {
		f := &data.features[i]
		if f.keys != nil {
			p.columns = append(p.columns, categories(f))
			continue
		}
		column := &sample.Data.Columns[f.input]
		p.terms[i] = quantileTerms(f, settings.Terms, settings.Softness == 0)
		p.columns = append(p.columns, fuzzified(p.terms[i], func(row int32) float64 {
			if f.member == features.Unknown {
				return column.Numbers[row]
			}
			members := column.Row(int(row))
			return memberValue(members.Indices, members.Values, f.member)
		}))
	}
	return p, nil
}

// Grow runs ID3 on the sample's inputs.
func (p *Partition) Grow(ctx context.Context, g ID3) (Node, error) {
	g.Inputs = p.columns
	root, err := g.Grow(ctx, p.data.Data.Rows)
	p.renumber(&root)
	return root, err
}

// Inputs are those of all the trees that were grown.
func (p *Partition) Inputs() []rules.Input { return p.list.inputs }

// renumber makes a node's feature an input, and its branches that input's terms.
func (p *Partition) renumber(node *Node) {
	if node.Input == Leaf {
		return
	}
	f, terms := &p.data.features[node.Input], p.terms[node.Input]
	if node.Input = p.list.placeOf(f); terms != nil {
		p.list.inputs[node.Input].Terms = terms
	}
	for i := range node.Children {
		if child := &node.Children[i]; i < len(f.keys) {
			child.Terms = []int32{f.keys[i]}
		} else if f.keys != nil {
			child.Terms, child.Except = f.keys, true // the rare keys cannot be named
		}
		p.renumber(&node.Children[i])
	}
}

// categories has a term for each bin. A missing key belongs to each by its share.
func categories(f *feature) Column {
	column := f.column()
	return Column{len(f.bins), func(row int32, dst []float64) bool {
		if clear(dst); int(column[row]) < len(dst) {
			dst[column[row]] = 1
			return true
		}
		for i := range dst {
			dst[i] = f.bins[i].share
		}
		return true
	}}
}

// fuzzified reads numbers through terms. NaN is missing, and takes the terms' priors.
func fuzzified(terms []rules.Term, number func(row int32) float64) Column {
	return Column{len(terms), func(row int32, dst []float64) bool {
		x := number(row)
		for i := range terms {
			if dst[i] = terms[i].Prior; !math.IsNaN(x) {
				dst[i] = terms[i].Membership(x)
			}
		}
		return true
	}}
}
