package ials

import (
	"math"

	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/internal/simd"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// Similarities fills dst with the similarity of every user to a user, or of every item to an item: the cosine of
// their vectors, discounted where few pairs stand behind those.
func (m *Model) Similarities(input int, key int32, dst []float32) {
	s := m.side(input)
	s.normed.Do(s.invertNorms)
	(&part.Product{Items: s.vectors.Rescaled(s.inverseNorms), Vector: s.vectors.Row(key), Scale: s.inverseNorms[key]}).Fill(dst, 0)
}

// AppendVector appends that of a user or an item.
func (m *Model) AppendVector(dst []float32, input int, key int32) []float32 {
	vector := linalg.NewDense(1, m.factors()).Data
	m.side(input).vectors.Read(key, vector)
	return append(dst, vector[:m.factors()]...)
}

func (m *Model) side(input int) *side { return [...]*side{m.users, m.items}[input] }

// invertNorms works out what turns the product of two rows of bytes into their similarity.
func (s *side) invertNorms() {
	const shrinkage = 4 // pairs
	s.inverseNorms = make([]float32, len(s.counts))
	one := []float32{1}
	for key, count := range s.counts {
		row, squared := s.vectors.Row(int32(key)), s.inverseNorms[key:key+1]
		if simd.ByteScores(squared, row, row, one, one, 1, 0); squared[0] > 0 {
			support := (float64(count) + 1) / (float64(count) + 1 + shrinkage)
			s.inverseNorms[key] = float32(math.Sqrt(support / float64(squared[0])))
		}
	}
}
