// Package part is the contract between the recommender's blend and its parts.
//
// A part gives each item one or more signals for a user. The blend learns what each signal is worth, so a part need
// not scale them. To add a part, implement Part in a package of its own and list it in recommend's partTypes.
package part

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/codec"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/topk"
)

// Part is fitted to a catalog. It never changes, and is safe for concurrent use.
type Part interface {
	Signals() []Signal
	// Score sets the values of each signal. It leaves nil those that are 0 for every item.
	Score(query *Query, values []Values)
	// Explain shares out what the signals add to an item's score: its reasons' weights add up to the contributions.
	Explain(query *Query, item int32, contributions []float64) []models.Reason
	// Update returns a part that knows a change's rows too.
	Update(ctx context.Context, change *models.Change) Part
	// Forgetter erases what the part has for a user or an item.
	models.Forgetter
	// Code stores the part, or reads it and checks it against the description.
	Code(c *codec.Coder, d *models.Description)
}

// WithVectors is a part whose values are all a Product with the same vectors of the items.
type WithVectors interface{ ItemVectors() *Quantized }

// Signal describes one number that a part gives each item.
type Signal struct {
	// Nonlinear says that the blend also weighs the square and the fourth root, as suits a number that acts by its order
	// of magnitude.
	Nonlinear bool
	// Prior is the weight where validation has nothing to say. RepeatPrior is added for an item that the user has seen.
	Prior, RepeatPrior float32
}

// Data is what a part is fitted to: all rows, or those that validation keeps.
type Data struct {
	*models.Description
	Pairs    *models.Pairs
	Seed     uint64
	Threads  int
	Progress models.Progress
}

// Query is a user's query, with all that is known of them.
type Query struct {
	*models.UserQuery
	Description *models.Description
	// Namer is set for explaining, and may be nil even then.
	Namer models.Namer

	history []models.Rated
	log     []events.Event
	seen    []models.Rated
}

// WholeHistory is what the catalog has of the user, overlaid with what they bring.
func (q *Query) WholeHistory() []models.Rated {
	if q.history == nil {
		q.history = q.Description.Catalog.AppendHistory(slices.Clone(q.History), q.User)
		if len(q.History) > 0 {
			slices.SortStableFunc(q.history, models.ByItem)
			if len(q.Events) > 0 && q.Description.Task == models.Ranking {
				q.history = models.JoinHistory(q.history, models.Ranking)
			}
			q.history = slices.CompactFunc(q.history, func(a, b models.Rated) bool { return a.Item == b.Item })
		}
	}
	return q.history
}

// WholeLog is the user's stored events and those that they bring, in order, for a model with a log.
func (q *Query) WholeLog() []events.Event {
	if log := q.Description.Catalog.Log; q.log == nil && log != nil {
		q.log = log.Extend(log.Append(nil, q.User), q.Events)
	}
	return q.log
}

// Seen is the whole history or, with kinds of event, its goals.
func (q *Query) Seen() []models.Rated {
	if log := q.Description.Catalog.Log; log == nil || log.Goals == nil {
		return q.WholeHistory()
	} else if q.seen == nil {
		q.seen = q.Description.Catalog.AppendGoals(nil, q.WholeLog())
	}
	return q.seen
}

// Reason points to an item of the user's. format has one %s, for the item's title.
func (q *Query) Reason(kind, format string, item int32, weight float64) models.Reason {
	key := q.Description.Catalog.Items.Key(item)
	title := key.String()
	if q.Namer != nil {
		title = q.Namer(key)
	}
	return models.Reason{Kind: kind, Text: fmt.Sprintf(format, title), Weight: weight, Item: key}
}

// Apportion shares a contribution among items by their shares of a total. The greatest get a reason each from name,
// and the others one together.
func Apportion(contribution, total float64, shares []float32, most int, name func(i int32, weight float64) models.Reason,
	others string,
) (reasons []models.Reason) {
	if contribution == 0 || len(shares) == 0 {
		return nil
	}
	rest := contribution
	for _, entry := range topk.Select(nil, shares, most, nil) {
		if entry.Score != 0 || reasons == nil {
			reasons = append(reasons, name(entry.Item, contribution*float64(entry.Score)/cmp.Or(total, 1)))
			rest -= reasons[len(reasons)-1].Weight
		}
	}
	shares = slices.DeleteFunc(slices.Clone(shares), func(share float32) bool { return share == 0 })
	if more := len(shares) - len(reasons); more > 0 {
		return append(reasons, models.Reason{Kind: reasons[0].Kind, Text: fmt.Sprintf("%s (%d more)", others, more), Weight: rest})
	}
	reasons[0].Weight += rest // what rounding leaves over is too little to be a reason
	return reasons
}
