// Package gibbs fits a factorization machine one feature at a time. The score is linear in a feature's weight and
// whole vector, so given the rest they are a small regression: drawing from it is Gibbs sampling, and solving it is
// alternating least squares.
package gibbs

import (
	"context"
	"math"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/fm/internal/chance"
	"github.com/fmsql/fmsql/models/fm/internal/design"
	"github.com/fmsql/fmsql/models/fm/internal/likelihood"
	"github.com/fmsql/fmsql/models/fm/internal/terms"
)

// Config is what stays fixed through a chain.
type Config struct {
	Matrix     *design.Matrix
	Likelihood likelihood.Likelihood
	Shape      terms.Shape
	// Sides have a row for each key of the first groups, which moves the mean of that key's prior.
	Sides []*design.Matrix
	// Deviation is that of the first factors.
	Deviation float32
	// Variance is the first guess at that of a linear weight.
	Variance float64
	Seed     chance.Seed
	Threads  int
}

// Pace says how to take one sweep.
type Pace struct {
	// Weights are those of the rows, with mean 1, or nil.
	Weights []float32
	// Random draws from each regression; otherwise it is solved.
	Random bool
	// Keep is the share of the old value in the new. Below 0 it overshoots, which hastens mixing (Adler 1981).
	Keep float32
	// Regularization, if above 0, sets the precision of every prior.
	Regularization float32
	// Learn draws the precisions of the priors.
	Learn bool
}

// Chain is the state of the fit.
type Chain struct {
	Config
	// Heads has the current terms of each score, and Rows what they make of the training rows.
	Heads  []*terms.Terms
	Rows   [][]likelihood.Row
	priors []*priors
	// slopes is nil for pairs, where a row's slope for one key is the other's vector.
	slopes  *slopes
	workers []*worker
	sweeps  int
}

// New starts a chain at small random factors.
func New(config Config) *Chain {
	c := &Chain{Config: config}
	if c.Matrix.Paired() && c.Shape.Triples == 0 {
		c.Matrix.Pair(c.Threads)
	} else {
		c.slopes = newSlopes(c.Matrix.Rows, c.Shape)
	}
	for range max(c.Threads, maxParts) {
		c.workers = append(c.workers, newWorker(c.Shape))
	}
	for head, bias := range c.Likelihood.Starts() {
		t := terms.Random(c.Matrix.Counts(), c.Shape, c.Deviation, c.Seed.At(-1-head))
		t.Bias = bias
		rows := make([]likelihood.Row, c.Matrix.Rows)
		for i := range rows {
			rows[i].Score = bias
		}
		c.Heads, c.Rows, c.priors = append(c.Heads, t), append(c.Rows, rows), append(c.priors, newPriors(&c.Config))
	}
	return c
}

// Sweep moves every parameter once.
func (c *Chain) Sweep(ctx context.Context, pace Pace) error {
	// Rounding builds up in the slopes, and several heads take turns with them.
	const sweepsPerRefresh = 32
	for head := range c.Heads {
		s := &sweep{Chain: c, Pace: pace, terms: c.Heads[head], rows: c.Rows[head], seed: c.Seed.At(c.sweeps).At(head)}
		if c.slopes != nil && (len(c.Heads) > 1 || c.sweeps%sweepsPerRefresh == 0) {
			s.refresh(ctx)
		}
		s.precision = c.Likelihood.Restate(c.Rows, likelihood.Step{
			Sweep: c.sweeps, Head: head, Weights: pace.Weights, Random: pace.Random, Seed: s.seed.At(-1), Threads: c.Threads,
		})
		s.run(ctx, c.priors[head])
	}
	c.sweeps++
	return ctx.Err()
}

// sweep is one pass over the parameters of one head.
type sweep struct {
	*Chain
	Pace
	terms     *terms.Terms
	rows      []likelihood.Row
	precision float32
	seed      chance.Seed
}

// jitter is the deviation of the noise in a draw of unit precision.
func (s *sweep) jitter() float32 {
	if !s.Random {
		return 0
	}
	return float32(math.Sqrt(float64(1 - s.Keep*s.Keep)))
}

func (s *sweep) run(ctx context.Context, priors *priors) {
	if s.Regularization > 0 {
		priors.fix(s.Regularization)
	}
	if s.slopes != nil {
		s.moveBias()
	}
	// The first group goes last: it writes the scores of pairs, and a recommender's rows are in its order.
	for g := len(s.Matrix.Groups) - 1; g >= 0; g-- {
		s.moveGroup(ctx, s.Matrix.Groups[g], priors.ofGroup[g])
	}
	parallel.For(s.Threads, len(priors.all), 1, func(_, i, _ int) {
		stream := s.seed.At(-2).At(i).Stream()
		priors.all[i].update(ctx, s, &stream)
	})
}

func (s *sweep) moveBias() {
	const vague = 0.01
	weight, miss := vague, -vague*float64(s.terms.Bias)
	for _, row := range s.rows {
		weight += float64(row.Weight)
		miss += float64(row.Weight * (row.Target - row.Score))
	}
	stream := s.seed.At(-3).Stream()
	step := (1-s.Keep)*float32(miss/weight) + s.jitter()*float32(stream.Normal()/math.Sqrt(weight*float64(s.precision)))
	s.terms.Bias += step
	for i := range s.rows {
		s.rows[i].Score += step
	}
}

// refresh works out the slopes and scores afresh.
func (s *sweep) refresh(ctx context.Context) {
	s.slopes.clear()
	for i := range s.rows {
		s.rows[i].Score = s.terms.Bias
	}
	for _, group := range s.Matrix.Groups {
		s.eachFeature(ctx, group, func(crew []*worker, f feature) { s.inParts(crew, f, s.putBack) })
	}
}
