package gibbs

import (
	"context"
	"math"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/fm/internal/likelihood"
	"github.com/fmsql/fmsql/models/fm/internal/params"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// table is the layout of any rows. It keeps a params.Sum for each, from which a feature is subtracted while it is drawn.
type table struct {
	heads                 [][]likelihood.Row
	weights               []float32
	gradients, tripleSums []float32
}

func newTable(c *Config, weights []float32) *table {
	t := &table{
		weights: weights, gradients: make([]float32, c.Matrix.Rows*c.Shape.Width()),
		tripleSums: make([]float32, c.Matrix.Rows*c.Shape.Triples),
	}
	for _, bias := range c.Likelihood.InitialBiases() {
		rows := make([]likelihood.Row, c.Matrix.Rows)
		for i := range rows {
			rows[i].Score = bias
		}
		t.heads = append(t.heads, rows)
	}
	return t
}

// tableSweep is a sweep over one head of a table.
type tableSweep struct {
	*sweep
	*table
	rows []likelihood.Row
}

func (t *table) move(ctx context.Context, over *sweep) {
	// Rounding builds up in the gradients, and several heads take turns with them.
	const sweepsPerRefresh = 32
	s := &tableSweep{over, t, t.heads[over.head]}
	if len(t.heads) > 1 || s.sweeps%sweepsPerRefresh == 0 {
		s.refresh(ctx)
	}
	s.precision = s.Likelihood.Augment(t.heads, likelihood.Step{
		Sweep: s.sweeps, Head: s.head, Weights: t.weights, Random: s.Random, Seed: s.seed.At(-1), Team: s.team,
	})
	s.moveBias()
	for g := range s.Matrix.Groups {
		s.moveGroup(ctx, g, true, s.subtract, s.restore)
	}
}

// refreshAll scores the rows under every head, since each is fitted against the others.
func (t *table) refreshAll(c *Chain) {
	parallel.Together(c.busyThreads, func(team *parallel.Team) {
		for head, rows := range t.heads {
			s := &tableSweep{&sweep{Chain: c, params: c.Heads[head], team: team}, t, rows}
			s.refresh(context.Background())
		}
	})
}

func (s *tableSweep) refresh(ctx context.Context) {
	clear(s.gradients)
	clear(s.tripleSums)
	for i := range s.rows {
		s.rows[i].Score = s.params.Bias
	}
	for _, group := range s.Matrix.Groups {
		s.eachFeature(ctx, group, func(workers []*worker, f feature) {
			s.params.Get(f.index, workers[0].change)
			s.restore(workers, f)
		})
	}
}

func (s *tableSweep) moveBias() {
	const vague = 1e-6 // classes that lie far apart need biases in the hundreds
	weight, residual := vague, -vague*float64(s.params.Bias)
	for _, row := range s.rows {
		weight += float64(row.Weight)
		residual += float64(row.Weight * (row.Target - row.Score))
	}
	stream := s.seed.At(-3).Stream()
	step := (1-s.Relaxation)*float32(residual/weight) + s.noiseScale()*float32(stream.Normal()/math.Sqrt(weight*float64(s.precision)))
	s.params.Bias += step
	for i := range s.rows {
		s.rows[i].Score += step
	}
}

// subtract removes a feature from the gradients of its rows, and adds those and the rows' residuals to the worker's system.
func (s *tableSweep) subtract(w *worker, f feature) {
	numbers, values, rows := f.Rows[f.low:f.high], f.values(w), s.rows
	weights, targets := w.weights[:len(numbers)], w.targets[:len(numbers)]
	s.shift(w, numbers, values, s.params.Vector(f.index), -1)
	for t, x := range values[:len(numbers)] {
		row := &rows[numbers[t]]
		weight := row.Weight * x
		weights[t], targets[t] = weight*x, weight*(row.Target-row.Score)
	}
	w.Add(s.gradients, numbers, weights, targets)
}

// restore adds a feature to the gradients of its rows, and its change to their scores.
func (s *tableSweep) restore(workers []*worker, f feature) {
	for _, w := range workers[1:] {
		copy(w.change, workers[0].change)
	}
	s.inParts(workers, f, s.restoreChunk)
}

func (s *tableSweep) restoreChunk(w *worker, f feature) {
	numbers, values := f.Rows[f.low:f.high], f.values(w)
	rows, linear, vector, dots := s.rows, w.change[s.Shape.Size()], s.params.Vector(f.index), w.dots[:len(numbers)]
	simd.GatherDots(dots, s.gradients, numbers, w.change[:len(vector)]) // the padding of the gradients is zero
	for t, x := range values[:len(numbers)] {
		rows[numbers[t]].Score += x * (linear + dots[t])
	}
	s.shift(w, numbers, values, vector, 1)
}

// shift adds a feature to the gradients of some rows, or with sign -1 removes it.
func (s *tableSweep) shift(w *worker, rows []int32, values, vector []float32, sign float32) {
	pairs, triples, width := s.Shape.Pairs, s.Shape.Triples, len(vector)
	clear(w.pairs)
	simd.Axpy(sign, vector[:pairs], w.pairs)
	simd.ScatterAdd(s.gradients, rows, values, w.pairs)
	if triples == 0 {
		return
	}
	change := params.AddTriples
	if sign < 0 {
		change = params.RemoveTriples
	}
	for t, row := range rows {
		change(s.gradients[int(row)*width+pairs:], s.tripleSums[int(row)*triples:][:triples], values[t], vector[pairs:])
	}
}
