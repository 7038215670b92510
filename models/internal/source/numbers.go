package source

import (
	"fmt"
	"slices"
	"strings"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// MaxTarget keeps the squares of targets finite, also as float32.
const MaxTarget = 1e18

// thumbs are the words for a rating of 0 or 1.
var thumbs = [2][]string{
	strings.Fields("false f no n down thumbdown thumbsdown dislike disliked notliked bad negative notrecommended 👎"),
	strings.Fields("true t yes y up thumbup thumbsup like liked good positive recommended 👍"),
}

var withoutSpaces = strings.NewReplacer(" ", "", "_", "", "-", "")

func readThumb(cell value.Value) (rating float64, ok bool) {
	word := withoutSpaces.Replace(strings.ToLower(cell.Text()))
	for rating, words := range thumbs {
		if slices.Contains(words, word) {
			return float64(rating), true
		}
	}
	return 0, false
}

// TargetReader reads the cells of a numeric target: numbers, amounts such as $12.30, and thumbs as words.
type TargetReader struct {
	texts  map[string]float64
	Unit   string
	Thumbs bool // whether it has read one
}

// Read reads one cell.
func (r *TargetReader) Read(cell value.Value) (float64, error) {
	if cell.Kind != value.Text {
		return features.ReadNumber(cell, false)
	}
	if number, known := r.texts[cell.Text()]; known {
		return number, nil
	}
	number, unit, ok := cell.Amount()
	if !ok {
		if number, ok = readThumb(cell); !ok {
			return features.ReadNumber(cell, false)
		}
		r.Thumbs = true
	}
	if unit != "" && r.Unit != "" && unit != r.Unit {
		return 0, fmt.Errorf("found %s among amounts in %s; convert them to one unit", cell.Quoted(), r.Unit)
	}
	if r.texts == nil {
		r.texts = map[string]float64{}
	}
	r.texts[cell.Text()], r.Unit = number, max(r.Unit, unit)
	return number, nil
}

// ReadColumn reads some rows.
func (r *TargetReader) ReadColumn(column *features.Column, rows []int32) (numbers []float64, err error) {
	numbers = make([]float64, len(rows))
	for i, row := range rows {
		if numbers[i], err = r.Read(column.At(row)); err != nil {
			return nil, column.ErrorAt(row, err)
		}
	}
	return numbers, nil
}

// ReadTargets returns the numbers in some rows of a target, with NaN for those that are missing. Amounts of money
// are numbers, and thumbs as words are 0 and 1.
func ReadTargets(column *features.Column, rows []int32) ([]float64, error) {
	return new(TargetReader).ReadColumn(column, rows)
}
