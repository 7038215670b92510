package ials

import (
	"context"
	"slices"

	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// profiles give the vector to expect of a user or an item with some side features.
type profiles struct {
	scaling *features.Scaling
	// effects has a row for each feature, and then one that every key has.
	effects part.Quantized
}

// add adds a share of the expected vector to dst.
func (p *profiles) add(dst []float32, share float32, cells []features.Cell) {
	effect := linalg.NewDense(1, p.effects.Factors).Data
	vector := profileVector(p.scaling, cells)
	for i, feature := range vector.Indices {
		p.effects.Read(feature, effect)
		simd.Axpy(share*vector.Values[i], effect, dst)
	}
}

// profileVector scales a key's features, and adds the one that every key has.
func profileVector(scaling *features.Scaling, cells []features.Cell) linalg.Vector {
	const furthest = 4 // standard deviations: a straight line says little about what lies beyond
	var vector linalg.Vector
	scaling.Apply(cells, &vector)
	for i, x := range vector.Values {
		vector.Values[i] = min(max(x, -furthest), furthest)
	}
	return linalg.Vector{Indices: append(vector.Indices, int32(scaling.Width)), Values: append(vector.Values, 1)}
}

func (p *profiles) code(c *codec.Coder, schema features.Schema, factors int) {
	if c.Reading() {
		p.scaling = &features.Scaling{}
	}
	if p.scaling.Code(c, schema); c.OK() {
		p.effects.Code(c, p.scaling.Width+1, factors)
	}
}

// design has a row for each side feature: the keys that have it, and how much of it.
type design struct {
	*linalg.Sparse
	scaling *features.Scaling
}

// newDesign returns nil where there are no side features.
func newDesign(known *features.Side, threads int) *design {
	if known == nil {
		return nil
	}
	scaling := features.FitScaling(known.Schema, known.Data, func(int) bool { return true })
	byKey := linalg.NewSparse(threads, known.Data.Rows, func() func(int) linalg.Vector {
		return func(key int) linalg.Vector {
			if !known.Has(int32(key)) {
				return linalg.Vector{}
			}
			return profileVector(scaling, known.Cells(int32(key)))
		}
	})
	return &design{byKey.Transpose(scaling.Width + 1), scaling}
}

// regress explains the vectors of the keys that have pairs by their features. Each column's penalty is set by the
// evidence for it (MacKay 1992), so one that says nothing about the vectors has no effect.
func (d *design) regress(ctx context.Context, vectors linalg.Dense, counts []int32) (effects linalg.Dense) {
	const sweeps, firstPenalty = 8, 10
	effects = linalg.NewDense(d.scaling.Width+1, vectors.Columns)
	r := regression{design: d, effects: effects, residuals: vectors.Clone(), counts: counts}
	penalties := slices.Repeat([]float32{firstPenalty}, len(d.scaling.Columns))
	for sweep := 0; sweep < sweeps && ctx.Err() == nil; sweep++ {
		r.refit(d.scaling.Width, LeastPenalty)
		noise, end := r.noise(), d.scaling.Width
		for i, column := range slices.Backward(d.scaling.Columns) {
			var freedom, size float32
			for feature := int(column.Offset); feature < end; feature++ {
				freedom += r.refit(feature, penalties[i])
				size += simd.Dot(effects.Row(feature), effects.Row(feature))
			}
			penalties[i], end = max(part.Bounded(noise*freedom/size), 1), int(column.Offset)
		}
	}
	return effects
}

type regression struct {
	*design
	effects, residuals linalg.Dense
	counts             []int32
	scales, change     []float32
}

// refit sets one feature's effect given all the others, and returns the part of it that the data decided.
func (r *regression) refit(feature int, penalty float32) (freedom float32) {
	keys, values := r.Row(feature).Indices, r.Row(feature).Values
	r.scales = r.scales[:0]
	for i, key := range keys {
		r.scales = append(r.scales, values[i]*float32(min(r.counts[key], 1)))
	}
	effect, squares := r.effects.Row(feature), simd.Dot(r.scales, r.scales)
	r.change = resized(r.change, len(effect))
	clear(r.change)
	simd.GatherSum(r.change, r.residuals.Data, keys, r.scales)
	for j := range effect {
		r.change[j] = (penalty*effect[j] - r.change[j]) / (squares + penalty)
		effect[j] -= r.change[j]
	}
	simd.ScatterAdd(r.residuals.Data, keys, r.scales, r.change)
	return squares / (squares + penalty)
}

// noise is the mean squared length of what is left unexplained.
func (r *regression) noise() float32 {
	sum := 0.0
	for _, length := range lengthsOf(r.residuals, nil) {
		sum += float64(length)
	}
	return float32(sum / float64(active(r.counts)))
}

// blend adds to each vector a share of what its features lead one to expect.
func (d *design) blend(vectors, effects linalg.Dense, share func(key int32) float32) {
	var scales []float32
	for feature := range effects.Rows() {
		keys, values := d.Row(feature).Indices, d.Row(feature).Values
		scales = scales[:0]
		for i, key := range keys {
			scales = append(scales, values[i]*share(key))
		}
		simd.ScatterAdd(vectors.Data, keys, scales, effects.Row(feature))
	}
}
