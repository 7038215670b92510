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
	fields := []sheet.Field{userID, movieID, {Name: "rating", Type: cells.Real, Required: true}, timestamp}
	isEmpty := true
	err := l.CopyFile(ratingsTable, file, fields, func(cells, row []value.Value) ([]value.Value, error) {
		if math.IsInf(row[2].Float(), 0) {
			return nil, errors.New("column rating: the number is infinite")
		}
		isEmpty = false
		return append(cells, row...), nil
	})
	if err == nil && isEmpty {
		return fmt.Errorf("read %s: it holds no ratings", file.Name)
	}
	return err
}
