package gibbs

import (
	"context"
	"math"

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
	// guess is the variance that is expected before any feature is seen. It weighs as much as two features.
	guess   []float64
	centred bool
	side    *regression
}

// newPrior takes the guess at the variance of a linear weight, and lets all pairs together explain about as much.
func newPrior(shape terms.Shape, variance float64) *prior {
	p := &prior{mean: make([]float32, simd.Padded(shape.Size()+1))}
	for range shape.Size() {
		p.guess = append(p.guess, 0.4*variance/math.Sqrt(float64(shape.Size())))
	}
	p.guess = append(p.guess, variance)
	for _, guess := range p.guess {
		p.precision = append(p.precision, float32(1/guess))
	}
	return p
}

func newPriors(c *Config) *priors {
	shared := newPrior(c.Shape, c.Variance)
	p := &priors{all: []*prior{shared}}
	for g, group := range c.Matrix.Groups {
		own, described := shared, g < len(c.Sides) && len(c.Sides[g].Groups) > 0
		if len(group.Places) >= fewKeys || described {
			own = newPrior(c.Shape, c.Variance)
			own.centred, p.all = true, append(p.all, own)
		}
		if described {
			own.side = newRegression(c.Sides[g], c.Shape, c.Variance)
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
	for d := range p.precision {
		// A mean among the triple factors could not be folded into the other terms, to make zero the average key.
		if p.centred && (d < s.terms.Pairs || d == s.terms.Size()) {
			p.mean[d] = float32(m.sums[d] / (m.count + 1))
			if s.Random {
				p.mean[d] += float32(stream.Normal() / math.Sqrt((m.count+1)*float64(p.precision[d])))
			}
		}
		if s.Learn {
			mean := float64(p.mean[d])
			squares := m.squares[d] - 2*mean*m.sums[d] + (m.count+1)*mean*mean
			p.precision[d] = float32(stream.Gamma(1+m.count/2, p.guess[d]+max(0, squares)/2))
		}
	}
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
