package lssvm

import (
	"errors"
	"fmt"
	"math"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/lssvm/internal/tiled"
)

const (
	relevanceRows, relevanceSteps = 1440, 16
	// The prior's standard deviation for the logarithm of a stretch. The evidence of labels is overstated, because
	// their errors are not Gaussian.
	numberSpread, classSpread = 0.7, 0.4
	// relevanceMargin is how many standard errors the stretches must gain on the rows that they were learnt from.
	relevanceMargin = 2
)

// ownStretchKeys: the keys of an input that has more share one stretch.
const ownStretchKeys = 1000

// weighInputs stretches the inputs that matter and shrinks the others, if leave-one-out agrees that it helps.
func (t *trainer) weighInputs(plain candidate) candidate {
	if t.kernel.Kind != RBF || plain.err != nil || plain.space.Scaling.Width < 2 {
		return plain
	}
	r := t.newRelevance(plain)
	for step := range relevanceSteps {
		t.Progress("weighing inputs", step, relevanceSteps)
		if err := r.step(); err != nil {
			break // too near singular to go on, or interrupted
		}
	}
	weighed := plain
	weighed.space, weighed.scaling = r.space(), plain.scaling+", weighted by relevance"
	system := t.newExact(weighed.space, t.sample(firstRows)).keepOverlaps()
	weighed.fit = t.descend(system, t.try(system, r.setting()), allMoves, 0.5)
	// Leave-one-out flatters the stretches on the rows that they were learnt from, so those must show more.
	plain, weighed = t.widen(plain, secondRows), t.widen(weighed, secondRows)
	seen := float64(min(len(t.order), relevanceRows)) / float64(min(len(t.order), secondRows))
	if weighed.beats(plain.fit, relevanceMargin*seen*seen) {
		return weighed
	}
	return plain
}

// relevance learns a stretch for each input by raising the evidence: the likelihood of the targets when the
// kernel is read as a Gaussian process. That overfits far less than tuning many stretches on leave-one-out would.
type relevance struct {
	*trainer
	start   candidate
	rows    []int32
	centred [][]float64
	// Each dial is a logarithm. They move σ, γ, and the stretch of a range of places.
	sigma, gamma dial
	stretches    []stretchDial

	room, pull, square tiled.Matrix[float32]
}

// dial follows the sign of its gradient, in strides that grow until the sign turns (Rprop).
type dial struct{ position, stride, last float64 }

type stretchDial struct {
	dial
	low, high int
}

func (d *dial) turn(gradient float64) {
	switch {
	case d.stride == 0:
		d.stride = 0.15
	case gradient*d.last > 0:
		d.stride = min(d.stride*1.3, 0.5)
	case gradient*d.last < 0:
		d.stride, gradient = d.stride/2, 0
	}
	if d.last = gradient; gradient != 0 {
		d.position -= math.Copysign(d.stride, gradient)
	}
}

func (t *trainer) newRelevance(start candidate) *relevance {
	r := &relevance{trainer: t, start: start, rows: t.distinct(start.space, t.sample(relevanceRows))}
	r.centred = t.targets(r.rows)
	for _, y := range r.centred {
		floats.AddConst(-stat.Mean(y, nil), y)
	}
	for input, column := range start.space.Scaling.Columns {
		low, high := start.space.places(input)
		r.stretches = append(r.stretches, stretchDial{low: low, high: high})
		if column.Role >= features.Set && !column.TFIDF && high-low <= ownStretchKeys {
			for place := low; place < high; place++ {
				r.stretches = append(r.stretches, stretchDial{low: place, high: place + 1})
			}
		}
	}
	n := len(r.rows)
	r.pull, r.square = tiled.NewLower[float32](n), tiled.New[float32](n, n)
	return r
}

// distinct leaves out repeats of a point with its target, which the evidence would take as proof of no noise.
func (t *trainer) distinct(space *Space, rows []int32) (kept []int32) {
	seen, e := map[string]bool{}, space.newEmbedder(t.Data)
	for _, row := range rows {
		key := fmt.Sprint(e.at(row), t.rawTarget(row))
		if !seen[key] {
			seen[key], kept = true, append(kept, row)
		}
	}
	return kept
}

func (r *relevance) setting() setting {
	const largestInSingle = 3000
	return r.pinned(setting{
		max(r.start.sigma*math.Exp(r.sigma.position), minSigma),
		min(min(r.start.gamma, largestInSingle)*math.Exp(2*r.gamma.position), largestInSingle),
	})
}

