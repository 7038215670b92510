package choice

import (
	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// Parts are what a score is made of. Popularity, Profile, Personal and Context add up to it.
type Parts struct {
	// Popularity is for the item's Share of the users.
	Popularity, Share float64
	Profile, Personal float64
	// History is the user's, and FromHistory says how much of Personal comes from each of its items.
	History     []models.Rated
	FromHistory []float64
	// Context has an entry for each context input.
	Context []float64
}

// Explain takes the score of a known item apart. The user may be features.Unknown.
func (m *Model) Explain(user, item int32, context []features.Cell) Parts {
	var taste Taste
	taste.SetUser(m, user, context)
	p := Parts{Share: float64(m.shares[item]), History: m.catalog.AppendHistory(nil, user)}
	p.Popularity, p.Context = float64(m.chartWeight(taste.scale != 0))*p.Share, make([]float64, len(context))
	rest := float64(taste.Score(item)) - p.Popularity
	for i := 0; m.context != nil && i < len(context); i++ {
		for _, l := range m.context.inputs[i].appendLevels(nil, &context[i]) {
			moved := float64(m.context.lift(l.number, item)) - float64(m.context.trusts[l.number])*p.Share
			p.Context[i] += m.contextWeight * float64(l.weight) * moved
		}
		rest -= p.Context[i]
	}
	if len(p.History) == 0 {
		if taste.scale != 0 {
			p.Profile = rest
		}
		return p
	}
	scratch := newMatrix(3, m.Factors())
	vector, profile, influence := scratch.row(0), scratch.row(1), scratch.row(2)
	m.items.vectors.read(item, vector)
	m.users.addProfile(profile, m.catalog.UserSide, user, len(p.History))
	p.Profile = float64(simd.Dot(profile, vector))
	p.Personal = rest - p.Profile

	// The user's vector is A⁻¹ Σ pull·v, so each of their items adds pull·⟨v, A⁻¹ vector⟩ to the score.
	s := m.userSystem(p.History)
	s.invert(influence, vector)
	simd.GatherDots(s.dots, s.table, s.rows, influence)
	for i, dot := range s.dots {
		p.FromHistory = append(p.FromHistory, float64(s.pulls[i]*dot))
	}
	return p
}
