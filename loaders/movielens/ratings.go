package movielens

import (
	"errors"
	"fmt"
	"math"

	"github.com/fmsql/fmsql/loaders/internal/cells"
	"github.com/fmsql/fmsql/loaders/internal/files"
	"github.com/fmsql/fmsql/loaders/internal/sheet"
	"github.com/fmsql/fmsql/value"
)

func (l loader) loadRatings(file files.File) error {
	s, fields, err := l.open(file, []sheet.Field{
		userID(), movieID(), {Name: "rating", Type: cells.Real, Required: true}, timestamp(),
	}, 3)
	if err != nil {
		return err
	}
	// An index that only grows at its end is cheaper to keep up than to build afterwards.
	if l.startsInOrder(s, fields[0]) {
		if err := l.Index(l.ratings, l.ratings.Indexes[0]); err != nil {
			return err
		}
	}
	var user value.Value
	err = l.CopyInto(l.ratings, s, fields, func(cells, row []value.Value) ([]value.Value, error) {
		if math.IsInf(row[2].Float(), 0) {
			return nil, errors.New("column rating: the number is infinite")
		}
		if row[0] != user {
			l.unlisted[row[0].Int()], user = true, row[0]
		}
		return append(cells, row...), nil
	})
	if err == nil && user.Kind == value.Null {
		return fmt.Errorf("read %s: it holds no ratings", file.Name)
	}
	return err
}

// startsInOrder reports whether the first rows come in runs of one number, and those in rising order.
func (l loader) startsInOrder(s *sheet.Sheet, field sheet.Field) bool {
	const sample = 5000
	rows, err := s.Rows(l.Context)
	if err != nil {
		return false
	}
	defer rows.Close()
	runs, last := 0, 0.0
	for range sample {
		row, _ := rows.Next() // The load itself will meet the error.
		if row == nil {
			return false
		}
		number, ok := value.String(row[field.Column]).Number()
		if !ok || number.Float() < last {
			return false
		}
		if number.Float() > last {
			runs, last = runs+1, number.Float()
		}
	}
	return runs < sample/10
}
