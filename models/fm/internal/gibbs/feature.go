package gibbs

import (
	"context"
	"math"

	"github.com/fmsql/fmsql/internal/parallel"
	"github.com/fmsql/fmsql/models/fm/internal/design"
	"github.com/fmsql/fmsql/models/fm/internal/ridge"
	"github.com/fmsql/fmsql/models/fm/internal/terms"
	"github.com/fmsql/fmsql/models/internal/simd"
)

const (
	// A task takes about so many entries, which is worth waking a thread for.
	taskEntries = 2048
	// keyEntries is what solving one system costs, in entries.
	keyEntries = 50
	// maxParts bounds the parts into which the rows of one feature are cut.
	maxParts = 16
)

// worker is the scratch space of one thread.
type worker struct {
	*ridge.System
	weights, targets, dots [ridge.Chunk]float32
	value, noise, pairs    []float32
	prior                  ridge.Prior
}

func newWorker(shape terms.Shape) *worker {
	vector := func() []float32 { return make([]float32, shape.Size()+1, shape.Width()+simd.Block) }
	return &worker{
		System: ridge.New(shape.Size()), value: vector(), noise: vector(), pairs: make([]float32, shape.Width()),
		prior: ridge.Prior{Mean: vector(), Precision: vector()},
	}
}

// feature is one feature of a group, with a range of its entries.
type feature struct {
	*design.Group
	index            int
	place, low, high int32
}

func featureOf(group *design.Group, i int) feature {
	return feature{group, i, group.Places[i], group.Starts[i], group.Starts[i+1]}
}

func (f feature) values(w *worker) []float32 {
	if f.Values == nil {
		return w.Ones[:f.high-f.low]
	}
	return f.Values[f.low:f.high]
}

// eachFeature gives each feature of a group a crew: one worker, or several if it has a large share of the rows.
func (s *sweep) eachFeature(ctx context.Context, group *design.Group, work func(crew []*worker, f feature)) {
	heavy := max(2*taskEntries, len(group.Rows)/8)
	grain := max(1, taskEntries*len(group.Places)/(len(group.Rows)+keyEntries*len(group.Places)))
	parallel.For(s.Threads, len(group.Places), grain, func(thread, low, high int) {
		for i := low; i < high && ctx.Err() == nil; i++ {
			if group.Count(i) <= heavy {
				work(s.workers[thread:thread+1], featureOf(group, i))
			}
		}
	})
	for i := range group.Places {
		if group.Count(i) > heavy && ctx.Err() == nil {
			work(s.workers[:min(maxParts, group.Count(i)/taskEntries)], featureOf(group, i))
		}
	}
}

// inParts gives each of the crew a part of a feature's entries, a chunk at a time.
func (s *sweep) inParts(crew []*worker, f feature, work func(*worker, feature)) {
	if len(crew) == 1 {
		inChunks(crew[0], f, work)
		return
	}
	share := (int(f.high-f.low) + len(crew) - 1) / len(crew)
	whole := f
	parallel.For(s.Threads, int(f.high-f.low), share, func(_, low, high int) {
		part := whole
		part.low, part.high = whole.low+int32(low), whole.low+int32(high)
		inChunks(crew[low/share], part, work)
	})
}

func inChunks(w *worker, f feature, work func(*worker, feature)) {
	for end := f.high; f.low < end; f.low = f.high {
		f.high = f.low + min(ridge.Chunk, end-f.low)
		work(w, f)
	}
}

func (s *sweep) moveGroup(ctx context.Context, group *design.Group, prior *prior) {
	collect, restore := s.takeOut, s.putBack
	if s.slopes == nil {
		collect, restore = s.collectPairs, s.scorePairs
	}
	// The systems leave out the precision of the noise, so the prior's is divided by it.
	for _, w := range s.workers {
		for d, precision := range prior.precision {
			w.prior.Precision[d] = precision / s.precision
		}
	}
	jitter := s.jitter() / float32(math.Sqrt(float64(s.precision)))
	s.eachFeature(ctx, group, func(crew []*worker, f feature) {
		for _, w := range crew {
			w.Reset()
		}
		s.inParts(crew, f, collect)
		w, stream := crew[0], s.seed.At(int(f.place)).Stream()
		for _, other := range crew[1:] {
			w.Merge(other.System)
		}
		prior.meanOf(f.index, w.prior.Mean)
		stream.Normals(w.noise, jitter)
		s.terms.Get(f.place, w.value)
		w.Move(w.value, w.prior, s.Keep, w.noise)
		s.terms.Set(f.place, w.value)
		if s.slopes != nil || group == s.Matrix.Groups[0] {
			s.inParts(crew, f, restore)
		}
	})
}

