package modeltest

import (
	"math/rand/v2"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/fmsql/fmsql/internal/shareddata"
	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// Row is the cells of one row.
type Row = []value.Value

// Split reads lines of fields: a number as one, "?" as NULL, and anything else as text.
func Split(text, separator string) (rows []Row) {
	for line := range strings.Lines(strings.TrimSpace(text)) {
		var row Row
		for field := range strings.SplitSeq(strings.TrimSpace(line), separator) {
			cell, isNumber := value.String(field).Number()
			if !isNumber && field != "?" {
				cell = value.String(field)
			}
			row = append(row, cell)
		}
		rows = append(rows, row)
	}
	return rows
}

// ReadShared splits public data files, one after another.
func ReadShared(t testing.TB, separator string, names ...string) (rows []Row) {
	t.Helper()
	for _, name := range names {
		content, err := os.ReadFile(shareddata.Path(t, name))
		must(t, err)
		rows = append(rows, Split(string(content), separator)...)
	}
	return rows
}

// TableOf names the columns as given or, by default, x1, x2… and y.
func TableOf(rows []Row, names ...string) *features.Table {
	if names == nil {
		for i := range len(rows[0]) - 1 {
			names = append(names, "x"+strconv.Itoa(i+1))
		}
		names = append(names, "y")
	}
	table := features.NewTable(names...)
	for _, row := range rows {
		table.Append(row[:len(names)]...)
	}
	return table
}

// Generate makes a table whose columns are named by the words of columns.
func Generate(random *rand.Rand, rows int, columns string, row func(random *rand.Rand, i int) Row) *features.Table {
	table := features.NewTable(strings.Fields(columns)...)
	for i := range rows {
		table.Append(row(random, i)...)
	}
	return table
}

// Fold parts every fifth row, from the one with that number, from the others.
func Fold(rows []Row, number int) (training, test []Row) {
	for i, row := range rows {
		if i%5 == number {
			test = append(test, row)
		} else {
			training = append(training, row)
		}
	}
	return training, test
}
