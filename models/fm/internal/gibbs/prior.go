package gibbs

import (
	"context"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fm/internal/chance"
	"github.com/fmsql/fmsql/models/fm/internal/terms"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// fewKeys is too few to learn a prior from. Groups that are so small share one, with mean zero.
const fewKeys = 16

// priors are those of one head.
type priors struct{ all, ofGroup []*prior }

// prior is a normal distribution for each factor, and for the linear weight, of some features.
type prior struct {
	places          []int32
	mean, precision []float32
	// The guesses are the variances that are expected before any feature is seen. Each weighs as much as two features.
	// That of the factors is itself learned, from its first value, so that pairs fade where the rows show none.
	linearGuess, factorGuess, firstGuess float64
	centred                              bool
	side                                 *regression
}

func newPrior(shape terms.Shape, guess Guess, share float64) *prior {
	each := share / math.Sqrt(float64(max(1, shape.Size())))
	factors := slices.Repeat([]float32{float32(1 / (each * guess.FirstFactor))}, shape.Size())
	return &prior{
		mean: make([]float32, simd.Padded(shape.Size()+1)), precision: append(factors, float32(1/(share*guess.FirstLinear))),
		linearGuess: share * guess.Linear, factorGuess: each * guess.Factor, firstGuess: each * guess.Factor,
	}
}

func newPriors(c *Config) *priors {
	shared := newPrior(c.Shape, c.Guess, 1)
	p := &priors{all: []*prior{shared}}
	for g, group := range c.Matrix.Groups {
		own, described := shared, g < len(c.Sides) && len(c.Sides[g].Groups) > 0
		if len(group.Places) >= fewKeys || described {
			own = newPrior(c.Shape, c.Guess, 1)
			own.centred, p.all = true, append(p.all, own)
		}
		if described {
			own.side = newRegression(c.Sides[g], c.Shape, c.Guess)
		}
		own.places, p.ofGroup = append(own.places, group.Places...), append(p.ofGroup, own)
	}
	return p
}

func (p *priors) fix(precision float32) {
	for _, prior := range p.all {
		prior.fix(precision)
	}
}

func (p *prior) fix(precision float32) {
	for d := range p.precision {
		p.precision[d] = precision
	}
	if p.side != nil {
		for _, weights := range p.side.priors {
			weights.fix(precision)
		}
	}
}

// meanOf is the prior mean of a group's feature.
func (p *prior) meanOf(index int, dst []float32) {
	copy(dst, p.mean)
	if p.side != nil {
		simd.Axpy(1, p.side.fittedOf(index)[:len(dst)], dst)
	}
}

// update learns the prior from the features that it covers.
func (p *prior) update(ctx context.Context, s *sweep, stream *chance.Stream) {
	if p.side != nil {
		p.side.update(ctx, s, p, stream)
	}
	moments, value := newMoments(len(p.precision)), make([]float32, len(p.precision))
	for i, place := range p.places {
		s.terms.Get(place, value)
		if p.side != nil {
			simd.Axpy(-1, p.side.fittedOf(i)[:len(value)], value)
		}
		moments.add(value)
	}
	p.learn(s, moments, stream)
}

func (p *prior) learn(s *sweep, m *moments, stream *chance.Stream) {
	size := s.terms.Size()
	for d, precision := range p.precision {
		// A mean among the triple factors could not be folded into the other terms, to make zero the average key.
		if p.centred && (d < s.terms.Pairs || d == size) {
			p.mean[d] = float32(m.sums[d] / (m.count + 1))
			if s.Random {
				p.mean[d] += float32(stream.Normal() / math.Sqrt((m.count+1)*float64(precision)))
			}
		}
	}
	if !s.Learn {
		return
	}
	const vague, faintest = 0.5, 1e-3
	rate := vague / p.firstGuess
	for d := range p.precision {
		mean, guess := float64(p.mean[d]), p.factorGuess
		if d == size {
			guess = p.linearGuess
		}
		squares := m.squares[d] - 2*mean*m.sums[d] + (m.count+1)*mean*mean
		p.precision[d] = float32(stream.Gamma(1+m.count/2, guess+max(0, squares)/2))
	}
	for _, precision := range p.precision[:size] {
		rate += float64(precision)
	}
	p.factorGuess = max(faintest*p.firstGuess, stream.Gamma(vague+float64(size), rate))
}

type moments struct {
	count         float64
	sums, squares []float64
}

func newMoments(size int) *moments {
	return &moments{sums: make([]float64, size), squares: make([]float64, size)}
}

func (m *moments) add(value []float32) {
	m.count++
	sums, squares := m.sums, m.squares[:len(m.sums)]
	for d, x := range value[:len(sums)] {
		sums[d] += float64(x)
		squares[d] += float64(x * x)
	}
}
