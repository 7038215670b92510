package ials

import (
	"math"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// Score implements part.Part.
func (m *Model) Score(q *part.Query, values []part.Values) {
	if own := m.userVector(q); own != nil {
		values[0] = m.normalized(own)
	}
	if cells := m.profileOf(q); cells != nil && m.normalizes && len(q.WholeHistory()) > 0 {
		vector := linalg.NewDense(1, m.factors()).Data
		m.users.profiles.add(vector, 1, cells)
		values[1] = m.normalized(part.NewProduct(&m.items.vectors, vector))
	}
}

// ItemVectors implements part.WithVectors.
func (m *Model) ItemVectors() *part.Quantized { return &m.items.vectors }

// userVector is nil where nothing is known of the user.
func (m *Model) userVector(q *part.Query) *part.Product {
	if stored := &m.users.vectors; len(q.History) == 0 && q.Profile == nil {
		if q.User == features.Unknown {
			return nil
		}
		return &part.Product{Items: &m.items.vectors, Vector: stored.Row(q.User), Scale: stored.Scales[q.User]}
	}
	vector := linalg.NewDense(1, m.factors()).Data
	if history := q.WholeHistory(); len(history) > 0 {
		m.withUser(history, func(s *equations) { s.improve(vector, exactSteps) })
	}
	m.addUserProfile(vector, q)
	return part.NewProduct(&m.items.vectors, vector)
}

// profileOf returns the side features that a user brings or has, or nil.
func (m *Model) profileOf(q *part.Query) []features.Cell {
	switch known := m.catalog.UserSide; {
	case m.users.profiles == nil:
		return nil
	case q.Profile == nil && known.Has(q.User):
		return known.Cells(q.User)
	}
	return q.Profile
}

func (m *Model) addUserProfile(vector []float32, q *part.Query) {
	if cells := m.profileOf(q); cells != nil {
		share := m.users.shareFor(len(q.WholeHistory()))
		if q.Profile != nil { // one that was brought along counts for at least a choice or so
			share = max(share, float32(1/m.users.typical))
		}
		m.users.profiles.add(vector, share, cells)
	}
}

// normalized scales a user's scores to about the length 1, so that one set of weights suits short and long histories.
// The items' vectors lie along their principal axes, so the diagonal of their Gram matrix gives that length.
func (m *Model) normalized(p *part.Product) *part.Product {
	if !m.normalizes || p.Scale == 0 {
		return p
	}
	squares := 1e-12
	for j, x := range p.Vector[:m.factors()] {
		squares += float64(x) * float64(x) * math.Abs(float64(m.items.gram.Row(j)[j]))
	}
	p.Scale = float32(1 / math.Sqrt(squares))
	return p
}

// Affinities implements models.Audience. These scores are not normalized, so they estimate the chance of a choice.
func (m *Model) Affinities(item int32, dst []float32) {
	items := &m.items.vectors
	(&part.Product{Items: &m.users.vectors, Vector: items.Row(item), Scale: items.Scales[item]}).Fill(dst, 0)
}
