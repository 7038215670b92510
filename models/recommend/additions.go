package recommend

import (
	"errors"
	"fmt"
	"runtime"
	"slices"

	"github.com/fmsql/fmsql/models"
	"github.com/fmsql/fmsql/models/events"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/models/internal/numeric"
	"github.com/fmsql/fmsql/models/internal/source"
)

// additions are new rows, encoded with dictionaries that have grown by their keys.
type additions struct {
	models.Problem
	rows     []int32 // of the table
	contexts []models.ContextRow
	events   events.Rows
	// sides are the users' and the items', with the keys that were described anew.
	sides     [2]*features.Side
	described [2][]int32
}

func newAdditions(old *models.Description, rows int) *additions {
	a := &additions{Problem: models.Problem{
		Description: &models.Description{Rows: rows, Inputs: slices.Clone(old.Inputs[:models.FirstContextInput])},
		Data:        &features.Data{Rows: rows, Columns: make([]features.Encoded, models.FirstContextInput)},
		Threads:     runtime.GOMAXPROCS(0),
	}}
	for i := range a.Inputs {
		a.Inputs[i].Keys = a.Inputs[i].Keys.Clone()
	}
	return a
}

func (a *additions) readSides(old *models.Catalog, tables [2]*features.Table) (err error) {
	a.sides = [2]*features.Side{old.UserSide, old.ItemSide}
	for input, table := range tables {
		option, keys := [...]string{"users", "items"}[input], a.Inputs[input].Keys
		if table != nil && a.sides[input] == nil {
			return fmt.Errorf("option %q needs a model that was trained with that option", option)
		} else if table != nil && table.Rows > 0 {
			rows, err := source.RowsWith(table.AllRows(), table.Columns[0])
			if err == nil {
				a.described[input] = keys.AddColumn(table.Columns[0], rows)
				a.sides[input], err = a.sides[input].With(table, rows, a.described[input], keys.Len())
			}
			if err != nil {
				return fmt.Errorf("option %q: %w", option, err)
			}
		}
		a.sides[input] = a.sides[input].Grown(keys.Len())
	}
	return nil
}

// readEvents comes before repeats are joined.
func (a *additions) readEvents(log *events.Log, table *features.Table, rows []int32) error {
	a.events.Users, a.events.Items = a.Data.Columns[models.UserInput].Keys, a.Data.Columns[models.ItemInput].Keys
	err := log.Read(table, rows, &a.events)
	log.LimitTimes(a.events.Times, a.Notef)
	a.Weights = log.Weigh(a.Weights, a.events.Kinds)
	return err
}

// readAdditions returns nil where no row is usable, as in a batch of guests.
func readAdditions(old *models.Description, table *features.Table) (*additions, error) {
	if table.Rows == 0 {
		return nil, nil
	}
	columns, err := columnsNamed(table, requiredColumns(old))
	if err != nil {
		return nil, err
	}
	weight, _ := table.Column(old.Weight) // without it, each row counts once
	rows, weights, err := source.WeightedRows(table, weight, old.HasReturns())
	if err == nil {
		rows, err = source.RowsWith(rows, columns...)
	}
	if errors.Is(err, source.ErrNoneLeft) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	a := newAdditions(old, len(rows))
	a.rows, a.Weights = rows, features.Gather(weights, rows, 1)
	for i := range a.Inputs {
		if _, err := features.Summarize(columns[i], rows); err != nil {
			return nil, err
		}
		a.Data.Columns[i].Keys = a.Inputs[i].Keys.AddColumn(columns[i], rows)
	}
	if log := old.Catalog.Log; log != nil {
		if err := a.readEvents(log, table, rows); err != nil {
			return nil, err
		}
	}
	if old.Task == models.Recommendation {
		if err := a.readRatings(&old.Target, columns[len(columns)-1], rows); err != nil {
			return nil, err
		}
		if err := a.readContexts(old.Inputs[models.FirstContextInput:], table, rows); err != nil {
			return nil, err
		}
	}
	source.JoinRepeats(&a.Problem)
	return a, nil
}

// readRatings lets the scale grow, but takes an outlier for the nearer end of it.
func (a *additions) readRatings(scale *models.Target, column *features.Column, rows []int32) (err error) {
	if a.Y, err = source.ReadTargets(column, rows); err != nil {
		return err
	}
	if first := slices.IndexFunc(a.Y, scale.IsWild); first >= 0 {
		a.Notef("ratings far outside %g to %g count as the nearer end, such as %g in row %d; if the scale has changed, "+
			"train again", scale.Low, scale.High, a.Y[first], rows[first]+1)
	}
	for i, rating := range a.Y {
		if scale.IsWild(rating) {
			a.Y[i] = scale.Clamp(rating)
		}
	}
	a.Target.Low, a.Target.High = slices.Min(a.Y), slices.Max(a.Y)
	return nil
}

// readContexts encodes as much of the context as the table has.
func (a *additions) readContexts(context features.Schema, table *features.Table, rows []int32) error {
	users, items := a.Data.Columns[models.UserInput].Keys, a.Data.Columns[models.ItemInput].Keys
	for input := range context {
		column, _ := table.Column(context[input].Name)
		if column == nil {
			continue
		}
		for i, row := range rows {
			if i == len(a.contexts) {
				weight := numeric.WeightOf(a.Weights, int32(i))
				a.contexts = append(a.contexts, models.ContextRow{User: users[i], Item: items[i], Weight: weight, Context: models.MissingCells(len(context))})
			}
			if err := context[input].Encode(column.At(row), &a.contexts[i].Context[input]); err != nil {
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
