package models

import "github.com/fmsql/fmsql/models/features"

// Recommender is a model of the task Ranking or Recommendation.
type Recommender interface {
	Model
	// Taste works out what someone likes. It is called once a user in a batch job, so it should be cheap for a
	// visitor without a history of their own. The taste may keep the visitor.
	Taste(visitor *Visitor) (Taste, error)
}

// Visitor is whom to recommend for.
type Visitor struct {
	// User is features.Unknown for someone whom the model does not know.
	User int32
	// History comes on top of what the catalog has of the user, and wins over it for the same item. Its items are
	// known, distinct and ascending.
	History []Rated
	// Profile has a cell for each input of the catalog's UserSide, or is nil.
	Profile []features.Cell
	// Context has a cell for each input after the user and the item; missing ones if none were given.
	Context []features.Cell
}

// Taste scores items for one visitor, on one goroutine. Where nothing is known of them, it follows popularity.
type Taste interface {
	// Score orders the items. For a visitor without history or profile it is the model's WantScore.
	Score(item int32) float32
	// Scores fills dst with exactly the Score of every item.
	Scores(dst []float32)
	// Prediction is the rating within its scale or, for bare interactions, the score.
	Prediction(item int32) float64
}

// Basis says what a recommendation rests on.
type Basis string

// The bases, from the most personal to the least.
const (
	BasisHistory Basis = "history"
	BasisProfile Basis = "profile"
	BasisPopular Basis = "popular"
)

// Basis says what is known of a visitor.
func (c *Catalog) Basis(visitor *Visitor) Basis {
	switch {
	case len(visitor.History) > 0 || c.HasHistory(visitor.User):
		return BasisHistory
	case visitor.Profile != nil || c.UserSide.Has(visitor.User):
		return BasisProfile
	}
	return BasisPopular
}