func (s *sweep) collectPairs(w *worker, f feature) {
	rows, linear, bias := s.rows, s.terms.Linear, s.terms.Bias
	partners := f.Partners[f.low:f.high]
	weights, targets := w.weights[:len(partners)], w.targets[:len(partners)]
	for t, r := range f.Rows[f.low:f.high][:len(partners)] {
		row := &rows[r]
		weights[t], targets[t] = row.Weight, row.Weight*(row.Target-bias-linear[partners[t]])
	}
	w.Add(s.terms.Vectors, partners, weights, targets)
}

func (s *sweep) scorePairs(w *worker, f feature) {
	rows, linear, bias := s.rows, s.terms.Linear, s.terms.Bias+s.terms.Linear[f.place]
	partners := f.Partners[f.low:f.high]
	dots := w.dots[:len(partners)]
	simd.GatherDots(dots, s.terms.Vectors, partners, s.terms.Vector(f.place))
	for t, r := range f.Rows[f.low:f.high][:len(partners)] {
		rows[r].Score = bias + linear[partners[t]] + dots[t]
	}
}

// takeOut removes a feature from its rows, and adds what is left of them to the worker's system.
func (s *sweep) takeOut(w *worker, f feature) {
	numbers, values := f.Rows[f.low:f.high], f.values(w)
	rows, linear, vector := s.rows, s.terms.Linear[f.place], s.terms.Vector(f.place)
	weights, targets, dots := w.weights[:len(numbers)], w.targets[:len(numbers)], w.dots[:len(numbers)]
	s.slopes.shift(w, numbers, values, vector, -1)
	simd.GatherDots(dots, s.slopes.table, numbers, vector)
	for t, x := range values[:len(numbers)] {
		row := &rows[numbers[t]]
		row.Score -= x * (linear + dots[t])
		weights[t], targets[t] = row.Weight*x*x, row.Weight*x*(row.Target-row.Score)
	}
	w.Add(s.slopes.table, numbers, weights, targets)
}

// putBack adds a feature to its rows.
func (s *sweep) putBack(w *worker, f feature) {
	numbers, values := f.Rows[f.low:f.high], f.values(w)
	rows, linear, vector, dots := s.rows, s.terms.Linear[f.place], s.terms.Vector(f.place), w.dots[:len(numbers)]
	simd.GatherDots(dots, s.slopes.table, numbers, vector)
	for t, x := range values[:len(numbers)] {
		rows[numbers[t]].Score += x * (linear + dots[t])
	}
	s.slopes.shift(w, numbers, values, vector, 1)
}

// slopes holds a terms.Sum for every row.
type slopes struct {
	terms.Shape
	table, singles []float32
}

func newSlopes(rows int, shape terms.Shape) *slopes {
	return &slopes{shape, make([]float32, rows*shape.Width()), make([]float32, rows*shape.Triples)}
}

func (s *slopes) clear() {
	clear(s.table)
	clear(s.singles)
}

// shift adds a feature to some rows, or with sign -1 removes it.
func (s *slopes) shift(w *worker, rows []int32, values, vector []float32, sign float32) {
	clear(w.pairs)
	simd.Axpy(sign, vector[:s.Pairs], w.pairs)
	simd.ScatterAdd(s.table, rows, values, w.pairs)
	if s.Triples == 0 {
		return
	}
	change, width := terms.AddTriples, s.Width()
	if sign < 0 {
		change = terms.RemoveTriples
	}
	for t, row := range rows {
		change(s.table[int(row)*width+s.Pairs:], s.singles[int(row)*s.Triples:][:s.Triples], values[t], vector[s.Pairs:])
	}
}
