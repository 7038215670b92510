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

// The types that a column may have after a colon. Without one it holds whole numbers. A single is a double whose values
// are written only as finely as a float32, and so is a factor. mixed is text, except in SQLite, where each value keeps its type.
const (
	wholeType  = ""
	realType   = "real"
	singleType = "single"
	factorType = "factor"
	textType   = "text"
	mixedType  = "mixed"
)

type column struct{ name, kind string }

// Add takes one row: its key, and then its other values.
type Add func(row ...value.Value)

// table is a part of a model.
type table struct {
	name    string
	columns []column
	keys    int // how many of the first columns are its key
	rows    func(add Add)
}

// Table adds a table, and returns its full name. name is one word, so that it cannot be taken for the end of another
// model's name. key and values list columns, as in "place x:real". The key tells the rows apart, and begins with the
// columns that they are looked up by. rows is called when the table is written, perhaps while others are, so it must
// only read the model.
func (p *Plan) Table(name, key, values string, rows func(add Add)) string {
	t := table{name: p.prefix + name + p.member.tag, keys: len(strings.Fields(key)), rows: rows}
	for declared := range strings.FieldsSeq(key + " " + values) {
		name, kind, _ := strings.Cut(declared, ":")
		t.columns = append(t.columns, column{name, kind})
	}
	if len(t.columns) > maxColumns {
		p.Refuse("its table of %s needs %d columns, and the limit is %d", name, len(t.columns), maxColumns)
	}
	p.tables = append(p.tables, t)
	return t.name
}

// Int is a cell of whole numbers.
func Int[T ~int | ~int32](i T) value.Value { return value.Int(int64(i)) }

// Float is a cell of a real or single column.
func Float[T float32 | float64](x T) value.Value { return value.Float(float64(x)) }

// typeOf is the type that holds all of a dictionary's keys. It refuses those that some engine cannot hold.
func (p *Plan) typeOf(keys *features.Dictionary, owner string) string {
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
		return mixedType
	case reals:
		return realType
	}
	return wholeType
}

// CheckText refuses a text of the input or target named owner, if some engine cannot hold it.
func (p *Plan) CheckText(text, owner string) {
	if !utf8.ValidString(text) || strings.Contains(text, "\x00") {
		p.Refuse("%q has the text %s, which holds a NUL or is not UTF-8", owner, value.String(text).Quoted())
	}
}
