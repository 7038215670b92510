package gibbs

import (
	"context"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/likelihood"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// pairs is the layout of numbers that depend on two keys. A row's gradient for one key is the other's vector, so
// nothing is kept for a row but its target, and that in the order of each group: memory is only ever read in order.
type pairs struct {
	targets, weights [2][]float32
	noise            likelihood.Noise
}

func newPairs(c *Config, normal *likelihood.Normal, weights []float32) *pairs {
	c.Matrix.Pair(c.Threads)
	p := &pairs{noise: likelihood.NewNoise(c.Matrix.Features, normal.Efficiency)}
	parallel.For(c.Threads, len(p.targets), 1, func(_, g, _ int) {
		rows := c.Matrix.Groups[g].Rows
		p.targets[g], p.weights[g] = features.Gather(normal.Targets, rows, 0), features.Gather(weights, rows, 0)
	})
	return p
}

func (p *pairs) move(ctx context.Context, s *sweep) {
	if s.Random && likelihood.NoiseIsDue(s.sweeps) {
		p.noise.Draw(s.sweeps, s.seed.At(-1))
	}
	s.precision = p.noise.Precision
	for g := range p.targets {
		side := &pairSide{s, p.targets[g], p.weights[g], &p.noise}
		moved := func([]*worker, feature) {}
		if s.Random && likelihood.NoiseIsDue(s.sweeps+1) {
			moved = side.sumResiduals
		}
		s.moveGroup(ctx, g, false, side.collect, moved)
	}
}

// pairSide is a sweep over one group of pairs. The bias stays 0: the means of the priors do its work.
type pairSide struct {
	*sweep
	targets, weights []float32
	noise            *likelihood.Noise
}

// weigh fills the worker's weights, and its targets with what the feature has to explain, times the weight.
func (s *pairSide) weigh(w *worker, f feature) (partners []int32, weights, targets []float32) {
	partners, given := f.Partners[f.low:f.high], w.Ones
	if s.weights != nil {
		given = s.weights[f.low:]
	}
	weights, targets = w.weights[:len(partners)], w.targets[:len(partners)]
	relative, own := s.noise.Relative, s.noise.Relative[f.index]
	linear, numbers := s.params.Linear[:len(relative)], s.targets[f.low:][:len(partners)]
	for t, weight := range given[:len(partners)] {
		weight *= own * relative[partners[t]]
		weights[t], targets[t] = weight, weight*(numbers[t]-linear[partners[t]])
	}
	return partners, weights, targets
}

func (s *pairSide) collect(w *worker, f feature) {
	partners, weights, targets := s.weigh(w, f)
	w.Add(s.params.Vectors, partners, weights, targets)
}

func (s *pairSide) sumResiduals(workers []*worker, f feature) {
	for _, w := range workers {
		w.squares = 0
	}
	s.inParts(workers, f, s.addSquares)
	sums := &s.noise.Residuals[f.index]
	sums.Rows = float32(f.high - f.low)
	for _, w := range workers {
		sums.Squares += w.squares
	}
}

func (s *pairSide) addSquares(w *worker, f feature) {
	partners, weights, _ := s.weigh(w, f)
	residuals, numbers, linear := w.dots[:len(partners)], s.targets[f.low:][:len(partners)], s.params.Linear
	simd.GatherDots(residuals, s.params.Vectors, partners, s.params.Vector(f.index))
	own := linear[f.index]
	for t, partner := range partners {
		residual := residuals[t] + own + linear[partner] - numbers[t]
		residuals[t] = residual * residual
	}
	w.squares += simd.Dot(residuals, weights)
}
