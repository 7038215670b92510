package choice

import (
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

// userSystem is the problem that gives someone with a history their vector.
func (m *Model) userSystem(history []models.Rated) *system {
	items, values := Unzip(history)
	return m.system(m.users, m.items, items, values)
}

// Unzip returns the items of a history, and their values.
func Unzip(history []models.Rated) (items []int32, values []float32) {
	items, values = make([]int32, len(history)), make([]float32, len(history))
	for i, rated := range history {
		items[i], values[i] = rated.Item, rated.Value
	}
	return items, values
}

// system poses the problem of a key of one side, against the stored vectors of its partners on the other.
func (m *Model) system(own, other *side, keys []int32, values []float32) *system {
	strengths := make([]float32, len(keys))
	for i, value := range values {
		strengths[i] = m.loss.of(value)
	}
	l := m.loss
	if own == m.users {
		l = l.forServing()
	}
	s := newSystem(m.Factors())
	s.pose(&l, own.stance(int32(len(keys))), other.gather(keys), numeric.Upto(len(keys)), strengths)
	return s
}

// gather returns some keys as partners, numbered by their places among those.
func (s *side) gather(keys []int32) *partners {
	vectors, stances := newMatrix(len(keys), s.vectors.factors), make([]stance, len(keys))
	for i, key := range keys {
		s.vectors.read(key, vectors.row(i))
		stances[i] = s.stance(s.counts[key])
	}
	return newPartners(vectors, stances, s.gram.diagonal(), s.gram)
}

// forServing is the loss that gives users their last vectors. The items' vectors have by then been fitted to the
// very same choices, so that a firmer penalty predicts new ones better.
func (l loss) forServing() loss {
	l.penalty *= 1.2
	return l
}

// addProfile adds what a key's stored side features say to its vector.
func (s *side) addProfile(vector []float32, known *features.Side, key int32, pairs int) {
	if s.profiles != nil && known.Has(key) {
		s.profiles.add(vector, s.shareFor(pairs), cellsOf(known, key))
	}
}

// shareFor is how much of its profile goes into the vector of a key with so many pairs.
func (s *side) shareFor(pairs int) float32 {
	if pairs > 0 {
		return float32(s.profileShare)
	}
	return float32(max(s.profileShare, s.coldShare))
}
