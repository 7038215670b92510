package recommender

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
)

// mostAttributes bounds the items of one user that trees may test; the most popular are kept.
const mostAttributes = 2000

// Taste is what the model makes of one visitor, on one goroutine.
type Taste struct {
	*Model
	*index
	user    int32
	profile []features.Cell
	history []models.Rated
	usual   float64

	weigher *Weigher
	weights []float64 // q for each genre, after that of all genres; NaN until it is needed

	// The paper's third and fourth steps: the people who rated the visitor's items, and what they thought of them.
	attributes []attribute
	coRaters   []coRater // for every user
	shared     []opinion

	ranking ranking
	grower  grower
}

// attribute is one of the visitor's items.
type attribute struct {
	item    int32
	opinion float64
	weight  float64 // q
}

// coRater has the opinions shared[start:end].
type coRater struct {
	start, end int32
	// agreement is Σ theirs × the visitor's opinions; spread and ownSpread are the sums of the squares.
	agreement, spread, ownSpread float32
}

type opinion struct {
	attribute uint16
	level     uint8
}

// Taste implements models.Recommender.
func (m *Model) Taste(visitor *models.Visitor) (models.Taste, error) {
	t := m.NewTaste()
	t.Visit(visitor)
	return t, nil
}

// NewTaste returns a Taste that waits for a visitor.
func (m *Model) NewTaste() *Taste {
	return &Taste{
		Model: m, index: m.indexes(), weigher: m.NewWeigher(),
		weights: make([]float64, m.Interests.Genres().Len()+1), coRaters: make([]coRater, m.Catalog.Users.Len()),
	}
}

// Visit turns to another visitor.
func (t *Taste) Visit(visitor *models.Visitor) {
	t.user, t.profile, t.ranking.done = visitor.User, visitor.Profile, false
	t.history = t.Catalog.AppendHistory(append(t.history[:0], visitor.History...), visitor.User)
	if len(visitor.History) > 0 {
		slices.SortStableFunc(t.history, func(a, b models.Rated) int { return cmp.Compare(a.Item, b.Item) })
		t.history = slices.CompactFunc(t.history, func(a, b models.Rated) bool { return a.Item == b.Item })
	}
	items, ratings := make([]int32, len(t.history)), make([]float32, len(t.history))
	for i, rated := range t.history {
		items[i], ratings[i] = rated.Item, float32(t.Target.Clamp(float64(rated.Value)))
	}
	t.usual = t.usualRating(items, ratings)
	t.weigher.Choose(visitor.User, visitor.Profile)
	for i := range t.weights {
		t.weights[i] = math.NaN()
	}
	t.attributes = t.attributes[:0]
	for i, item := range items {
		t.attributes = append(t.attributes, attribute{item, t.opinion(ratings[i], t.usual, item), t.weightOf(item)})
	}
	if popularity := t.Catalog.Popularity; len(t.attributes) > mostAttributes {
		slices.SortStableFunc(t.attributes, func(a, b attribute) int {
			return cmp.Compare(popularity[b.item], popularity[a.item])
		})
		t.attributes = t.attributes[:mostAttributes]
	}
	t.findCoRaters()
}

// GenresOf lists an item's genres, or Unknown if it has none.
func (t *Taste) GenresOf(item int32) []int32 {
	if item == features.Unknown || len(t.genres[item]) == 0 {
		return []int32{features.Unknown}
	}
	return t.genres[item]
}

// weightOf is the mean q of an item's genres.
func (t *Taste) weightOf(item int32) (weight float64) {
	genres := t.GenresOf(item)
	for _, genre := range genres {
		if math.IsNaN(t.weights[genre+1]) {
			t.weights[genre+1] = t.weigher.Weight(genre)
		}
		weight += t.weights[genre+1]
	}
	return weight / float64(len(genres))
}

func (t *Taste) findCoRaters() {
	clear(t.coRaters)
	for _, a := range t.attributes {
		raters, _ := t.of(a.item)
		for _, rater := range raters {
			t.coRaters[rater].end++
		}
	}
	total := int32(0)
	for i := range t.coRaters {
		c := &t.coRaters[i]
		c.start, c.end, total = total, total, total+c.end
	}
	t.shared = slices.Grow(t.shared[:0], int(total))[:total]
	for place, a := range t.attributes {
		raters, levels := t.of(a.item)
		own := float32(a.opinion)
		for i, rater := range raters {
			c, theirs := &t.coRaters[rater], t.opinions[levels[i]]
			t.shared[c.end] = opinion{uint16(place), levels[i]}
			c.end++
			c.agreement, c.spread, c.ownSpread = c.agreement+own*theirs, c.spread+theirs*theirs, c.ownSpread+own*own
		}
	}
	if t.user != features.Unknown {
		t.coRaters[t.user] = coRater{}
	}
}

// expected is the rating that the visitor's and the item's habits alone suggest.
func (t *Taste) expected(item int32) float64 {
	if item == features.Unknown {
		return t.usual
	}
	return t.usual + float64(t.itemBias[item])
}

// Prediction implements models.Taste. The item may be Unknown.
func (t *Taste) Prediction(item int32) float64 { return t.Grow(item, false).Rating() }