func (r *relevance) space() *Space {
	space := r.start.space.clone()
	for _, d := range r.stretches {
		factor := float32(math.Exp(d.position))
		for place := d.low; place < d.high; place++ {
			space.Stretches[place] *= factor
		}
	}
	return space
}

func (r *relevance) step() error {
	_, byPlace, byGamma, err := r.gradient(r.space(), r.setting())
	if err != nil {
		return err
	}
	r.sigma.turn(-floats.Sum(byPlace))
	r.gamma.turn(byGamma)
	spread := numberSpread
	if r.Classes != nil {
		spread = classSpread
	}
	for i := range r.stretches {
		d := &r.stretches[i]
		d.turn(floats.Sum(byPlace[d.low:d.high]) + d.position/(spread*spread))
	}
	return nil
}

// gradient returns the negative log evidence, with the size of the signal fitted, and its derivatives in the
// logarithms of each place's stretch and of γ. For c outputs it is (nc/2)·ln Σ yᵀα + (c/2)·ln |H|, where H·α = y, and
// it changes by half the sum of W∘dH, where W = c·H⁻¹ − nc·Σ ααᵀ / Σ yᵀα.
func (r *relevance) gradient(space *Space, s setting) (cost float64, byPlace []float64, byGamma float64, err error) {
	e := r.newExact(space, r.rows)
	factor, err := factorIn(e, &r.room, s)
	if err != nil {
		return 0, nil, 0, err
	}
	n, c := len(r.rows), float64(max(r.outputs-1, 1))
	alphas, fitted := table(r.outputs, tiled.Padded(n)), 0.0
	for k, y := range r.centred {
		copy(alphas[k], y)
	}
	r.pull.Clear()
	if err := errors.Join(factor.Solve(r.ctx, alphas), factor.SubtractInverse(r.ctx, r.pull, r.square)); err != nil {
		return 0, nil, 0, err
	}
	for k, y := range r.centred {
		fitted += simd.Dot64(y, alphas[k])
	}
	if !(fitted > 0) {
		return 0, nil, 0, tiled.ErrSingular
	}
	kernel, diagonal := r.kernel.withSigma(s.sigma), make([]float64, n)
	byPlace = e.weightedDistances(func(p *probe, i int, pulls []float64) {
		top := panelTop(i)
		r.pull.Column(i, pulls)
		floats.Scale(-c, pulls)
		for _, alpha := range alphas {
			simd.Axpy64(-float64(n)*c/fitted*alpha[i], alpha[top:], pulls)
		}
		diagonal[i] = pulls[i-top] / e.weights[i]
		floats.Mul(pulls, e.column(p, kernel, i))
	})
	floats.Scale(-2*kernel.rate(), byPlace)
	cost = c / 2 * (float64(n)*math.Log(fitted) + factor.LogDeterminant())
	return cost, byPlace, -floats.Sum(diagonal) / (2 * s.gamma), nil
}

// weightedDistances returns, for each place, the sum over pairs of rows j > i of pull(i, j)·(xᵢ − xⱼ)².
// column fills in the pulls of row i, from its diagonal tile down.
func (e *exactSystem) weightedDistances(column func(p *probe, i int, pulls []float64)) []float64 {
	n, x := len(e.rows), e.probes[0].index
	dense := table(x.width, len(x.norms))
	for place, column := range x.columns {
		if column >= 0 {
			sparseAxpy(1, x.lists.At(place), dense[column])
		}
	}
	totals, crosses := table(tiled.Tiles(n), len(x.norms)), make([]float64, len(e.points.Places))
	parallel.For(e.Threads, n, simd.Tile, func(worker, top, high int) {
		pulls, total := make([]float64, len(x.norms)), totals[top/simd.Tile]
		for i := top; i < high; i++ {
			column(e.probes[worker], i, pulls[top:])
			clear(pulls[top : i+1])
			clear(pulls[n:])
			simd.Axpy64(1, pulls[top:], total[top:])
			total[i] += floats.Sum(pulls[top:])
			for k, place := range e.points.At(i).Places {
				if cross := &crosses[int(e.points.Starts[i])+k]; x.columns[place] >= 0 {
					*cross = simd.Dot64(pulls[top:], dense[x.columns[place]][top:])
				} else {
					*cross = sparseDot(x.lists.At(int(place)), pulls)
				}
			}
		}
	})
	for _, total := range totals[1:] {
		floats.Add(totals[0], total)
	}
	sums := make([]float64, len(x.columns))
	for i := range n {
		for k := e.points.Starts[i]; k < e.points.Starts[i+1]; k++ {
			v := float64(e.points.Values[k])
			sums[e.points.Places[k]] += v * (v*totals[0][i] - 2*crosses[k])
		}
	}
	return sums
}
