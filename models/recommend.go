package models

import (
	"fmt"

	"github.com/fmsql/fmsql/internal/suggest"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// Recommendations ranks items for one visitor. The zero value is ready for Start, which may be called again.
type Recommendations struct {
	*List // made by Start, unless it is set
	Taste Taste
	Basis Basis

	visitor Visitor
	seen    []Rated
}

// Start ranks for a user, who may be features.Unknown.
func (r *Recommendations) Start(model Recommender, user int32, query *Query) (err error) {
	catalog := model.Describe().Catalog
	r.visitor = query.visitor
	r.visitor.User = user
	if r.Taste, err = model.Taste(&r.visitor); err != nil {
		return err
	}
	r.Basis = catalog.Basis(&r.visitor)
	r.rank(r.Taste, catalog, user, query)
	return nil
}

// rank starts the list, without what the user has seen.
func (r *Recommendations) rank(source scoreSource, catalog *Catalog, user int32, query *Query) {
	if r.List == nil {
		r.List = &List{}
	}
	r.reset(source, catalog.Items.Len(), query.among)
	r.seen = r.seen[:0]
	if !query.includeSeen {
		r.seen = append(catalog.AppendHistory(r.seen, user), query.visited...)
	}
	for _, rated := range r.seen {
		r.exclude(rated.Item)
	}
}

// Similar ranks the other keys of an input by their likeness to one, and returns the keys that the list numbers.
// An unknown key has no neighbours.
func Similar(model Model, column string, key value.Value, list *List) (*features.Dictionary, error) {
	d := model.Describe()
	neighbourly, can := model.(Neighbourly)
	if !can {
		return nil, Unsupported(model, "cannot say which keys are alike; ml_similar takes a model from fm_train")
	}
	input := placeOf(d.Inputs, column)
	if input < 0 {
		return nil, fmt.Errorf("there is no input %q%s", column, suggest.Hint(column, d.Inputs.Names()))
	}
	keys := d.Inputs[input].Keys
	if keys.Len() == 0 {
		return nil, fmt.Errorf("input %q is %s, and has no keys to compare", column, d.Inputs[input].Role)
	}
	number := keys.Find(key)
	if number == features.Unknown {
		list.Clear()
		return keys, nil
	}
	list.reset(nil, keys.Len(), nil)
	list.scores = append(list.scores, make([]float32, keys.Len())...)
	list.source = fixedScores(list.scores)
	list.exclude(number)
	return keys, neighbourly.Similarities(input, number, list.scores)
}
