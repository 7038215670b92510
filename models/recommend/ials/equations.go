package ials

import (
	"slices"

	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// fixedSide is the side that is held fixed while a key of the other gets its vector.
type fixedSide struct {
	vectors    linalg.Dense
	keyWeights []weights
	// lengths are the vectors' squared lengths.
	lengths []float32
	// spectrum is the diagonal of the weighted Gram matrix of all the side's vectors. gram is the whole of it, or
	// has no rows if the rest is zero.
	spectrum []float32
	gram     linalg.Dense
	trace    float32
}

// set reuses the memory of the lengths.
func (p *fixedSide) set(vectors linalg.Dense, keyWeights []weights, spectrum []float32, gram linalg.Dense) *fixedSide {
	lengths := lengthsOf(vectors, p.lengths)
	*p = fixedSide{vectors: vectors, keyWeights: keyWeights, lengths: lengths, spectrum: spectrum, gram: gram}
	for _, eigenvalue := range spectrum {
		p.trace += eigenvalue
	}
	return p
}

// equations is one key's least-squares problem: (Gram + penalty + Σ extra·v·vᵀ) x = Σ target·v, over the v of its partners,
// the keys that it has a pair with.
// The Gram matrix stands for all the pairs that were not chosen. It is diagonal, or nearly, which makes the diagonal
// so good a preconditioner that two steps of conjugate gradients do for a pass.
type equations struct {
	*fixedSide
	rows, axes            []int32
	extras, targets, dots []float32
	diagonal              []float32
	solver                linalg.ConjugateGradients
}

func newEquations(factors int) *equations {
	return &equations{
		axes: numeric.Upto(factors), diagonal: linalg.NewDense(1, factors).Data, solver: linalg.NewConjugateGradients(factors),
	}
}

// setUp sets up the problem of a key that chose, or was chosen by, some rows of others.
func (s *equations) setUp(l *loss, own weights, others *fixedSide, rows []int32, preferences []float32) {
	s.fixedSide, s.rows = others, rows
	s.extras, s.targets, s.dots = resized(s.extras, len(rows)), resized(s.targets, len(rows)), resized(s.dots, len(rows))
	confidence, extras, targets := float32(l.confidence)*own.confidence, s.extras[:len(rows)], s.targets[:len(rows)]
	var added float32
	for i, row := range rows {
		other := &others.keyWeights[row]
		extras[i], targets[i] = l.terms(other.weight, confidence*other.confidence, preferences[i])
		added += extras[i] * others.lengths[row]
	}
	penalty := max(float32(l.penalty)*own.penalty, LeastPenalty)
	// The preconditioner takes the chosen vectors to lie along the axes as all of them do.
	spread := 1 + added/(others.trace+LeastPenalty)
	diagonal, preconditioner := s.diagonal[:len(others.spectrum)], s.solver.Preconditioner[:len(others.spectrum)]
	for j, eigenvalue := range others.spectrum {
		diagonal[j], preconditioner[j] = eigenvalue+penalty, 1/(spread*eigenvalue+penalty)
	}
	if s.gram.Data != nil {
		for j := range diagonal {
			diagonal[j] = penalty
		}
	}
}

// LeastPenalty keeps a system solvable where the regularization is zero.
const LeastPenalty = 1e-4

func resized(numbers []float32, length int) []float32 {
	return slices.Grow(numbers[:0], length)[:length]
}

// improve moves x toward the solution, by so many steps at most.
func (s *equations) improve(x []float32, steps int) {
	s.apply(s.solver.Residual, x, -1, s.targets)
	s.solver.Solve(x, steps, s.multiply)
}

// invert sets x to the solution for another right-hand side.
func (s *equations) invert(x, right []float32) {
	clear(x)
	copy(s.solver.Residual, right)
	s.solver.Solve(x, exactSteps, s.multiply)
}

// exactSteps is more than a system needs to be solved as well as a vector is stored.
const exactSteps = 24

func (s *equations) multiply(dst, x []float32) { s.apply(dst, x, 1, nil) }

// apply sets dst to sign times the matrix times x, plus Σ targets·v. Nil targets are zero.
func (s *equations) apply(dst, x []float32, sign float32, targets []float32) {
	dst, diagonal := dst[:len(x)], s.diagonal[:len(x)]
	clear(dst)
	if s.gram.Data != nil {
		simd.GatherSum(dst, s.gram.Data, s.axes, x)
	}
	for j, element := range x {
		dst[j] = sign * (dst[j] + diagonal[j]*element)
	}
	chunk := max(cachedFloats/len(x), simd.Block)
	for low := 0; low < len(s.rows); low += chunk {
		high := min(low+chunk, len(s.rows))
		rows, dots, extras := s.rows[low:high], s.dots[low:high], s.extras[low:high]
		simd.GatherDots(dots, s.vectors.Data, rows, x)
		for i, extra := range extras {
			dots[i] *= sign * extra
		}
		if targets != nil {
			simd.Axpy(1, targets[low:high], dots)
		}
		simd.GatherSum(dst, s.vectors.Data, rows, dots)
	}
}
