package recommend

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/recommend/part"
	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/mat"
)

// softmax fits a blend's weights so that, under a softmax over each example's candidates, its answers are likely.
// Each example counts once, however many answers it has, so that heavy users do not decide.
type softmax struct {
	examples []example
	terms    []term
	threads  int
	// unseen is nil while the unseen weights are fitted. Then the seen items compete with the unseen ones, as these weights score them.
	unseen []float32
	rows   []int32 // counts up
}

func newSoftmax(examples []example, signals []part.Signal, threads int) *softmax {
	s := &softmax{examples: examples, terms: termsOf(signals), threads: threads}
	for i := range examples {
		if rows := len(examples[i].hits); rows > len(s.rows) {
			s.rows = numeric.Upto(rows)
		}
	}
	return s
}

func (s *softmax) flatten(weights []part.Weights) []float32 {
	flat := make([]float32, simd.Padded(len(s.terms)))
	for i, t := range s.terms {
		flat[i] = weights[t.signal][t.root]
	}
	return flat
}

// scores sets dst to those of the candidates that compete, and returns the first whose weights are being fitted.
func (s *softmax) scores(dst []float32, e *example, w []float32) (scores []float32, first, answers int) {
	if s.unseen == nil {
		simd.GatherDots(dst[:e.unseen], e.x, s.rows[:e.unseen], w)
		return dst[:e.unseen], 0, e.unseenAnswers
	}
	simd.GatherDots(dst[:e.unseen], e.x, s.rows[:e.unseen], s.unseen)
	simd.GatherDots(dst[e.unseen:len(e.hits)], e.x, s.rows[e.unseen:len(e.hits)], w)
	return dst[:len(e.hits)], e.unseen, e.answers
}

// evaluate returns the loss and, if asked, normal equations in the layout of simd.AddOuter: the Hessian, then the gradient.
func (s *softmax) evaluate(w []float32, withDerivatives bool) (loss float64, system []float32) {
	const blocks = 8
	width := len(w)
	var losses [blocks]float64
	var systems [blocks][]float32
	parallel.For(s.threads, blocks, 1, func(_, block, _ int) {
		systems[block] = make([]float32, (width+2)*width)
		buffer, residuals, mean := make([]float32, len(s.rows)), make([]float32, len(s.rows)), make([]float32, width)
		for i := block; i < len(s.examples); i += blocks {
			e := &s.examples[i]
			p, first, answers := s.scores(buffer, e, w)
			hits := e.hits[:len(p)]
			found := simd.Dot(hits, hits)
			if found == 0 {
				continue
			}
			top, each := slices.Max(p), 1/float32(answers)
			gained := simd.Dot(p, hits) - found*top
			sum := simd.Exp(p, top)
			if losses[block] += float64(each) * (float64(found)*math.Log(float64(sum)) - float64(gained)); !withDerivatives {
				continue
			}
			simd.Scale(each*found/sum, p)
			copy(residuals, p)
			simd.Axpy(-each, hits, residuals)
			rows := s.rows[first:len(p)]
			simd.AddOuter(systems[block], e.x, width, rows, p[first:], residuals[first:])
			clear(mean)
			simd.GatherSum(mean, e.x, rows, p[first:])
			simd.AddOuter(systems[block], mean, width, s.rows[:1], []float32{-1 / (each * found)}, []float32{0})
		}
	})
	for block := 1; block < blocks; block++ {
		simd.Axpy(1, systems[block], systems[0])
	}
	return floats.Sum(losses[:]), systems[0]
}

// isSignificant reports whether a fall in the loss is worth having, and more than so many further weights would gain by chance.
func (s *softmax) isSignificant(gain float64, weights int) bool {
	const leastForExample, byChance = 0.003, 0.5
	return gain > leastForExample*float64(len(s.examples))+byChance*float64(weights)
}

// fit runs Newton's method from a start, under a Gaussian prior around other weights. The signals that are off keep the
// weight 0. It also returns the loss.
func (s *softmax) fit(start, prior []part.Weights, isOff func(signal int) bool) ([]part.Weights, float64) {
	const mostSteps, enough, linearPrecision, nonlinearPrecision = 12, 0.2, 2, 0.1
	w, mean, n := s.flatten(start), s.flatten(prior), len(s.terms)
	precisions := make([]float64, n)
	for i, t := range s.terms {
		// A nonlinear signal and its roots span small ranges, and take large weights.
		if precisions[i] = linearPrecision; t.root > 0 || (i+1 < n && s.terms[i+1].root > 0) {
			precisions[i] = nonlinearPrecision
		}
		if isOff(t.signal) {
			w[i], mean[i] = 0, 0
		}
	}
	penalty := func(w []float32) (sum float64) {
		for i, precision := range precisions {
			sum += precision / 2 * math.Pow(float64(w[i]-mean[i]), 2)
		}
		return sum
	}
	loss := 0.0
	for range mostSteps {
		var system []float32
		loss, system = s.evaluate(w, true)
		loss += penalty(w)
		hessian, gradient := mat.NewSymDense(n, nil), mat.NewVecDense(n, nil)
		for i, t := range s.terms {
			for j := 0; j <= i && !isOff(t.signal); j++ {
				if !isOff(s.terms[j].signal) {
					hessian.SetSym(i, j, float64(system[i*len(w)+j]))
				}
				gradient.SetVec(i, float64(system[len(w)*len(w)+i])+precisions[i]*float64(w[i]-mean[i]))
			}
			const rounding = 1e-4
			hessian.SetSym(i, i, (1+rounding)*math.Abs(hessian.At(i, i))+precisions[i])
		}
		var step mat.VecDense
		if step.SolveVec(hessian, gradient) != nil || !(math.Abs(mat.Dot(&step, gradient)) > enough) {
			break
		}
		before := loss
		for size := 1.0; size > 0.01 && loss == before; size /= 2 {
			next := slices.Clone(w)
			for i := range n {
				next[i] = part.Bounded(w[i] - float32(size*step.AtVec(i)))
			}
			if after, _ := s.evaluate(next, false); after+penalty(next) < loss {
				w, loss = next, after+penalty(next)
			}
		}
		if before-loss < enough {
			break
		}
	}
	weights := make([]part.Weights, len(start))
	for i, t := range s.terms {
		weights[t.signal][t.root] = w[i]
	}
	return weights, loss
}
