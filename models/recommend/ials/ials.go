// Package ials is implicit-feedback alternating least squares (Hu, Koren and Volinsky 2008): it fits a vector to each
// user and item, by weighted least squares over all pairs, chosen or not.
package ials

import (
	"sync"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/linalg"
	"github.com/fmsql/fmsql/models/recommend/part"
)

// maxFactors bounds the length of the vectors.
const maxFactors = 1024

// Model is a part.Part.
type Model struct {
	catalog      *models.Catalog
	users, items *side
	loss         loss
	// normalizes gives each user's scores the same length, which those of format 1 do not have.
	normalizes bool
}

// side holds the users or the items.
type side struct {
	frequencies
	vectors part.Quantized
	// gram is the vectors' weighted Gram matrix.
	gram linalg.Dense
	// profiles is nil without side features. profileShare is the least of its profile that a key gets, in format 1.
	profiles     *profiles
	profileShare float64

	// inverseNorms are worked out when a similarity is first asked for.
	normed       sync.Once
	inverseNorms []float32
	// weightsOfCount is worked out when a key is first folded in.
	tabulated      sync.Once
	weightsOfCount []weights
}

// Signals implements part.Part: the user's vector with each item's, and the same for their profile alone.
func (m *Model) Signals() []part.Signal {
	return []part.Signal{{Nonlinear: true, Prior: 10}, {Nonlinear: true}}
}

func (m *Model) factors() int { return m.items.vectors.Factors }

// Code implements part.Part.
func (m *Model) Code(c *codec.Coder, d *models.Description) {
	if c.Reading() {
		m.catalog = d.Catalog
		m.users, m.items = &side{}, &side{}
		m.users.weighting, m.items.weighting = format1Users, format1Items
	}
	factors := m.factors()
	c.Int("factors", &factors)
	if !c.Require(factors >= 1 && factors <= maxFactors, "its number of factors is out of range") {
		return
	}
	c.Object("users", func() { m.users.code(c, d.Catalog.Users.Len(), factors, d.Catalog.UserSide) })
	c.Object("items", func() { m.items.code(c, d.Catalog.Items.Len(), factors, d.Catalog.ItemSide) })
	c.Object("loss", func() { m.loss.code(c) })
	if c.Version() >= 2 {
		c.Bool("normalizes", &m.normalizes)
	}
}

func (s *side) code(c *codec.Coder, keys, factors int, known *features.Side) {
	s.frequencies.code(c, keys)
	s.vectors.Code(c, keys, factors)
	if c.Reading() {
		s.gram = linalg.NewDense(0, factors)
	}
	part.CodeNumbers(c, "gram", &s.gram.Data, factors*s.gram.Stride)
	codec.Optional(c, "profiles", &s.profiles, func(p *profiles) {
		if c.Require(known != nil, "it weighs side features that it lacks") {
			p.code(c, known.Schema, factors)
		}
	})
	part.CodeWeight(c, "profile_share", &s.profileShare)
}
