package recommender

import (
	"cmp"
	"math"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/features"
)

// maxAttributes bounds the items of one user that trees may test; the most popular are kept.
const maxAttributes = 2000

// UserScorer scores items for one user, on one goroutine.
type UserScorer struct {
	*Model
	*index
	user    int32
	profile []features.Cell
	history []models.Rated
	usual   float64

	interests *InterestWeights
	weights   []float64 // q for each genre, after that of all genres; NaN until it is needed

	attributes []attribute
	coRaters   coRaters
	ranking    ranking
	grower     grower
}

// attribute is one of the user's items.
type attribute struct {
	item    int32
	opinion float64
	weight  float64 // q
}

// NewUserScorer implements models.Recommender.
func (m *Model) NewUserScorer(query *models.UserQuery) (models.UserScorer, error) {
	t := m.EmptyUserScorer()
	t.SetUser(query)
	return t, nil
}

// EmptyUserScorer returns a UserScorer that needs SetUser.
func (m *Model) EmptyUserScorer() *UserScorer {
	x := m.indexes()
	return &UserScorer{
		Model: m, index: x, interests: m.NewInterestWeights(), weights: make([]float64, m.Interests.Genres().Len()+1),
		coRaters: coRaters{
			index: x, users: make([]coRater, m.Catalog.Users.Len()), places: make([]uint16, m.Catalog.Items.Len()),
		},
	}
}

// SetUser changes the user.
func (t *UserScorer) SetUser(query *models.UserQuery) {
	t.user, t.profile, t.ranking.done = query.User, query.Profile, false
	t.history = t.Catalog.AppendHistory(append(t.history[:0], query.History...), query.User)
	if len(query.History) > 0 {
		slices.SortStableFunc(t.history, func(a, b models.Rated) int { return cmp.Compare(a.Item, b.Item) })
		t.history = slices.CompactFunc(t.history, func(a, b models.Rated) bool { return a.Item == b.Item })
	}
	for i, rated := range t.history {
		t.history[i].Value = float32(t.Target.Clamp(float64(rated.Value)))
	}
	t.usual, t.attributes = t.userMean(t.history), t.attributes[:0]
	t.interests.SetUser(query.User, query.Profile)
	for i := range t.weights {
		t.weights[i] = math.NaN()
	}
	for _, rated := range t.history {
		t.attributes = append(t.attributes,
			attribute{rated.Item, t.opinion(rated, t.usual), t.weightOf(rated.Item)})
	}
	if popularity := t.Catalog.Popularity; len(t.attributes) > maxAttributes {
		slices.SortStableFunc(t.attributes, func(a, b attribute) int {
			return cmp.Compare(popularity[b.item], popularity[a.item])
		})
		t.attributes = t.attributes[:maxAttributes]
	}
	t.coRaters.setUser(t.user, t.attributes)
}

// weightOf is the mean q of an item's genres.
func (t *UserScorer) weightOf(item int32) (weight float64) {
	genres := t.GenresOf(item)
	for _, genre := range genres {
		if math.IsNaN(t.weights[genre+1]) {
			t.weights[genre+1] = t.interests.Weight(genre)
		}
		weight += t.weights[genre+1]
	}
	return weight / float64(len(genres))
}

// expected is the rating that the user's and the item's biases alone suggest.
func (t *UserScorer) expected(item int32) float64 {
	if item == features.Unknown {
		return t.usual
	}
	return t.usual + float64(t.itemBias[item])
}

// Prediction implements models.UserScorer. The item may be Unknown.
func (t *UserScorer) Prediction(item int32) float64 { return t.Grow(item, false).Rating() }
