package models

import (
	"math"
	"slices"

	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/features"
)

// Recommender is a model of the task Ranking or Recommendation.
type Recommender interface {
	Model
	// NewUserScorer works out what someone likes. It is called once a user in a batch job, so it should be cheap for a
	// query without a history of their own. The scorer may keep the query.
	NewUserScorer(query *UserQuery) (UserScorer, error)
}

// UserQuery is whom to recommend for.
type UserQuery struct {
	// User is features.Unknown for someone whom the model does not know.
	User int32
	// History comes on top of what the catalog has of the user, and wins over it for the same item. Its items are
	// known, distinct and ascending.
	History []Rated
	// Events are those behind History, in order, for a model with a log. They, and their weights, add to the user's own.
	Events []events.Event
	// Profile has a cell for each input of the catalog's UserSide, or is nil.
	Profile []features.Cell
	// Context has a cell for each input after the user and the item; missing ones if none were given.
	Context []features.Cell
	// UnseenOnly says that the scores of the items that the user has seen will not be read.
	UnseenOnly bool
}

// UserScorer scores items for one query, on one goroutine. Where nothing is known of them, it follows popularity.
type UserScorer interface {
	// Score orders the items. For a query without history or profile it is the model's WantScore.
	Score(item int32) float32
	// Scores fills dst with exactly the Score of every item.
	Scores(dst []float32)
	// Prediction is the rating within its scale or, for bare interactions, the score.
	Prediction(item int32) float64
}

// QueryExplainer is a recommender that can give the parts of the score that a query gives an item.
type QueryExplainer interface {
	ExplainQuery(query *UserQuery, item int32, name Namer) []Reason
}

// Audience is a recommender that can compare users for one item.
type Audience interface {
	// Affinities fills dst, which has an entry for each user.
	Affinities(item int32, dst []float32)
}

// Basis says what a recommendation rests on.
type Basis string

// The bases, from the most personal to the least.
const (
	BasisHistory Basis = "history"
	BasisProfile Basis = "profile"
	BasisPopular Basis = "popular"
)

// Basis says what is known of a query.
func (c *Catalog) Basis(query *UserQuery) Basis {
	switch {
	case len(query.History) > 0 || c.HasHistory(query.User):
		return BasisHistory
	case query.Profile != nil || c.UserSide.Has(query.User):
		return BasisProfile
	}
	return BasisPopular
}

// MissingCells is so many inputs, of any role, without a value.
func MissingCells(n int) []features.Cell {
	return slices.Repeat([]features.Cell{{Key: features.Unknown, Number: math.NaN()}}, n)
}

// HasReturns reports whether the model has kinds of event, so that a quantity may be that of a return, below 0.
func (d *Description) HasReturns() bool {
	return d.Catalog != nil && d.Catalog.Log != nil && d.Catalog.Log.Goals != nil
}
