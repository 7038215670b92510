package recommend

import (
	"github.com/fmsql/fmsql/models"
)

// Ranking ranks items for one user. The zero value is ready for Start, which may be called again.
type Ranking struct {
	*List  // made by Start, unless it is set
	Scorer models.UserScorer
	Basis  models.Basis

	query models.UserQuery
	seen  []models.Rated
}

// Start ranks for a user, who may be features.Unknown.
func (r *Ranking) Start(model models.Recommender, user int32, query *Query) (err error) {
	catalog := model.Describe().Catalog
	r.query = query.UserQuery
	r.query.User, r.query.UnseenOnly = user, !query.IncludeSeen
	if r.Scorer, err = model.NewUserScorer(&r.query); err != nil {
		return err
	}
	r.Basis = catalog.Basis(&r.query)
	if r.Rank(r.Scorer, catalog, user, query); query.diversity > 0 {
		return r.diversify(model, query.diversity)
	}
	return nil
}

// Rank starts the list, without what the user has seen.
func (r *Ranking) Rank(source Source, catalog *models.Catalog, user int32, query *Query) {
	if r.List == nil {
		r.List = &List{}
	}
	r.reset(source, catalog.Items.Len(), query.Among)
	r.seen = r.seen[:0]
	if !query.IncludeSeen {
		r.seen = append(catalog.AppendSeen(r.seen, user), query.seen...)
	}
	for _, rated := range r.seen {
		r.exclude(rated.Item)
	}
	for _, item := range query.exclude {
		r.exclude(item)
	}
}
