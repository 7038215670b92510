package fm

import (
	"context"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/gibbs"
)

// party is the parameters of a user or an item, with its side features folded in. It must not be changed.
type party struct {
	bias   float32
	vector []float32
}

// side places new users, or new items, among the known ones. Sides are numbered as the inputs are.
type side struct {
	// stiffness is the prior's precision, over that of the noise, for each factor and then for the bias.
	stiffness []float32
	// profile is nil without side features.
	profile *profile
}

// fitSides learns how the fitted users and items spread, and places those that have only side features.
func (t *training) fitSides(ctx context.Context, m *machine) {
	const leastNoise, leastSpread = 0.05, 1e-4
	head := m.heads[0]
	noise := max(leastNoise, t.loss(m.heads, t.watchedRows())/(m.scale*m.scale))
	for input, p := range t.profiles {
		places, value := t.Matrix.Groups[input].Places, make([]float32, head.Size()+1)
		s := side{stiffness: make([]float32, len(value)), profile: p}
		for _, place := range places {
			head.Get(place, value)
			for d, x := range value {
				s.stiffness[d] += x * x / float32(len(places))
			}
		}
		for d, spread := range s.stiffness {
			s.stiffness[d] = float32(noise) / (spread + leastSpread)
		}
		if m.sides = append(m.sides, s); p != nil {
			p.terms = gibbs.Regress(ctx, head, t.Matrix.Groups[input], t.Sides[input], t.Config.Seed.At(-1).At(input))
			m.placeUnrated(input, t.keysOf(input))
		}
	}
}

func (m *machine) sideFeatures(input int) *features.Side {
	return [...]*features.Side{m.Catalog.UserSide, m.Catalog.ItemSide}[input]
}

func (m *machine) placeUnrated(input int, rated []int32) {
	known := m.sideFeatures(input)
	cells := make([]features.Cell, len(known.Schema))
	for key := range int32(known.Data.Rows) {
		if _, isRated := slices.BinarySearch(rated, key); !isRated && known.Has(key) {
			known.Data.Row(int(key), cells)
			m.setParty(input, key, m.profiled(input, cells))
		}
	}
}

func (m *machine) codeSides(c *codec.Coder) {
	input, shape := 0, m.heads[0].Shape
	codec.List(c, "sides", &m.sides, func(s *side) {
		codec.Numbers(c, "stiffness", &s.stiffness)
		if c.Require(input < models.FirstContextInput && len(s.stiffness) == shape.Size()+1 &&
			slices.Min(s.stiffness) > 0 && slices.Max(s.stiffness) < 1e12, "its priors do not match its factors") {
			codec.Optional(c, "profile", &s.profile, func(p *profile) {
				if known := m.sideFeatures(input); c.Require(known != nil, "it has a profile without side features") {
					p.code(c, known.Schema, shape)
				}
			})
		}
		input++
	})
	c.Require(len(m.sides) == models.FirstContextInput, "it lacks the prior of its users or items")
}

// party returns a user or an item; the average one for an unknown key.
func (m *machine) party(input int, key int32) party {
	head := m.heads[0]
	if key == features.Unknown {
		return party{vector: make([]float32, head.Width())}
	}
	place := m.scaling.Columns[input].Offset + key
	return party{head.Linear[place], head.Vector(place)}
}

// profiled returns a user or an item of whom only side features are known, or nothing.
func (m *machine) profiled(input int, cells []features.Cell) party {
	if p := m.sides[input].profile; p != nil && cells != nil {
		return p.predict(cells)
	}
	return m.party(input, features.Unknown)
}

// setParty changes a machine that nobody else has yet.
func (m *machine) setParty(input int, key int32, p party) {
	place := m.scaling.Columns[input].Offset + key
	m.heads[0].Linear[place] = p.bias
	copy(m.heads[0].Vector(place), p.vector)
}
