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
	fields := []sheet.Field{userID(), movieID(), {Name: "rating", Type: cells.Real, Required: true}, timestamp()}
	var user value.Value
	err := l.copy(file, fields, 3, l.ratings, func(cells, row []value.Value) ([]value.Value, error) {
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
