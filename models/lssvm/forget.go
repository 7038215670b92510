package lssvm

import (
	"cmp"
	"slices"
	"strings"

	"gonum.org/v1/gonum/mat"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/value"
)

// Forget implements models.Forgetter: the training rows that have the key go.
func (m *Model) Forget(input int, key int32) {
	feature, width := m.Space.Scaling.Columns[input].Offset+key, m.Space.Scaling.Width
	for at := int(feature); at < len(m.Weights); at += width {
		m.Weights[at] = 0
	}
	m.removePoints(func(point int) bool { return slices.Contains(m.Support.Row(point).Indices, feature) })
}

// ForgetRow implements models.RowForgetter.
func (m *Model) ForgetRow(column string, id value.Value) bool {
	return strings.EqualFold(column, m.exemplars.column) &&
		m.removePoints(func(point int) bool { return features.Canonical(m.exemplars.names[point]) == features.Canonical(id) })
}

// removePoints drops some support points, and reports whether there were any.
func (m *Model) removePoints(goes func(point int) bool) bool {
	count := m.Support.Rows()
	kept := slices.DeleteFunc(numeric.Upto(count), func(point int32) bool { return goes(int(point)) })
	if len(kept) == count {
		return false
	}
	for point := range count {
		if goes(point) && m.nonlinear && len(kept) > 0 {
			m.project(point, kept)
		}
	}
	byOutput := func(all []float64) (left []float64) {
		for own := range slices.Chunk(all, count) {
			left = append(left, features.Gather(own, kept, 0)...)
		}
		return left
	}
	e := &m.exemplars
	for i, point := range kept {
		e.names[i] = e.names[point]
	}
	e.names, e.targets, e.multipliers = e.names[:len(kept)], byOutput(e.targets), byOutput(e.multipliers)
	m.Support, m.Coefficients = *m.Support.Select(kept), byOutput(m.Coefficients)
	m.derive()
	return true
}

// project hands a point's coefficients to the nearest of some others, as its projection onto their span in the kernel's
// space. The coefficients of landmarks are huge and cancel, so dropping one would ruin every score.
func (m *Model) project(point int, others []int32) {
	const neighbours, ridge = 256, 1e-9
	evaluator, count := m.index().newEvaluator(), m.Support.Rows()
	own := slices.Clone(evaluator.kernelRow(m.Kernel, m.Support.Row(point)))
	nearest := slices.SortedStableFunc(slices.Values(others), func(a, b int32) int { return cmp.Compare(own[b], own[a]) })
	nearest = nearest[:min(neighbours, len(nearest))]
	gram := mat.NewSymDense(len(nearest), nil)
	for i, a := range nearest {
		row := evaluator.kernelRow(m.Kernel, m.Support.Row(int(a)))
		for j, b := range nearest[:i+1] {
			gram.SetSym(i, j, row[b])
		}
	}
	var factor mat.Cholesky
	var shares mat.VecDense
	// Rounding in the kernel may leave the matrix short of positive, which a greater ridge mends.
	for added := ridge; !factor.Factorize(gram) && added < 1; added *= 10 {
		for i := range nearest {
			gram.SetSym(i, i, gram.At(i, i)*(1+added))
		}
	}
	if factor.IsEmpty() {
		return
	}
	_ = factor.SolveVecTo(&shares, mat.NewVecDense(len(nearest), features.Gather(own, nearest, 0))) // it only warns of the condition
	for coefficients := range slices.Chunk(m.Coefficients, count) {
		for i, other := range nearest {
			coefficients[other] += shares.AtVec(i) * coefficients[point]
		}
	}
}
