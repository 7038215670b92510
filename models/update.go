package models

import (
	"context"
	"fmt"
	"runtime"
	"slices"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
)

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
type additions struct {
	Problem
	occasions []Occasion
}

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
	a := &additions{Problem: Problem{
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
		if err := a.readOccasions(old.Inputs[FirstContextInput:], table, rows); err != nil {
			return nil, err
		}
	}
	a.joinRepeats()
	return a, nil
}

// readOccasions encodes as much of the context as the table has.
func (a *additions) readOccasions(context features.Schema, table *features.Table, rows []int32) error {
	users, items := a.Data.Columns[UserInput].Keys, a.Data.Columns[ItemInput].Keys
	for input := range context {
		column, _ := table.Column(context[input].Name)
		if column == nil {
			continue
		}
		for i, row := range rows {
			if i == len(a.occasions) {
				weight := numeric.WeightOf(a.Weights, int32(i))
				a.occasions = append(a.occasions, Occasion{users[i], items[i], weight, MissingCells(len(context))})
			}
			if err := context[input].Encode(column.At(row), &a.occasions[i].Context[input]); err != nil {
				return fmt.Errorf("row %d: %w", row+1, err)
			}
		}
	}
	return nil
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
