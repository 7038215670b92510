package features

import (
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode"

	"github.com/fmsql/fmsql/internal/jsonvalue"
	"github.com/fmsql/fmsql/value"
)

// Role says how a column is read.
type Role uint8

// The roles.
const (
	Unused  Role = iota // keeps its place among the arguments, and teaches nothing
	Key                 // a category
	Measure             // a number
	Set                 // a JSON array of keys
	Bag                 // a JSON object of keys with weights
)

// The stored form holds these names.
var roleNames = [...]string{"unused", "key", "measure", "set", "weighted keys"}

func (r Role) String() string { return roleNames[r] }

// Hint is what the user or the task says about a column.
type Hint uint8

// The hints.
const (
	NoHint      Hint = iota
	Categorical      // numbers are keys
	Numeric          // a measure, in which stray text is missing
	Identity         // a user or an item: a key, whatever it holds
)

var errInfinite = errors.New("the number is infinite")

// Census counts the kinds of value in a column.
type Census struct {
	column *Column
	// Values counts all that are not missing; Numbers those that are or spell one, of which Fractions are not whole.
	Values, Numbers, Fractions int
	// Codes counts digits that a number would not keep: with a leading zero, or too many.
	Codes           int
	arrays, objects int
	times, dates    int   // the second are those that are text
	stray           int32 // the first row that holds neither a number nor a code
}

type textKind uint8

const (
	unclassified textKind = iota
	wholeText
	wholeTimeText
	fractionText
	codeText
	arrayText
	objectText
	timeText
	plainText
)

// Survey takes the census of some rows of a column. An infinite number is an error.
func Survey(column *Column, rows []int32) (Census, error) {
	census := Census{column: column, stray: -1}
	textKinds := make([]textKind, len(column.texts))
	for _, row := range rows {
		switch kind, bits := column.raw(row); kind {
		case value.Null:
			continue
		case value.Integer:
			census.countNumber(float64(int64(bits)))
		case value.Real:
			if math.IsInf(math.Float64frombits(bits), 0) {
				return census, column.ErrorAt(row, errInfinite)
			}
			census.countNumber(math.Float64frombits(bits))
		default:
			if textKinds[bits] == unclassified {
				textKinds[bits] = classify(column.texts[bits])
			}
			census.countText(textKinds[bits], row)
		}
		census.Values++
	}
	return census, nil
}

func (c *Census) countNumber(number float64) {
	c.Numbers++
	if number != float64(int64(number)) {
		c.Fractions++
	}
	if isUnixTime(number) {
		c.times++
	}
}

// isUnixTime covers 1990 to 2050, in seconds or milliseconds.
func isUnixTime(number float64) bool {
	const first, last = 631e6, 2525e6
	return number > first && (number < last || (number > 1000*first && number < 1000*last))
}

func (c *Census) countText(kind textKind, row int32) {
	switch kind {
	case wholeText:
		c.Numbers++
	case wholeTimeText:
		c.Numbers++
		c.times++
	case fractionText:
		c.Numbers++
		c.Fractions++
	case codeText:
		c.Codes++
	case arrayText:
		c.arrays++
	case objectText:
		c.objects++
	case timeText:
		c.times++
		c.dates++
	}
	if kind > codeText && c.stray < 0 {
		c.stray = row
	}
}

func classify(cell value.Value) textKind {
	text := strings.TrimSpace(cell.Text())
	if cell.Kind == value.Blob || text == "" {
		return plainText
	}
	if number, isNumber := cell.Number(); isNumber {
		allDigits := strings.Trim(text, "0123456789") == ""
		switch {
		case len(text) > 1 && text[0] == '0' && unicode.IsDigit(rune(text[1])), allDigits && number.Kind == value.Real:
			return codeText
		case number.Float() != math.Trunc(number.Float()):
			return fractionText
		case isUnixTime(number.Float()):
			return wholeTimeText
		}
		return wholeText
	}
	if text[0] == '[' || text[0] == '{' {
		if parsed, valid := jsonvalue.Parse(text); parsed.IsArray() {
			return arrayText
		} else if valid {
			return objectText
		}
	}
	if len(text) >= len(time.DateOnly) && text[4] == '-' {
		if _, err := time.Parse(time.DateOnly, text[:len(time.DateOnly)]); err == nil {
			return timeText
		}
	}
	return plainText
}

// AllWhole reports whether the column holds whole numbers only.
func (c Census) AllWhole() bool { return c.Values > 0 && c.Numbers == c.Values && c.Fractions == 0 }

// IsTime reports whether the column says when something happened, by its name or by its values.
func (c Census) IsTime() bool {
	words := Words(c.column.Name)
	if len(words) == 0 || namesID(words) {
		return false
	}
	switch words[len(words)-1] {
	case "at", "time", "timestamp", "date", "datetime", "ts":
		return true
	}
	return c.Values > 0 && c.times == c.Values
}

// StrayText returns an error that points at text in a column of mostly numbers, or nil.
func (c Census) StrayText() error {
	if c.stray < 0 || c.Codes > 0 || 2*c.Numbers <= c.Values {
		return nil
	}
	return c.column.ErrorAt(c.stray, fmt.Errorf("found %s among numbers", c.column.At(c.stray).Quoted()))
}

// Role decides how the column is read.
func (c Census) Role(hint Hint) (Role, error) {
	name := c.column.Name
	switch {
	case hint == Identity:
		return Key, nil
	case c.Values == 0:
		return Unused, nil
	case 2*(c.arrays+c.objects) > c.Values && c.objects > 0:
		return Bag, nil
	case 2*c.arrays > c.Values:
		return Set, nil
	case hint == Numeric && c.Numbers+c.Codes == 0:
		return Unused, fmt.Errorf("column %q is listed as numeric, but holds no number", name)
	case hint == Numeric:
		return Measure, nil
	case hint == Categorical, c.Codes > 0, c.Fractions == 0 && namesID(Words(name)):
		return Key, nil
	case c.Numbers == c.Values:
		return Measure, nil
	}
	if err := c.StrayText(); err != nil {
		return Unused, fmt.Errorf(`%w; pass {"numeric":[%q]} to treat such text as missing, `+
			`or {"categorical":[%[2]q]} to treat every value as a category`, err, name)
	}
	return Key, nil
}

func namesID(words []string) bool {
	return len(words) > 0 && words[len(words)-1] == "id" || len(words) == 1 && (words[0] == "user" || words[0] == "item")
}

// Words splits a column name, in snake case, camel case or plain words, into lower-case words.
func Words(name string) []string {
	var spaced strings.Builder
	previous := ' '
	for _, r := range name {
		if unicode.IsUpper(r) && unicode.IsLower(previous) {
			spaced.WriteByte(' ')
		}
		spaced.WriteRune(unicode.ToLower(r))
		previous = r
	}
	return strings.FieldsFunc(spaced.String(), func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
}
