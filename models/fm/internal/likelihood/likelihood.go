// Package likelihood says how targets scatter around scores. By data augmentation each kind of target becomes a number
// with normal noise, so that one sampler fits them all (Polson, Scott and Windle 2013, for classes).
package likelihood

import (
	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/fm/internal/rng"
)

// Row is a training row's score, and the number that stands in for its target.
type Row struct{ Score, Target, Weight float32 }

// Step says how to augment the targets.
type Step struct {
	// Sweep counts the steps that this head has taken.
	Sweep int
	// Head is the score in question. There is one, or one for each of more than two classes.
	Head int
	// Weights are those of the rows, with mean 1, or nil. A row of weight 0 is held out.
	Weights []float32
	// Random draws what is uncertain; otherwise it takes the expected value.
	Random bool
	Seed   rng.Seed
	Team   *parallel.Team
}

// Likelihood is a kind of target.
type Likelihood interface {
	// InitialBiases has a bias for each head, which fits the targets without inputs.
	InitialBiases() []float32
	// Augment sets the targets and weights of one head, and returns the precision of a row of weight 1.
	Augment(heads [][]Row, step Step) float32
	// Loss is the squared error or the log loss of a row with these scores.
	Loss(row int, scores []float32) float64
	// Gradient replaces a row's scores by the derivatives of its negative log likelihood, which it returns.
	Gradient(row int, scores []float32) float64
}

// sum adds up what work returns for ranges of rows, in an order that does not depend on the threads.
func (s *Step) sum(rows int, work func(low, high int, stream *rng.Stream) float64) (total float64) {
	const grain = 1024
	parts := make([]float64, (rows+grain-1)/grain)
	s.Team.For(rows, grain, func(_, low, high int) {
		stream := s.Seed.At(low).Stream()
		parts[low/grain] = work(low, high, &stream)
	})
	for _, part := range parts {
		total += part
	}
	return total
}
