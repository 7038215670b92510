// Package gibbs fits a factorization machine one feature at a time (Freudenthaler, Schmidt-Thieme and Rendle 2011,
// "Bayesian Factorization Machines"). The score is linear in a feature's weight and whole vector, so given the rest they
// are a small regression: drawing from it is Gibbs sampling, and solving it is alternating least squares.
package gibbs

import (
	"context"
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/fm/internal/design"
	"github.com/fmsql/fmsql/models/fm/internal/likelihood"
	"github.com/fmsql/fmsql/models/fm/internal/params"
	"github.com/fmsql/fmsql/models/fm/internal/rng"
)

// Config is what stays fixed through a chain.
type Config struct {
	Matrix     *design.Matrix
	Likelihood likelihood.Likelihood
	Shape      params.Shape
	// Sides have a row for each key of the first groups, which moves the mean of that key's prior.
	Sides []*design.Matrix
	// Words are the inputs whose groups mean nothing, and so share a prior.
	Words []int
	// Start has the first bias and linear weights of each head, or is nil.
	Start []*params.Head
	// Deviation is that of the first factors.
	Deviation float32
	Variances Variances
	Seed      rng.Seed
	Threads   int
}

// Variances are those that the hyperpriors expect. Those of factors are times the root of their
// number, so that all pairs together add as much however many there are.
type Variances struct {
	Linear, Factor float64
	// InitialLinear and InitialFactor are where the chain starts. Few rows move it from there only slowly.
	InitialLinear, InitialFactor float64
	// InitialWords takes the place of InitialLinear for words, if it is greater.
	InitialWords float64
	// SideShare scales them all for the weights of side features.
	SideShare float64
}

// Mode says how to take one sweep.
type Mode struct {
	// Random draws from each regression; otherwise it is solved.
	Random bool
	// Relaxation is the share of the old value in the new. Below 0 it is overrelaxation, which hastens mixing (Adler 1981).
	Relaxation float32
	// Regularization, if above 0, sets the precision of every prior.
	Regularization float32
	// Learn draws the precisions of the priors.
	Learn bool
}

// Chain is the state of the fit.
type Chain struct {
	Config
	// Heads has the current parameters of each score.
	Heads   []*params.Head
	priors  []*priors
	layout  layout
	workers []*worker
	// busyThreads is how many the rows have work for.
	busyThreads, sweeps int
}

// layout holds the training rows in a way that suits them.
type layout interface {
	// move takes a sweep over the features of one head.
	move(ctx context.Context, s *sweep)
}

// New starts a chain at small random factors. weights are those of the rows, with mean 1, or nil.
func New(config Config, weights []float32) *Chain {
	const threadEntries = 32 * taskEntries
	c := &Chain{Config: config, busyThreads: min(config.Threads, 1+config.Matrix.Entries()/threadEntries)}
	if normal, isNormal := c.Likelihood.(*likelihood.Normal); isNormal && c.Matrix.Paired() && c.Shape.Triples == 0 {
		c.layout = newPairs(&config, normal, weights)
	} else {
		c.layout = newTable(&config, weights)
	}
	for range max(c.busyThreads, maxParts) {
		c.workers = append(c.workers, newWorker(c.Shape))
	}
	counts := c.Matrix.Counts()
	for head, bias := range c.Likelihood.InitialBiases() {
		c.Heads = append(c.Heads, params.Random(counts, c.Shape, c.Deviation, c.Seed.At(-1-head)))
		c.Heads[head].Bias, c.priors = bias, append(c.priors, newPriors(&config))
		if c.Start != nil {
			c.Heads[head].Bias, c.Heads[head].Linear = c.Start[head].Bias, slices.Clone(c.Start[head].Linear)
		}
	}
	if t, isTable := c.layout.(*table); isTable && c.Start != nil {
		t.refreshAll(c)
	}
	return c
}

// Sweep moves every parameter once.
func (c *Chain) Sweep(ctx context.Context, mode Mode) error {
	for head, priors := range c.priors {
		s := &sweep{Chain: c, Mode: mode, head: head, params: c.Heads[head], seed: c.Seed.At(c.sweeps).At(head)}
		for i := 0; mode.Regularization > 0 && i < len(priors.all); i++ {
			priors.all[i].fix(mode.Regularization)
		}
		parallel.Together(c.busyThreads, func(team *parallel.Team) {
			s.team = team
			c.layout.move(ctx, s)
		})
		parallel.For(c.Threads, len(priors.all), 1, func(_, i, _ int) {
			stream := s.seed.At(-2).At(i).Stream()
			priors.all[i].update(ctx, s, &stream)
		})
	}
	c.sweeps++
	return ctx.Err()
}

// sweep is one pass over the parameters of one head.
type sweep struct {
	*Chain
	Mode
	head   int
	params *params.Head
	// precision is that of the noise in a row of weight 1.
	precision float32
	seed      rng.Seed
	team      *parallel.Team
}

// noiseScale is the deviation of the noise in a draw of unit precision.
func (s *sweep) noiseScale() float32 {
	if !s.Random {
		return 0
	}
	return float32(math.Sqrt(float64(1 - s.Relaxation*s.Relaxation)))
}
