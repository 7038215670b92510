package fm

import (
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/fm/internal/ridge"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// ratings are those of one user, by item, or of one item, by user.
type ratings struct {
	keys   []int32
	values []float32
}

func (r *ratings) add(key int32, value float32) {
	r.keys, r.values = append(r.keys, key), append(r.values, value)
}

// revision is how the ratings of a user or an item change. A rating that is replaced is both dropped and added.
type revision struct {
	dropped, added ratings
	// weights are those of the added ratings, or nil if all are 1.
	weights []float32
	// partners are the keys of all its ratings afterwards: a user's items, or an item's users.
	partners []int32
}

// revise compares a user's history with all their ratings afterwards, which lack none of its items.
func revise(before []models.Rated, after ratings) revision {
	r := revision{partners: after.keys}
	for i, item := range after.keys {
		if len(before) > 0 && before[0].Item == item {
			old := before[0].Value
			if before = before[1:]; old == after.values[i] {
				continue
			}
			r.dropped.add(item, old)
		}
		r.added.add(item, after.values[i])
	}
	return r
}

// foldIn fits users or items to new ratings, with all else fixed. It is scratch space for one goroutine.
type foldIn struct {
	*machine
	system *ridge.System
	// chunk holds the pair factors of some partners.
	chunk            []float32
	numbers          []int32
	weights, targets [ridge.Chunk]float32
}

func (m *machine) newFoldIn() *foldIn {
	return &foldIn{machine: m, system: ridge.New(m.heads[0].Pairs), numbers: numeric.Upto(ridge.Chunk)}
}

// moved returns a user or an item after a revision. The other side stays as it is, so this is one small linear solve;
// with the same ratings, nothing moves.
func (f *foldIn) moved(input int, start embedding, r revision) embedding {
	head, precision := f.heads[0], f.sides[input].precision
	rater := f.newRater(start, nil)
	residual := func(rated ratings, i int) float32 {
		return float32((float64(rated.values[i])-f.centre)/f.scale) - rater.score(f.embedding(1-input, rated.keys[i]))
	}
	f.system.Reset()
	f.addRows(input, r.partners, func(int) (_, _ float32) { return 1, 0 })
	f.addRows(input, r.added.keys, func(i int) (_, _ float32) {
		weight := float32(numeric.WeightOf(r.weights, int32(i)))
		return weight - 1, weight * residual(r.added, i)
	})
	f.addRows(input, r.dropped.keys, func(i int) (_, _ float32) { return 0, -residual(r.dropped, i) })
	prior := ridge.Prior{
		Mean:      make([]float32, head.Pairs+1),
		Precision: append(slices.Clone(precision[:head.Pairs]), precision[head.Size()]),
	}
	step := make([]float32, head.Pairs+1)
	f.system.Move(step, prior, 0, make([]float32, len(step)))
	moved := embedding{start.bias + step[head.Pairs], slices.Clone(start.vector)}
	simd.Axpy(1, step[:head.Pairs], moved.vector)
	return moved
}

// addRows adds the vectors of some partners to the system.
func (f *foldIn) addRows(input int, partners []int32, rowOf func(i int) (weight, target float32)) {
	head, offset := f.heads[0], f.scaling.Columns[1-input].Offset
	width := simd.Padded(head.Pairs)
	if needed := min(len(partners), ridge.Chunk) * width; len(f.chunk) < needed {
		f.chunk = make([]float32, needed)
	}
	for low := 0; low < len(partners); low += ridge.Chunk {
		some := partners[low:min(low+ridge.Chunk, len(partners))]
		for i, key := range some {
			copy(f.chunk[i*width:], head.Vector(offset + key)[:head.Pairs])
			f.weights[i], f.targets[i] = rowOf(low + i)
		}
		f.system.Add(f.chunk, f.numbers[:len(some)], f.weights[:], f.targets[:])
	}
}
