package fm

import (
	"context"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/fm/internal/gibbs"
	"github.com/fmsql/fmsql/models/fm/internal/ridge"
	"github.com/fmsql/fmsql/models/fm/internal/terms"
	"github.com/fmsql/fmsql/models/internal/simd"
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

// grown returns a copy that may be changed, for a description with more users and items. They start as average.
func (m *machine) grown(description *models.Description) *machine {
	next, old := *m, m.heads[0]
	next.Description, next.scaling = description, &features.Scaling{Columns: slices.Clone(m.scaling.Columns)}
	head, width := &terms.Terms{Shape: old.Shape, Bias: old.Bias}, old.Width()
	for input, column := range m.scaling.Columns {
		low, high := int(column.Offset), m.scaling.Width
		if input+1 < len(m.Inputs) {
			high = int(m.scaling.Columns[input+1].Offset)
		}
		added := description.Inputs[input].Keys.Len() - m.Inputs[input].Keys.Len()
		next.scaling.Columns[input].Offset = int32(len(head.Linear))
		head.Linear = append(append(head.Linear, old.Linear[low:high]...), make([]float32, added)...)
		head.Vectors = append(append(head.Vectors, old.Vectors[low*width:high*width]...), make([]float32, added*width)...)
	}
	next.heads, next.scaling.Width = []*terms.Terms{head}, len(head.Linear)
	return &next
}

// ratings are those of one user, by item, or of one item, by user.
type ratings struct {
	keys   []int32
	values []float32
}

// refit moves a user or an item, which was fitted to the ratings before, to fit the ratings after. The other side
// stays as it is, so this is one small linear solve; with the same ratings, nothing moves.
func (m *machine) refit(input int, start party, before, after ratings) party {
	head := m.heads[0]
	system := ridge.New(head.Pairs)
	m.addMisses(system, input, start, before, 0, -1)
	m.addMisses(system, input, start, after, 1, 1)
	stiffness := m.sides[input].stiffness
	prior := ridge.Prior{
		Mean:      make([]float32, head.Pairs+1),
		Precision: append(slices.Clone(stiffness[:head.Pairs]), stiffness[head.Size()]),
	}
	step := make([]float32, head.Pairs+1)
	system.Move(step, prior, 0, make([]float32, len(step)))
	moved := party{start.bias + step[head.Pairs], slices.Clone(start.vector)}
	simd.Axpy(1, step[:head.Pairs], moved.vector)
	return moved
}

// addMisses adds what a party gets wrong of some ratings to a system.
func (m *machine) addMisses(system *ridge.System, input int, p party, rated ratings, weight, sign float32) {
	head := m.heads[0]
	row := make([]float32, simd.Padded(head.Pairs))
	for i, key := range rated.keys {
		other := m.party(1-input, key)
		copy(row, other.vector[:head.Pairs])
		score := head.Bias + p.bias + other.bias + simd.Dot(row, p.vector)
		miss := float32((float64(rated.values[i])-m.centre)/m.scale) - score
		system.Add(row, []int32{0}, []float32{weight}, []float32{sign * miss})
	}
}

// rater rates any item for one user in one context.
type rater struct {
	machine *machine
	sum     *terms.Sum
}

// newRater takes a cell for each input after the user and the item.
func (m *machine) newRater(user party, context []features.Cell) rater {
	head := m.heads[0]
	r := rater{m, terms.NewSum(head.Shape)}
	r.sum.Reset(head.Bias)
	r.sum.Add(1, user.bias, user.vector)
	var row features.Vector
	for i := range context {
		m.scaling.Columns[models.FirstContextInput+i].Append(&context[i], &row)
	}
	bound(row.Values)
	r.sum.AddRow(head, row.Places, row.Values)
	return r
}

// rating is within the scale. The item is known.
func (r rater) rating(item int32) float64 {
	p := r.machine.party(models.ItemInput, item)
	return r.machine.number(r.sum.Score + r.sum.Gain(p.bias, p.vector))
}
