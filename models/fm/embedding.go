package fm

import (
	"context"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/gibbs"
)

// embedding is the parameters of a user or an item, with its side features folded in. It must not be changed.
type embedding struct {
	bias   float32
	vector []float32
}

// side embeds new users, or new items, among the known ones. Sides are numbered as the inputs are.
type side struct {
	// precision is the prior's precision, over that of the noise, for each factor and then for the bias.
	precision []float32
	// regression is nil without side features.
	regression *sideRegression
}

// fitSides learns how the fitted users and items spread, and embeds those that have only side features.
func (t *training) fitSides(ctx context.Context, m *machine) {
	const leastNoise, leastSpread = 0.05, 1e-4
	head := m.heads[0]
	noise := max(leastNoise, t.newMonitor(nil).observe(m.heads, false)/(m.scale*m.scale))
	for input, p := range t.regressions {
		indices, value := t.Matrix.Groups[input].Indices, make([]float32, head.Size()+1)
		s := side{precision: make([]float32, len(value)), regression: p}
		for _, index := range indices {
			head.Get(index, value)
			for d, x := range value {
				s.precision[d] += x * x / float32(len(indices))
			}
		}
		for d, spread := range s.precision {
			s.precision[d] = float32(noise) / (spread + leastSpread)
		}
		if m.sides = append(m.sides, s); p != nil {
			p.weights = gibbs.Regress(ctx, head, t.Matrix.Groups[input], t.Sides[input], t.Config.Seed.At(-1).At(input))
			m.embedUnrated(input, t.keysOf(input))
		}
	}
}

func (m *machine) sideFeatures(input int) *features.Side {
	return [...]*features.Side{m.Catalog.UserSide, m.Catalog.ItemSide}[input]
}

func (m *machine) embedUnrated(input int, rated []int32) {
	known := m.sideFeatures(input)
	for key := range int32(known.Data.Rows) {
		if _, isRated := slices.BinarySearch(rated, key); !isRated && known.Has(key) {
			m.setEmbedding(input, key, m.fromSideFeatures(input, known.Cells(key)))
		}
	}
}

func (m *machine) codeSides(c *codec.Coder) {
	input, shape := 0, m.heads[0].Shape
	codec.List(c, "sides", &m.sides, func(s *side) {
		codec.Numbers(c, "stiffness", &s.precision)
		if c.Require(input < models.FirstContextInput && len(s.precision) == shape.Size()+1 &&
			slices.Min(s.precision) > 0 && slices.Max(s.precision) < 1e12, "its priors do not match its factors") {
			codec.Optional(c, "profile", &s.regression, func(p *sideRegression) {
				if known := m.sideFeatures(input); c.Require(known != nil, "it has weights for side features that it lacks") {
					p.code(c, known.Schema, shape)
				}
			})
		}
		input++
	})
	c.Require(len(m.sides) == models.FirstContextInput, "it lacks the prior of its users or items")
}

// embedding returns a user or an item; the average one for an unknown key.
func (m *machine) embedding(input int, key int32) embedding {
	head := m.heads[0]
	if key == features.Unknown {
		return embedding{vector: make([]float32, head.Width())}
	}
	index := m.scaling.Columns[input].Offset + key
	return embedding{head.Linear[index], head.Vector(index)}
}

// fromSideFeatures returns a user or an item of whom only side features are known, or nothing.
func (m *machine) fromSideFeatures(input int, cells []features.Cell) embedding {
	if p := m.sides[input].regression; p != nil && cells != nil {
		return p.predict(cells)
	}
	return m.embedding(input, features.Unknown)
}

// setEmbedding changes a machine that nobody else has yet.
func (m *machine) setEmbedding(input int, key int32, p embedding) {
	index := m.scaling.Columns[input].Offset + key
	m.heads[0].Linear[index] = p.bias
	copy(m.heads[0].Vector(index), p.vector)
}
