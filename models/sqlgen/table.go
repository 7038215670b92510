package sqlgen

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/fmsql/fmsql/models/features"
	"github.com/fmsql/fmsql/value"
)

// maxColumns keeps a row of doubles within one of PostgreSQL's pages.
const maxColumns = 1000

// Type is the type of a column.
type Type uint8

// The types. A Single is a double whose values are written only as finely as a float32. Mixed is text, except in
// SQLite, where each value keeps its type.
const (
	Whole Type = iota
	Real
	Single
	Text
	Mixed
)

// Column is a column of a Table.
type Column struct {
	Name string
	Type Type
}

// Columns lists columns of one type, whose names are parted by spaces.
func Columns(t Type, names string) (columns []Column) {
	for name := range strings.FieldsSeq(names) {
		columns = append(columns, Column{name, t})
	}
	return columns
}

// Add takes one row: its key, and then its other values.
type Add func(row ...value.Value)

// Table is a part of a model.
type Table struct {
	// Name is one word, so that it cannot be taken for the end of another model's name.
	Name string
	// Key tells the rows apart, and begins with the columns that they are looked up by.
	Key, Values []Column
	// Rows is called when the table is written, perhaps while others are, so it must only read the model.
	Rows func(add Add)
}

// Table adds a table, and returns its full name.
func (p *Plan) Table(t Table) string {
	if columns := len(t.Key) + len(t.Values); columns > maxColumns {
		p.Refuse("its table of %s needs %d columns, and the limit is %d", t.Name, columns, maxColumns)
	}
	t.Name = p.prefix + t.Name
	p.tables = append(p.tables, t)
	return t.Name
}

// Int is a cell of a Whole column.
func Int[T ~int | ~int32](i T) value.Value { return value.Int(int64(i)) }

// Float is a cell of a Real or Single column.
func Float[T float32 | float64](x T) value.Value { return value.Float(float64(x)) }

// typeOf is the type that holds all of a dictionary's keys. It refuses those that some engine cannot hold.
func (p *Plan) typeOf(keys *features.Dictionary, owner string) Type {
	const exactInDouble = 1 << 53
	var texts, reals, long bool
	for number := range int32(keys.Len()) {
		switch key := keys.Key(number); {
		case key.Kind == value.Blob || (key.Kind == value.Real && math.IsInf(key.Float(), 0)):
			p.Refuse("%q has a value that is neither text nor a finite number: %s", owner, key.Quoted())
		case key.Kind == value.Text:
			texts = true
			p.CheckText(key.Text(), owner)
		case key.Kind == value.Real:
			reals = true
		default:
			long = long || math.Abs(key.Float()) > exactInDouble
		}
	}
	switch {
	case texts || (reals && long):
		return Mixed
	case reals:
		return Real
	}
	return Whole
}

// CheckText refuses a text of the input or target named owner, if some engine cannot hold it.
func (p *Plan) CheckText(text, owner string) {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		p.Refuse("%q has the text %s, which holds a NUL or is not UTF-8", owner, value.String(text).Quoted())
	}
}
