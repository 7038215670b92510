package choice

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
)

// occasions are the training rows of a model with context: the pair p was chosen in rows starts[p] to starts[p+1].
type occasions struct {
	*models.Problem
	starts []int32
}

// newOccasions returns nil where there is no context.
func newOccasions(problem *models.Problem) *occasions {
	if len(problem.Inputs) == models.FirstContextInput {
		return nil
	}
	o := &occasions{Problem: problem, starts: make([]int32, 0, len(problem.Pairs.Items)+1)}
	users, items := problem.Data.Columns[models.UserInput].Keys, problem.Data.Columns[models.ItemInput].Keys
	for row := range items {
		if row == 0 || items[row] != items[row-1] || users[row] != users[row-1] {
			o.starts = append(o.starts, int32(row))
		}
	}
	o.starts = append(o.starts, int32(len(items)))
	return o
}

// context returns the context of a pair's weightiest row.
func (o *occasions) context(pair int32) []features.Cell {
	row := int(o.starts[pair])
	if o.Weights != nil {
		weights := o.Weights[row:o.starts[pair+1]]
		row += slices.Index(weights, slices.Max(weights))
	}
	cells := make([]features.Cell, len(o.Inputs))
	o.Data.Row(row, cells)
	return cells[models.FirstContextInput:]
}

func (o *occasions) weight(row int32) float64 {
	if o.Weights == nil {
		return 1
	}
	return float64(o.Weights[row])
}

// tabulate counts the items at each level, over the pairs that count. Each pair has one vote, to share among its rows.
func (o *occasions) tabulate(e *evidence, counts func(pair int32) bool) *contextTable {
	schema := o.Inputs[models.FirstContextInput:]
	t := &contextTable{inputs: make([]contextInput, len(schema)), starts: []int32{0}}
	for i := range schema {
		t.inputs[i].edges = bandEdges(o.Data.Columns[models.FirstContextInput+i].Numbers)
	}
	end := t.layOut(schema)
	for i := range schema {
		levels := end - int(t.inputs[i].first)
		if i+1 < len(schema) {
			levels = int(t.inputs[i+1].first - t.inputs[i].first)
		}
		t.addInput(o.votes(i, t.inputs[i], counts), levels, e)
	}
	return t
}

// bandEdges cuts numbers into bands with about equally many each.
func bandEdges(numbers []float64) (edges []float64) {
	const sampled, mostBands, leastInBand = 1 << 14, 24, 50
	var sample []float64
	for i := range min(len(numbers), sampled) {
		if x := numbers[i*len(numbers)/min(len(numbers), sampled)]; !math.IsNaN(x) {
			sample = append(sample, x)
		}
	}
	slices.Sort(sample)
	if distinct := slices.Compact(slices.Clone(sample)); len(distinct) <= mostBands {
		return distinct[:max(len(distinct)-1, 0)]
	}
	bands := min(max(len(sample)/leastInBand, 2), mostBands)
	for band := 1; band < bands; band++ {
		if edge := sample[band*len(sample)/bands-1]; edge < sample[len(sample)-1] {
			edges = append(edges, edge)
		}
	}
	return slices.Compact(edges)
}

// ballot holds the votes for items at the levels of one input, which it numbers from 0.
type ballot struct {
	levels, items []int32
	votes         []float32
}

func (o *occasions) votes(input int, in contextInput, counts func(pair int32) bool) (b ballot) {
	column := features.Data{Rows: o.Data.Rows, Columns: o.Data.Columns[models.FirstContextInput+input:][:1]}
	var cell [1]features.Cell
	var levels []level
	for pair, item := range o.Pairs.Items {
		if !counts(int32(pair)) {
			continue
		}
		total := 0.0
		for row := o.starts[pair]; row < o.starts[pair+1]; row++ {
			total += o.weight(row)
		}
		for row := o.starts[pair]; row < o.starts[pair+1]; row++ {
			column.Row(int(row), cell[:])
			levels = in.appendLevels(levels[:0], &cell[0])
			for _, l := range levels {
				b.levels, b.items = append(b.levels, l.number-in.first), append(b.items, item)
				b.votes = append(b.votes, float32(o.weight(row)/total))
			}
		}
	}
	return b
}

// addInput appends an input's levels. How far they are trusted follows from how much more their counts stray from
// the overall shares than chance would have them: the moment estimate of a Dirichlet prior's strength.
func (t *contextTable) addInput(b ballot, levels int, e *evidence) {
	pairs, first := float64(len(e.items.pairs.Items)), len(t.trusts)
	var sameness, excess, room float64
	for _, count := range e.items.counts {
		sameness += float64(count) * float64(count) / (pairs * pairs)
	}
	starts, order := features.GroupBy(b.levels, levels)
	tally, totals, lumps := make([]float64, len(e.items.counts)), make([]float64, levels), make([]float64, levels)
	for l := range levels {
		var squares, strays float64
		from := len(t.items)
		for _, vote := range order[starts[l]:starts[l+1]] {
			item, size := b.items[vote], max(float64(b.votes[vote]), 1e-12)
			if tally[item] == 0 {
				t.items = append(t.items, item)
			}
			tally[item], totals[l], squares = tally[item]+size, totals[l]+size, squares+size*size
		}
		slices.Sort(t.items[from:])
		for _, item := range t.items[from:] {
			strays += tally[item] * (tally[item] - 2*totals[l]*float64(e.items.counts[item])/pairs)
			t.lifts, tally[item] = append(t.lifts, float32(tally[item]/totals[l])), 0
		}
		t.starts = append(t.starts, int32(len(t.items)))
		excess += (strays+totals[l]*totals[l]*sameness)/(1-sameness+1e-9) - squares
		room, lumps[l] = room+totals[l]*totals[l]-squares, squares
	}
	prior := pairs
	if excess > 0 && room > 0 {
		prior = min(max(room/excess-1, 1), pairs)
	}
	pairsPerUser := float32(pairs / float64(active(e.users.counts)))
	for l, total := range totals {
		trust := bounded(float32(total * total / (total*total + prior*lumps[l])))
		t.trusts = append(t.trusts, trust)
		_, lifts := t.of(int32(first + l))
		for i := range lifts {
			lifts[i] *= trust * pairsPerUser
		}
	}
}
