package choice

import (
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/simd"
)

// Taste scores items for one person in one context. Setting it again reuses its memory.
type Taste struct {
	model  *Model
	vector []int8
	scale  float32
	// chart weighs the items' shares, after what the context takes from that.
	chart  float32
	levels []level
}

// SetUser makes it the taste of a user, who may be features.Unknown, as the model knows them.
// context has a cell for each context input, or is nil.
func (t *Taste) SetUser(m *Model, user int32, context []features.Cell) {
	vectors := &m.users.vectors
	if user == features.Unknown {
		t.set(m, vectors.row(0), 0, context)
	} else {
		t.set(m, vectors.row(user), vectors.scales[user], context)
	}
}

// SetVisitor is SetUser for someone who may bring a history and a profile of their own.
func (t *Taste) SetVisitor(m *Model, visitor *models.Visitor) {
	if len(visitor.History) == 0 && visitor.Profile == nil {
		t.SetUser(m, visitor.User, visitor.Context)
		return
	}
	history := FullHistory(m.catalog, visitor)
	vector := newMatrix(1, m.Factors()).data
	if len(history) > 0 {
		m.userSystem(history).improve(vector, exactSteps)
	}
	if visitor.Profile == nil {
		m.users.addProfile(vector, m.catalog.UserSide, visitor.User, len(history))
	} else if m.users.profiles != nil {
		// A profile that was brought along counts for at least a choice or so.
		share := max(m.users.shareFor(len(history)), float32(1/m.users.typical))
		m.users.profiles.add(vector, share, visitor.Profile)
	}
	own := newByteTable(1, m.Factors())
	own.set(0, vector)
	t.set(m, own.bytes, own.scales[0], visitor.Context)
}

// FullHistory is what the catalog has of a visitor, overlaid with what they bring.
func FullHistory(catalog *models.Catalog, visitor *models.Visitor) []models.Rated {
	history := catalog.AppendHistory(slices.Clone(visitor.History), visitor.User)
	slices.SortStableFunc(history, func(a, b models.Rated) int { return int(a.Item - b.Item) })
	return slices.CompactFunc(history, func(a, b models.Rated) bool { return a.Item == b.Item })
}

func (t *Taste) set(m *Model, vector []int8, scale float32, context []features.Cell) {
	t.model, t.vector, t.scale, t.chart, t.levels = m, vector, scale, m.chartWeight(scale != 0), t.levels[:0]
	if m.context == nil {
		return
	}
	t.levels = m.context.appendLevels(t.levels, context)
	for i := range t.levels {
		l := &t.levels[i]
		l.weight *= float32(m.contextWeight)
		t.chart -= l.weight * m.context.trusts[l.number]
	}
}

// chartWeight is the weight of the items' shares. Without a personal part, they must carry the whole context.
func (m *Model) chartWeight(personal bool) float32 {
	if personal {
		return float32(m.chart)
	}
	return float32(max(m.chart, m.contextWeight))
}

// Score scores an item. One that is features.Unknown scores 0, as if nobody had chosen it.
func (t *Taste) Score(item int32) float32 {
	if item == features.Unknown {
		return 0
	}
	var score [1]float32
	items := &t.model.items.vectors
	simd.ByteScores(score[:], items.row(item), t.vector, items.scales[item:], t.model.shares[item:], t.scale, t.chart)
	for _, l := range t.levels {
		score[0] += float32(l.weight * t.model.context.lift(l.number, item))
	}
	return score[0]
}

// Scores fills dst with exactly the Score of every item.
func (t *Taste) Scores(dst []float32) {
	items := &t.model.items.vectors
	simd.ByteScores(dst, items.bytes, t.vector, items.scales, t.model.shares, t.scale, t.chart)
	for _, l := range t.levels {
		lifted, lifts := t.model.context.of(l.number)
		for i, item := range lifted {
			dst[item] += float32(l.weight * lifts[i])
		}
	}
}
