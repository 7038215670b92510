package gibbs

import (
	"context"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/fm/internal/chance"
	"github.com/fmsql/fmsql/models/fm/internal/ridge"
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
	// tightness, if not nil, has an entry for each of the places, which are then in order.
	tightness []tightness
}

func newPrior(shape terms.Shape, guess Guess, share float64) *prior {
	each := share / math.Sqrt(float64(max(1, shape.Size())))
	factors := slices.Repeat([]float32{float32(1 / (each * guess.FirstFactor))}, shape.Size())
	return &prior{
		mean:        make([]float32, simd.Padded(shape.Size()+1)),
		precision:   append(factors, float32(1/(share*guess.FirstLinear))),
		linearGuess: share * guess.Linear, factorGuess: each * guess.Factor, firstGuess: each * guess.Factor,
	}
}

func newPriors(c *Config) *priors {
	shared := newPrior(c.Shape, c.Guess, 1)
	p := &priors{all: []*prior{shared}}
	for g, group := range c.Matrix.Groups {
		own, described := shared, g < len(c.Sides) && len(c.Sides[g].Groups) > 0
		isWords := slices.Contains(c.Words, group.Input)
		switch {
		case isWords && g > 0 && c.Matrix.Groups[g-1].Input == group.Input:
			own = p.ofGroup[g-1]
		case isWords || len(group.Places) >= fewKeys || described:
			guess := c.Guess
			if isWords {
				guess.FirstLinear = max(guess.FirstLinear, guess.FirstWords)
			}
			own = newPrior(c.Shape, guess, 1)
			own.centred, p.all = !isWords, append(p.all, own)
		}
		if described {
			own.side = newRegression(c.Sides[g], c.Shape, c.Guess)
		}
		own.places, p.ofGroup = append(own.places, group.Places...), append(p.ofGroup, own)
	}
	slices.Sort(shared.places)
	shared.tightness = slices.Repeat([]tightness{{1, 1}}, len(shared.places))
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

// of fills dst with the prior of one feature. Systems leave out the precision of the noise, so it divides by that.
func (p *prior) of(f feature, noisePrecision float32, dst ridge.Prior) {
	copy(dst.Mean, p.mean)
	if p.side != nil {
		simd.Axpy(1, p.side.fittedOf(f.index)[:len(dst.Mean)], dst.Mean)
	}
	own, size := tightness{1, 1}, len(p.precision)-1
	if p.tightness != nil {
		i, _ := slices.BinarySearch(p.places, f.place)
		own = p.tightness[i]
	}
	clear(dst.Precision)
	simd.Axpy(own.factors/noisePrecision, p.precision[:size], dst.Precision)
	dst.Precision[size] = own.linear / noisePrecision * p.precision[size]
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
		if p.tightness != nil && s.Learn {
			p.tightness[i].learn(value, p.precision, stream)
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
