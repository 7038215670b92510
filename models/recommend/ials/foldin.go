package ials

import (
	"slices"
	"sync"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// foldIns are reused, as the partners of one heavy user take megabytes.
var foldIns = sync.Pool{New: func() any { return &foldIn{} }}

// foldIn is the problem of a key of one side, against the stored vectors of its partners on the other.
type foldIn struct {
	*equations
	gathered fixedSide
	numbers  []int32
}

// withUser calls solve with the problem that gives someone with a history their vector.
func (m *Model) withUser(history []models.Rated, solve func(*equations)) {
	items, values := models.Unzip(history)
	m.withKey(m.users, m.items, items, values, solve)
}

// withKey calls solve with the problem of a key that has some partners. The system lasts only for that call.
func (m *Model) withKey(own, other *side, keys []int32, values []float32, solve func(*equations)) {
	f := foldIns.Get().(*foldIn)
	defer foldIns.Put(f)
	if f.equations == nil || len(f.axes) != m.factors() {
		f.equations = newEquations(m.factors())
	}
	if len(f.numbers) < len(keys) {
		f.numbers = numeric.Upto(2 * len(keys))
	}
	l := m.loss
	l.penalty *= own.foldIn
	other.gather(&f.gathered, keys)
	f.setUp(&l, own.storedWeights(int32(len(keys))), &f.gathered, f.numbers[:len(keys)], l.ofAll(values))
	solve(f.equations)
}

// gather makes dst some keys as partners, numbered by their places among those. It reuses dst's memory.
func (s *side) gather(dst *fixedSide, keys []int32) {
	vectors := linalg.Dense{Columns: s.gram.Columns, Stride: s.gram.Stride, Data: resized(dst.vectors.Data, len(keys)*s.gram.Stride)}
	keyWeights := slices.Grow(dst.keyWeights[:0], len(keys))
	for i, key := range keys {
		s.vectors.Read(key, vectors.Row(i))
		keyWeights = append(keyWeights, s.storedWeights(s.counts[key]))
	}
	dst.set(vectors, keyWeights, diagonalOf(s.gram), s.gram)
}

// storedWeights is weights, from a table for the usual counts.
func (s *side) storedWeights(count int32) weights {
	const tabulated = 1024
	if count >= tabulated {
		return s.weightsFor(count)
	}
	s.tabulated.Do(func() {
		for count := range int32(tabulated) {
			s.weightsOfCount = append(s.weightsOfCount, s.weightsFor(count))
		}
	})
	return s.weightsOfCount[count]
}

// addProfile adds what a key's stored side features say to its vector.
func (s *side) addProfile(vector []float32, known *features.Side, key int32, pairs int) {
	if s.profiles != nil && known.Has(key) {
		s.profiles.add(vector, s.shareFor(pairs), known.Cells(key))
	}
}

// shareFor is how much of its profile goes into the vector of a key with so many pairs.
func (s *side) shareFor(pairs int) float32 {
	if pairs > 0 {
		return float32(max(s.profileShare, s.coldShare*s.prior/(s.prior+float64(pairs))))
	}
	return float32(max(s.profileShare, s.coldShare))
}
