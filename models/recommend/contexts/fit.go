package contexts

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// Rows are the training rows of a model with context: the pair p was chosen in rows starts[p] to starts[p+1].
type Rows struct {
	*models.Problem
	starts []int32
	// inputs have their bands and levels.
	inputs []column
	levels int
}

// NewRows returns nil where there is no context.
func NewRows(problem *models.Problem) *Rows {
	if len(problem.Inputs) == models.FirstContextInput {
		return nil
	}
	o := &Rows{Problem: problem, starts: make([]int32, 0, len(problem.Pairs.Items)+1)}
	users, items := problem.Data.Columns[models.UserInput].Keys, problem.Data.Columns[models.ItemInput].Keys
	for row := range items {
		if row == 0 || items[row] != items[row-1] || users[row] != users[row-1] {
			o.starts = append(o.starts, int32(row))
		}
	}
	o.starts = append(o.starts, int32(len(items)))
	const mostBands, leastInBand = 24, 50
	schema := o.Inputs[models.FirstContextInput:]
	t := &Table{inputs: make([]column, len(schema))}
	for i := range schema {
		t.inputs[i].edges = numeric.BandEdges(o.Data.Columns[models.FirstContextInput+i].Numbers, mostBands, leastInBand)
	}
	o.inputs, o.levels = t.inputs, t.layOut(schema)
	return o
}

// Same reports whether two contexts have the same levels.
func (o *Rows) Same(a, b []features.Cell) bool {
	t := Table{inputs: o.inputs}
	return slices.Equal(t.appendLevels(nil, a), t.appendLevels(nil, b))
}

// Context returns that of the row of greatest weight of a user and an item.
func (o *Rows) Context(user, item int32) []features.Cell {
	items, _ := o.Pairs.Of(user)
	at, _ := slices.BinarySearch(items, item)
	pair := o.Pairs.Starts[user] + int32(at)
	row := int(o.starts[pair])
	if o.Weights != nil {
		weights := o.Weights[row:o.starts[pair+1]]
		row += slices.Index(weights, slices.Max(weights))
	}
	cells := make([]features.Cell, len(o.Inputs))
	o.Data.Row(row, cells)
	return cells[models.FirstContextInput:]
}

// Fit counts the items at each level, over the pairs that the data has. Each pair counts once, shared among its rows.
func (o *Rows) Fit(data *part.Data) *Table {
	t, all := &Table{inputs: o.inputs, starts: []int32{0}}, newMarginal(data)
	for i := range t.inputs {
		levels := o.levels - int(t.inputs[i].first)
		if i+1 < len(t.inputs) {
			levels = int(t.inputs[i+1].first - t.inputs[i].first)
		}
		tallies := o.observe(i, t.inputs[i], data.Pairs).tallies(levels, len(all.shares))
		variance := all.variance(tallies)
		for _, level := range tallies {
			t.addLevel(level, all, variance)
		}
	}
	return t
}

// observations holds the counts for items at the levels of one input, which it numbers from 0.
type observations struct {
	levels, items []int32
	counts        []float32
}

func (o *Rows) observe(input int, in column, kept *models.Pairs) (b observations) {
	column := features.Data{Rows: o.Data.Rows, Columns: o.Data.Columns[models.FirstContextInput+input:][:1]}
	var cell [1]features.Cell
	var levels []level
	for pair, item := range o.Pairs.Items {
		items, _ := kept.Of(o.Data.Columns[models.UserInput].Keys[o.starts[pair]])
		if _, isKept := slices.BinarySearch(items, item); !isKept {
			continue
		}
		total := 0.0
		for row := o.starts[pair]; row < o.starts[pair+1]; row++ {
			total += numeric.WeightOf(o.Weights, row)
		}
		for row := o.starts[pair]; row < o.starts[pair+1]; row++ {
			column.Row(int(row), cell[:])
			levels = in.appendLevels(levels[:0], &cell[0])
			for _, l := range levels {
				b.levels, b.items = append(b.levels, l.number-in.first), append(b.items, item)
				b.counts = append(b.counts, float32(numeric.WeightOf(o.Weights, row)/total))
			}
		}
	}
	return b
}

// tally is the counts at one level.
type tally struct {
	items  []int32 // ascending
	counts []float32
	// total adds up the counts, and squares their squares.
	total, squares float64
}

func (b observations) tallies(levels, items int) []tally {
	starts, order := features.GroupBy(b.levels, levels)
	tallies, sums := make([]tally, levels), make([]float32, items)
	for l := range tallies {
		t := &tallies[l]
		for _, count := range order[starts[l]:starts[l+1]] {
			item, size := b.items[count], max(b.counts[count], 1e-12)
			if sums[item] == 0 {
				t.items = append(t.items, item)
			}
			sums[item] += size
			t.total, t.squares = t.total+float64(size), t.squares+float64(size)*float64(size)
		}
		slices.Sort(t.items)
		t.counts = features.Gather(sums, t.items, 0)
		for _, item := range t.items {
			sums[item] = 0
		}
	}
	return tallies
}

// marginal is how the counts fall without regard to context.
type marginal struct {
	pairs  float64
	shares []float64
	// collision is the chance that two counts go to one item. popular has the items, the most chosen first.
	collision float64
	popular   []int32
}

func newMarginal(data *part.Data) *marginal {
	counts := data.Catalog.Popularity
	o := &marginal{pairs: float64(len(data.Pairs.Items)), popular: numeric.Upto(len(counts))}
	for _, count := range counts {
		share := float64(count) / o.pairs
		o.shares, o.collision = append(o.shares, share), o.collision+share*share
	}
	slices.SortStableFunc(o.popular, func(a, b int32) int { return cmp.Compare(counts[b], counts[a]) })
	return o
}

// variance estimates the variance of the true ratios of an input's counts to those expected, from how much further the
// counts stray than chance would have them.
func (o *marginal) variance(tallies []tally) float64 {
	const least, most = 0.01, 10
	excess, room := 0.0, math.SmallestNonzeroFloat64
	for _, t := range tallies {
		for i, item := range t.items {
			excess += float64(t.counts[i]) * (float64(t.counts[i]) - 2*t.total*o.shares[item])
		}
		expected, elsewhere := t.total*t.total*o.collision, max(1-t.total/o.pairs, 0)
		excess += expected - t.squares*(1-o.collision)*elsewhere
		room += expected * elsewhere
	}
	return min(max(excess/room, least), most)
}

// addLevel appends the lifts of a level: the posterior means of its ratios, under a gamma prior of that variance.
// An item without a count gets one too if it is so popular that its absence says something.
func (t *Table) addLevel(level tally, o *marginal, variance float64) {
	const leastLift, absentPerPresent = 0.02, 8
	items := slices.Concat(level.items, o.popular[:min(len(o.popular), absentPerPresent*len(level.items))])
	slices.Sort(items)
	for _, item := range slices.Compact(items) {
		counts := 0.0
		if i, present := slices.BinarySearch(level.items, item); present {
			counts = float64(level.counts[i])
		}
		prior := level.squares / level.total / variance
		if lift := math.Log((counts + prior) / (level.total*o.shares[item] + prior)); math.Abs(lift) >= leastLift {
			t.items, t.lifts = append(t.items, item), append(t.lifts, float32(lift))
		}
	}
	t.starts = append(t.starts, int32(len(t.items)))
}
