package models

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/fmsql/fmsql/models/features"
)

// Change is what new rows do to a recommender.
type Change struct {
	// Description is the new model's. New users and items are numbered after the old, and have no side features.
	// Its catalog already holds the new rows, and Pairs is that catalog unpacked.
	Description *Description
	Pairs       *Pairs
	// Users and Items are those that the new rows name, ascending.
	Users, Items []int32
	Threads      int
}

// Updated counts what an update did.
type Updated struct {
	Rows     int `json:"rows"`
	Skipped  int `json:"skipped"`
	NewUsers int `json:"new_users"`
	NewItems int `json:"new_items"`
}

// Update returns a recommender that also knows the rows of table, whose columns are matched by name.
// A new rating of a rated item is averaged with the old one; interactions add up.
func Update(ctx context.Context, model Model, table *features.Table) (Model, Updated, error) {
	if _, err := AsRecommender(model); err != nil {
		return nil, Updated{}, err
	}
	updater, can := model.(Updater)
	old := model.Describe()
	if !can {
		return nil, Updated{}, Unsupported(model, "cannot be updated; run "+old.Family+"_train again")
	}
	if table.Rows == 0 {
		return model, Updated{}, nil
	}
	added, err := readAdditions(old, table)
	if err != nil {
		return nil, Updated{}, err
	}
	change := added.applyTo(old)
	next := change.Description
	updated := Updated{
		Rows: added.Rows, Skipped: table.Rows - added.Rows,
		NewUsers: next.Catalog.Users.Len() - old.Catalog.Users.Len(),
		NewItems: next.Catalog.Items.Len() - old.Catalog.Items.Len(),
	}
	next.Rows, next.Skipped = old.Rows+updated.Rows, old.Skipped+updated.Skipped
	model, err = updater.Update(ctx, change)
	return model, updated, err
}

// additions are new rows, encoded with dictionaries that have grown by their keys.
type additions struct{ Problem }

func readAdditions(old *Description, table *features.Table) (*additions, error) {
	names := []string{old.Inputs[UserInput].Name, old.Inputs[ItemInput].Name}
	if old.Task == Recommendation {
		names = append(names, old.Target.Name)
	}
	columns, err := columnsNamed(table, names)
	if err != nil {
		return nil, err
	}
	weight, _ := table.Column(old.Weight) // without it, each row counts once
	rows, weights, err := weightedRows(table, weight)
	if err != nil {
		return nil, err
	}
	if rows, err = rowsWith(rows, columns...); err != nil {
		return nil, err
	}
	a := &additions{Problem{
		Description: &Description{Rows: len(rows), Inputs: slices.Clone(old.Inputs[:FirstContextInput])},
		Data:        &features.Data{Rows: len(rows)}, Weights: features.Gather(weights, rows, 1),
		Threads: runtime.GOMAXPROCS(0),
	}}
	for i := range a.Inputs {
		if _, err := features.Survey(columns[i], rows); err != nil {
			return nil, err
		}
		a.Inputs[i].Keys = a.Inputs[i].Keys.Clone()
		a.Data.Columns = append(a.Data.Columns, features.Encoded{Keys: a.Inputs[i].Keys.AddColumn(columns[i], rows)})
	}
	if old.Task == Recommendation {
		if a.Y, err = a.Target.fitNumbers(columns[len(columns)-1], rows); err != nil {
			return nil, err
		}
	}
	a.joinRepeats()
	return a, nil
}

func columnsNamed(table *features.Table, names []string) (columns []*features.Column, err error) {
	columns = make([]*features.Column, len(names))
	for i, name := range names {
		if columns[i], err = table.Column(name); err != nil {
			return nil, fmt.Errorf("the rows need the columns %q: %w", names, err)
		}
	}
	return columns, nil
}

func (a *additions) applyTo(old *Description) *Change {
	users, items := a.Inputs[UserInput].Keys, a.Inputs[ItemInput].Keys
	next := *old
	next.Inputs = slices.Concat(a.Inputs, old.Inputs[FirstContextInput:])
	next.Settings, next.Notes = slices.Clone(old.Settings), slices.Clone(old.Notes)
	if old.Task == Recommendation {
		next.Target.Low, next.Target.High = min(old.Target.Low, a.Target.Low), max(old.Target.High, a.Target.High)
	}
	next.Catalog = &Catalog{
		Users: users, Items: items,
		UserSide: old.Catalog.UserSide.Grown(users.Len()), ItemSide: old.Catalog.ItemSide.Grown(items.Len()),
	}
	added := a.pairs()
	change := &Change{Description: &next, Threads: a.Threads}
	change.Items = slices.Compact(slices.Sorted(slices.Values(added.Items)))
	capacity := old.Catalog.MostPairs() + len(added.Items)
	change.Pairs = collectPairs(users.Len(), capacity, func(history []Rated, user int32) []Rated {
		if int(user) < old.Catalog.Users.Len() {
			history = old.Catalog.AppendHistory(history, user)
		}
		newItems, values := added.Of(user)
		if len(newItems) == 0 {
			return history
		}
		change.Users = append(change.Users, user)
		for i, item := range newItems {
			history = append(history, Rated{item, values[i]})
		}
		slices.SortStableFunc(history, byItem)
		return joinHistory(history, old.Task)
	})
	next.Catalog.pack(change.Pairs)
	return change
}
